"""Cells for a layered graph: a box for each node, and straight runs for its wires.

The work is done along and across the flow, and turned into x and y last, so that one layout serves
layers as columns and layers as rows.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from apm_tui.core.graph_layers import Layering, Link


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Run(NamedTuple):
    """A straight piece of wire, rightwards or downwards. Runs join at their ends, and cross elsewhere."""

    x: int
    y: int
    to_x: int
    to_y: int
    edges: int


class Layout(NamedTuple):
    boxes: dict[int, Box]
    runs: list[Run]
    width: int
    height: int

    def lowered(self, lines: int) -> "Layout":
        boxes = {node: box._replace(y=box.y + lines) for node, box in self.boxes.items()}
        runs = [Run(x, y + lines, to_x, to_y + lines, edges) for x, y, to_x, to_y, edges in self.runs]
        return Layout(boxes, runs, self.width, self.height + lines)


class _Spacing(NamedTuple):
    inset: int  # of a box's first port
    port: int  # between ports
    box: int  # between boxes
    wire: int  # between a passing wire and its neighbour
    track: int  # between the trunks of a gap
    tail: int  # between the last track and the next layer


_RIGHTWARD = _Spacing(inset=0, port=1, box=1, wire=0, track=2, tail=2)
_DOWNWARD = _Spacing(inset=1, port=3, box=2, wire=1, track=1, tail=1)

_Ports = dict[int, int]  # a place across the flow, and the edges that pass there


def lay_out(layering: Layering, sizes: Sequence[tuple[int, int]], room: int, *, downward: bool) -> Layout:
    """`sizes` are each node's least width and height. Loose nodes fill lines of `room` cells below."""
    flow = _Flow(
        layering, [size[::-1] if downward else size for size in sizes], _DOWNWARD if downward else _RIGHTWARD
    )
    boxes, runs = flow.draw()
    if downward:
        boxes = {node: Box(box.y, box.x, box.height, box.width) for node, box in boxes.items()}
        runs = [Run(run.y, run.x, run.to_y, run.to_x, run.edges) for run in runs]
    height = _extent(boxes, runs)[1]
    x, y = 0, height + bool(height)
    cell = [max((sizes[node][side] for node in layering.loose), default=0) for side in (0, 1)]
    for node in layering.loose:
        if x and x + cell[0] > room:
            x, y = 0, y + cell[1] + 1
        boxes[node] = Box(x, y, *cell)
        x += cell[0] + 2
    return Layout(boxes, runs, *_extent(boxes, runs))


def _extent(boxes: dict[int, Box], runs: list[Run]) -> tuple[int, int]:
    corners = [(box.x + box.width, box.y + box.height) for box in boxes.values()]
    corners += [(0, 0), *((run.to_x + 1, run.to_y + 1) for run in runs)]
    return max(x for x, _ in corners), max(y for _, y in corners)


class _Flow:
    """Here x runs along the flow and y across it."""

    def __init__(self, layering: Layering, sizes: Sequence[tuple[int, int]], spacing: _Spacing) -> None:
        self._layering, self._sizes, self._spacing = layering, sizes, spacing
        self._ranks = {slot: rank for slots in layering.layers for rank, slot in enumerate(slots)}
        self._breadths = {slot: sizes[slot][1] if slot < len(sizes) else 1 for slot in self._ranks}
        self._tops: dict[int, int] = {}
        self._outs = [self._offsets(links) for links in layering.gaps]
        self._ins = [self._offsets([link.flipped() for link in links]) for links in layering.gaps]

    def draw(self) -> tuple[dict[int, Box], list[Run]]:
        layers, boxes, runs = self._layering.layers, {}, list[Run]()
        for depth in range(len(layers)):
            self._stack(depth, self._straight_tops(depth))
        x = 0
        for depth, slots in enumerate(layers):
            # The first layer has no place of its own, so it takes one from what needs it.
            self._stack(depth, self._straight_tops(depth) if depth else self._lines_up(0, backwards=True))
            if depth:
                x = self._route(depth - 1, x, runs)
            length = max(self._sizes[slot][0] for slot in slots if slot < len(self._sizes))
            links = self._layering.gaps[depth - 1] if depth else []
            fed = {slot: edges for link in links for slot, edges in link.targets.items()}
            for slot in slots:
                top = self._tops[slot]
                if slot >= len(self._sizes):
                    runs.append(Run(x, top, x + length - 1, top, fed[slot]))
                else:
                    own = length if slot < self._layering.card_count else self._sizes[slot][0]
                    boxes[slot] = Box(x + length - own, top, own, self._breadths[slot])
            x += length
        return Layout(boxes, runs, 0, 0).lowered(-min(self._tops.values(), default=0))[:2]

    def _offsets(self, links: list[Link]) -> list[dict[int, int]]:
        """A port for each link on each of its sources, in the order of their far ends."""
        offsets: list[dict[int, int]] = [{} for _ in links]
        used: dict[int, int] = defaultdict(int)
        far = [sum(map(self._ranks.__getitem__, link.targets)) / len(link.targets) for link in links]
        for place in sorted(range(len(links)), key=far.__getitem__):
            for slot in links[place].sources:
                inset = self._spacing.inset if slot < len(self._sizes) else 0
                offsets[place][slot] = offset = inset + used[slot] * self._spacing.port
                self._breadths[slot] = max(self._breadths[slot], offset + 1 + inset)
                used[slot] += 1
        return offsets

    def _straight_tops(self, depth: int) -> dict[int, int]:
        return self._lines_up(depth - 1, backwards=False) if depth else {}

    def _lines_up(self, gap: int, *, backwards: bool) -> dict[int, int]:
        """For the slots on one side of a gap, the earliest top that makes a wire run straight."""
        moving, fixed = (self._outs, self._ins) if backwards else (self._ins, self._outs)
        tops: dict[int, int] = {}
        for near, far in zip(moving[gap], fixed[gap], strict=True):
            port = min(self._tops[slot] + offset for slot, offset in far.items())
            for slot, offset in near.items():
                tops[slot] = min(tops.get(slot, port), port - offset)
        return tops

    def _stack(self, depth: int, wanted: dict[int, int]) -> None:
        end, after_box = None, False
        for slot in self._layering.layers[depth]:
            is_box = slot < len(self._sizes)
            free = (
                0
                if end is None
                else end + (self._spacing.box if is_box and after_box else self._spacing.wire)
            )
            self._tops[slot] = max(free, wanted.get(slot, 0))
            end, after_box = self._tops[slot] + self._breadths[slot], is_box

    def _ports(self, gap: int) -> list[tuple[_Ports, _Ports]]:
        return [
            (
                {self._tops[slot] + outs[slot]: edges for slot, edges in link.sources.items()},
                {self._tops[slot] + ins[slot]: edges for slot, edges in link.targets.items()},
            )
            for link, outs, ins in zip(self._layering.gaps[gap], self._outs[gap], self._ins[gap], strict=True)
        ]

    def _route(self, gap: int, x: int, runs: list[Run]) -> int:
        """Add the runs of a gap that begins at `x`, and give the x at which it ends."""
        while True:
            wires = self._ports(gap)
            tracks = _tracks(wires)
            stuck = [wire for place, wire in enumerate(wires) if place not in tracks]
            if not stuck:
                break
            # Clashing ports only ever move on, and none can clash beyond the last source.
            clash = max(
                port for one, other in permutations(stuck, 2) for port in one[0].keys() & other[1].keys()
            )
            for slot in self._layering.layers[gap + 1]:
                self._tops[slot] += self._tops[slot] + self._breadths[slot] > clash
        step = self._spacing.track
        # Before wires cross or sources meet, each needs a cell in which to be seen, dashed or solid.
        crossing = any(one[1] >= other[0] for one, other in pairwise(sorted(map(_span, wires))))
        first = x + (step > 1 or crossing or any(len(sources) > 1 for sources, _ in wires))
        turning = step > 1 or any(low < high for low, high in map(_span, wires))
        end = first + max(tracks.values()) * step + self._spacing.tail + turning
        for place, (sources, targets) in enumerate(wires):
            track = first + tracks[place] * step
            runs += [Run(x - 1, port, track, port, edges) for port, edges in sources.items()]
            runs += [Run(track, port, end, port, edges) for port, edges in targets.items()]
            runs += _trunk(track, sources, targets)
        return end


def _span(wire: tuple[_Ports, _Ports]) -> tuple[int, int]:
    return min(*wire[0], *wire[1]), max(*wire[0], *wire[1])


def _tracks(wires: list[tuple[_Ports, _Ports]]) -> dict[int, int]:
    """A track for each wire's trunk. Those left out wait for each other, and their targets must move.

    A wire that leaves on a line where another arrives has to turn off it before the other turns on.
    """
    leaving = {port: place for place, (sources, _) in enumerate(wires) for port in sources}
    after = [{leaving.get(port, place) for port in wire[1]} - {place} for place, wire in enumerate(wires)]
    spans = [_span(wire) for wire in wires]
    # Of two wires that turn the same way, the outer one turns last, so that they do not cross.
    turns = [min(sources) * (-1 if min(sources) < max(targets) else 1) for sources, targets in wires]
    waiting = sorted(range(len(wires)), key=turns.__getitem__)
    tracks: dict[int, int] = {}
    while (place := next((place for place in waiting if after[place] <= tracks.keys()), None)) is not None:
        low, high = spans[place]
        beside = (
            track for other, track in tracks.items() if spans[other][0] <= high and low <= spans[other][1]
        )
        tracks[place] = max(beside, default=-1) + 1 if low < high else -1
        waiting.remove(place)
    return {place: max(0, track) for place, track in tracks.items()}


def _trunk(x: int, sources: _Ports, targets: _Ports) -> list[Run]:
    """Each piece carries the edges that have one end on either side of it."""
    runs, edges = [], 0
    for port, following in pairwise(sorted({*sources, *targets})):
        edges ^= sources.get(port, 0) ^ targets.get(port, 0)
        runs.append(Run(x, port, x, following, edges))
    return runs
