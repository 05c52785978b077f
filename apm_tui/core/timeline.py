"""A Task's history, and who was being waited for at each point of it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from apm_tui.core.decision import Decision
from apm_tui.core.verdicts import PAST

_KINDS = {"task": "prompt", "log": "Task Log"}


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
    waits_for: Literal["user", "agent", ""]  # from here on; empty leaves it as it was


class Timeline(NamedTuple):
    events: list[Event]
    user_seconds: float
    agent_seconds: float


def timeline(versions: Sequence[Version], decisions: Sequence[Decision], until: float | None) -> Timeline:
    """`until` is now for a Task that is still open, else None."""
    events = sorted([*map(_seen, versions), *map(_decided, decisions)], key=lambda event: event.at)
    waited = {"user": 0.0, "agent": 0.0, "": 0.0}
    turn = ""
    ends = [*(event.at for event in events[1:]), until]
    for event, end in zip(events, ends, strict=False):
        turn = event.waits_for or turn
        waited[turn] += max(0.0, (end or event.at) - event.at)
    return Timeline(events, waited["user"], waited["agent"])


def _seen(version: Version) -> Event:
    kind = _KINDS.get(version.kind, version.kind)
    if not version.revision:
        return Event(version.at, f"{kind} cleared", "", "")
    if version.kind == "log":
        # A log shows that the prompt was delivered, even where we were not the ones to deliver it.
        return Event(version.at, f"{kind} written", version.text, "agent")
    return Event(version.at, f"{kind} written", version.text, "user")


def _decided(decision: Decision) -> Event:
    what = f"you {PAST[decision.act]} {decision.message}"
    text = "\n\n".join(part for part in (decision.override, decision.text) if part)
    return Event(decision.at, what, text, "user" if decision.act == "requeue" else "agent")
