"""Keeping a paste whole. Textual reads what follows an ESC in one as keys, which could confirm a verdict."""

from collections.abc import Iterable

from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.message import Message

from apm_tui.core.text import without_escapes


class PasteParser(XTermParser):
    """Holds a paste back until its end, and hands it on with no escape in it."""

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self._paste: list[str] | None = None
        self._tail = ""  # a marker can arrive in two reads

    def feed(self, data: str) -> Iterable[Message]:
        if not data:
            yield from super().feed(data)
        while data:
            marker = BRACKETED_PASTE_START if self._paste is None else BRACKETED_PASTE_END
            before, found, data = (self._tail + data).partition(marker)
            taken = (before + found)[len(self._tail) :]
            self._tail = "" if found else before[1 - len(marker) :]
            if self._paste is None:
                yield from super().feed(taken)
                self._paste = [] if found else None
            elif found:
                text, self._paste = "".join([*self._paste, taken]).removesuffix(marker), None
                yield from super().feed(without_escapes(text).replace("\x1b", "") + marker)
            else:
                self._paste.append(taken)
