"""How far a plan is, worked out from its Tasks."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from apm_tui.adapters.gem_team.pages import brief, retries
from apm_tui.adapters.gem_team.plan import Plan, Step
from apm_tui.adapters.loose import NO_STATUS, first, settled, status_of, table, texts, word
from apm_tui.core.model import Fact, Stage, Task, WorkRef
from apm_tui.core.text import listed, one_line, plural


def stages(plan: Plan) -> Iterator[Stage]:
    """A wave has no name of its own, so its Tasks name it."""
    for wave, group in groupby(plan.steps, lambda step: step.wave):
        titles, statuses = zip(*((step.title, step.status) for step in group), strict=True)
        yield Stage(str(wave), listed(titles, 1), all(map(settled, statuses)), any(map(_begun, statuses)))


def tasks(plan: Plan) -> Iterator[Task]:
    left = {step.id: step.wave for step in plan.steps if not settled(step.status)}
    current_wave = min(left.values(), default=0)
    for step in plan.steps:
        status = status_of(step.status)
        behind = step.wave > current_wave and bool(first(step.fields, "wave"))
        if status == "ready" and (behind or any(dep in left for dep in step.deps)):
            status = "waiting"
        agent = one_line(first(step.fields, "agent")) or None
        label = step.status or NO_STATUS
        yield Task(
            step.id,
            str(step.wave),
            step.title,
            agent,
            step.deps,
            status,
            label,
            brief(step),
            work(plan, step),
        )


def work(plan: Plan, step: Step) -> WorkRef:
    fields = {**plan.fields, **step.fields}
    return WorkRef(first(fields, "branch", "git_branch"), first(fields, "worktree", "worktree_path"))


def contradiction(plan: Plan) -> str:
    """How the Tasks disagree with the plan's own status; empty if they do not."""
    statuses = [step.status for step in plan.steps]
    left = Counter(status for status in statuses if status and not settled(status))
    begun = sum(map(_begun, statuses))
    if status_of(plan.status) == "done":
        if left:
            return "its Tasks include " + listed([f"{count} {status}" for status, count in left.items()])
    elif plan.status and not settled(plan.status) and statuses and all(map(settled, statuses)):
        return "no Task is left to do"
    elif word(plan.status) in ("pending", "pending_approval") and begun:
        return f"work has begun on {plural(begun, 'Task')}"
    return ""


def facts(plan: Plan) -> Iterator[Fact]:
    fields = plan.fields
    unstated = sum(not step.status for step in plan.steps)
    if against := contradiction(plan):
        yield Fact("Plan status", f"{plan.status}, but {against}", "warn")
    elif unstated and settled(plan.status):
        yield Fact("Plan status", f"{plan.status}, with no status on {plural(unstated, 'Task')}", "unknown")
    elif plan.status:
        yield Fact("Plan status", plan.status, "fail" if status_of(plan.status) == "failed" else "info")
    if revision := first(fields, "revision"):
        yield Fact("Revision", one_line(revision))
    count, why = first(fields, "replan_count"), first(table(fields.get("replan")), "reason")
    if why or count not in ("", "0"):
        yield Fact("Replans", one_line(": ".join(filter(None, (count, why)))))
    if retried := [f"{step.id} ({used})" for step in plan.steps if (used := retries(step))]:
        yield Fact("Retries", one_line(listed(retried)), "warn")
    if questions := texts(fields.get("open_questions")):
        yield Fact("Open questions", f"{len(questions)}, listed in the plan")


def _begun(status: str) -> bool:
    return status_of(status) in ("done", "active", "failed")
