"""Asking the user something. A dialog takes its keys from the same queue as every other action."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Literal, NamedTuple

from textual.binding import Binding
from textual.events import Key, Paste
from textual.strip import Strip

from apm_tui.core.errors import Refusal
from apm_tui.core.text import clean
from apm_tui.ui.kit.page import ListPage, Page
from apm_tui.ui.kit.paint import GAP, Palette, Row
from apm_tui.ui.kit.view import Option, Panel

if TYPE_CHECKING:
    from textual.widgets import TextArea

    from apm_tui.ui.app import Dashboard

_PREVIEW_LINES = 8
_STEPS = {"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "pagedown": 10, "pageup": -10}
_CANCEL = ("escape", "ctrl+c")


class Dialog(NamedTuple):
    rows: Callable[[int], Sequence[Row]]  # for a width
    keys: Sequence[tuple[str, str]]  # each key and what it does
    popup: Callable[[], Panel] | None = None


class _Choices(ListPage[Option]):
    def __init__(self) -> None:
        super().__init__(lambda option: option.key, lambda option, _: [[*option.row, (" ", "")]])
        self.preview_lines = 0

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        preview = min(self.preview_lines, height // 2)
        strips = super().lines(width, height - preview, palette)
        if not preview or not self.selected:
            return strips
        rows = [*[()] * (height - preview - len(strips)), [("─" * width, "frame")]]
        return (
            strips
            + [palette.line(row, width) for row in [*rows, *self.selected.preview[-(preview - 1) :]]][
                : height - len(strips)
            ]
        )


class Dialogs:
    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self._editor: TextArea | None = None
        self.open: Dialog | None = None

    @property
    def editor_rows(self) -> int:
        editor = self._editor
        return min(6, editor.wrapped_document.height) if editor and editor.display else 0

    async def confirm(
        self, rows: Callable[[int], Sequence[Row]], keys: Sequence[tuple[str, str]], page: Page | None = None
    ) -> str | None:
        """Which of the keys was pressed; any other cancels. Arrows scroll `page`, shown as a popup."""
        popup = partial(Panel, page, [("Exact text", "bold")]) if page else None
        self.open = Dialog(rows, [*keys, ("esc", "cancel")], popup)
        try:
            while True:
                event = await self._next()
                key = (
                    event.character
                    if isinstance(event, Key) and event.is_printable
                    else getattr(event, "key", "")
                )
                if not page or key not in _STEPS:
                    return key if key in dict(keys) else None
                page.scroll(_STEPS[key])
        finally:
            self.open = None

    async def ask(
        self, prompt: str, text: str = "", *, draft: str = "", note: str = "", needed: bool = False
    ) -> str | None:
        """Words are kept under the name `draft` until it is forgotten. `needed` refuses none at all.

        An empty box that closed would turn the words typed next into keys.
        """
        from apm_tui.mediator.drafts import Drafts

        drafts = Drafts(self._app.mediator.workspace)
        rows: list[Row] = [[(f" {prompt}", "bold")], *[[(f" {note}", "muted")]] * bool(note)]
        keys = [("enter", "done"), ("ctrl+j", "new line"), ("esc", "cancel")]
        editor = await self._begin(Dialog(lambda _: rows, keys), (draft and drafts.get(draft)) or text)
        try:
            while (result := await self._edit(editor, await self._next())) != "cancel":
                if result == "enter" and (editor.text.strip() or not needed):
                    break
                if result == "enter":
                    rows[1:] = [[(" This needs some words", "warn")]]
        finally:
            self._end(editor)
        words = clean(editor.text)
        if draft:
            # Where the journal cannot be written, the verdict says so; the words still go on to it.
            with suppress(Refusal):
                await self._app.wait_for(partial(drafts.put, draft, words), "Saving")
        return words if result == "enter" else None

    async def pick(
        self, title: str, options: Sequence[Option], search: Callable[[str], Sequence[Option]] | None = None
    ) -> str | None:
        """Typing narrows the options, or runs `search` on a thread where there is one."""
        page = _Choices()
        page.preview_lines = _PREVIEW_LINES + 1 if any(option.preview for option in options) else 0
        page.set_items(options)
        size = None if search else max(1, len(options)) + page.preview_lines

        def panel() -> Panel:
            return Panel(page, [(title, "bold"), GAP, (f"{len(page.items):,}", "muted")], size, focused=True)

        def offer(found: Sequence[Option]) -> None:
            page.items, page.place = found, 0
            page.move(0)

        keys = [
            ("enter", "choose"),
            ("↑↓", "move"),
            ("type", "to search" if search else "to narrow"),
            ("esc", "cancel"),
        ]
        editor = await self._begin(Dialog(lambda _: (), keys, panel), "")
        try:
            while True:
                event, query = await self._next(), editor.text
                if isinstance(event, Key) and event.key in _STEPS:
                    page.move(_STEPS[event.key])
                elif (result := await self._edit(editor, event)) == "cancel":
                    return None
                elif result == "enter":
                    if search and query and self._app.jobs.running("search"):
                        offer(await self._app.wait_for(partial(search, query), "Searching"))
                    if page.selected:
                        return page.selected.key
                elif editor.text != query and search:
                    self._app.later("search", partial(search, editor.text), offer)
                elif editor.text != query:
                    offer(_narrowed(options, editor.text))
        finally:
            self._end(editor)

    async def _next(self) -> Key | Paste:
        while True:
            event = await self._app.next_input()
            if not callable(event):
                return event
            if isawaitable(result := event()):
                await result

    async def _begin(self, dialog: Dialog, text: str) -> "TextArea":
        if not self._editor:
            from textual.widgets import TextArea

            self._editor = TextArea(id="editor", highlight_cursor_line=False)
            self._editor.cursor_blink = False
            await self._app.screen.mount(self._editor, before="#footer")
        editor, self.open = self._editor, dialog
        editor.display = True
        editor.load_text(text)
        editor.move_cursor(editor.document.end)
        editor.focus()
        return editor

    def _end(self, editor: "TextArea") -> None:
        self.open, editor.display = None, False
        editor.blur()

    async def _edit(self, editor: "TextArea", event: Key | Paste) -> Literal["enter", "cancel", "edited"]:
        """Drive the editor from here: keys sent through Textual would reach it out of order."""
        if isinstance(event, Paste):
            typed = clean(event.text)
        elif event.key == "enter" or event.key in _CANCEL:
            return "enter" if event.key == "enter" else "cancel"
        elif event.key in ("ctrl+j", "shift+enter", "alt+enter"):
            typed = "\n"
        else:
            typed = (event.character or "") if event.is_printable else ""
            for binding in Binding.make_bindings(editor.BINDINGS) if not typed else ():
                if binding.key == event.key:
                    await editor.run_action(binding.action)
        if typed:
            editor.replace(typed, *editor.selection, maintain_selection_offset=False)
        return "edited"


def _narrowed(options: Sequence[Option], query: str) -> list[Option]:
    words = query.casefold().split()
    texts = ((option, "".join(text for text, _ in option.row).casefold()) for option in options)
    return [option for option, text in texts if all(word in text for word in words)]
