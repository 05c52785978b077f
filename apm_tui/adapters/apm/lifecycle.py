"""Where a project stands in its life: what closing a Stage hands over, and what to do next."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from apm_tui.adapters.apm.commands import ARCHIVE, Commands
from apm_tui.adapters.apm.documents import SUMMARIES
from apm_tui.adapters.apm.home import Home
from apm_tui.adapters.apm.plan import parse_plan
from apm_tui.adapters.apm.project import Project
from apm_tui.core.model import MANAGER, USER, Message, NextStep, Route, Stage
from apm_tui.core.text import listed
from apm_tui.system.templates import render

TOO_OLD = "This is an APM v0.5 project, with no Tracker and no bus. apm-tui needs APM 1.0 or later"


def stages_with_closures(
    project: Project, messages: Sequence[Message], commands: Commands, summaries: Mapping[str, str]
) -> tuple[Stage, ...]:
    def stages_of(kind: str) -> set[str]:
        return {project.stage_of(task) for one in messages if one.kind == kind for task in one.tasks}

    reported = stages_of("report")
    dispatched = stages_of("task") | {
        task.stage for task in project.tasks.values() if task.status == "active"
    }
    stages = [
        stage._replace(begun=stage.begun or stage.id in reported, summary=summaries.get(stage.id, ""))
        for stage in project.stages.values()
    ]
    closed = []
    for stage, following in zip_longest(stages, stages[1:]):
        if following is None:
            closure = commands.summarize()
        elif not stage.complete or following.begun or following.id in dispatched:
            closure = Route(MANAGER, "")
        else:
            closure = Route(MANAGER, render("apm-next-stage", stage=stage.id, next=following.id))
        closed.append(stage._replace(closure=closure))
    return tuple(closed)


def next_step(home: Home, project: Project, commands: Commands, *, has_bus: bool, archived: bool) -> NextStep:
    tasks = project.tasks.values()
    if not home.names:
        return NextStep(f"{home.folder}/ is gone, empty or unreadable. It is read again once it is back.")
    if not project.stages:
        unreadable = "plan.md" in home.names and not home.files.parsed(home.path("plan.md"), parse_plan)
        if unreadable or project.plan.is_long:
            return NextStep("No Task can be read from the Plan. Mend it, or ask its author to.")
        opening = "The last project is archived" if archived else "There is no Plan yet"
        return NextStep(f"{opening}. Start the Planner in a new chat.", commands.plan())
    if project.completed or all(stage.complete for stage in project.stages.values()):
        if any(name in home.names for name in SUMMARIES):
            return NextStep("The session is summarised. Archive it from your shell.", ARCHIVE)
        return NextStep("Every Stage is complete. Summarise the session in a new chat.", commands.summarize())
    tracker = project.tracker
    if not (has_bus or tracker.rows or tracker.workers or any(one.begun for one in project.stages.values())):
        text = "The Plan is written. Review it, then start the Manager in a new chat."
        return NextStep(text, commands.start(MANAGER, first=True))
    active = [task for task in tasks if task.status == "active"]
    if own := [task.id for task in active if task.agent == USER]:
        return NextStep(f"You hold {listed(own)}. Tell the Manager when you are done.")
    if active:
        at_work = [f"{task.agent or 'an agent'} on {task.id}" for task in active]
        return NextStep(f"At work: {listed(at_work, 3)}.")
    go_on = Route(MANAGER, render("apm-go-on"))
    if ready := [task.id for task in tasks if task.status == "ready"]:
        return NextStep(f"Ready for the Manager to dispatch: {listed(ready)}.", go_on)
    if all(task.status == "done" for task in tasks):
        return NextStep("Every Task is Done. The Manager has yet to close the last Stage.", go_on)
    return NextStep("No Task is under way. Ask the Manager to go on.", go_on)
