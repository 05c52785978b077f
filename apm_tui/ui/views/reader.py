"""One page over the whole window."""

from collections.abc import Sequence

from apm_tui.ui.kit.page import Page
from apm_tui.ui.kit.view import Panel, Shell, View


class ReaderView(View):
    def __init__(self, shell: Shell, title: str, page: Page) -> None:
        super().__init__(shell)
        self.title = title
        self._page = page

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        return [Panel(self._page, [(self.title, "bold")], focused=True)]

    def main_page(self) -> Page:
        return self._page

    def hints(self) -> Sequence[str]:
        return "back", "down", "up", "page_down"
