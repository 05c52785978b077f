"""Every decision, newest first."""

import time
from collections.abc import Sequence

from apm_tui.core import wording
from apm_tui.core.decision import Decision
from apm_tui.ui.kit.markdown import MarkdownPage
from apm_tui.ui.kit.page import ListPage, Page, TextPage
from apm_tui.ui.kit.paint import GAP, Row, Span
from apm_tui.ui.kit.view import Panel, Shell, View

_ACTS: dict[str, Span] = {
    "approve": ("✓", "good"),
    "bounce": ("↩", "special"),
    "answer": ("✎", "info"),
    "command": ("→", "accent"),
    "requeue": ("↺", "muted"),
}
_UNOWNED = {"decision": "question", "stage": "closure", "command": "command"}  # ids that name no agent


class JournalView(View):
    """Holds only row numbers, and reads the decisions that come into sight."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._decisions = shell.mediator.workspace.decisions
        self._list: ListPage[int] = ListPage(str, self._draw)
        self._read: dict[int, Decision] = {}
        self._detail = MarkdownPage("")

    def update(self) -> None:
        before, newest = self._list.selected, self._decisions.count()
        self._read.clear()
        self._list.items = range(newest, 0, -1)
        self._list.place = max(0, newest - before) if before and self._list.place else 0
        self.moved()

    def moved(self) -> None:
        decision = self._decision(self._list.selected) if self._list.selected else None
        text = wording.decision_markdown(decision) if decision else ""
        if text != self._detail.text:
            self._detail = MarkdownPage(text)

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        title: Row = [("Journal", "bold"), GAP, (f"{len(self._list.items):,}", "muted")]
        if not self._list.items:
            return [
                Panel(
                    TextPage(
                        [[(" No decision yet. Each approval and bounce will be listed here.", "muted")]]
                    ),
                    title,
                )
            ]
        size = min(len(self._list.items), height // 2) if self.stacked(width) else width * 3 // 5
        return [Panel(self._list, title, size, True), Panel(self._detail, [("Decision", "bold")])]

    def main_page(self) -> Page:
        return self._list

    def detail_page(self) -> Page:
        return self._detail

    def hints(self) -> Sequence[str]:
        return "down", "up", "detail_down", "zoom", "find"

    def _decision(self, row: int) -> Decision | None:
        if row not in self._read:
            self._read = {one.id: one for one in self._decisions.page(before=row + 100, limit=200)}
        return self._read.get(row)

    def _draw(self, row: int, width: int) -> Sequence[Row]:
        if not (decision := self._decision(row)):
            return [[("cannot be read", "bad")]]
        glyph, role = ("!", "warn") if decision.override else _ACTS[decision.act]
        when = time.strftime("%b %d %H:%M" if width >= 70 else "%H:%M", time.localtime(decision.at))
        about, kind = _about(decision)
        words = (
            f"{wording.decided(decision)} ",
            "warn" if decision.delivery.result in ("unknown", "failed") else "muted",
        )
        return [
            [(f"{glyph} ", role), (f"{when}  ", "muted"), (about, ""), (f"  {kind}", "muted"), GAP, words]
        ]


def _about(decision: Decision) -> tuple[str, str]:
    """What was decided on, and its kind."""
    owner, _, name = decision.message.partition("/")
    if owner in _UNOWNED:
        return decision.title or name, _UNOWNED[owner]
    return f"{', '.join(decision.tasks) or owner} {decision.title}", wording.KINDS.get(name, "")
