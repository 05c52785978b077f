"""Features as Tasks and domains as Stages, from completion.json or else from the spec."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apm_tui.adapters.agentful.spec import Part, Spec, name_key, slug, ticks
from apm_tui.adapters.loose import (
    NO_STATUS,
    Table,
    first,
    folded,
    records,
    settled,
    status_of,
    table,
    text,
    texts,
    truth,
)
from apm_tui.adapters.markup import blocks, bullets, labelled, section
from apm_tui.core.model import Stage, Task, TaskStatus, WorkRef
from apm_tui.core.text import one_line

_FLAT = "features"
_NO_PART = Part("", "", "", "")


class Features(NamedTuple):
    stages: tuple[Stage, ...]
    tasks: tuple[Task, ...]
    from_spec: bool


class Names:
    """Finds the features that another file means: by id, `domain/feature`, a subtask, a domain or a title."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._ids: dict[str, list[str]] = {}
        for task in tasks:
            for name in set(map(name_key, (task.id, task.id.rpartition("/")[2], task.title, task.stage))):
                self._ids.setdefault(name, []).append(task.id)

    def find(self, names: Iterable[str]) -> tuple[str, ...]:
        found: list[str] = []
        for name in names:
            parts = folded(name).split("/", 3)
            guesses = (name, "/".join(parts[:2]), parts[-1], parts[0])
            found += next((self._ids[key] for key in map(name_key, guesses) if key in self._ids), [])
        return tuple(dict.fromkeys(found))


def features(completion: Table, spec: Spec) -> Features:
    groups = list(_tracked(completion, spec))
    from_spec = not any(tasks for _, tasks in groups)
    stages: dict[str, Stage] = {}
    by_id: dict[str, Task] = {}
    for stage, tasks in _specified(spec) if from_spec else groups:
        if tasks:
            complete = all(task.status == "done" or settled(task.label) for task in tasks)
            begun = any(task.status in ("done", "active") for task in tasks)
            stages.setdefault(stage.id, stage._replace(complete=complete, begun=begun))
            by_id |= {task.id: task for task in tasks}
    return Features(tuple(stages.values()), tuple(by_id.values()), from_spec and bool(by_id))


def with_state(tasks: Iterable[Task], state: Table, names: Names, asked: Iterable[str]) -> Iterator[Task]:
    """state.json is often ahead of completion.json about what runs and what is blocked."""
    blocked = {*asked, *names.find(texts(state.get("blocked_on")))}
    current = _only(names.find([current_task(state)]))
    places = {
        _only(names.find(first(tree, key) for key in ("feature", "task", "purpose", "name"))): _work(tree)
        for tree in records(table(state.get("worktrees")).get("active"), "path")
    }
    if tree := table(state.get("current_worktree")):
        places[current] = _work(tree)
    for task in tasks:
        status = task.status
        if status in ("ready", "planned") and (task.id in blocked or task.id == current):
            status = "waiting" if task.id in blocked else "active"
        yield task._replace(status=status, work=places.get(task.id, task.work))


def current_task(state: Table) -> str:
    named = state.get("current_task")
    return one_line(first(table(named), "id", "feature", "name") or text(named))


def _only(ids: tuple[str, ...]) -> str:
    return ids[0] if len(ids) == 1 else ""


def _work(tree: Table) -> WorkRef:
    return WorkRef(first(tree, "branch"), first(tree, "worktree", "path"))


def _tracked(completion: Table, spec: Spec) -> Iterator[tuple[Stage, list[Task]]]:
    described = {name_key(part.id): part for part in (*spec.features, *spec.domains)}
    described |= {name_key(f"{one.id}/{part.id}"): part for one in spec.domains for part in one.features}

    def task(stage: str, prefix: str, entry: Table) -> Task:
        name = prefix + _id(entry)
        return _feature(name, stage, entry, described.get(name_key(name), _NO_PART))

    nested: set[str] = set()
    for domain in filter(_id, records(completion.get("domains"), "status")):
        name = _id(domain)
        part = described.get(name_key(name), _NO_PART)
        entries = list(filter(_id, records(domain.get("features"), "status")))
        tasks = [task(name, f"{name}/", entry) for entry in entries] or [task(name, "", domain)]
        nested.update(folded(one.id) for one in tasks)
        yield Stage(name, _name(domain, part), summary=blocks(_about(domain, part), part.body)), tasks
    flat = (entry for entry in records(completion.get("features"), "status") if _id(entry))
    yield (
        Stage(_FLAT, "Features"),
        [task(_FLAT, "", entry) for entry in flat if folded(_id(entry)) not in nested],
    )


def _id(entry: Table) -> str:
    return one_line(first(entry, "id")) or slug(first(entry, "name"))


def _name(entry: Table, part: Part) -> str:
    spelt = _id(entry).replace("-", " ").replace("_", " ")
    return one_line(first(entry, "name", "title")) or part.name or spelt[:1].upper() + spelt[1:]


def _figure(entry: Table) -> str:
    return folded(first(entry, "score", "progress", "completion")).removesuffix("%").rstrip()


def _about(entry: Table, part: Part) -> str:
    return labelled(
        ("Priority", first(entry, "priority") or part.priority),
        ("Progress", _figure(entry) and f"{_figure(entry)}%"),
        ("Started", first(entry, "started_at")),
        ("Completed", first(entry, "completed_at")),
    )


def _feature(name: str, stage: str, entry: Table, part: Part) -> Task:
    label = one_line(first(entry, "status"))
    status = status_of(label)
    if not label and re.fullmatch(r"\d+(\.\d+)?", figure := _figure(entry)):
        percent = float(figure)
        label, status = f"{figure}%", "done" if percent == 100 else "active" if percent else "ready"
    accepted = entry.get("acceptance")
    criteria = (
        [_box(truth(met) is True, wanted) for wanted, met in accepted.items()]
        if isinstance(accepted, dict)
        else texts(accepted)
    )
    brief = blocks(
        first(entry, "notes", "description"),
        _about(entry, part),
        section("Subtasks", bullets(map(_subtask, records(entry.get("subtasks"), "status")))),
        section("Acceptance criteria", bullets(criteria)),
        section("In the spec", part.body),
    )
    return Task(name, stage, _name(entry, part), None, (), status, label or NO_STATUS, brief, _work(entry))


def _subtask(entry: Table) -> str:
    name, status = _name(entry, _NO_PART), first(entry, "status")
    done = status_of(status) == "done"
    return _box(done, name if done or not status else f"{name} ({status})" if name else status)


def _box(ticked: bool, name: str) -> str:
    return f"[{'x' if ticked else ' '}] {name}"


def _specified(spec: Spec) -> Iterator[tuple[Stage, list[Task]]]:
    for domain in spec.domains:
        tasks = [_from_spec(f"{domain.id}/{part.id}", domain.id, part) for part in domain.features]
        yield (
            Stage(domain.id, domain.name, summary=domain.body),
            tasks or [_from_spec(domain.id, domain.id, domain)],
        )
    yield Stage(_FLAT, "Features"), [_from_spec(part.id, _FLAT, part) for part in spec.features]


def _from_spec(name: str, stage: str, part: Part) -> Task:
    ticked, boxes = ticks(part.body)
    status: TaskStatus = "planned" if not ticked else "done" if ticked == boxes else "active"
    label = f"{ticked}/{boxes} ticked" if boxes else "in the spec"
    return Task(name, stage, part.name, None, (), status, label, blocks(_about({}, part), part.body))
