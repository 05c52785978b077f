"""Asking the user something. A dialog takes its keys from the same queue as every other action."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.core.text import clean
from apm_tui.ui.inputs import Typed
from apm_tui.ui.kit.page import ListPage, Page
from apm_tui.ui.kit.paint import GAP, Palette, Row
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.kit.view import Option, Panel

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard
    from apm_tui.ui.editor import Editor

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
        gap: list[Row] = [()] * (height - preview - len(strips))
        rows = [*gap, [("─" * width, "frame")], *self.selected.preview[-(preview - 1) :]]
        return [*strips, *(palette.line(row, width) for row in rows)][:height]


class Dialogs:
    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self._editor: Editor | None = None
        self.open: Dialog | None = None

    def editor_rows(self) -> int:
        return self._editor.fit(self._app.size.height) if self._editor else 0

    async def confirm(
        self, rows: Callable[[int], Sequence[Row]], keys: Sequence[tuple[str, str]], page: Page | None = None
    ) -> str | None:
        """Which of the keys was pressed; any other cancels. Arrows scroll `page`, shown as a popup."""
        popup = partial(Panel, page, [("Exact text", "bold")]) if page else None
        self.open = Dialog(rows, [*keys, ("esc", "cancel")], popup)
        try:
            while True:
                key = (await self._next()).key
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
            while (typed := await self._next()).key not in _CANCEL:
                if typed.key != "enter":
                    await editor.take(typed)
                elif editor.text.strip() or not needed:
                    break
                else:
                    rows[1:] = [[(" This needs some words", "warn")]]
        finally:
            self._end(editor)
        words = clean(editor.text)
        if draft:
            # Where the journal cannot be written, the verdict says so; the words still go on to it.
            with suppress(Refusal):
                await self._app.wait_for(partial(drafts.put, draft, words), "Saving")
        return words if typed.key == "enter" else None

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
            while (typed := await self._next()).key not in _CANCEL:
                query = editor.text
                if typed.key in _STEPS:
                    page.move(_STEPS[typed.key])
                elif typed.key == "enter":
                    if search and query and self._app.jobs.running("search"):
                        offer(await self._app.wait_for(partial(search, query), "Searching"))
                    if page.selected:
                        return page.selected.key
                else:
                    await editor.take(typed)
                    if editor.text != query and search:
                        self._app.later("search", partial(search, editor.text), offer)
                    elif editor.text != query:
                        offer(_narrowed(options, editor.text))
            return None
        finally:
            self._end(editor)

    async def _next(self) -> Typed:
        while not isinstance(step := await self._app.next_input(), Typed):
            if isawaitable(result := step()):
                await result
        return step

    async def _begin(self, dialog: Dialog, text: str) -> "Editor":
        self._editor = self._editor or await self._app.terminal.new_editor()
        self.open = dialog
        self._editor.begin(text)
        return self._editor

    def _end(self, editor: "Editor") -> None:
        self.open = None
        editor.end()


def _narrowed(options: Sequence[Option], query: str) -> list[Option]:
    words = query.casefold().split()
    texts = ((option, "".join(text for text, _ in option.row).casefold()) for option in options)
    return [option for option, text in texts if all(word in text for word in words)]
