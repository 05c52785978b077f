"""The project's documents and logs, rendered."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from apm_tui.core.model import Document
from apm_tui.mediator import writeups
from apm_tui.ui.kit.markdown import MarkdownPage
from apm_tui.ui.kit.page import ListPage, Page
from apm_tui.ui.kit.paint import GAP, Row
from apm_tui.ui.kit.view import Panel, View
from apm_tui.ui.views.scope import open_changes

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard


class MemoryView(View):
    def __init__(self, app: "Dashboard") -> None:
        super().__init__(app)
        self._app = app
        self._list: ListPage[Document | str] = ListPage(
            lambda one: None if isinstance(one, str) else one.path, self._draw
        )
        self._page = MarkdownPage("")
        self._path = ""
        self._inside = False

    def update(self) -> None:
        groups = groupby(self._app.board.snapshot.documents, lambda document: document.group)
        self._list.set_items([one for group, documents in groups for one in (group, *documents)])
        self.moved()

    def moved(self) -> None:
        document = self._list.selected
        path = document.path if isinstance(document, Document) else ""
        text = (
            writeups.document(self._app.mediator, self._app.board, path)
            if path
            else "There are no documents yet."
        )
        if text != self._page.text:
            before, self._page = self._page, MarkdownPage(text)
            self._page.scroll(before.top * (path == self._path))
        self._path = path

    def clicked(self, page: Page) -> None:
        self._inside = page is self._page
        self.moved()

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        self._list.focused = not self._inside
        size = (
            min(len(self._list.items), max(3, height // 4))
            if self.stacked(width)
            else min(44, max(26, width // 4))
        )
        return [
            Panel(self._list, [("Memory", "bold")], size, not self._inside),
            Panel(self._page, [(self._path, "muted")], None, self._inside),
        ]

    def stacked(self, width: int) -> bool:
        return width < 80

    def main_page(self) -> Page:
        return self._page if self._inside else self._list

    def detail_page(self) -> Page:
        return self._page

    def hints(self) -> Sequence[str]:
        return "back" if self._inside else "open", "detail_down", "zoom", "find"

    async def do_open(self) -> None:
        document = self._list.selected
        if isinstance(document, Document) and document in self._app.live.edited:
            await open_changes(self._app, document)
        self._inside = True

    def do_back(self) -> None:
        self._inside = self._app.zoomed = False

    def _draw(self, entry: Document | str, width: int) -> Sequence[Row]:
        if isinstance(entry, str):
            return [[(entry.upper(), "muted bold")]]
        return [[(f" {entry.title}", ""), GAP, ("± changed " * (entry in self._app.live.edited), "warn")]]
