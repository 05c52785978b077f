"""A page in its frame: a box where there is room, else only the rule that holds its title."""

from apm_tui.ui.kit.paint import GAP, Palette, Row, Span, fit, width_of
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.kit.view import Panel

_TITLE_COLUMN = 2


class Pane:
    def __init__(self, panel: Panel, width: int, height: int, *, boxed: bool, divided: bool = False) -> None:
        self.panel = panel
        self.inset = boxed + panel.page.margin  # columns before the page's first
        self._width, self._height = width, height
        self._boxed, self._divided = boxed, divided
        self._frame = "accent" if panel.focused and boxed else "frame"

    def lines(self, palette: Palette) -> list[Strip]:
        page, boxed, frame = self.panel.page, self._boxed, self._frame
        width = max(1, self._width - 1 - self.inset - page.margin)
        height = max(0, self._height - 1 - boxed)
        lines = page.lines(width, height, palette) if height else []
        lines = [*lines, *[palette.line((), width)] * (height - len(lines))]
        left = palette.line([("│" * boxed, frame)], self.inset)
        margin = (" " * page.margin, "")
        edge = palette.line([margin, ("│" if boxed or self._divided else " ", frame)], 1 + page.margin)
        thumb = palette.line([margin, ("┃", "muted")], 1 + page.margin)
        held = _thumb(page.top, page.length, height)
        body = [Strip.join([left, line, thumb if y in held else edge]) for y, line in enumerate(lines)]
        foot = [palette.line([("╰" + "─" * (self._width - 2) + "╯", frame)], self._width)] * boxed
        whole = [palette.line(self._rule(), self._width), *body, *foot][: self._height]
        too_narrow = width + 1 + self.inset + page.margin > self._width
        return [line.crop(0, self._width) for line in whole] if too_narrow else whole

    def title_span_at(self, x: int) -> int | None:
        return span_at(self._title()[0], x - _TITLE_COLUMN)

    def _rule(self) -> Row:
        first, last = ("╭", "╮") if self._boxed else ("─", "┬" if self._divided else "─")
        if not self.panel.title:
            return [(first + "─" * (self._width - 2) + last, self._frame)]
        left, right = self._title()
        filler = "─" * (self._width - 5 - width_of(left) - width_of(right))
        return [
            (f"{first} ", self._frame),
            *left,
            (f" {filler}", self._frame),
            *right,
            (f"─{last}", self._frame),
        ]

    def _title(self) -> tuple[Row, Row]:
        """What fits of its two ends. The right one is dropped where it would take half the rule."""
        title = self.panel.title
        split = title.index(GAP) if GAP in title else len(title)
        right: list[Span] = [*title[split + 1 :]]
        right = [(" ", ""), *right, (" ", "")] if 0 < width_of(right) < self._width // 2 else []
        room = max(0, self._width - 5 - width_of(right))
        return fit(title[:split], min(room, width_of(title[:split]))), right


def span_at(row: Row, x: int) -> int | None:
    """The number of the span that covers a column."""
    return next((number for number in range(len(row)) if 0 <= x < width_of(row[: number + 1])), None)


def _thumb(top: int, length: int, height: int) -> range:
    if length <= height or not height:
        return range(0)
    size = max(1, height * height // length)
    start = min(height - size, round((height - size) * top / (length - height)))
    return range(start, start + size)
