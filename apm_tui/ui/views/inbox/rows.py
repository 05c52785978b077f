"""How each kind of Inbox entry is drawn: on one line in a wide list, on two in a narrow one."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from apm_tui.core import wording
from apm_tui.core.board import Item
from apm_tui.core.model import FELL_SHORT
from apm_tui.core.text import duration
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import GAP, Row, Span, shortened, width_of

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

_ONE_LINE_FROM = 54
_LEAST_NOTE = 18
_STATES: dict[str, Span] = {
    "pending": marks.NEEDS_YOU,
    "held": ("‖", "muted"),
    "approved": ("→", "accent"),
    "working": marks.STATUS["active"],
    "bounced": ("↩", "special"),
    "stale": ("·", "faint"),
}


class Entry(NamedTuple):
    kind: Literal["heading", "message", "task", "edit", "agent", "overview", "problems"]
    name: str = ""  # a message's or a Task's id, a document's path, an agent's slug
    row: Row = ()  # for all but messages
    item: Item | None = None

    @property
    def key(self) -> str | None:
        return None if self.kind == "heading" else f"{self.kind} {self.name}"


def draw(app: "Dashboard", entry: Entry, width: int) -> Sequence[Row]:
    if not entry.item:
        return [(), entry.row] if entry.kind == "heading" and width < _ONE_LINE_FROM else [entry.row]
    message, state, _, decision = entry.item
    mark, note = _standing(app, entry.item)
    since = decision.at if decision and state in ("approved", "bounced") else message.modified
    age = (f"{duration(time.time() - since) if since else '':>4} ", "muted")
    kind = wording.kind_of(message)
    topic = (wording.topic(app.board, message), {"pending": "bold", "stale": "muted"}.get(state, ""))
    to = "you" if message.kind in ("closure", "decision") else wording.short_slug(message.route.to)
    route = f"{wording.short_slug(message.sender)} → {'new chat' if message.kind == 'handoff' else to}"
    if width < _ONE_LINE_FROM:
        lines: list[Row] = [[marks.spaced(mark), topic, GAP, age], [(f"  {kind}  {route}", "muted")]]
        return lines + [[("  ", ""), note]] * bool(note[0])
    lead: Row = [marks.spaced(mark), (f"{kind:<7} ", "muted"), topic]
    room = width - width_of(lead) - len(age[0]) - 2
    # The note says more than the route, and each gives way to the title.
    right = [(shortened(note[0], max(_LEAST_NOTE, room - len(route) - 2)), note[1]), ("  ", "")] * bool(
        note[0]
    )
    fits = not right or room - width_of(right) >= len(route)
    return [[*lead, GAP, *right, (shortened(route, 28) * fits, "muted"), age]]


def _standing(app: "Dashboard", item: Item) -> tuple[Span, Span]:
    """The row's glyph, and the one thing most worth saying beside it."""
    message, state, _, decision = item
    if state != "pending":
        words = wording.decided(decision) if decision and state in ("approved", "bounced") else state
        return _STATES[state], (item.why if state == "stale" else words, "muted")
    evidence = app.live.evidence(message.id)
    worst = evidence.findings[0] if evidence and evidence.findings else None
    if worst and worst.level in ("fail", "warn"):
        mark = marks.LEVEL[worst.level]
        return mark, (f"{worst.check}: {worst.text}", mark[1])
    if message.outcome in FELL_SHORT:
        return _STATES[state], (f"says {message.outcome.capitalize()}", "warn")
    if stage := app.board.closes_stage(message):
        return _STATES[state], (f"closes {app.board.snapshot.stage_word} {stage.id}", "info")
    if decision and item.why:
        return _STATES[state], (item.why, "info")
    return _STATES[state], ("needs a new chat" * (message.route.new_chat and message.kind == "task"), "info")
