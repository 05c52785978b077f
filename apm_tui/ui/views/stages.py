"""Each Stage's progress and Tasks, with its dossier and its closure."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.closures import closure_id
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Stage, Task
from apm_tui.mediator import writeups
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import ListPage, Page, TextPage
from apm_tui.ui.kit.paint import GAP, Row, Span, shortened
from apm_tui.ui.kit.view import Panel
from apm_tui.ui.views.evidence.host import EvidenceHost

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

_CLOSURES: dict[str, tuple[Span, str]] = {
    "pending": (marks.NEEDS_YOU, "needs you"),
    "bounced": (("↩", "special"), "bounced"),
    "approved": (marks.STATUS["done"], "approved"),
}


def _key(entry: Stage | Task) -> str:
    return closure_id(entry) if isinstance(entry, Stage) else f"task/{entry.id}"


class StagesView(EvidenceHost):
    """Only the selected Stage lists its Tasks."""

    scope = "stages"

    def __init__(self, app: "Dashboard") -> None:
        super().__init__(app)
        self._list: ListPage[Stage | Task] = ListPage(_key, self._draw)
        closing = (item.message.stage for item in app.board.pending if item.message.kind == "closure")
        current = app.board.current_stage()
        self._open = next(closing, None) or (current.id if current else "")
        self._fill()
        self._list.select(f"stage/{self._open}")

    def own_page(self) -> Page:
        return self._list

    def update(self) -> None:
        self._fill()
        self.moved()

    def moved(self) -> None:
        entry = self._list.selected
        if isinstance(entry, Stage) and entry.id != self._open:
            self._open = entry.id
            self._fill()
        self.follow(_key(entry) if entry else None)

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        word = self.app.board.snapshot.stage_word
        if not self.tabs:
            return [Panel(TextPage([[(f" There is no {word} yet.", "muted")]]), [(f"{word}s", "bold")])]
        self._list.focused = not self.inside
        stacked = self.stacked(width)
        size = (
            min(len(self._list.items), max(3, height * 2 // 5)) if stacked else min(56, max(40, width // 3))
        )
        listing = Panel(self._list, [(f"{word}s", "bold")], size, not self.inside)
        return [listing, *self.tabs.panels(0 if stacked else width - size)]

    def hints(self) -> Sequence[str]:
        return [*super().hints()[:5], "export"] if self.tabs else ()

    async def do_export(self) -> None:
        if self._open not in self.app.board.stages:
            raise Refusal("There is nothing to export yet")
        export = partial(writeups.export_dossier, self.app.mediator, self.app.board, f"stage/{self._open}")
        self.app.say(f"Saved {await self.app.wait_for(export, 'Writing the dossier')}", "pass")

    def _fill(self) -> None:
        snapshot = self.app.board.snapshot
        entries: list[Stage | Task] = []
        for stage in snapshot.stages:
            entries.append(stage)
            if stage.id == self._open:
                entries += [task for task in snapshot.tasks if task.stage == stage.id]
        self._list.set_items(entries)

    def _draw(self, entry: Stage | Task, width: int) -> Sequence[Row]:
        board = self.app.board
        if isinstance(entry, Task):
            item = board.item_about(entry.id)
            mark = marks.NEEDS_YOU if item and item.state == "pending" else marks.STATUS[entry.status]
            word = (
                shortened(entry.label, 14)
                if entry.status == "unknown"
                else wording.short_slug(entry.agent or "")
            )
            return [
                [
                    ("  ", ""),
                    marks.spaced(mark),
                    (wording.task_name(entry), ""),
                    GAP,
                    (f"{word} ", "muted"),
                ]
            ]
        done, total = board.progress(entry.id)
        closure = board.item(closure_id(entry))
        held = any(item.state == "held" and item.message.stage == entry.id for item in board.items)
        plain = marks.STATUS[
            "done" if entry.complete else "active" if entry is board.current_stage() else "planned"
        ]
        mark, word = _CLOSURES.get(
            closure.state if closure else "", (("‖", "muted"), "held") if held else (plain, "")
        )
        bar = marks.progress(done, total, 8 if width < 54 else 16)
        name = (
            wording.stage_name(board.snapshot, entry).removeprefix(f"{board.snapshot.stage_word} "),
            "bold",
        )
        return [
            [
                marks.spaced(mark),
                name,
                GAP,
                (f"{word} ", mark[1]),
                *bar,
                (f" {f'{done}/{total}':>5} ", "muted"),
            ]
        ]
