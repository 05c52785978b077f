"""Lays a view's panels, the bars and the popup out in the terminal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from textual.widget import Widget

from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import Palette, Row, width_of
from apm_tui.ui.kit.pane import Lines, Pane, Queue
from apm_tui.ui.kit.view import Panel, View

_BOXED_FROM = (100, 28)
_POPUP_COLUMNS = 110


class Bar(NamedTuple):
    """A full-width line, and what a click does on its spans, by their number."""

    row: Row
    under: str = "bar"
    clicks: Mapping[int, Callable[[], object]] = {}


class Bars(NamedTuple):
    header: Bar
    prompt: Sequence[Bar]
    editor_rows: int
    footer: Bar


class Window:
    def __init__(self, queue: Queue, clicked: Callable[[Panel, bool], object]) -> None:
        self._top, self._prompt, self._footer = (Lines(name, queue) for name in ("top", "prompt", "footer"))
        self._panes = [Pane(f"pane-{number}", queue, clicked) for number in range(3)]
        self._popup = Pane("popup", queue, clicked)
        self._body = Widget(*self._panes, id="body")
        self._placed: dict[Widget, tuple[int, int]] = {}
        self._stacked: bool | None = None

    def widgets(self) -> Iterator[Widget]:
        yield from (self._top, self._body, self._prompt, self._footer, self._popup)

    def draw(
        self,
        size: tuple[int, int],
        palette: Palette,
        view: View,
        around: Bars,
        *,
        zoomed: bool,
        popup: Panel | None,
    ) -> None:
        header, prompt, editor_rows, footer = around
        width, height = size
        prompt = prompt[: max(1, height - 4 - editor_rows)]
        for lines, bars in ((self._top, [header]), (self._prompt, prompt), (self._footer, [footer])):
            self._place(lines, width, len(bars))
            lines.show([palette.line(bar.row, width, bar.under) for bar in bars])
            lines.targets = [target for y, bar in enumerate(bars) for target in _targets(y, bar)]
        room = max(0, height - 2 - len(prompt) - editor_rows)
        boxed = width >= _BOXED_FROM[0] and height >= _BOXED_FROM[1]
        panels = view.panels(width, room)
        if zoomed:
            panels = [
                panel._replace(size=None) for panel in panels if panel.page is view.detail_page()
            ] or panels
        self._draw_panels(panels, view.stacked(width), (width, room), palette, boxed)
        self._draw_popup(popup, width, room, palette)

    def _draw_panels(
        self, panels: Sequence[Panel], stacked: bool, size: tuple[int, int], palette: Palette, boxed: bool
    ) -> None:
        if stacked != self._stacked:
            self._stacked, self._body.styles.layout = stacked, "vertical" if stacked else "horizontal"
        frame = 1 + boxed if stacked else 0
        shares = _shares([None if one.size is None else one.size + frame for one in panels], size[stacked])
        for number, pane in enumerate(self._panes):
            share = shares[number] if number < len(panels) else 0
            width, height = (size[0], share) if stacked else (share, size[1])
            self._place(pane, width, height)
            if width and height:
                divided = not stacked and number < len(panels) - 1
                pane.draw(panels[number], width, height, palette, boxed=boxed, divided=divided)

    def _draw_popup(self, panel: Panel | None, width: int, room: int, palette: Palette) -> None:
        if not panel:
            self._place(self._popup, 0, 0)
            return
        columns = min(width, _POPUP_COLUMNS)
        if isinstance(panel.page, TextPage):
            panel = panel._replace(size=len(panel.page.wrapped(max(1, columns - 2))))
        rows = room if panel.size is None else min(room, panel.size + 2)
        self._popup.styles.offset = ((width - columns) // 2, 1 + room - rows)
        self._place(self._popup, columns, rows)
        self._popup.draw(panel, columns, rows, palette, boxed=True, divided=False)

    def _place(self, widget: Widget, width: int, height: int) -> None:
        if self._placed.get(widget) != (width, height):
            self._placed[widget] = width, height
            widget.display = bool(width and height)
            widget.styles.width, widget.styles.height = width, height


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


def _targets(y: int, bar: Bar) -> Iterator[tuple[int, range, Callable[[], object]]]:
    for number, step in bar.clicks.items():
        yield y, range(width_of(bar.row[:number]), width_of(bar.row[: number + 1])), step
