"""The widgets that every view is drawn in."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from apm_tui.core.text import CONTROLS
from apm_tui.ui.kit.paint import GAP, Palette, Row, Span, fit, width_of
from apm_tui.ui.kit.view import Panel

_WHEEL_LINES = 3
Queue = Callable[[Callable[[], object]], None]  # runs a step in its turn among the keys


class Lines(Widget):
    """Shows lines that were drawn for it, and repaints only those that changed."""

    ALLOW_SELECT = False

    def __init__(self, name: str, queue: Queue) -> None:
        super().__init__(id=name)
        self.auto_links = False
        self.queue = queue
        self.strips: Sequence[Strip] = ()
        self.targets: Sequence[
            tuple[int, range, Callable[[], object]]
        ] = ()  # line, columns, what a click does

    def show(self, strips: Sequence[Strip]) -> None:
        before, self.strips = self.strips, strips
        if len(before) != len(strips):
            self.refresh()
        elif changed := [y for y, strip in enumerate(strips) if strip != before[y]]:
            self.refresh(*(Region(0, y, max(self.size.width, strips[y].cell_length), 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        """The lines are whole already, so Textual's pass for borders, padding and tints is skipped."""
        strips = (self.strips[y] if y < len(self.strips) else Strip([], 0) for y in crop.line_range)
        return [_guarded(strip).crop_extend(crop.x, crop.right, None) for strip in strips]

    def on_click(self, event: events.Click) -> None:
        for y, columns, step in self.targets:
            if event.y == y and event.x in columns:
                self.queue(step)


class Pane(Lines):
    """A page in a frame: a box where there is room, else only the rule that holds its title."""

    def __init__(self, name: str, queue: Queue, clicked: Callable[[Panel, bool], object]) -> None:
        super().__init__(name, queue)
        self.panel: Panel | None = None
        self._clicked = clicked
        self._inset = 0

    def draw(
        self, panel: Panel, width: int, height: int, palette: Palette, *, boxed: bool, divided: bool
    ) -> None:
        self.panel, self._inset = panel, boxed + panel.page.margin
        frame = "accent" if panel.focused and boxed else "frame"
        inner_width, inner_height = (
            max(1, width - 1 - boxed - 2 * panel.page.margin),
            max(0, height - 1 - boxed),
        )
        page = panel.page
        lines = page.lines(inner_width, inner_height, palette) if inner_height else []
        lines = [*lines, *[palette.line((), inner_width)] * (inner_height - len(lines))]
        left = palette.line([("│" * boxed, frame)], self._inset)
        margin = (" " * page.margin, "")
        edge = palette.line([margin, ("│" if boxed or divided else " ", frame)], 1 + page.margin)
        thumb = palette.line([margin, ("┃", "muted")], 1 + page.margin)
        held = _thumb(page.top, page.length, inner_height)
        body = [Strip.join([left, line, thumb if y in held else edge]) for y, line in enumerate(lines)]
        foot = [palette.line([("╰" + "─" * (width - 2) + "╯", frame)], width)] * boxed
        corners = ("╭", "╮") if boxed else ("─", "┬" if divided else "─")
        self.show([palette.line(self._rule(panel, width, corners, frame), width), *body, *foot])

    def _rule(self, panel: Panel, width: int, corners: tuple[str, str], frame: str) -> Row:
        if not panel.title:
            return [(corners[0] + "─" * (width - 2) + corners[1], frame)]
        split = panel.title.index(GAP) if GAP in panel.title else len(panel.title)
        right: list[Span] = [*panel.title[split + 1 :]]
        right = [(" ", ""), *right, (" ", "")] if width_of(right) and width_of(right) < width // 2 else []
        room = max(0, width - 5 - width_of(right))
        left = fit(panel.title[:split], min(room, width_of(panel.title[:split])))
        on_title, column, self.targets = panel.on_title, 2, []
        for number, span in enumerate(left if on_title else ()):
            columns = range(column, column := column + width_of([span]))
            self.targets.append((0, columns, lambda number=number: on_title and on_title(number)))  # type: ignore[misc]
        filler = "─" * (room - width_of(left))
        return [(corners[0] + " ", frame), *left, (" " + filler, frame), *right, ("─" + corners[1], frame)]

    def on_click(self, event: events.Click) -> None:
        if (panel := self.panel) and event.y > 0:
            x, y, twice = event.x - self._inset, event.y - 1, event.chain > 1
            self.queue(lambda: self._clicked(panel, panel.page.click(x, y) and twice))

    def on_mouse_scroll_down(self) -> None:
        self._wheel(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-_WHEEL_LINES)

    def _wheel(self, lines: int) -> None:
        if panel := self.panel:
            self.queue(lambda: panel.page.scroll(lines))


def _guarded(strip: Strip) -> Strip:
    """The last stop before the terminal, whichever page drew the line."""
    if strip.text.isprintable():
        return strip
    return Strip([Segment(CONTROLS.sub("", text), style) for text, style, _ in strip])


def _thumb(top: int, length: int, height: int) -> range:
    if length <= height or not height:
        return range(0)
    size = max(1, height * height // length)
    start = min(height - size, round((height - size) * top / (length - height)))
    return range(start, start + size)
