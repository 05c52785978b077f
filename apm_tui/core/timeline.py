"""A Task's history, and who was being waited for at each point of it."""

from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.core.decision import Decision
from apm_tui.core.verdicts import PAST
from apm_tui.core.wording import KINDS

_KINDS = KINDS | {"log": "Task Log"}


class Version(NamedTuple):
    """A message or a log as we once saw it. An empty revision says that it was cleared."""

    source: str
    revision: str
    at: float
    kind: str
    tasks: tuple[str, ...]
    text: str


class Event(NamedTuple):
    at: float
    what: str
    text: str


class Timeline(NamedTuple):
    events: list[Event]
    user_seconds: float
    agent_seconds: float


def timeline(versions: Sequence[Version], decisions: Sequence[Decision], until: float | None) -> Timeline:
    """`until` is now for a Task that is still open, else None."""
    happenings: list[Version | Decision] = [*versions, *decisions]
    happenings.sort(key=lambda one: one.at)
    waiting: dict[str, str] = {}
    for_user = for_agents = 0.0
    for one, end in zip(happenings, [*(later.at for later in happenings[1:]), until], strict=False):
        waiting = _still_waiting(waiting, one)
        seconds = max(0.0, (end or one.at) - one.at)
        if waiting:
            for_user += seconds
        else:
            for_agents += seconds
    events = [_seen(one) if isinstance(one, Version) else _decided(one) for one in happenings]
    return Timeline(events, for_user, for_agents)


def _still_waiting(waiting: dict[str, str], one: Version | Decision) -> dict[str, str]:
    """The messages that wait for the user after this, each with its kind."""
    if isinstance(one, Decision):
        rest = {source: kind for source, kind in waiting.items() if source != one.message}
        return rest | {one.message: one.message.rpartition("/")[2]} if one.act == "requeue" else rest
    if not one.revision:
        return {source: kind for source, kind in waiting.items() if source != one.source}
    if one.kind == "log":
        # A log shows that the prompt was delivered, even where we were not the ones to deliver it.
        return {source: kind for source, kind in waiting.items() if kind != "task"}
    return {one.source: one.kind}


def _seen(version: Version) -> Event:
    kind = _KINDS.get(version.kind, version.kind)
    return Event(version.at, f"{kind} {'written' if version.revision else 'cleared'}", version.text)


def _decided(decision: Decision) -> Event:
    what = f"you {PAST[decision.act]} {decision.message}"
    text = "\n\n".join(part for part in (decision.override, decision.text) if part)
    return Event(decision.at, what, text)
