"""The screen lines of one row of the outline, unified or side by side."""

import re
from typing import NamedTuple

from apm_tui.core.context import Side
from apm_tui.core.text import plural
from apm_tui.mediator.review import Pin
from apm_tui.ui.kit.paint import Palette, Row, Span, width_of, wrap
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.views.review import labels
from apm_tui.ui.views.review.code import PART, code, visible
from apm_tui.ui.views.review.outline import Section
from apm_tui.ui.views.review.syntax import Syntax

_GROUND = {"+": "added", "-": "removed", " ": ""}
_SIGN = {"+": ("+ ", "good bold"), "-": ("- ", "bad bold"), " ": ("  ", "")}
_NO_MARK = (" ", "")


class Focus(NamedTuple):
    """What the cursor does to a row."""

    mark: Span = _NO_MARK
    side: Side = "new"  # the half that it is in
    part: int = 0  # of a very long line


CURSOR: Span = ("▌", "accent")
IN_RANGE: Span = ("┃", "accent")


class Painter(NamedTuple):
    width: int
    palette: Palette
    split: bool
    syntax: Syntax
    search: re.Pattern[str] | None
    open_key: str

    def header(self, section: Section, focus: Focus) -> Strip:
        row = labels.header(section, self.width, focus.mark)
        return self.palette.line(row, self.width, "selected" if focus.mark == CURSOR else "bar")

    def draw(self, section: Section, row: int, focus: Focus) -> list[Strip]:
        if row == 0:
            strips = [self.header(section, focus)]
            if section.folded:
                return strips
            for note in labels.notes(section.file):
                lines = wrap(visible([(f"   {note}", "muted italic")]), self.width, 3)
                strips += [self.palette.line(line, self.width) for line in lines]
            return strips + self._cards(section.pinned.get(0, []), 3, placed=False)
        hunk, at = section.locate(row)
        if at < 0:
            return [self._heading(section, hunk, focus)]
        sides = self._columns(section)
        if sides:
            strips = self._cell(section, hunk, at, sides, self.width, focus)
            indent = len(sides) * (section.digits + 1) + 1 if self.width >= 70 else 2
            return strips + self._cards(section.pinned.get(row, []), indent)
        other = section.across(row)
        pins = [*section.pinned.get(row, []), *section.pinned.get(other or -1, [])]
        return self._pair(section, hunk, at, focus) + self._halved_cards(pins)

    def _columns(self, section: Section) -> tuple[Side, ...]:
        """The line numbers of a row that takes the whole width. A new or deleted file has one side only."""
        if section.file.status in ("added", "deleted"):
            return ("new",) if section.file.status == "added" else ("old",)
        return () if self.split else ("old", "new")

    def _heading(self, section: Section, hunk: int, focus: Focus) -> Strip:
        indent = max(1, len(self._columns(section))) * (section.digits + 1)
        row: list[Span] = [
            focus.mark,
            ("┄" * (indent - 1) + " ", "frame"),
            (f"↕ {plural(len(section.skipped(hunk)), 'line')} ", "accent"),
        ]
        if heading := section.file.hunks[hunk].heading.strip():
            row += visible([(f" {heading[:200]} ", "muted")])
        row.append(("┄" * (self.width - width_of(row)), "frame"))
        return self.palette.line(row, self.width, "selected" if focus.mark == CURSOR else "")

    def _pair(self, section: Section, hunk: int, at: int, focus: Focus) -> list[Strip]:
        lines = section.lines(hunk)
        sign = lines.signs[at]
        left, right = (at, lines.across(at)) if sign == "-" else (None if sign == "+" else at, at)
        side = "old" if right is None else "new" if left is None else focus.side
        halves = []
        sides: tuple[tuple[Side, int | None, int], ...] = (
            ("old", left, (self.width - 1) // 2),
            ("new", right, self.width // 2),
        )
        for name, own, width in sides:
            ours = focus if name == side else Focus(part=focus.part)
            cell = [] if own is None else self._cell(section, hunk, own, (name,), width, ours)
            ground = "" if own is None else _GROUND[lines.signs[own]]
            halves.append((cell, self.palette.line([], width, ground)))
        bar = self.palette.line([("│", "frame")], 1)
        strips = []
        for y in range(max(len(cell) for cell, _ in halves)):
            old, new = (cell[y] if y < len(cell) else filler for cell, filler in halves)
            strips.append(Strip.join([old, bar, new]))
        return strips

    def _cell(
        self, section: Section, hunk: int, at: int, sides: tuple[Side, ...], width: int, focus: Focus
    ) -> list[Strip]:
        lines = section.lines(hunk)
        line = lines.line(at)
        numbers = "".join(f"{getattr(line, side) or '':>{section.digits}} " for side in sides)
        chosen = focus.mark != _NO_MARK
        role = "selected accent bold" if chosen else "faint" if line.sign == " " else "muted"
        mark = (focus.mark[0], "selected accent") if chosen else self._margin(section, line.old, line.new)
        room = max(4, width - len(numbers) - 3)
        spans = code(lines, at, self.syntax.spans(section.file.path, lines, at), self.search, focus.part)
        pieces = [spans] if width_of(spans) <= room else wrap(spans, room, _indent(spans) + 2)
        if len(line.text) > PART:
            pieces += wrap([(self._rest(len(line.text), focus.part), "warn italic")], room)
        ground = _GROUND[line.sign] or "selected" * chosen
        first: Row = [mark, (numbers, role), _SIGN[line.sign]]
        later: Row = [mark, (" " * len(numbers), role), ("↪ ", "faint")]
        return [
            self.palette.line([*(later if y else first), *row], width, ground) for y, row in enumerate(pieces)
        ]

    def _rest(self, length: int, part: int) -> str:
        parts = -(-length // PART)
        return f"… part {part + 1 if part < parts else 1} of {parts:,}; {self.open_key} shows the next"

    def _margin(self, section: Section, old: int | None, new: int | None) -> Span:
        """A rule beside the lines that a comment is about."""
        for pin in section.pins:
            if pin.line <= ((new if pin.side == "new" else old) or 0) <= pin.end_line:
                return "│", "muted" if pin.comment.sent else "accent"
        return _NO_MARK

    def _halved_cards(self, pins: list[Pin]) -> list[Strip]:
        """Each under its own side, where there is room."""
        half = self.width // 2 if self.width >= 100 else 0
        places = ((pin, half * (pin.side == "new") + 2, half * (pin.side == "old")) for pin in pins)
        return [strip for pin, indent, spare in places for strip in self._cards([pin], indent, spare)]

    def _cards(self, pins: list[Pin], indent: int, spare: int = 0, *, placed: bool = True) -> list[Strip]:
        rows = [
            row for pin in pins for row in labels.card(pin, self.width - indent - spare - 1, placed=placed)
        ]
        return [self.palette.line([(" " * indent, ""), *row], self.width) for row in rows]


def _indent(spans: Row) -> int:
    text = "".join(text for text, _ in spans)
    return len(text) - len(text.lstrip())
