"""Issues as Tasks, their states as Stages, and the ones that wait for a person as decisions."""

from collections import Counter
from collections.abc import Mapping, Sequence

from apm_tui.adapters.kugetsu.links import linked_pulls
from apm_tui.adapters.kugetsu.states import AWAITING, DONE, QUEUE, STATES, asks, state_of
from apm_tui.adapters.kugetsu.threads import page, revision_of, turn_of
from apm_tui.core.model import (
    MANAGER,
    Agent,
    Fact,
    Message,
    NextStep,
    Route,
    Snapshot,
    Stage,
    Task,
    Verdict,
    WorkRef,
)
from apm_tui.core.text import one_line, plural
from apm_tui.system.forge.issues import Issue
from apm_tui.system.forge.mirror import View
from apm_tui.system.forge.outbox import Attempt
from apm_tui.system.forge.setting import Forge
from apm_tui.system.templates import render


def worded(verdict: Verdict, words: str) -> Route:
    return Route(MANAGER, render(f"kugetsu-{verdict}", words=words), "forge")


def snapshot_of(forge: Forge, view: View, attempts: Mapping[int, Sequence[Attempt]]) -> Snapshot:
    pulls = linked_pulls(view.issues, forge.repository)
    issues = [issue for _, issue in sorted(view.issues.items()) if not issue.pull]
    issues.sort(key=lambda issue: STATES.index(state_of(issue)[0]))
    tasks = tuple(_task(forge, issue, pulls.get(issue.number, ())) for issue in issues)
    approval = worded("approve", "")
    counts = Counter(task.stage for task in tasks)
    agents = sorted({task.agent for task in tasks if task.agent and task.agent != MANAGER})
    return Snapshot(
        "kugetsu",
        forge.repository,
        completed=bool(tasks) and counts[DONE.id] == len(tasks),
        stages=tuple(Stage(one.id, one.name, one == DONE, one != QUEUE) for one in STATES if counts[one.id]),
        tasks=tasks,
        agents=(Agent(MANAGER, "PM", has_chat=False), *(Agent(slug, has_chat=False) for slug in agents)),
        messages=tuple(
            _decision(
                forge,
                issue,
                pulls.get(issue.number, ()),
                view.login,
                attempts.get(issue.number, ()),
                approval,
            )
            for issue in issues
            if asks(issue)
        ),
        facts=(
            Fact("Forge", forge.address + (f", as {view.login}" if view.login else "")),
            Fact("Queue", plural(counts[QUEUE.id], "issue")),
        ),
        next_step=NextStep(
            f"The PM asks here when it needs you. For new work, open an issue at {forge.address}"
        ),
        stage_word="State",
    )


def _work(pulls: Sequence[Issue]) -> WorkRef:
    return WorkRef(remote=f"#{pulls[0].number}") if pulls else WorkRef()


def _task(forge: Forge, issue: Issue, pulls: Sequence[Issue]) -> Task:
    state, label = state_of(issue)
    brief = page(forge.address, issue, pulls)
    agent = issue.assignee or None
    return Task(
        str(issue.number),
        state.id,
        one_line(issue.title),
        agent,
        (),
        state.status,
        label,
        brief,
        _work(pulls),
    )


def _decision(
    forge: Forge,
    issue: Issue,
    pulls: Sequence[Issue],
    login: str,
    attempts: Sequence[Attempt],
    approval: Route,
) -> Message:
    state = state_of(issue)[0]
    turn = turn_of(issue, login, attempts)
    verdicts: tuple[Verdict, ...] = ("bounce", "answer") if pulls else ("answer",)
    return Message(
        f"decision/{issue.number}",
        "decision",
        None,
        turn.question.author if turn.question else issue.author,
        approval if state == AWAITING else approval._replace(text=""),
        revision_of(forge.address, issue, turn),
        one_line(issue.title if state == AWAITING else f"Blocked: {issue.title}"),
        page(forge.address, issue, pulls, turn.question),
        modified=turn.asked[-1].at if turn.asked else issue.updated,
        tasks=(str(issue.number),),
        stage=state.id,
        work=_work(pulls),
        working="you have replied; the label is the PM's to remove" if turn.replies else "",
        verdicts=("approve", "bounce", "answer") if state == AWAITING else verdicts,
    )
