"""A captured screen as rows of plain text, knowing which of it is dim."""

import re
import unicodedata
from typing import NamedTuple

_SIDES = "│┃║|"
_ESCAPE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|([\x0e\x0f])")
_LINE_DRAWING = str.maketrans("qxlkmj", "─│┌┐└┘")
_EDGE = re.compile(r"[╭╰┌└┏┗╔╚├╹+]?[─━═▀▄▔▁=_-]{3}|[╭┌]─|╹")
# Drawn around or over text, so no part of it: frames, cursors, scroll arrows, joiners, variation selectors.
_NOT_TEXT = re.compile(rf"[\s{_SIDES}█▌▏↑↓\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]+")
_DARK_GREY = ("90", "38;5;8")


class Row(NamedTuple):
    text: str
    bright: str  # the same, with spaces in place of dim text

    @property
    def content(self) -> str:
        """Without the margins and the sides of a frame."""
        return self.text.strip(f" {_SIDES}")

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip(f" {_SIDES}"))

    @property
    def is_edge(self) -> bool:
        return bool(_EDGE.match(self.content))

    def clipped(self, columns: int) -> "Row":
        for end, character in enumerate(self.text):
            if not unicodedata.combining(character):
                columns -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
            if columns < 0:
                return Row(self.text[:end], self.bright[:end])
        return self


def squeeze(text: str) -> str:
    """What stays the same however a program wraps, indents and frames a text."""
    return unicodedata.normalize("NFC", _NOT_TEXT.sub("", text))


class _Pen:
    """The style in force, which lasts from one row to the next."""

    def __init__(self) -> None:
        self.dim = self.grey = self.reverse = self.line_drawing = False

    def apply(self, parameters: str) -> None:
        codes = iter(parameters.split(";"))
        for code in codes:
            if code in ("38", "48", "58"):
                mode = next(codes, "")
                code = ";".join([code, mode, *(next(codes, "") for _ in range(1 if mode == "5" else 3))])
            if code in ("", "0"):
                self.dim = self.grey = self.reverse = False
            elif code in ("2", "22"):
                self.dim = code == "2"
            elif code in ("7", "27"):
                self.reverse = code == "7"
            elif len(code) > 1 and code[0] in "39":
                self.grey = code in _DARK_GREY

    def row(self, line: str) -> Row:
        text = bright = ""
        after_cursor = False
        parts = [*_ESCAPE.split(line.replace("\xa0", " ")), None, None]
        for run, parameters, shift in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if run:
                faint = self.dim or self.grey
                if faint and after_cursor:  # a drawn cursor rests on a suggestion's first letter
                    bright = bright[:-1] + " "
                run = run.translate(_LINE_DRAWING) if self.line_drawing else run
                text += run
                bright += " " * len(run) if faint else run
                after_cursor = self.reverse and len(run) == 1
            if parameters is not None:
                self.apply(parameters)
            if shift:
                self.line_drawing = shift == "\x0e"
        return Row(text, bright)


def parse_rows(styled: str) -> list[Row]:
    pen = _Pen()
    return [pen.row(line) for line in styled.split("\n")]
