"""Questions about a dependency graph. Each is iterative and linear, and ignores unknown ids."""

from collections.abc import Iterator, Mapping, Sequence

Deps = Mapping[str, Sequence[str]]


def cycles(deps: Deps) -> list[list[str]]:
    """One loop for each knot of ids that need each other: each id needs the next, the last the first."""
    places = {node: place for place, node in enumerate(deps)}
    knots = [knot for knot in components(deps) if is_knot(knot, deps)]
    loops = [_loop(min(knot, key=places.__getitem__), set(knot), deps) for knot in knots]
    return sorted(loops, key=lambda loop: places[loop[0]])


def is_knot(component: Sequence[str], deps: Deps) -> bool:
    """Whether its ids need each other, or its only id needs itself."""
    return len(component) > 1 or component[0] in deps[component[0]]


def components(deps: Deps) -> list[list[str]]:
    """Tarjan's strongly connected components, each after all those that it needs."""
    found: list[list[str]] = []
    low: dict[str, int] = {}
    unplaced: list[str] = []
    path: list[tuple[str, int, Iterator[str]]] = []

    def enter(node: str) -> None:
        low[node] = len(unplaced)
        path.append((node, len(unplaced), iter(deps[node])))
        unplaced.append(node)

    for root in deps:
        if root not in low:
            enter(root)
        while path:
            node, place, needs = path[-1]
            fresh = next((need for need in needs if need in deps and need not in low), None)
            if fresh is not None:
                enter(fresh)
                continue
            path.pop()
            low[node] = min([place, *(low[need] for need in deps[node] if need in deps)])
            if low[node] == place:
                found.append(unplaced[place:])
                low.update(dict.fromkeys(found[-1], len(deps)))
                del unplaced[place:]
    return found


def _loop(start: str, knot: set[str], deps: Deps) -> list[str]:
    """The shortest way from `start` back to itself."""
    came_from: dict[str, str] = {}
    queue = [start]
    for node in queue:
        if start in deps[node]:
            break
        for need in deps[node]:
            if need in knot and need not in came_from:
                came_from[need] = node
                queue.append(need)
    loop = [node]
    while loop[-1] != start:
        loop.append(came_from[loop[-1]])
    return loop[::-1]


def longest_chain(order: Sequence[str], deps: Deps) -> list[str]:
    """The longest run of ids that each need the one before. Only needs earlier in `order` count."""
    lengths: dict[str, int] = {}
    before: dict[str, str | None] = {}
    for node in order:
        best = max(filter(lengths.__contains__, deps[node]), key=lengths.__getitem__, default=None)
        before[node], lengths[node] = best, 1 if best is None else lengths[best] + 1
    chain = []
    last = max(lengths, key=lengths.__getitem__, default=None)
    while last is not None:
        chain.append(last)
        last = before[last]
    return chain[::-1]
