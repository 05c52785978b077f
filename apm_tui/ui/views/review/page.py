"""The scrolling diff: a cursor on a row, and a window that may begin part of the way down one."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from apm_tui.core.context import Side
from apm_tui.ui.kit.page import FAR, Page
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.views.review.outline import Outline, Place, Section
from apm_tui.ui.views.review.rows import CURSOR, IN_RANGE, Focus, Painter
from apm_tui.ui.views.review.syntax import Syntax

_MARGIN = 2  # screen lines kept around the cursor; the first of all is under the sticky header


class DiffPage(Page):
    """Moves are noted when keys come and settled when drawn, since only then are heights known."""

    def __init__(self, open_key: str, on_drawn: Callable[[], None]) -> None:
        self.outline = Outline([])
        self.syntax = Syntax()
        self.search: re.Pattern[str] | None = None
        self.side: Side = "new"
        self.anchor: Place | None = None  # the other end of a range
        self.part = 0
        self._cursor = self._first = Place(0, 0)
        self._hidden = 0  # screen lines of the first row that are above the window
        self._want: int | None = None  # the screen line that the cursor should come to
        self._follow = True
        self._shown: list[Place] = []
        self._painter: Painter | None = None
        self._open_key = open_key
        self._on_drawn = on_drawn
        self._draw = lru_cache(maxsize=256)(Painter.draw)

    @property
    def cursor(self) -> Place:
        return self._on_side(self._cursor)

    @property
    def section(self) -> Section:
        return self.outline.sections[self._cursor.file]

    @property
    def cursor_y(self) -> int | None:
        return self._shown.index(self._cursor) if self._cursor in self._shown else None

    def selection(self) -> list[int]:
        """The rows of the range, or the cursor's; of the chosen half when the sides are split."""
        place, last = sorted((self.anchor or self._cursor, self._cursor))
        rows = [self._on_side(place).row]
        while (place := self.outline.after(place) or Place(FAR, 0)) <= last:
            rows.append(self._on_side(place).row)
        return rows

    def go(self, place: Place, y: int | None = None) -> None:
        """Put the cursor on a row, and that on screen line `y` if one is given."""
        self.outline.measure()
        self._cursor, self._first = self.outline.drawn(place), self._within(self._first)
        if self.outline.split and self.section.across(self._cursor.row) is not None:
            self.side = "old" if place == self._cursor else "new"
        self.anchor, self.part, self._want, self._follow = None, 0, y, True
        self._shown = []

    def jump(self, place: Place) -> None:
        """Go to a row, unfolding its file, and bring it well into view."""
        if self.outline.sections[place.file].folded:
            self.outline.sections[place.file].folded = False
            self.repaint()
        near = self.outline.drawn(place) in self._shown[1 : self.height * 2 // 3]
        self.go(place, None if near else self.height // 3)

    def show_file(self, file: int) -> None:
        self.go(self.outline.opening(file))
        self._first, self._hidden = Place(file, 0), 0

    def repaint(self) -> None:
        self._draw.cache_clear()

    def move(self, lines: int) -> None:
        if not self.outline.sections:
            return
        place = self._cursor
        if abs(lines) >= FAR:
            place = self.outline.last() if lines > 0 else Place(0, 0)
        elif abs(lines) > 1 and self._painter:
            # A page counts in screen lines, so that none slips by unseen.
            self._settle()
            y, way = self.cursor_y or 0, 1 if lines > 0 else -1
            before = self._first, self._hidden
            self._shift(way * min(abs(lines), max(1, self.height - _MARGIN)))
            shown = [place for place, _ in self._window()]
            if (self._first, self._hidden) != before:
                self._set(shown[min(max(y, 1), len(shown) - 1)], follow=False)
                return
            place = shown[-1 if way > 0 else 0]
        elif lines:
            place = (self.outline.after if lines > 0 else self.outline.before)(place) or place
        self._set(place, follow=True)

    def scroll(self, lines: int) -> None:
        """The cursor comes along, so that keys never act on a line out of sight."""
        if self._painter and self.outline.sections:
            self._settle()
            self._shift(lines)
            shown = [place for place, _ in self._window()]
            seen = shown if shown[0].row == 0 else shown[1:] or shown
            self._set(min(max(self._cursor, seen[0]), seen[-1]), follow=False)

    def click(self, x: int, y: int) -> bool:
        if not 0 <= y < len(self._shown) or not self._painter:
            return False
        self.side = "old" if self.outline.split and x < self._painter.width // 2 else "new"
        self._set(self._shown[y] if y else Place(self._shown[0].file, 0), follow=not y)
        return True

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        self._follow |= self._painter is None or (width, height) != (self._painter.width, self.height)
        self._painter = Painter(width, palette, self.outline.split, self.syntax, self.search, self._open_key)
        self.height = height
        strips = self._settle()
        if height > 1 and (self._first.row or self._hidden):
            strips[0] = self._painter.header(self.outline.sections[self._first.file], Focus())
        self.top = self.outline.index(self._first)
        rows_shown = self.outline.index(self._shown[-1]) - self.top + 1
        at_end = self.outline.after(self._shown[-1]) is None
        self.length = (
            self.top + height if at_end else max(len(self.outline) - rows_shown, self.top + 1) + height
        )
        self._on_drawn()
        return strips

    def _settle(self) -> list[Strip]:
        if self._follow:
            self._reveal()
        self._shift(0)
        window = list(self._window())
        self._shown = [place for place, _ in window]
        return [strip for _, strip in window]

    def _set(self, place: Place, *, follow: bool) -> None:
        if self.anchor and place.file != self.anchor.file:
            end = Place(self.anchor.file, FAR if place > self.anchor else 0)
            place, follow = self.outline.drawn(end), True
        if place != self._cursor:
            self.part = 0
        self._cursor, self._follow = place, follow

    def _on_side(self, place: Place) -> Place:
        other = self.outline.sections[place.file].across(place.row) if self.outline.split else None
        return Place(place.file, other) if other is not None and self.side == "new" else place

    def _within(self, place: Place) -> Place:
        return self.outline.drawn(place) if place.file < len(self.outline.sections) else Place(0, 0)

    def _strips(self, place: Place) -> list[Strip]:
        assert self._painter
        focus = Focus()
        if place == self._cursor:
            focus = Focus(CURSOR, self.side, self.part)
        elif self.anchor and min(self.anchor, self._cursor) <= place <= max(self.anchor, self._cursor):
            focus = Focus(IN_RANGE, self.side)
        section = self.outline.sections[place.file]
        strips = self._draw(self._painter, section, place.row, focus)
        following = self.outline.after(place)
        if following and following.row == 0 and not section.folded:
            return [*strips, self._painter.palette.line([], self._painter.width)]
        return strips

    def _window(self) -> Iterator[tuple[Place, Strip]]:
        place: Place | None = self._first
        hidden, room = self._hidden, max(1, self.height)
        while place and room > 0:
            strips = self._strips(place)[hidden : hidden + room]
            yield from ((place, strip) for strip in strips)
            place, hidden, room = self.outline.after(place), 0, room - len(strips)

    def _offset(self, place: Place, lines: int) -> tuple[Place, int]:
        """The row, and the line within it, that is this many screen lines from a row's start."""
        while lines < 0 and (above := self.outline.before(place)):
            place, lines = above, lines + len(self._strips(above))
        while lines >= (size := len(self._strips(place))):
            if not (below := self.outline.after(place)):
                return place, size - 1
            place, lines = below, lines - size
        return place, max(0, lines)

    def _shift(self, lines: int) -> None:
        self._first, self._hidden = self._offset(self._first, self._hidden + lines)
        if (short := self.height - sum(1 for _ in self._window())) > 0:
            self._first, self._hidden = self._offset(self._first, self._hidden - short)

    def _reveal(self) -> None:
        margin = min(_MARGIN, self.height // 3)
        tall = len(self._strips(self._cursor))
        if self._want is not None:
            self._first, self._hidden = self._offset(self._cursor, -self._want)
        highest = max(self._offset(self._cursor, -margin), (Place(self._cursor.file, 0), 0))
        if (self._first, self._hidden) < highest:
            lowest = self._offset(self._cursor, tall + margin - self.height)
            self._first, self._hidden = min(highest, max(lowest, (self._first, self._hidden)))
        else:
            self._first, self._hidden = highest
        self._want, self._follow = None, False
