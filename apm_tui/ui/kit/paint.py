"""Rows of plain text and roles, turned into terminal lines. Nothing here is ever parsed as markup."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from apm_tui.core.text import CONTROLS
from apm_tui.system.folders import shipped
from apm_tui.ui.kit.strip import Strip

Span = tuple[str, str]  # text, and roles from styles/*.json or attributes, such as "good bold"
Row = Sequence[Span]

# What follows this span keeps to the right edge; what precedes it is cut first.
GAP: Span = ("", "gap")
_WORDS = re.compile(r"\s+|\S+")


class Palette:
    def __init__(self, name: str, *, few_colours: bool = False) -> None:
        self.name = name  # dark, light or plain
        roles = json.loads((shipped("styles") / f"{name}.json").read_bytes())
        # Of 256 colours, none is a tint quiet enough to lie under a whole line of code.
        plainer = roles.pop("in-256-colours", {})
        self._roles: dict[str, str] = roles | plainer if few_colours else roles
        self._styles: dict[str, Style] = {}
        self._line = lru_cache(maxsize=512)(self._paint)  # most of a redraw is as it was

    def style(self, roles: str) -> Style:
        """The roles laid over the plain text style, later ones on top."""
        if roles not in self._styles:
            layers = (Style.parse(self._roles.get(role, role)) for role in ["text", *roles.split()])
            self._styles[roles] = Style.combine(layers)
        return self._styles[roles]

    def line(self, row: Row, width: int, under: str = "") -> Strip:
        """Exactly `width` cells. `under` gives roles to the whole line, such as a background."""
        return self._line(tuple(row), width, under)

    def _paint(self, row: Row, width: int, under: str) -> Strip:
        spans = fit(row, width)
        return Strip([Segment(text, self.style(f"{under} {roles}")) for text, roles in spans if text])


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return CONTROLS.sub("", text).replace("\t", "    ").replace("\n", " ")


def width_of(row: Row) -> int:
    return sum(cell_len(text) for text, _ in row)


def shortened(text: str, width: int) -> str:
    return "".join(part for part, _ in _cut([(text, "")], width))


def fit(row: Row, width: int) -> list[Span]:
    """Pad or cut a row to a width."""
    spans = [(printable(text), roles) for text, roles in row]
    split = spans.index(GAP) if GAP in spans else len(spans)
    right = _cut(spans[split + 1 :], width)
    room = width - width_of(right)
    left = _cut(spans[:split], max(0, room - bool(right)))
    return [*left, (" " * (room - width_of(left)), ""), *right]


def _cut(spans: list[Span], width: int) -> list[Span]:
    if width_of(spans) <= width:
        return spans
    kept, room = [], width - 1
    for text, roles in spans if width > 0 else ():
        if cell_len(text) > room:
            kept.append((set_cell_size(text, room) + "…", roles))
            break
        kept.append((text, roles))
        room -= cell_len(text)
    return kept


def wrap(row: Row, width: int, indent: int = 0) -> list[Row]:
    """Break a row between words; later lines hang by `indent`."""
    if width_of(row) <= width and all(text.isprintable() for text, _ in row):
        return [row]
    indent = min(indent, width // 2)
    lines: list[list[Span]] = [[]]
    used, room = 0, max(2, width - indent)
    for text, roles in row:
        for word in _WORDS.findall(printable(text)):
            for piece in [word] if 2 * len(word) <= room else chop_cells(word, room):
                size = cell_len(piece)
                if used + size > width:
                    if piece.isspace():
                        used = width
                        continue
                    lines.append([(" " * indent, "")])
                    used = indent
                lines[-1].append((piece, roles))
                used += size
    return list(lines)
