"""Where the Plan is unsound, and where it, the Tracker and the bus disagree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from apm_tui.adapters.apm.bus import Mailbox
from apm_tui.adapters.apm.commands import argument
from apm_tui.adapters.apm.dependencies import MAX_IMPLIED
from apm_tui.adapters.apm.ids import id_key, mentions
from apm_tui.adapters.apm.names import identity, inside
from apm_tui.adapters.apm.plan import Plan
from apm_tui.adapters.apm.project import Outline, Project, is_open
from apm_tui.core.graph import Deps, cycles
from apm_tui.core.model import MANAGER, USER, Message, Problem
from apm_tui.core.text import listed, natural, plural

_MOST_OF_A_FILE = 500
_MOST_NAMED = 20


def plan_faults(path: str, plan: Plan, shape: Outline) -> tuple[Problem, ...]:
    return _bounded(path, _plan_faults(path, plan, shape))


def tracker_faults(path: str, project: Project, shape: Outline) -> tuple[Problem, ...]:
    return _bounded(path, _tracker_faults(path, project, shape))


def _bounded(path: str, problems: Iterator[Problem]) -> tuple[Problem, ...]:
    shown = tuple(islice(problems, _MOST_OF_A_FILE))
    rest = sum(1 for _ in problems)
    return (*shown, Problem(path, None, f"has {plural(rest, 'more fault')}")) if rest else shown


def _tasks(ids: Sequence[str]) -> str:
    return f"Task {ids[0]} has" if len(ids) == 1 else f"Tasks {listed(ids, _MOST_NAMED)} have"


def _plan_faults(path: str, plan: Plan, shape: Outline) -> Iterator[Problem]:
    if plan.is_long and not plan.tasks:
        yield Problem(path, None, "has no Task that we can read, such as `### Task 1.1: Title`")
    if shape.cut_short:
        text = f"implies over {MAX_IMPLIED:,} dependencies by whole Stages and ranges; the rest are left out"
        yield Problem(path, None, text)
    for cycle in cycles(shape.deps) if _looks_ahead(shape.deps) else ():
        text = f"Tasks {listed(cycle, _MOST_NAMED)} depend on each other in a cycle"
        alone = f"Task {cycle[0]} depends on itself"
        yield Problem(path, shape.planned[cycle[0]].line, text if len(cycle) > 1 else alone)
    stages = {task: stage for _, task, stage in shape.order}
    places = {stage: natural(stage) for stage in set(stages.values())}
    for task in plan.tasks:
        for needed in shape.deps[task.id]:
            if needed not in stages:
                yield Problem(path, task.line, f"Task {task.id} depends on {needed}, which does not exist")
            elif places[stages[needed]] > places[task.stage]:
                yield Problem(path, task.line, f"Task {task.id} depends on {needed}, in a later Stage")
    for identifier, line in plan.twice:
        yield Problem(path, line, f"Task {identifier} is defined twice, under two titles")
    current = [task for task in plan.tasks if not task.is_history and not task.withdrawn]
    if lacking := [task for task in current if not task.agents]:
        yield Problem(path, lacking[0].line, f"{_tasks([task.id for task in lacking])} no Worker")
    if lacking := [task for task in current if not task.has_validation]:
        yield Problem(path, lacking[0].line, f"{_tasks([task.id for task in lacking])} no validation", "info")
    found = Counter(task.stage for task in plan.tasks)
    for stage, (count, line) in plan.counts.items():
        if count != found[stage]:
            text = f"Stage {stage} has {plural(found[stage], 'Task')}, but the Stages table says {count}"
            yield Problem(path, line, text, "info")


def _looks_ahead(deps: Deps) -> bool:
    """Where every Task needs only those written above it, there is no cycle to search for."""
    above: set[str] = set()
    for task, needed in deps.items():
        if not above.issuperset(needed):
            return True
        above.add(task)
    return False


def _tracker_faults(path: str, project: Project, shape: Outline) -> Iterator[Problem]:
    unlogged = []
    for key, row in project.tracker.rows.items():
        task = project.tasks[key]
        planned = shape.planned.get(task.id)
        if not planned:
            yield Problem(path, row.line, f"Task {task.id} is not in the Plan")
        elif _reassigned(planned.agents, task.agent):
            text = f"Task {task.id} is {task.agent}'s here, but {planned.agents[0]}'s in the Plan"
            yield Problem(path, row.line, text)
        if is_open(task) and project.stages[task.stage].complete:
            yield Problem(
                path, row.line, f"Task {task.id} is {task.status}, but its Stage is marked complete"
            )
        if task.status in ("done", "ready") and (ahead := _unfinished(project, task.deps)):
            text = f"Task {task.id} is {task.status} ahead of its dependency {listed(ahead)}"
            yield Problem(path, row.line, text, "info")
        if task.status == "waiting":
            awaited = [found[1] for found in mentions(row.label) if project.task(found[1])]
            if awaited and not _unfinished(project, awaited):
                yield Problem(
                    path, row.line, f"Task {task.id} waits for {listed(awaited)}, already Done", "info"
                )
        if task.status == "done" and not task.logs and task.agent != MANAGER:
            unlogged.append(row)
    if unlogged:
        text = f"{_tasks([row.id for row in unlogged])} the status Done but no Task Log"
        yield Problem(path, unlogged[0].line, text, "info")
    for row in project.tracker.contradicted:
        later = project.tracker.rows[id_key(row.id)]
        yield Problem(path, row.line, f"Task {row.id} has another status on line {later.line}, which is used")


def _reassigned(planned: Sequence[str], agent: str | None) -> bool:
    """In Semi the user claims Tasks and hands them back, and the Plan stays as it was."""
    if not planned or not agent or agent in planned or USER in (agent, *planned):
        return False
    return identity(agent) not in map(identity, planned)


def _unfinished(project: Project, ids: Iterable[str]) -> list[str]:
    return [one for one in ids if (task := project.task(one)) and task.status not in ("done", "unknown")]


def bus_faults(home: str, boxes: Sequence[Mailbox], messages: Sequence[Message]) -> Iterator[Problem]:
    for box in boxes:
        if argument(box.agent) != box.agent:
            yield Problem(
                box.path, None, f"is not named by one plain word; commands say {argument(box.agent)}"
            )
        for post in box.posts.values():
            if any(item.log_path and not inside(item.log_path, home) for item in post.letter.items):
                yield Problem(post.path, None, "names a log outside the workspace, which is not followed")
    for message in messages:
        if message.kind == "task" and not message.stale and message.addressee not in (None, message.agent):
            text = f"is for {message.addressee} but lies in the bus of {message.agent}, who will decline it"
            yield Problem(message.path, None, text)


def silent_tasks(path: str, project: Project, messages: Sequence[Message]) -> Iterator[Problem]:
    carried = {task for message in messages for task in message.tasks}
    silent = [
        row
        for key, row in project.tracker.rows.items()
        if row.status == "active" and (task := project.tasks[key]).id not in carried
        if task.agent not in (MANAGER, USER)
    ]
    if silent:
        text = f"{_tasks([row.id for row in silent])} the status Active but no prompt or report on the bus"
        yield Problem(path, silent[0].line, text, "info")
