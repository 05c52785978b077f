"""Where the orchestrator waits for the user, and the sentences that move it on."""

from collections.abc import Iterator

from apm_tui.adapters.gem_team import pages, progress
from apm_tui.adapters.gem_team.glance import ASKING, glance_of
from apm_tui.adapters.gem_team.plan import Plan, Step
from apm_tui.adapters.loose import first, word
from apm_tui.adapters.markup import blocks, section
from apm_tui.core.model import MANAGER, Message, Route, Verdict
from apm_tui.core.text import digest, one_line
from apm_tui.system.templates import render

FAILURE_CLASSES = (
    "needs_retry: run it again as it is",
    "fixable: have it debugged, then fixed",
    "regression: it broke what worked; have it debugged, then fixed",
    "new_failure: have the new failure debugged, then fixed",
    "needs_replan: send it back to the planner",
    "flaky: record it, and go on if the required criteria pass",
    "platform_specific: record it, and go on if the required criteria pass",
    "test_bug: repair the test; the product is right",
    "escalate: keep it blocked until I say more",
)
_APPROVAL: tuple[Verdict, ...] = ("approve", "bounce", "answer")


def resume(plan_id: str) -> Route:
    return Route(MANAGER, render("gem-continue", plan=one_line(plan_id)))


def worded(verdict: Verdict, plan_id: str, tasks: tuple[str, ...], words: str) -> Route:
    subject = f"task {tasks[0]}" if tasks else "the plan"
    return Route(MANAGER, render(f"gem-{verdict}", plan=one_line(plan_id), subject=subject, words=words))


def questions(plan_id: str, plan: Plan) -> Iterator[Message]:
    if glance_of(plan).awaits_approval:
        body = pages.overview(plan)
        yield Message(
            f"decision/{plan_id}",
            "decision",
            None,
            MANAGER,
            worded("approve", plan_id, (), ""),
            digest(plan_id, body),
            f"Plan {plan_id} awaits approval",
            body,
            verdicts=_APPROVAL,
        )
    for step in plan.steps:
        if word(step.status) in ASKING:
            yield _about_task(plan_id, plan, step)


def _about_task(plan_id: str, plan: Plan, step: Step) -> Message:
    state = word(step.status)
    approval = state == "needs_approval"
    said = "is blocked" if state == "blocked" else state.replace("_", " ")
    body = blocks(
        f"**Task {step.id} {said}.**",
        pages.reason(step) or "The plan does not say why: the orchestrator's question is in its chat.",
        section(step.title, pages.brief(step)),
    )
    return Message(
        f"decision/{step.id}",
        "decision",
        None,
        MANAGER,
        worded("approve", plan_id, (step.id,), "") if approval else resume(plan_id),
        digest(plan_id, body),
        f"{said.removeprefix('is ').capitalize()}: {step.title}",
        body,
        tasks=(step.id,),
        stage=str(step.wave),
        work=progress.work(plan, step),
        working="the plan records it as approved"
        if approval and word(first(step.fields, "approval_state")) == "approved"
        else "",
        verdicts=_APPROVAL if approval else ("answer",),
        options=() if approval else FAILURE_CLASSES,
    )
