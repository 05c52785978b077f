"""The Plan, the Tracker and Memory's names, joined into Tasks and Stages."""

from collections.abc import Iterable
from typing import NamedTuple

from apm_tui.adapters.apm.dependencies import Dependencies
from apm_tui.adapters.apm.ids import id_key, stage_of
from apm_tui.adapters.apm.memory import Folders, task_logs
from apm_tui.adapters.apm.names import identity
from apm_tui.adapters.apm.plan import Plan, PlanTask
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.tracker import Tracker, TrackerRow
from apm_tui.adapters.apm.vocabulary import words
from apm_tui.core.model import MANAGER, USER, Message, Stage, Task, TaskStatus, WorkRef
from apm_tui.core.text import natural

_NO_WORK = WorkRef()


class Outline(NamedTuple):
    """What the Plan and the set of ids alone decide, so that a new status need not work it out again."""

    order: tuple[tuple[str, str, str], ...]  # each Task's id_key, id and Stage, in working order
    planned: dict[str, PlanTask]
    deps: dict[str, tuple[str, ...]]
    cut_short: bool


class Project(NamedTuple):
    plan: Plan
    tracker: Tracker
    tasks: dict[str, Task]  # by id_key, in working order
    stages: dict[str, Stage]
    logs: dict[str, tuple[str, ...]]
    workers: dict[str, str]  # slugs by identity
    completed: bool

    def task(self, identifier: str) -> Task | None:
        """`2.1-retry` is Task 2.1, unless it is a Task of its own."""
        key = id_key(identifier)
        return self.tasks.get(key) or self.tasks.get(key.partition("-")[0])

    def tasks_of(self, agent: str) -> list[Task]:
        own = identity(agent)
        return [task for task in self.tasks.values() if task.agent and identity(task.agent) == own]

    def stage_of(self, identifier: str, under: str = "") -> str:
        task = self.task(identifier)
        return task.stage if task else stage_of(identifier, under)

    def finished(self, identifier: str) -> str:
        """Why a Task needs nothing more; empty if it does. An open row outweighs its Stage's line."""
        task, stage = self.task(identifier), self.stages.get(self.stage_of(identifier))
        if task and is_open(task):
            return ""
        if stage and stage.complete:
            return f"Stage {stage.id} is complete"
        return f"Task {task.id} is Done" if task and task.status == "done" else ""


def is_open(task: Task) -> bool:
    """Even in a closed Stage. Not so `Partial`: the Manager read that report, and closed the Stage on it."""
    return task.status in ("active", "ready", "waiting") and meaning(task.label) != "partial"


def unplanned(plan: Plan, tracker: Tracker) -> tuple[tuple[str, str], ...]:
    """The id and Stage of each Task that only the Tracker has."""
    planned = {id_key(task.id) for task in plan.tasks}
    return tuple((row.id, row.stage) for key, row in tracker.rows.items() if key not in planned)


def outline(plan: Plan, extra: tuple[tuple[str, str], ...]) -> Outline:
    planned = {task.id: task for task in plan.tasks}
    stages = {task.id: task.stage for task in plan.tasks} | dict(extra)
    places = {stage: place for place, stage in enumerate(sorted(set(stages.values()), key=natural))}
    order = sorted(stages, key=lambda task: (places[stages[task]], natural(task)))
    agents = {task: planned[task].agents for task in order if task in planned}
    reader = Dependencies(stages, agents, in_phases=plan.in_phases)
    deps = {task.id: reader.of(task.id, task.dependencies) for task in plan.tasks}
    return Outline(
        tuple((id_key(task), task, stages[task]) for task in order),
        planned,
        deps,
        reader.cut_short,
    )


def logs_of(shape: Outline, folders: Folders, ranked: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    return task_logs(folders, {key for key, _, _ in shape.order}, ranked)


def join(plan: Plan, tracker: Tracker, shape: Outline, logs: dict[str, tuple[str, ...]]) -> Project:
    complete = {stage for stage in tracker.stages if _is_complete(stage, plan, tracker)}
    tasks = {}
    for key, identifier, stage in shape.order:
        planned, row = shape.planned.get(identifier), tracker.rows.get(key)
        status: TaskStatus = row.status if row else "planned"
        label = row.label if row else ""
        if not label and planned and planned.withdrawn:
            status, label = "unknown", "Withdrawn"
        elif not label and stage in complete:
            status = "done"
        tasks[key] = Task(
            identifier,
            stage,
            planned.title if planned else row.title if row else "",
            _agent(plan, planned, row),
            shape.deps.get(identifier, ()),
            status,
            label,
            planned.brief if planned else "",
            row.work if row else _NO_WORK,
            logs.get(key, ()),
            planned is not None,
        )
    stages = _stages(plan, tracker, tasks.values(), complete)
    everyone = dict.fromkeys([*(task.agent for task in tasks.values()), *plan.workers, *tracker.workers])
    workers: dict[str, str] = {}
    for name in everyone:
        if name and name not in (MANAGER, USER):
            workers.setdefault(identity(name), name)
    all_complete = bool(stages) and all(stage.complete for stage in stages.values())
    completed = bool(tracker.completed_at) or (all_complete and not tracker.has_frontmatter)
    return Project(plan, tracker, tasks, stages, logs, workers, completed)


def with_work(project: Project, messages: Iterable[Message]) -> tuple[Task, ...]:
    """The Tracker says where a Task's work is. Its prompt or report fills in what the Tracker leaves out."""
    named = {task: one.work for one in messages if any(one.work) and not one.stale for task in one.tasks}

    def filled(task: Task) -> Task:
        own, told = task.work, named[task.id]
        if own.branch and told.branch and own.branch != told.branch:
            return task
        return task._replace(work=WorkRef(own.branch or told.branch, own.worktree or told.worktree))

    return tuple([filled(task) if task.id in named else task for task in project.tasks.values()])


def _is_complete(stage: str, plan: Plan, tracker: Tracker) -> bool:
    line = tracker.stages[stage]
    # A Stage may be named `Complete checkout`.
    name = plan.stages.get(stage, "")
    return bool(line.complete) and not (meaning(name) and words(line.text) == words(name))


def _agent(plan: Plan, planned: PlanTask | None, row: TrackerRow | None) -> str | None:
    """The Tracker says who has the Task now; the Plan, who was meant to."""
    if row and row.agents:
        name = plan.aliases.get(row.agents[0], row.agents[0])
        return f"{name}-agent" if planned and f"{name}-agent" in planned.agents else name
    return planned.agents[0] if planned and planned.agents else None


def _stages(plan: Plan, tracker: Tracker, tasks: Iterable[Task], complete: set[str]) -> dict[str, Stage]:
    begun: dict[str, bool] = dict.fromkeys([*plan.stages, *complete], False)
    for task in tasks:
        begun[task.stage] = begun.get(task.stage) or task.status == "done" or bool(task.logs)
    # The template's bare `**Stage 1:**` is no Stage, but one with a status is.
    for stage, line in tracker.stages.items():
        if line.complete is not None:
            begun.setdefault(stage, False)
    return {
        stage: Stage(stage, plan.stages.get(stage, ""), stage in complete, begun[stage] or stage in complete)
        for stage in sorted(begun, key=natural)
    }
