"""How both front ends put states into words."""

import re
from collections.abc import Sequence

from apm_tui.core.board import Board, Item
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.model import Message, NextStep, Problem, Route, Snapshot, Stage, Task
from apm_tui.core.text import fenced, listed, plural, shortened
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
    """Such as `backend-agent → manager`; one name where the sender gets the answer."""
    return " → ".join(dict.fromkeys((message.sender, message.route.to)))


def topic(board: Board, message: Message) -> str:
    """Such as `2.1 Price the basket`."""
    if message.kind == "closure" and message.stage in board.stages:
        return stage_name(board.snapshot, board.stages[message.stage])
    return _named(message.tasks, message.title) or message.id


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
    return f"a new chat for {route.to}" if route.new_chat else f"{route.to}'s chat"


def result_of(delivery: Delivery) -> str:
    return _RESULTS[delivery.result]


def delivered(delivery: Delivery) -> str:
    return result_of(delivery) + (f" ({delivery.detail})" if delivery.detail else "")


def decided(decision: Decision) -> str:
    """Such as `approved, copied`."""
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
            return NextStep(f"If you have not yet, paste it into {destination(route)}", route, name)
    for message, state, *_ in board.items:
        if state == "bounced" and message.kind == "closure":
            return NextStep(f"The Manager is to add to {topic(board, message)}; its closure will come back")
        if state == "approved" and message.kind == "report" and not usual.route:
            return NextStep(f"The Manager has the report on {topic(board, message)}")
    return usual


def _review(board: Board, looking_at: str | None) -> str:
    first = min(
        board.pending, key=lambda item: (item.message.kind != "handoff", item.message.id != looking_at)
    ).message
    if first.kind == "handoff":
        return (
            f"{first.sender} is handing off: read its Handoff Prompt and Log, then approve it for a new chat"
        )
    lead = "Answer:" if first.kind == "decision" else f"Review the {KINDS[first.kind]} on"
    text = f"{lead} {topic(board, first)}"
    if first.route.chat == "first":
        text += f" ({first.route.to}'s first Task, so it needs a new chat)"
    return text + (f", then {plural(len(board.pending) - 1, 'other')}" if len(board.pending) > 1 else "")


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


def decision_markdown(decision: Decision) -> str:
    facts = {
        "Message": decision.message,
        "Tasks": ", ".join(decision.tasks),
        "Override": decision.override,
        "To": decision.to,
        "Delivery": delivered(decision.delivery) if decision.text else "",
        "Work": ", ".join(f"{mark.branch} {mark.base[:7]}..{mark.head[:7]}" for mark in decision.marks),
    }
    lines = [f"- **{name}:** {value}" for name, value in facts.items() if value]
    return "\n".join([*lines, "", fenced(decision.text)] if decision.text else lines)
