"""How both front ends put states into words."""

import re
from collections.abc import Sequence

from apm_tui.core.board import Board, Item
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.model import MANAGER, Message, NextStep, Problem, Route, Snapshot, Stage, Task
from apm_tui.core.text import fenced, listed, shortened
from apm_tui.core.verdicts import PAST

KINDS = {
    "task": "prompt",
    "report": "report",
    "handoff": "handoff",
    "closure": "closure",
    "decision": "question",
}
_RESULTS = {
    "sent": "sent",
    "pasted": "pasted, not confirmed",
    "copied": "copied",
    "shown": "shown",
    "posted": "posted",
    "by-hand": "delivered by hand",
    "failed": "not delivered",
    "unknown": "may have been sent",
}
_NOUNS = {"approve": "approval", "bounce": "bounce", "answer": "answer"}
_PREPOSITIONS = {"task": "for", "report": "on", "closure": "of"}
_ROLES = (MANAGER, "planner", "summarizer")  # slugs that are no names
_SHORT_NAME = 12


def stage_name(snapshot: Snapshot, stage: Stage) -> str:
    """Such as `Stage 2 Checkout`. An id that is no number only repeats the name: `Queue`."""
    if is_numbered(stage) or not stage.name:
        return f"{snapshot.stage_word} {stage.id} {stage.name}".strip()
    return stage.name


def short_stage_name(snapshot: Snapshot, stage: Stage) -> str:
    """Such as `S2` or `Queue`, for a header or a status bar."""
    name = snapshot.stage_word[0] + stage.id if is_numbered(stage) else stage.name or stage.id
    return shortened(name, _SHORT_NAME)


def is_numbered(stage: Stage) -> bool:
    return bool(re.fullmatch(r"[0-9][0-9.]*[A-Za-z]?", stage.id))


def parties(message: Message) -> str:
    """Such as `backend-agent → manager`."""
    if message.kind in ("closure", "decision"):
        return f"{message.sender} → you"
    return f"{message.sender} → {'a new chat' if message.kind == 'handoff' else message.route.to}"


def topic(board: Board, message: Message) -> str:
    """A label, such as `2.1 Price the basket` or `Blocked: 7 Rain gauge`. A sentence takes `phrase`."""
    if message.kind == "closure" and message.stage in board.stages:
        return stage_name(board.snapshot, board.stages[message.stage])
    if message.kind != "decision" or not message.title:
        return _named(message.tasks, message.title) or message.id
    task = _task_asked_about(board, message)
    return task_name(task).join(message.title.rsplit(task.title, 1)) if task else message.title


def phrase(board: Board, message: Message) -> str:
    """A message within a sentence, such as `the report on 2.1 Price the basket`."""
    noun = kind_of(message)
    if message.kind == "handoff":
        return f"{_agent(message.sender)}'s handoff"
    if message.kind == "decision" and (task := _task_asked_about(board, message)):
        return f"the {noun} on {task_name(task)}"
    if message.kind == "decision" or not (message.tasks or message.kind == "closure"):
        return f"the {noun} “{topic(board, message)}”"
    return f"the {noun} {_PREPOSITIONS[message.kind]} {topic(board, message)}"


def name_in_verdict(board: Board, message: Message) -> str:
    """What follows "Approve" or "Bounced": work goes by its name alone, but a question's title is no name."""
    is_work = message.kind == "closure" or (message.tasks and message.kind != "decision")
    return topic(board, message) if is_work else phrase(board, message)


def kind_of(message: Message) -> str:
    return "request" if message.kind == "decision" and "approve" in message.verdicts else KINDS[message.kind]


def _task_asked_about(board: Board, message: Message) -> Task | None:
    """The Task of a question whose title is only that Task's, with or without a word on its state."""
    task = board.tasks.get(message.tasks[0]) if len(message.tasks) == 1 else None
    return task if task and task.title and f": {task.title}: " in f": {message.title}: " else None


def short_slug(slug: str) -> str:
    return slug.removesuffix("-agent")


def _agent(slug: str) -> str:
    return f"the {slug}" if slug in _ROLES else slug


def task_name(task: Task) -> str:
    return _named([task.id], task.title)


def _named(ids: Sequence[str], title: str) -> str:
    """An id with no number in it is a slug of the title, and would only repeat it."""
    numbered = [one for one in ids if not title or re.search("[0-9]", one)]
    return f"{listed(numbered, 3)} {title}".strip()


def destination(route: Route) -> str:
    if route.chat == "shell":
        return "your shell"
    if route.chat == "forge":
        return "the issue's thread"
    return f"a new chat for {_agent(route.to)}" if route.new_chat else f"{_agent(route.to)}'s chat"


def result_of(delivery: Delivery) -> str:
    return _RESULTS[delivery.result]


def delivered(delivery: Delivery) -> str:
    return result_of(delivery) + (f" ({delivery.detail})" if delivery.detail else "")


def decided(decision: Decision) -> str:
    """Such as `approved, copied`."""
    if decision.act == "command":
        return result_of(decision.delivery)
    verb = "overridden" if decision.override else PAST[decision.act]
    return f"{verb}, {result_of(decision.delivery)}" if decision.text else verb


def place_of(problem: Problem) -> str:
    return f"{problem.path}:{problem.line}" if problem.line else problem.path


def next_step(board: Board, looking_at: str | None = None) -> NextStep:
    """What to do now. A waiting message carries no route here, since it must be reviewed first."""
    if board.snapshot.read_only:
        return NextStep(board.snapshot.read_only)
    if board.pending:
        return NextStep(_review(board, looking_at))
    usual = board.snapshot.next_step
    unsent = [(item, route) for item in board.items if (route := _unsent(item))]
    for item, route in sorted(unsent, key=lambda pair: pair[0].message.kind != "handoff"):
        kind, name = item.message.kind, item.message.id
        if kind == "handoff" and _awaits_successor(board, item):
            return NextStep(
                f"Open {destination(route)} and paste this there, then bind its pane again", route, name
            )
        # These two can lie approved for ever, and must not hide what comes after them.
        lingers = kind in ("handoff", "closure") and item.state == "approved"
        if not (lingers and usual.route):
            what = _NOUNS[item.decision.act if item.decision else "approve"]
            return NextStep(f"If you have not yet, paste your {what} into {destination(route)}", route, name)
    for message, state, *_ in board.items:
        if state == "bounced" and message.kind == "closure":
            return NextStep(f"The Manager is to add to {topic(board, message)}; its closure will come back")
        if state == "approved" and message.kind == "report" and not usual.route:
            return NextStep(f"The Manager has {phrase(board, message)}")
    return usual


def _review(board: Board, looking_at: str | None) -> str:
    first = min(
        board.pending, key=lambda item: (item.message.kind != "handoff", item.message.id != looking_at)
    ).message
    if first.kind == "handoff":
        who = "The Manager" if first.sender == MANAGER else first.sender
        return f"{who} is handing off: read its Handoff Prompt and Log, then approve it for a new chat"
    text = f"{'Review' if 'approve' in first.verdicts else 'Answer'} {phrase(board, first)}"
    if first.route.chat == "first":
        text += f" ({first.route.to}'s first Task, so it needs a new chat)"
    return text + (f", then {len(board.pending) - 1:,} more" if len(board.pending) > 1 else "")


def _unsent(item: Item) -> Route | None:
    """The text of a standing verdict that was only copied or shown."""
    decision = item.decision
    if item.state not in ("approved", "bounced") or not decision or decision.may_have_arrived:
        return None
    chat = item.message.route.chat
    route = Route(
        decision.to, decision.text, chat if decision.act == "approve" or chat == "forge" else "same"
    )
    return route if route.text else None


def _awaits_successor(board: Board, item: Item) -> bool:
    """A Handoff Prompt may never be cleared, so anything said to its agent since ends the Handoff too."""
    approval = item.decision
    if item.state != "approved" or not approval or board.snapshot.completed:
        return False
    return not any(one.to == approval.to and one.id > approval.id for one in board.record.latest.values())


def decided_on(decision: Decision) -> str:
    """Such as `ann/report 2.1 Price the basket`."""
    if decision.message.startswith("decision/"):
        return f"{decision.message} “{decision.title}”"
    return " ".join(filter(None, (decision.message, ", ".join(decision.tasks), decision.title)))


def decision_markdown(decision: Decision) -> str:
    facts = {
        "Message": decision.message,
        "Tasks": ", ".join(decision.tasks),
        "Override": decision.override,
        "To": "" if decision.delivery.result == "posted" else decision.to,
        "Delivery": delivered(decision.delivery) if decision.text else "",
        "Work": ", ".join(f"{mark.branch} {mark.base[:7]}..{mark.head[:7]}" for mark in decision.marks),
    }
    lines = [f"- **{name}:** {value}" for name, value in facts.items() if value]
    return "\n".join([*lines, "", fenced(decision.text)] if decision.text else lines)
