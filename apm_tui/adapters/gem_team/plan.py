"""One plan.yaml, in any of gem-team's schemas."""

import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from apm_tui.adapters.loose import Table, first, folded, records, table, texts, word
from apm_tui.core.text import listed, one_line
from apm_tui.system.files import Unreadable

_NO_DEPENDENCY = {"", "none", "n_a"}


class Step(NamedTuple):
    """A task as the plan has it."""

    id: str
    title: str
    status: str  # as written
    wave: int
    deps: tuple[str, ...]
    fields: Table


class Plan(NamedTuple):
    fields: Table
    steps: tuple[Step, ...]  # by wave
    faults: tuple[tuple[int | None, str], ...]  # a line, and what is wrong there

    @property
    def status(self) -> str:
        return one_line(first(self.fields, "status"))

    @property
    def objective(self) -> str:
        baseline = table(self.fields.get("baseline"))
        return (
            first(self.fields, "objective")
            or first(baseline, "objective")
            or first(self.fields, "title", "tldr")
        )


def parse_plan(text: str) -> Plan:
    from apm_tui.system.yaml_text import InvalidYaml, load_yaml

    faults: list[tuple[int | None, str]] = []
    try:
        fields = table(load_yaml(text))
    except InvalidYaml as error:
        from apm_tui.adapters.gem_team.broken_yaml import read_by_lines

        fields = table(read_by_lines(text))
        if not fields:
            raise
        faults.append((error.line, f"{error}. It was read line by line instead"))
    if not fields:
        raise Unreadable("holds no plan: it has no `key: value` lines" if text.strip() else "is empty")
    fields = {**table(fields.get("plan")), **fields}
    steps, wrong = _steps(_entries(fields))
    return Plan(fields, steps, (*faults, *((None, fault) for fault in wrong)))


def _entries(fields: Table) -> list[Table]:
    listed_as = fields.get("tasks")
    return records(listed_as, "status" if isinstance(listed_as, dict) else "title") or [
        {"wave": first(wave, "wave", "id", "number") or str(place), **entry}
        for place, wave in enumerate(records(fields.get("waves"), "tasks"), 1)
        for entry in records(wave.get("tasks"), "title")
    ]


def _steps(entries: list[Table]) -> tuple[tuple[Step, ...], list[str]]:
    faults = [] if entries else ["lists no Tasks"]
    seen: Counter[str] = Counter()
    by_id: dict[str, Table] = {}
    for place, entry in enumerate(entries, 1):
        name = unique = one_line(first(entry, "id", "task_id")) or str(place)
        while unique in by_id:
            seen[name] += 1
            unique = f"{name}~{seen[name] + 1}"
        if unique != name:
            faults.append(f"Task {name} is listed again; this one shows as {unique}")
        by_id[unique] = entry
    deps: dict[str, tuple[str, ...]] = {}
    for name, entry in by_id.items():
        named = _dependencies(entry, by_id)
        deps[name] = tuple(dep for dep in named if dep in by_id)
        if missing := [dep for dep in named if dep not in by_id]:
            faults.append(f"Task {name} depends on {listed(missing)}, which the plan does not list")
    try:
        order = list(TopologicalSorter(deps).static_order())
    except CycleError as error:
        order = list(deps)
        faults.append(f"Tasks depend on each other in a cycle: {listed(error.args[1][1:], 8)}")
    waves: dict[str, int] = {}
    for name in order:
        written = re.search("[0-9]{1,9}", folded(first(by_id[name], "wave")))
        waves[name] = (
            int(written[0]) if written else 1 + max((waves.get(dep, 0) for dep in deps[name]), default=0)
        )
    steps = (
        Step(
            name,
            one_line(first(entry, "title", "name") or first(entry, "description").partition("\n")[0]) or name,
            one_line(first(entry, "status")),
            waves[name],
            deps[name],
            entry,
        )
        for name, entry in by_id.items()
    )
    return tuple(sorted(steps, key=lambda step: step.wave)), faults


def _dependencies(entry: Table, known: dict[str, Table]) -> list[str]:
    names: list[str] = []
    for written in (*texts(entry.get("dependencies")), *texts(entry.get("depends_on"))):
        names += [written] if written in known else map(one_line, written.split(","))
    return [name for name in dict.fromkeys(names) if name in known or word(name) not in _NO_DEPENDENCY]
