"""Enough of a plan to list it, at a small share of the cost of parsing it: a project holds dozens."""

import re
from typing import NamedTuple

from apm_tui.adapters.gem_team.plan import Plan, parse_plan
from apm_tui.adapters.loose import first, settled, status_of, word

ASKING = ("blocked", "failed", "needs_revision", "needs_approval")

_TOP_KEY = re.compile(r"\n(\w+):")
_DASH = re.compile(r"\n *-(?=\s)")
_STATUS = re.compile(r"\n( *+(?:- +)?)(?:status|Status|STATUS):(.*)")


class Glance(NamedTuple):
    created: str
    status: str
    statuses: tuple[str, ...]  # of each Task, as written

    @property
    def done(self) -> int:
        return sum(status_of(status) == "done" for status in self.statuses)

    @property
    def finished(self) -> bool:
        """The Tasks decide. The plan's own unreliable status speaks only for those that have none."""
        return all(settled(status or self.status) for status in self.statuses or ("",))

    @property
    def awaits_approval(self) -> bool:
        return word(self.status) in ("pending_approval", "awaiting_approval", "needs_approval") and all(
            not status or status_of(status) == "ready" for status in self.statuses
        )

    @property
    def asks(self) -> bool:
        return self.awaits_approval or any(word(status) in ASKING for status in self.statuses)


def glance_of(plan: Plan) -> Glance:
    return Glance(first(plan.fields, "created_at"), plan.status, tuple(step.status for step in plan.steps))


def glance(text: str) -> Glance:
    _, *parts = _TOP_KEY.split("\n" + text)
    fields = {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}
    tasks = fields.get("tasks", "").replace("\t", "  ")
    dash = _DASH.search(tasks)
    if not dash or "- {" in tasks or not _only_comments(tasks[: dash.start()]) or _has_wide_letters(text):
        return glance_of(parse_plan(text))
    statuses = tuple(_status(dash[0] + item) for item in tasks.split(dash[0])[1:])
    return Glance(_bare(fields.get("created_at", "")), _bare(fields.get("status", "")), statuses)


def _has_wide_letters(text: str) -> bool:
    """They may spell a key, which the patterns above would miss."""
    return not text.isascii() and bool(re.search("[\uff21-\uff5a]", text))


def _only_comments(text: str) -> bool:
    return all(line.strip()[:1] in ("", "#") for line in text.split("\n"))


def _status(item: str) -> str:
    """The status at the Task's own depth: its result or a subtask may have one too."""
    column = len(item[: len(item) - len(item.lstrip(" -\n"))].rpartition("\n")[2])
    own = (match[2] for match in _STATUS.finditer(item) if len(match[1]) <= column + 1)
    return _bare(next(own, ""))


def _bare(value: str) -> str:
    return value.strip().partition("\n")[0].partition(" #")[0].strip(" \"'")
