"""A Plan's graph in sections that are small enough to draw: a Stage each, or a part of a large one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from apm_tui.core.graph import components, is_knot
from apm_tui.core.graph_layers import Layering, layer
from apm_tui.core.model import Task

MOST_TASKS = 24  # in a section
_SEVERAL_AGENTS = "\0"  # unlike any agent's name

Shape = tuple[tuple[str, str, str, str | None, tuple[str, ...]], ...]


class Node(NamedTuple):
    """A Task's card, or a tag that stands for what it needs `elsewhere`, in a `cycle` or `unknown`."""

    kind: Literal["task", "elsewhere", "cycle", "unknown"]
    ids: tuple[str, ...]
    beside: tuple[str, ...] = ()  # only Tasks that also need the same cards share a tag, to keep wires short


class Section(NamedTuple):
    stage: str
    part: int
    parts: int
    tasks: tuple[str, ...]  # each after those that it needs, cycles aside


class Drawable(NamedTuple):
    nodes: list[Node]
    layering: Layering

    @property
    def walk(self) -> list[str]:
        """Its Tasks, layer by layer."""
        return [self.nodes[slot].ids[0] for slot in self.layering.order if self.nodes[slot].kind == "task"]


def shape_of(tasks: Mapping[str, Task]) -> Shape:
    """All that a layout depends on. A status is no part of it."""
    return tuple((task.id, task.stage, task.title, task.agent, task.deps) for task in tasks.values())


class Outline:
    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self.shape = shape_of(tasks)
        self.deps = {task.id: task.deps for task in tasks.values()}
        self._tasks = tasks
        self._places = {name: place for place, name in enumerate(tasks)}
        self._drawables: dict[int, Drawable] = {}
        groups = [sorted(group, key=self._places.__getitem__) for group in components(self.deps)]
        self.order = [name for group in groups for name in group]
        self.knots = {name: group for group in groups if is_knot(group, self.deps) for name in group}
        self.dependents: dict[str, list[str]] = defaultdict(list)
        for name, needs in self.deps.items():
            for need in dict.fromkeys(needs):
                self.dependents[need].append(name)
        self._stages: dict[str, list[str]] = {task.stage: [] for task in tasks.values()}
        for name in self.order:
            self._stages[tasks[name].stage].append(name)
        self.sections = [part for stage, names in self._stages.items() for part in _parts(stage, names)]
        self.section_of = {name: place for place, part in enumerate(self.sections) for name in part.tasks}

    def in_cycle(self, need: str, name: str) -> bool:
        return need in self.knots and self.knots[need] is self.knots.get(name)

    def whole_stage(self, ids: Sequence[str]) -> str | None:
        """The Stage whose Tasks these are, all of them and more than one."""
        task = self._tasks.get(ids[0]) if len(ids) > 1 else None
        names = self._stages[task.stage] if task else ()
        return task.stage if task and len(ids) == len(names) and set(ids) == set(names) else None

    def drawable(self, section: int) -> Drawable:
        if section not in self._drawables:
            self._drawables[section] = self._drawable(self.sections[section].tasks)
        return self._drawables[section]

    def _drawable(self, names: tuple[str, ...]) -> Drawable:
        slots = {
            Node("task", (name,)): slot
            for slot, name in enumerate(sorted(names, key=self._places.__getitem__))
        }
        edges = [
            (slots.setdefault(need, len(slots)), slots[Node("task", (name,))])
            for place, name in enumerate(names)
            for need in self._needs(name, names[:place])
        ]
        agents = [self._agent(node) for node in slots]
        return Drawable(list(slots), layer(agents, edges, len(names)))

    def _needs(self, name: str, earlier: tuple[str, ...]) -> Iterator[Node]:
        needs = set(self.deps[name])
        inside = tuple(need for need in earlier if need in needs)
        yield from (Node("task", (need,)) for need in inside)
        outside = needs.difference(inside)
        unknown = outside.difference(self.deps)
        looped = outside.intersection(self.knots.get(name, ()))
        tags = (
            Node(
                "elsewhere", tuple(sorted(outside - unknown - looped, key=self._places.__getitem__)), inside
            ),
            Node("cycle", tuple(sorted(looped)), inside),
            Node("unknown", tuple(sorted(unknown)), inside),
        )
        yield from (tag for tag in tags if tag.ids)

    def _agent(self, node: Node) -> str | None:
        """None where there is none; a tag for several agents' Tasks is of no one agent."""
        agents = {self._tasks[name].agent for name in node.ids} if node.kind != "unknown" else {None}
        return agents.pop() if len(agents) == 1 else _SEVERAL_AGENTS


def _parts(stage: str, names: list[str]) -> Iterator[Section]:
    count = -(-len(names) // MOST_TASKS)
    for part in range(count):
        start, end = len(names) * part // count, len(names) * (part + 1) // count
        yield Section(stage, part + 1, count, tuple(names[start:end]))
