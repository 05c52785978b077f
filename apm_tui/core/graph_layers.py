"""A small graph in layers, with its edges gathered into wires.

A wire joins some sources to some targets only if every one of those targets needs every one of those
sources, and no two wires touch. So whatever looks joined is joined. Nodes are numbers, and a set of
edges is a bit mask over their list.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

Edge = tuple[int, int]  # what is needed, and what needs it


class Link(NamedTuple):
    """A wire between two neighbouring layers: the slots that it touches, and the edges of each."""

    sources: dict[int, int]
    targets: dict[int, int]

    def flipped(self) -> "Link":
        return Link(self.targets, self.sources)


class Layering(NamedTuple):
    """A layer holds slots, numbered in this order: the cards, the tags, and the wires that pass through."""

    card_count: int
    node_count: int  # cards and tags
    layers: list[list[int]]
    gaps: list[list[Link]]  # after each layer but the last
    loose: list[int]  # nodes without an edge
    edges: list[Edge]
    cross_agent: int  # the edges between two agents' Tasks

    @property
    def order(self) -> list[int]:
        return [slot for slots in self.layers for slot in slots if slot < self.node_count] + self.loose


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def layer(agents: Sequence[str | None], edges: list[Edge], cards: int) -> Layering:
    """Edges come in working order. Nodes from `cards` on are tags, which sit just before their first user."""
    depths = _depths(edges, cards)
    layers: list[list[int]] = [[] for _ in range(max(depths.values(), default=-1) + 1)]
    for node in sorted(depths):
        layers[depths[node]].append(node)
    gaps: list[list[Link]] = [[] for _ in layers[1:]]
    bits = {edge: 1 << place for place, edge in enumerate(edges)}
    slot = len(agents)
    for sources, targets in _wires(edges, agents):
        leaving = {source: union(bits[source, target] for target in targets) for source in sources}
        arriving = {target: union(bits[source, target] for source in sources) for target in targets}
        passing: dict[int, int] = {}
        for depth in range(min(depths[node] for node in sources), max(depths[node] for node in targets)):
            left = passing | {node: mask for node, mask in leaving.items() if depths[node] == depth}
            right = {node: mask for node, mask in arriving.items() if depths[node] == depth + 1}
            if onward := union(left.values()) & ~union(right.values()):
                passing, slot = {slot: onward}, slot + 1
                layers[depth + 1] += passing
                right |= passing
            gaps[depth].append(Link(left, right))
    _untangle(layers, gaps)
    for slots, links in zip(layers[1:], gaps[1:], strict=False):
        _tuck(slots, links, range(cards, len(agents)))
    cross = union(bit for (a, b), bit in bits.items() if agents[a] and agents[b] and agents[a] != agents[b])
    return Layering(
        cards, len(agents), layers, gaps, [node for node in range(cards) if node not in depths], edges, cross
    )


def _depths(edges: list[Edge], cards: int) -> dict[int, int]:
    """Each card one layer past all that it needs. They count from 1, to leave a layer for the first tags."""
    depths: dict[int, int] = {}
    for source, target in edges:
        depths[target] = max(depths.get(target, 1), depths.setdefault(source, 1) + 1 if source < cards else 1)
    for source, target in edges:
        if source >= cards:
            depths[source] = min(depths.get(source, cards), depths[target] - 1)
    first = min(depths.values(), default=0)
    return {node: depth - first for node, depth in depths.items()}


def _wires(edges: list[Edge], agents: Sequence[str | None]) -> Iterator[tuple[list[int], list[int]]]:
    """Sources and targets that share a wire, the largest bundle first."""
    needs: dict[int, set[int]] = defaultdict(set)
    users: dict[int, set[int]] = defaultdict(set)
    for source, target in edges:
        needs[target].add(source)
        users[source].add(target)
    while any(needs.values()):
        bundles = [*((far, near) for near, far in _alike(users, agents)), *_alike(needs, agents)]
        targets, sources = max(bundles, key=lambda bundle: len(bundle[0]) * len(bundle[1]))
        yield sorted(sources), sorted(targets)
        for target in targets:
            needs[target] -= sources
        for source in sources:
            users[source] -= targets


def _alike(others: dict[int, set[int]], agents: Sequence[str | None]) -> Iterator[tuple[set[int], set[int]]]:
    """Nodes with the same neighbours. One end keeps to one agent, so that the other's dashes are true."""
    groups: dict[frozenset[int], set[int]] = defaultdict(set)
    for node, neighbours in others.items():
        if neighbours:
            groups[frozenset(neighbours)].add(node)
    for shared, nodes in groups.items():
        if len(nodes) > 1 and len({agents[node] for node in shared}) > 1:
            nodes = {node for node in nodes if agents[node] == agents[min(nodes)]}
        yield nodes, set(shared)


def _untangle(layers: list[list[int]], gaps: list[list[Link]]) -> None:
    """Sweep to and fro, moving each slot towards the middle of those that it is linked to."""
    onward = [(depth + 1, depth, gap) for depth, gap in enumerate(gaps)]
    back = [(depth, depth + 1, [link.flipped() for link in gap]) for depth, gap in enumerate(gaps)][::-1]
    for moving, fixed, links in [*onward, *back, *onward, *back, *onward]:
        places = {slot: place for place, slot in enumerate(layers[fixed])}
        pulls: dict[int, list[float]] = defaultdict(list)
        for link in links:
            middle = sum(map(places.__getitem__, link.sources)) / len(link.sources)
            for slot in link.targets:
                pulls[slot].append(middle)
        middles = {slot: sum(pulls[slot]) / len(pulls[slot]) for slot in layers[moving] if slot in pulls}
        ranked = iter(sorted(middles, key=middles.__getitem__))
        layers[moving] = [next(ranked) if slot in middles else slot for slot in layers[moving]]


def _tuck(slots: list[int], links: list[Link], tags: range) -> None:
    """Nothing leads to a tag, so it goes straight after whatever else its users need."""
    for tag in [slot for slot in slots if slot in tags]:
        users = {slot for link in links if tag in link.sources for slot in link.targets}
        others = {slot for link in links if users & link.targets.keys() for slot in link.sources} - {tag}
        slots.remove(tag)
        slots.insert(max(map(slots.index, others), default=-1) + 1, tag)
