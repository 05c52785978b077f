"""Runs of wire as box-drawing characters, joined where they meet and passing under where they cross."""

import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from apm_tui.core.graph_layers import union
from apm_tui.core.graph_layout import Box, Run
from apm_tui.ui.kit.paint import Span

_SIDES = {"UP": [0], "DOWN": [1], "LEFT": [2], "RIGHT": [3], "VERTICAL": [0, 1], "HORIZONTAL": [2, 3]}
_WEIGHTS = {"LIGHT": 1, "HEAVY": 2}
_ROUNDED = str.maketrans("┌┐└┘", "╭╮╰╯")
_DASHED = str.maketrans("─━│┃", "╌╍╎╏")

Arms = tuple[int, ...]  # up, down, left and right


class Inks(NamedTuple):
    """Which edges are drawn in each way."""

    dashed: int
    chain: int
    lit: int
    cycle: int
    spent: int  # from a Task that is done

    def span(self, arms: Arms) -> Span:
        edges = union(arms)
        glyph = _glyphs()[tuple(2 if arm & self.chain else 1 if arm else 0 for arm in arms)]
        return glyph if edges & ~self.dashed else glyph.translate(_DASHED), self.role(edges)

    def role(self, edges: int) -> str:
        if edges & self.cycle:
            return "bad bold" if edges & self.lit else "bad"
        if edges & self.lit:
            return "accent bold"
        if edges & self.chain:
            return "special"
        return "muted" if edges & ~self.spent else "faint"


def draw_wires(runs: list[Run], inks: Inks, window: Box) -> dict[int, dict[int, Span]]:
    """The cells within a window, by y and then x."""
    cells: dict[int, dict[int, Span]] = defaultdict(dict)
    ends: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    left, top, right, bottom = window.x, window.y, window.x + window.width, window.y + window.height
    seen = [run for run in runs if run.x < right and run.to_x >= left and run.y < bottom and run.to_y >= top]
    for x, y, to_x, to_y, edges in sorted(
        seen, key=lambda run: (bool(run.edges & inks.lit), run.x == run.to_x)
    ):
        if x < to_x:
            span = inks.span((0, 0, edges, edges))
            cells[y].update(dict.fromkeys(range(max(x + 1, left), min(to_x, right)), span))
            ends[x, y][3] = ends[to_x, y][2] = edges
        elif y < to_y:
            span = inks.span((edges, edges, 0, 0))
            for line in range(max(y + 1, top), min(to_y, bottom)):
                cells[line][x] = span
            ends[x, y][1] = ends[x, to_y][0] = edges
    for (x, y), arms in ends.items():
        if left <= x < right and arms.count(0) < 3:
            cells[y][x] = inks.span(tuple(arms))
    return cells


@cache
def _glyphs() -> dict[Arms, str]:
    """By the weight of each arm, read from names such as `DOWN LIGHT AND UP HORIZONTAL HEAVY`."""
    glyphs = {}
    for glyph in map(chr, [*range(0x2500, 0x2504), *range(0x250C, 0x254C), *range(0x2574, 0x2580)]):
        arms, weight = [0, 0, 0, 0], 1
        for phrase in unicodedata.name(glyph).split(" AND "):
            words = phrase.split()
            weight = next((_WEIGHTS[word] for word in words if word in _WEIGHTS), weight)
            for side in (side for word in words for side in _SIDES.get(word, ())):
                arms[side] = weight
        glyphs[tuple(arms)] = glyph.translate(_ROUNDED)
    return glyphs
