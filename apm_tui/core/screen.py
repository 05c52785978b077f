"""What an agent's screen says: whether it can take a text, and whether our text stands in its input box.

Whatever is not positively an empty input box is not idle, and whatever is not positively our text, where
that empty box was, earns no Enter.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from apm_tui.core.programs import Patterns, Program
from apm_tui.core.rows import Row, parse_rows, squeeze

State = Literal["idle", "draft", "busy", "dialog", "unknown"]

_FOOTER_ROWS = 6
_SCROLLING_ROWS = 3  # a box at least this tall may show only the end of its text
_BAR, _BAR_FOOT = "┃", "╹"


class Screen(NamedTuple):
    styled: str  # with the terminal's colour codes
    title: str = ""
    cursor_row: int = -1

    def last_lines(self, count: int) -> list[str]:
        return [row.text.rstrip() for row in parse_rows(self.styled) if row.content][-count:]


class Box(NamedTuple):
    top: int
    column: int  # of the prompt sign
    empty: bool
    framed: bool
    has_cursor: bool
    footer: tuple[str, ...]  # the rows under it


class Reading:
    def __init__(self, screen: Screen, program: Program) -> None:
        self._screen = screen
        self._program = program
        self._rows = _with_scrolled_prompt(_with_bar_as_prompt(parse_rows(screen.styled)))
        self._prompts = {  # row, then the column where its text starts
            place: row.indent + found.end()
            for place, row in enumerate(self._rows)
            for pattern in program.prompt
            if (found := pattern.match(row.content))
        }
        self.box = self._find_box()

    @property
    def state(self) -> State:
        if sign := self.sign_around(range(0)):
            return sign
        if self.box is None:
            return "unknown"
        return "idle" if self.box.empty else "draft"

    def sign_around(self, ours: range) -> Literal["dialog", "busy"] | None:
        """A dialog or work, going by everything but the given rows and the past conversation."""
        program, title = self._program, [self._screen.title]
        lines = ["" if place in ours else row.content for place, row in enumerate(self._rows)]
        # Without a sure input box, what looks like a reply may be part of a dialog.
        sure = self.box and (self.box.empty or (self.box.framed and self.box.has_cursor))
        top = ours.start if ours else self.box.top if self.box and sure else 0
        past = max((place for place in range(top) if _found(program.history, [lines[place]])), default=-1)
        if _found(program.dialog, lines[past + 1 :]) or _found(program.dialog_title, title):
            return "dialog"
        if _found(program.busy, lines[max(past, 0) :]) or _found(program.busy_title, title):
            return "busy"
        return None

    def rows_holding(self, text: str, before: Box) -> range:
        """The rows in which the box that was empty `before` now shows this text alone; else none."""
        starts = [place for place in self._prompts if self._rows[place].indent == before.column]
        wanted = squeeze(text)
        # The top row stands in for a prompt sign that a tall text has pushed off the screen.
        for start in (*reversed(starts), 0):
            rows = self._rows_spelling(wanted, start, self._prompts[start] if start in starts else 0)
            if rows and self._is_same_box(rows, before):
                return rows
        return range(0)

    def _rows_spelling(self, wanted: str, start: int, column: int) -> range:
        lines = [self._rows[start].text[column:], *(row.text for row in self._rows[start + 1 :])]
        seen, ending = "", range(0)
        for count, line in enumerate(lines, 1):
            seen += squeeze(line)
            rows = range(start, start + count)
            if seen == wanted or any(pattern.fullmatch(seen) for pattern in self._program.placeholder):
                return rows
            if count >= _SCROLLING_ROWS and squeeze(line) and wanted.endswith(seen):
                ending = rows
        return ending

    def _is_same_box(self, rows: range, before: Box) -> bool:
        """The conversation above the box may well show the same text, from the last time it was sent."""
        under = [row for row in self._rows[rows.stop :] if row.content]
        if before.framed:
            closed = bool(under) and under[0].is_edge
        else:
            closed = self._ends_bare_box(rows.stop) or under[0].content in before.footer
        if not before.has_cursor:
            return closed and len(under) <= len(before.footer)
        # Our trailing space may have wrapped onto a row of its own.
        spare = rows.stop < len(self._rows) and not self._rows[rows.stop].content
        return closed and rows.start <= self._screen.cursor_row < rows.stop + spare

    def _find_box(self) -> Box | None:
        if not self._prompts:
            return None
        # A draft's own lines may begin like a prompt, so take the outermost that reaches the last one.
        last = max(self._prompts)
        top = next(place for place in self._prompts if place == last or self._reaches(place, last))
        frame_end = self._frame_end(top)
        end = frame_end or next(
            place for place in range(top + 1, len(self._rows) + 1) if self._ends_bare_box(place)
        )
        has_cursor = top <= self._screen.cursor_row < end
        footer = tuple(row.content for row in self._rows[end:] if row.content)
        if not has_cursor and len(footer) > _FOOTER_ROWS:
            return None
        first, start = self._rows[top], self._prompts[top]
        typed = first.bright[start:] + "".join(row.bright for row in self._rows[top + 1 : end])
        empty = not squeeze(typed) or self._is_hint(first.text[start:])
        if not (empty or has_cursor or frame_end or self._reaches(top, self._screen.cursor_row)):
            return None
        return Box(top, first.indent, empty, bool(frame_end), has_cursor, footer)

    def _reaches(self, top: int, place: int) -> bool:
        if end := self._frame_end(top):
            return place < end
        inside = [row for row in self._rows[top + 1 : place + 1] if row.content]
        return all(row.indent > self._rows[top].indent + 1 and not row.is_edge for row in inside)

    def _frame_end(self, top: int) -> int | None:
        opening = next((row for row in reversed(self._rows[max(top - 2, 0) : top]) if row.content), None)
        if opening is None or not opening.is_edge:
            return None
        for place, row in enumerate(self._rows[top:], top):
            if row.is_edge and row.indent == opening.indent:
                return place
        return None

    def _ends_bare_box(self, place: int) -> bool:
        if place >= len(self._rows):
            return True
        row = self._rows[place]
        return not squeeze(row.bright) or row.is_edge or self._is_hint(row.content)

    def _is_hint(self, text: str) -> bool:
        return any(pattern.match(text.strip()) for pattern in self._program.hint)


def _found(patterns: Patterns, lines: Iterable[str]) -> bool:
    return any(pattern.search(line) for line in lines for pattern in patterns)


def _with_scrolled_prompt(rows: Sequence[Row]) -> list[Row]:
    """Claude's sign scrolls out of its box with the text, and the rule above then says "↑ 2 more"."""
    return [
        _signed(row, above.indent) if above.is_edge and "↑" in above.text else row
        for above, row in pairwise([Row("", ""), *rows])
    ]


def _signed(row: Row, column: int) -> Row:
    return Row(*(f"{' ' * column}> {text[column + 2 :]}" for text in row))


def _with_bar_as_prompt(rows: Sequence[Row]) -> list[Row]:
    """OpenCode's box has no prompt sign: it is a bar down a blank row, the text, a blank row and a status.

    It is redrawn here as a frame with a sign, cut to its own width because a sidebar may stand beside it.
    """
    redrawn = list(rows)
    foot = next((place for place in reversed(range(len(rows))) if _is_foot(rows[place])), 0)
    column = rows[foot].indent
    top = foot
    while top and rows[top - 1].text[column : column + 1] == _BAR:
        top -= 1
    if foot - top >= 4:
        width = column + len(rows[foot].content.partition(" ")[0])
        redrawn[top:foot] = [row.clipped(width) for row in rows[top:foot]]
        redrawn[top], redrawn[foot - 1] = rows[foot], Row("", "")
        redrawn[top + 1] = _signed(redrawn[top + 1], column)
    return redrawn


def _is_foot(row: Row) -> bool:
    return row.content.startswith(f"{_BAR_FOOT}▀")
