"""The text box: Textual's own, but fed from our queue, or its keys would come out of order."""

from textual.binding import Binding
from textual.widgets import TextArea

from apm_tui.core.text import clean
from apm_tui.ui.inputs import Typed

_MOST_ROWS = 6
_ROWS_AROUND = 3  # the header, the question and the footer
_NEW_LINE = ("ctrl+j", "shift+enter", "alt+enter")


class Editor(TextArea):
    def __init__(self) -> None:
        super().__init__(id="editor", highlight_cursor_line=False)
        self.cursor_blink = False

    def fit(self, window_rows: int) -> int:
        """Take no more rows than the window can spare, and say how many that is now."""
        self.styles.max_height = most = max(1, min(_MOST_ROWS, window_rows - _ROWS_AROUND))
        return min(most, self.wrapped_document.height) if self.display else 0

    def begin(self, text: str) -> None:
        self.display = True
        self.load_text(text)
        self.move_cursor(self.document.end)
        self.focus()

    def end(self) -> None:
        self.display = False
        self.blur()

    async def take(self, typed: Typed) -> None:
        if text := "\n" if typed.key in _NEW_LINE else clean(typed.text):
            self.replace(text, *self.selection, maintain_selection_offset=False)
            return
        for binding in Binding.make_bindings(self.BINDINGS):
            if binding.key == typed.key:
                await self.run_action(binding.action)
