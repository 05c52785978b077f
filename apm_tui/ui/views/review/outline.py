"""A diff as numbered rows. Nothing is built for a row until it is asked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from apm_tui.core.context import Side, signs_of
from apm_tui.core.diff import FileDiff, Hunk, Line
from apm_tui.core.words import MOST_TO_PAIR, pair_up
from apm_tui.mediator.review import Pin

_STRIDE = 1024  # rows between the counts that line numbers are worked out from


class Run(NamedTuple):
    """Removed rows and the added rows that follow them."""

    removed: range
    added: range


class Lines:
    """A hunk's rows, each reached without walking those before it."""

    def __init__(self, hunk: Hunk) -> None:
        self.hunk = hunk
        self.signs = signs_of(hunk)
        strides = [self.signs[at : at + _STRIDE] for at in range(0, len(self.signs), _STRIDE)]
        self._counts = {sign: [0, *accumulate(part.count(sign) for part in strides)] for sign in "+-"}

    def number(self, at: int, side: Side) -> int:
        """A row's line number on one side, or the next line's if it is not on that side."""
        start, absent = (self.hunk.new_start, "-") if side == "new" else (self.hunk.old_start, "+")
        stride = at // _STRIDE
        return start + at - self._counts[absent][stride] - self.signs.count(absent, stride * _STRIDE, at)

    def line(self, at: int) -> Line:
        sign = self.signs[at]
        old = None if sign == "+" else self.number(at, "old")
        return Line(sign, self.hunk.rows[at][1:], old, None if sign == "-" else self.number(at, "new"))

    def find(self, side: Side, number: int) -> int | None:
        at = bisect_right(range(len(self.signs)), number, key=lambda at: self.number(at, side)) - 1
        return at if at >= 0 and getattr(self.line(at), side) == number else None

    def run(self, at: int) -> Run:
        middle = self._end(at, " +") if self.signs[at] == "-" else self._start(at, " -")
        return Run(range(self._start(middle, " +"), middle), range(middle, self._end(middle, " -")))

    def across(self, at: int) -> int | None:
        """The row that stands beside this one when the sides are split."""
        if self.signs[at] == " ":
            return None
        run = self.run(at)
        own, other = run if at in run.removed else run[::-1]
        return other[at - own.start] if at - own.start < len(other) else None

    def partner(self, at: int) -> int | None:
        """The row that this one is an edit of, or was edited into."""
        run = self.run(at) if self.signs[at] != " " else None
        if run is None or max(map(len, run)) > MOST_TO_PAIR:
            return self.across(at)
        removed, added = (tuple(self.hunk.rows[side.start : side.stop]) for side in run)
        pairs = [(run.removed[a], run.added[b]) for a, b in pair_up(removed, added).items()]
        return next((a + b - at for a, b in pairs if at in (a, b)), None)

    def _start(self, at: int, others: str) -> int:
        return max(self.signs.rfind(sign, 0, at) for sign in others) + 1

    def _end(self, at: int, others: str) -> int:
        return min(
            (end for sign in others if (end := self.signs.find(sign, at)) >= 0), default=len(self.signs)
        )


class Section:
    """One file. Its row 0 is the header; a hunk that skips lines has a heading row before its own."""

    def __init__(self, file: FileDiff, pins: Sequence[Pin] = (), *, viewed: bool = False) -> None:
        self.file = file
        self.pins = pins
        self.viewed = viewed
        self.folded = viewed or (file.generated and not pins)
        self.starts: list[int] = []  # of each hunk's first line
        self.rows = 1
        for hunk in file.hunks:
            self.starts.append(self.rows + (max(hunk.old_start, hunk.new_start) > 1))
            self.rows = self.starts[-1] + len(hunk.rows)
        self._lines: dict[int, Lines] = {}

    @property
    def size(self) -> int:
        return 1 if self.folded else self.rows

    @cached_property
    def digits(self) -> int:
        last = self.file.hunks[-1] if self.file.hunks else Hunk(0, 0, "", [])
        return len(str(max(last.old_start, last.new_start) + len(last.rows)))

    @cached_property
    def pinned(self) -> dict[int, list[Pin]]:
        """Comments by the row they hang under: the header, if their line is not shown."""
        rows: dict[int, list[Pin]] = {}
        for pin in self.pins:
            rows.setdefault(self.row_of(pin.side, pin.end_line) or 0, []).append(pin)
        return rows

    def lines(self, hunk: int) -> Lines:
        if hunk not in self._lines:
            self._lines[hunk] = Lines(self.file.hunks[hunk])
        return self._lines[hunk]

    def locate(self, row: int) -> tuple[int, int]:
        """The hunk of a row below the header, and its place in it: -1 for the heading."""
        hunk = bisect_right(self.starts, row) - 1
        if hunk < 0 or row - self.starts[hunk] >= len(self.file.hunks[hunk].rows):
            hunk += 1
        return hunk, row - self.starts[hunk]

    def line(self, row: int) -> Line | None:
        hunk, at = self.locate(row) if row else (0, -1)
        return self.lines(hunk).line(at) if at >= 0 else None

    def number(self, row: int) -> int:
        """The line of the new version that is nearest to a row."""
        if not self.starts:
            return 1
        hunk, at = self.locate(row or self.first_change(0))
        return max(1, self.lines(hunk).number(max(0, at), "new"))

    def across(self, row: int) -> int | None:
        hunk, at = self.locate(row) if row else (0, -1)
        other = self.lines(hunk).across(at) if at >= 0 else None
        return None if other is None else self.starts[hunk] + other

    def row_of(self, side: Side, number: int) -> int | None:
        hunks = self.file.hunks
        hunk = bisect_right(hunks, number, key=lambda one: one.new_start if side == "new" else one.old_start)
        at = self.lines(hunk - 1).find(side, number) if hunk else None
        return None if at is None else self.starts[hunk - 1] + at

    def first_change(self, hunk: int) -> int:
        rows = self.file.hunks[hunk].rows
        return self.starts[hunk] + next((at for at, row in enumerate(rows) if row[:1] in ("+", "-")), 0)

    def skipped(self, hunk: int) -> range:
        """The new version's lines that are left out above a hunk."""
        above = self.lines(hunk - 1) if hunk else None
        start = above.number(len(above.signs), "new") if above else 1
        return range(start, self.file.hunks[hunk].new_start)


class Place(NamedTuple):
    file: int
    row: int


class Outline:
    def __init__(self, sections: list[Section]) -> None:
        self.sections = sections
        self.split = False
        self.measure()

    def measure(self) -> None:
        """Call after a fold, or after replacing a section."""
        self._starts = [0, *accumulate(section.size for section in self.sections)]

    def __len__(self) -> int:
        return self._starts[-1]

    def index(self, place: Place) -> int:
        return self._starts[place.file] + place.row

    def drawn(self, place: Place) -> Place:
        """The row that a place is drawn on: split, an added line shares that of a removed one."""
        section = self.sections[place.file]
        row = min(place.row, section.size - 1)
        other = section.across(row) if self.split else None
        return Place(place.file, row if other is None else min(row, other))

    def last(self) -> Place:
        return self.before(Place(len(self.sections), 0)) or Place(0, 0)

    def after(self, place: Place) -> Place | None:
        section, row = self.sections[place.file], place.row + 1
        if row < section.size and self.drawn(Place(place.file, row)).row < row:
            hunk, at = section.locate(row)
            run = section.lines(hunk).run(at)
            row = section.starts[hunk] + run.added.start + min(map(len, run))
        if row < section.size:
            return Place(place.file, row)
        return Place(place.file + 1, 0) if place.file + 1 < len(self.sections) else None

    def before(self, place: Place) -> Place | None:
        if place.row == 0:
            if place.file == 0:
                return None
            place = Place(place.file - 1, self.sections[place.file - 1].size)
        section, row = self.sections[place.file], place.row - 1
        if self.drawn(Place(place.file, row)).row < row:
            hunk, at = section.locate(row)
            row = section.starts[hunk] + section.lines(hunk).run(at).removed[-1]
        return Place(place.file, row)

    def opening(self, file: int) -> Place:
        """Where reading a file begins."""
        section = self.sections[file]
        if section.folded or not section.starts:
            return Place(file, 0)
        unchanged = not section.file.added + section.file.removed
        return Place(file, min(section.pinned) if unchanged and section.pins else section.first_change(0))

    def hunk_from(self, place: Place, way: int) -> Place | None:
        """The first change of the next hunk in a direction, passing over folded files."""
        for file in range(place.file, len(self.sections) if way > 0 else -1, way):
            section = self.sections[file]
            hunks = range(0 if section.folded else len(section.starts))
            near = bisect_left(section.starts, place.row)
            if file == place.file:
                hunks = hunks[max(0, near - 1) :] if way > 0 else hunks[: near + 1]
            for hunk in hunks[::way]:
                found = Place(file, section.first_change(hunk))
                if found > place if way > 0 else found < place:
                    return found
        return None
