"""Tables drawn a row at a time: columns where they fit, else a short record for each row."""

import re
from itertools import zip_longest

from rich.cells import cell_len

from apm_tui.ui.kit.markdown_blocks import LONGEST_ROW
from apm_tui.ui.kit.markdown_prose import inline
from apm_tui.ui.kit.paint import Row, Span, width_of, wrap

MEASURED_ROWS = 120
_GUTTER = 2
_NARROWEST = 14  # a column of sentences is unreadable below this
_CELL = re.compile(r"((?:\\.|`[^`]*+`(?!\w)|[^|])*+)\|")
_MARKUP = re.compile(r"[*`<[~]")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


class Table:
    def __init__(self, lines: tuple[str, ...], width: int) -> None:
        self._width = width
        sample = [lines[0], *lines[2 :: 1 + len(lines) // MEASURED_ROWS]]
        rows = [_cells(line[:LONGEST_ROW]) for line in sample]
        columns = list(zip_longest(*rows, fillvalue=""))
        self._names = [column[0] for column in columns]
        self._has_rows = len(rows) > 1
        wanted = [max(2, *(_measure(cell, width) for cell in column)) for column in columns]
        room = width - _GUTTER * (len(columns) - 1)
        self._widths = _share(wanted, room)
        self._ruled = sum(wanted) > room  # wrapped rows run together without a line between them

    def head(self) -> list[Row]:
        if not self._widths:
            return [] if self._has_rows else wrap([(" · ".join(self._names), "bold")], self._width)
        return [*self._columns(self._names, "bold"), self._rule("─", "faint")]

    def row(self, line: str) -> list[Row]:
        cells, last = _cells(line), len(self._names) - 1
        cells[last:] = [" | ".join(cells[last:])]
        if not self._widths:
            return self._record(cells)
        return self._columns(cells, "") + ([self._rule("┄", "frame")] if self._ruled else [])

    def _rule(self, glyph: str, role: str) -> Row:
        return [((" " * _GUTTER).join(glyph * width for width in self._widths), role)]

    def _columns(self, cells: list[str], role: str) -> list[Row]:
        wrapped = [_wrapped(cell, width, role) for cell, width in zip(cells, self._widths, strict=False)]
        return [_beside(parts, self._widths) for parts in zip_longest(*wrapped, fillvalue=())]

    def _record(self, cells: list[str]) -> list[Row]:
        label = max(2, min(self._width // 3, max(_measure(name, self._width) for name in self._names)))
        widths = [label, max(2, self._width - label - _GUTTER)]
        rows: list[Row] = [[("┄" * self._width, "frame")]]
        for name, cell in zip(self._names, cells, strict=False):
            both = _wrapped(name, widths[0], "muted"), _wrapped(cell, widths[1], "")
            rows += [_beside(parts, widths) for parts in zip_longest(*both, fillvalue=()) if cell]
        return rows


def _cells(line: str) -> list[str]:
    """A pipe that is escaped or inside a code span is text."""
    line = line.strip().removeprefix("|")
    line += "" if line.endswith("|") and not line.endswith("\\|") else " |"
    cells, place = [], 0
    while cell := _CELL.match(line, place):
        cells.append(cell[1].strip().replace("\\|", "|"))
        place = cell.end()
    return cells


def _measure(cell: str, most: int) -> int:
    if len(cell) > 2 * most:
        return most
    if not _MARKUP.search(cell):
        return cell_len(cell)
    return max(width_of(inline(part)) for part in _BREAK.split(cell))


def _share(wanted: list[int], room: int) -> list[int]:
    """Narrow columns get all they want and wide ones share the rest. Empty if that is too tight."""
    widths = list(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[place] = min(wanted[place], room // (len(wanted) - done))
        room -= widths[place]
    fits = all(width >= min(want, _NARROWEST) for width, want in zip(widths, wanted, strict=True))
    return widths if fits else []


def _wrapped(cell: str, width: int, role: str) -> list[Row]:
    lines = ([(text, f"{role} {roles}") for text, roles in inline(part)] for part in _BREAK.split(cell))
    return [row for line in lines for row in wrap(line, width)]


def _beside(parts: tuple[Row, ...], widths: list[int]) -> Row:
    row: list[Span] = []
    padding = 0
    for part, width in zip(parts, widths, strict=False):
        row += [(" " * padding, ""), *part]
        padding = width - width_of(part) + _GUTTER
    return row
