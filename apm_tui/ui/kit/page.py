"""What a pane shows. Pages are plain objects that draw only their visible lines."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from apm_tui.ui.kit.paint import GAP, Palette, Row, wrap
from apm_tui.ui.kit.strip import Strip

T = TypeVar("T")
FAR = 10**9  # a move that reaches either end


class Page(ABC):
    top = 0  # the first visible line
    length = 0  # in lines; an estimate is enough for the scroll mark
    height = 1  # of the pane when last drawn
    margin = 0  # columns that the pane leaves free on each side

    @abstractmethod
    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        """At most `height` lines, each `width` cells wide."""

    def move(self, lines: int) -> None:
        """What j, k and the page keys do: move the cursor, or scroll where there is none."""
        self.scroll(lines)

    def scroll(self, lines: int) -> None:
        self.top = max(0, self.top + lines)

    def click(self, x: int, y: int) -> bool:
        """A click at a visible cell. True if it hit something that a double click would open."""
        return False

    def visible(self, length: int, height: int) -> range:
        """Record the page's size, keep `top` within it, and give the lines to draw."""
        self.length, self.height = length, height
        self.top = max(0, min(self.top, length - height))
        return range(self.top, min(length, self.top + height))


class TextPage(Page):
    """A modest number of rows, wrapped. A row's first span, if short, is a bullet to hang under."""

    def __init__(self, rows: Sequence[Row] = ()) -> None:
        self.rows = rows
        self._wrapped: tuple[Sequence[Row], int, list[Row]] = ((), 0, [])

    def wrapped(self, width: int) -> list[Row]:
        if self._wrapped[:2] != (self.rows, width):
            self._wrapped = (self.rows, width, [line for row in self.rows for line in hang(row, width - 1)])
        return self._wrapped[2]

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        rows = self.wrapped(width)
        return [palette.line(rows[place], width) for place in self.visible(len(rows), height)]


def hang(row: Row, width: int) -> list[Row]:
    if GAP in row:
        return [row]
    return wrap(row, width, len(row[0][0]) if len(row) > 1 and len(row[0][0]) <= 16 else 0)


class ListPage(Page, Generic[T]):
    """Items with a cursor that follows identity. An item whose key is None is a heading.

    `draw` gives an item's lines for a width; it is called for visible items only, and `top` and
    `length` count items.
    """

    def __init__(self, key: Callable[[T], str | None], draw: Callable[[T, int], Sequence[Row]]) -> None:
        self.items: Sequence[T] = ()
        self.place = 0
        self.focused = True
        self.marked = True  # whether the cursor shows at all
        self._key = key
        self._draw = draw
        self._follow = True
        self._drawn: list[int] = []

    @property
    def selected(self) -> T | None:
        return self.items[self.place] if self._selectable(self.place) else None

    def set_items(self, items: Sequence[T]) -> None:
        key = self._key(self.selected) if self.selected is not None else None
        self.items = items
        if key is None or not self.select(key, reveal=False):
            self.move(0)

    def select(self, key: str, *, reveal: bool = True) -> bool:
        place = next((place for place, item in enumerate(self.items) if self._key(item) == key), None)
        if place is not None:
            self._follow |= reveal or place != self.place
            self.place = place
        return place is not None

    def move(self, lines: int) -> None:
        last = len(self.items) - 1
        start = max(0, min(last, self.place + lines))
        onward, back = range(start, last + 1), range(start, -1, -1)
        order = (back, onward) if lines < 0 else (onward, back)
        self.place = next((place for places in order for place in places if self._selectable(place)), 0)
        self._follow = True

    def click(self, x: int, y: int) -> bool:
        hit = y < len(self._drawn) and self._selectable(self._drawn[y])
        if hit:
            self.place = self._drawn[y]
        return hit

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        self.length, self.height = len(self.items), height
        self.top = min(self.top, self._top_showing(self.length - 1, width, height))
        if self._follow and self.marked and self.items:
            with_heading = self.place - (self.place > 0 and not self._selectable(self.place - 1))
            self.top = max(min(self.top, with_heading), self._top_showing(self.place, width, height))
            self._follow = False
        strips: list[Strip] = []
        self._drawn = []
        for place in range(self.top, self.length):
            if len(strips) >= height:
                break
            chosen = self.marked and place == self.place and self._selectable(place)
            mark = ("▌", "accent" if self.focused else "faint") if chosen else (" ", "")
            for row in self._draw(self.items[place], width - 1):
                strips.append(
                    palette.line([mark, *row], width, "selected" if chosen and self.focused else "")
                )
                self._drawn.append(place)
        return strips[:height]

    def _top_showing(self, place: int, width: int, height: int) -> int:
        """The earliest top from which an item is still whole on the page."""
        for top in range(place, -1, -1):
            height -= len(self._draw(self.items[top], width - 1))
            if height < 0:
                return min(place, top + 1)
        return 0

    def _selectable(self, place: int) -> bool:
        return 0 <= place < len(self.items) and self._key(self.items[place]) is not None
