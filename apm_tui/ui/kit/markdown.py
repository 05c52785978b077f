"""A Markdown document as a page. Only the blocks that come into view are ever rendered."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from rich.cells import cell_len, chop_cells
from rich.segment import Segment

from apm_tui.core.recent import keep_recent
from apm_tui.ui.kit.markdown_blocks import Block, split
from apm_tui.ui.kit.page import Page
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.kit.strip import Strip

if TYPE_CHECKING:
    from apm_tui.ui.kit.markdown_table import Table

LONGEST_WALK = 400  # lines; a longer move goes by estimates
MOST_KEPT = 600  # rendered blocks


class MarkdownPage(Page):
    """Its place is a block and a line in it, so that learning a block's true height moves nothing."""

    margin = 1

    def __init__(self, text: str) -> None:
        self.text = text
        self._sheet: _Sheet | None = None
        self._block = self._line = self._found = 0
        self._settled_top = 0
        self._sought: list[re.Pattern[str]] = []
        self._seeking = False

    @cached_property
    def _blocks(self) -> list[Block]:
        return split(self.text)

    def reveal(self, needle: str) -> None:
        """Scroll to the first match, in any letter case, and mark it."""
        words = re.findall(r"[^\W_]+", needle)
        # Markup and wrapping come between the words of a phrase, and a table's other columns may too.
        forms = [re.escape(needle.strip()), r"[\W_]{0,80}".join(words), max(words, key=len, default="")]
        patterns = [re.compile(form, re.IGNORECASE) for form in forms if form]
        places = (
            place
            for form in patterns[:2]
            for place, block in enumerate(self._blocks)
            if form.search(block.text)
        )
        place = next(places, None)
        self._sought = [] if place is None else patterns
        if place is not None:
            self._block, self._line, self._settled_top = place, 0, self.top
            self._found, self._seeking = place, True

    def scroll(self, lines: int) -> None:
        if self._sheet:
            self.top += lines
            self._settle(self._sheet)
        else:
            super().scroll(lines)

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        if not self._blocks or width < 1:
            return []
        sheet = self._sheet
        if not sheet or (sheet.width, sheet.palette) != (width, palette):
            before, sheet = sheet, _Sheet(self._blocks, width, palette)
            if before:
                self._line = self._line * len(sheet[self._block]) // max(1, before.heights[self._block])
            self._sheet = sheet
        self.height = height
        self._settle(sheet)
        strips: list[Strip] = []
        for place in range(self._block, len(self._blocks)):
            if len(strips) >= self._line + height:
                break
            found = self._sought and place == self._found
            strips += self._marked(sheet[place], palette)[0] if found else sheet[place]
        return strips[self._line : self._line + height]

    def _settle(self, sheet: "_Sheet") -> None:
        """Take up whatever has moved `top`, and keep the page full."""
        block, line, move = self._block, self._line, self.top - self._settled_top
        if self._seeking:
            line, self._seeking = self._marked(sheet[block], sheet.palette)[1] - self.height // 4, False
        if abs(move) > LONGEST_WALK:
            block, line = sheet.locate(sum(sheet.heights[:block]) + line + move)
        else:
            line += move
        for step in (0, self.height, -self.height):
            block, line = sheet.walk(block, line + step)
        self._block, self._line = block, line
        self.top = self._settled_top = sum(sheet.heights[: self._block]) + self._line
        self.length = sum(sheet.heights)

    def _marked(self, strips: list[Strip], palette: Palette) -> tuple[list[Strip], int]:
        """A block with the match marked, and the line where the match begins."""
        texts = [strip.text.rstrip() for strip in strips]
        whole = "\n".join(texts)
        match = next(filter(None, (form.search(whole) for form in self._sought)), None)
        if not match:
            return strips, 0
        marked, begin = [], 0
        for strip, text in zip(strips, texts, strict=True):
            start, end = (cell_len(text[: max(0, at - begin)]) for at in match.span())
            inside = Strip([Segment(strip.crop(start, end).text, palette.style("match"))])
            marked.append(
                Strip.join([strip.crop(0, start), inside, strip.crop(end)]) if end > start else strip
            )
            begin += len(text) + 1
        return marked, whole.count("\n", 0, match.start())


class _Sheet:
    """The blocks at one width and in one palette. A height is a guess until its block is rendered."""

    def __init__(self, blocks: list[Block], width: int, palette: Palette) -> None:
        self.width, self.palette = width, palette
        self.heights = [
            block.spaced + 1 + block.text.count("\n") + len(block.text) // width for block in blocks
        ]
        self._blocks = blocks
        self._kept: dict[int, list[Strip]] = {}
        self._tables: dict[int, Table] = {}

    def __getitem__(self, place: int) -> list[Strip]:
        if place not in self._kept:
            block = self._blocks[place]
            indent = min(block.indent, self.width // 3)
            margin = self.palette.line((), indent)
            strips = [Strip.join([margin, strip]) for strip in self._render(block, self.width - indent)]
            keep_recent(
                self._kept, place, [self.palette.line((), self.width)] * block.spaced + strips, MOST_KEPT
            )
            self.heights[place] = len(self._kept[place])
        return self._kept[place]

    def walk(self, block: int, line: int) -> tuple[int, int]:
        """The block that holds a line counted from another's start, stopping at either end."""
        while line < 0 and block > 0:
            block -= 1
            line += len(self[block])
        while line > len(self[block]) and block < len(self._blocks) - 1:
            line -= len(self[block])
            block += 1
        return block, max(0, min(line, len(self[block])))

    def locate(self, line: int) -> tuple[int, int]:
        starts = [0, *accumulate(self.heights[:-1])]
        block = max(0, bisect_right(starts, line) - 1)
        return block, max(0, line - starts[block])

    def _render(self, block: Block, width: int) -> list[Strip]:
        from apm_tui.ui.kit.markdown_prose import draw_prose
        from apm_tui.ui.kit.markdown_table import Table

        if block.kind == "prose":
            return draw_prose(block.text, width, self.palette)
        if block.kind == "code":
            lines = (chop_cells(line, max(2, width - 2)) or [""] for line in block.text.split("\n"))
            rows = [[("▏ ", "faint"), (part, "")] for parts in lines for part in parts]
            return [self.palette.line(row, width, "bar") for row in rows]
        if id(block.table) not in self._tables:
            self._tables[id(block.table)] = Table(block.table, width)
        table = self._tables[id(block.table)]
        return [
            self.palette.line(row, width)
            for row in (table.head() if block.kind == "head" else table.row(block.text))
        ]
