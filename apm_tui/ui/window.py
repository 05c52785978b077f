"""Lays a view's panels, the bars and the popup out as one screen, and finds what is under the mouse."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.segment import Segment

from apm_tui.core.text import CONTROLS
from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import Palette, Row
from apm_tui.ui.kit.pane import Pane, span_at
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.kit.view import Panel, View

_BOXED_FROM = (100, 28)
_POPUP_COLUMNS = 110


class Size(NamedTuple):
    width: int
    height: int


class Bar(NamedTuple):
    """A full-width line, and what a click does on its spans, by their number."""

    row: Row
    under: str = "bar"
    clicks: Mapping[int, Callable[[], object]] = {}


class Bars(NamedTuple):
    header: Bar
    prompt: Sequence[Bar]
    editor_rows: int  # left empty, for the text box to lie over
    footer: Bar


class _Placed(NamedTuple):
    pane: Pane
    columns: range
    rows: range


class Window:
    """The screen at one moment."""

    def __init__(
        self, size: Size, palette: Palette, view: View, bars: Bars, *, zoomed: bool, popup: Panel | None
    ) -> None:
        self._palette, self._width = palette, size.width
        prompt = bars.prompt[: max(1, size.height - 4 - bars.editor_rows)]
        below = [*prompt, *[Bar((), "")] * bars.editor_rows, bars.footer]
        self._room = max(0, size.height - 1 - len(below))
        self._bars = {0: bars.header, **dict(enumerate(below, 1 + self._room))}
        self._panes: list[_Placed] = []
        self.lines = [Strip()] * (1 + self._room + len(below))
        for y, bar in self._bars.items():
            self.lines[y] = palette.line(bar.row, size.width, bar.under)
        self._lay_panels(view, zoomed, boxed=size.width >= _BOXED_FROM[0] and size.height >= _BOXED_FROM[1])
        if popup:
            self._lay_popup(popup)
        self.lines = [_guarded(line) for line in self.lines[: size.height]]

    def panel_at(self, x: int, y: int) -> Panel | None:
        placed = self._placed_at(x, y)
        return placed.pane.panel if placed else None

    def click(self, x: int, y: int, twice: bool, clicked: Callable[[Panel, bool], object]) -> object:
        """`clicked` hears of a click on a page, and whether it asks to open what is there."""
        if bar := self._bars.get(y):
            number = span_at(bar.row, x)
            return bar.clicks[number]() if number is not None and number in bar.clicks else None
        if not (placed := self._placed_at(x, y)):
            return None
        pane, panel = placed.pane, placed.pane.panel
        x, y = x - placed.columns.start, y - placed.rows.start
        if y:
            return clicked(panel, panel.page.click(x - pane.inset, y - 1) and twice)
        if panel.on_title and (number := pane.title_span_at(x)) is not None:
            panel.on_title(number)
        return None

    def _placed_at(self, x: int, y: int) -> _Placed | None:
        return next((one for one in reversed(self._panes) if x in one.columns and y in one.rows), None)

    def _lay_panels(self, view: View, zoomed: bool, *, boxed: bool) -> None:
        panels, stacked = view.panels(self._width, self._room), view.stacked(self._width)
        if zoomed:
            panels = [one._replace(size=None) for one in panels if one.page is view.detail_page()] or panels
        frame = 1 + boxed if stacked else 0
        wanted = [None if panel.size is None else panel.size + frame for panel in panels]
        across, down = range(self._width), range(1, 1 + self._room)
        left = down if stacked else across
        for panel, share in zip(panels, _shares(wanted, len(left)), strict=True):
            taken, left = left[:share], left[share:]
            columns, rows = (across, taken) if stacked else (taken, down)
            if columns and rows:
                divided = not stacked and panel is not panels[-1]
                pane = Pane(panel, len(columns), len(rows), boxed=boxed, divided=divided)
                self._panes.append(_Placed(pane, columns, rows))
                for y, line in zip(rows, pane.lines(self._palette), strict=True):
                    self.lines[y] = Strip.join([self.lines[y], line])

    def _lay_popup(self, panel: Panel) -> None:
        width = min(self._width, _POPUP_COLUMNS)
        if isinstance(panel.page, TextPage):
            panel = panel._replace(size=len(panel.page.wrapped(max(1, width - 2))))
        height = self._room if panel.size is None else min(self._room, panel.size + 2)
        x, bottom = (self._width - width) // 2, 1 + self._room
        pane, rows = Pane(panel, width, height, boxed=True), range(bottom - height, bottom)
        self._panes.append(_Placed(pane, range(x, x + width), rows))
        for y, line in zip(rows, pane.lines(self._palette), strict=True):
            self.lines[y] = Strip.join([self.lines[y].crop(0, x), line, self.lines[y].crop(x + width)])


def _shares(wanted: Sequence[int | None], total: int) -> list[int]:
    """Fixed sizes give way when they would leave the others under a third of the room."""
    flexible = wanted.count(None)
    fixed = sum(size or 0 for size in wanted)
    most = total - total // 3 if flexible else total
    shares = [(size or 0) * min(fixed, most) // max(1, fixed) for size in wanted]
    for number, size in enumerate(wanted):
        if size is None:
            shares[number] = (total - sum(shares)) // flexible
            flexible -= 1
    return shares


def _guarded(line: Strip) -> Strip:
    """The last stop before the terminal, whichever page drew the line."""
    if line.text.isprintable():
        return line
    return Strip(Segment(CONTROLS.sub("", text), style) for text, style, _ in line)
