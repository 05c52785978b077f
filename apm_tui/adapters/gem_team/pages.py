"""A plan and its Tasks as Markdown."""

from itertools import groupby

from apm_tui.adapters.gem_team.plan import Plan, Step
from apm_tui.adapters.loose import first, table, text, texts, truth
from apm_tui.adapters.markup import blocks, bullets, labelled, section

MOST_RETRIES = 3


def retries(step: Step) -> str:
    used = first(step.fields, "retries_used", "retry_count", "retries")
    return f"{used} of {MOST_RETRIES}" if used not in ("", "0") else ""


def reason(step: Step) -> str:
    """Why the Task stopped, where the orchestrator wrote it down."""
    keys = ("approval_reason", "blocked_reason", "blocker", "failure_reason", "reason", "error")
    return first(step.fields, *keys)


def brief(step: Step) -> str:
    fields, handoff = step.fields, table(step.fields.get("handoff"))
    return blocks(
        first(fields, "description"),
        labelled(
            ("Retries", retries(step)),
            ("Failure class", first(fields, "failure_type", "failure_class")),
            ("Priority", first(fields, "priority")),
            ("Approval", first(fields, "approval_state") or _required(fields.get("requires_approval"))),
            ("Not beside", ", ".join(texts(fields.get("conflicts_with")))),
        ),
        _listed("Acceptance criteria", fields.get("acceptance_criteria")),
        _listed("Verification", fields.get("verification")),
        _listed("Constraints", handoff.get("constraints")),
        _listed("Context", handoff.get("relevant_context") or fields.get("context_files")),
        _listed("Result", fields.get("result")),
        _listed("Notes", fields.get("notes")),
    )


def overview(plan: Plan) -> str:
    """What was planned, without progress: it changes only when the scope does."""
    fields = plan.fields
    summary = first(fields, "tldr")
    criteria = table(fields.get("baseline")).get("acceptance_criteria") or fields.get("acceptance_criteria")
    risks = table(fields.get("pre_mortem"))
    return blocks(
        plan.objective,
        section("In short", summary if summary != plan.objective else ""),
        _listed("Open questions", fields.get("open_questions")),
        _listed("Acceptance criteria", criteria),
        *(
            section(f"Wave {wave}", bullets(map(_planned, steps)))
            for wave, steps in groupby(plan.steps, lambda step: step.wave)
        ),
        _listed("Decisions made", fields.get("decisions")),
        _listed("Assumptions", fields.get("assumptions") or risks.get("assumptions")),
        _listed("Risks", risks.get("critical_failure_modes")),
        section(
            "Last replan",
            labelled(
                *(
                    (key.replace("_", " ").capitalize(), text(value))
                    for key, value in table(fields.get("replan")).items()
                )
            ),
        ),
    )


def _planned(step: Step) -> str:
    after = f"after {', '.join(step.deps)}" if step.deps else ""
    about = ", ".join(filter(None, (first(step.fields, "agent"), after)))
    return blocks(
        f"**{step.id}** {step.title}" + (f" ({about})" if about else ""),
        first(step.fields, "description"),
        bullets(texts(step.fields.get("acceptance_criteria"))),
    )


def _required(value: object) -> str:
    return "required" if truth(value) else ""


def _listed(heading: str, value: object) -> str:
    if not value:
        return ""
    return section(heading, text(value) if isinstance(value, str) else bullets(texts(value)))
