"""How both front ends put states into words."""

import re

from apm_tui.core.board import Board
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.model import Message, NextStep, Problem, Route
from apm_tui.core.text import listed, plural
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


def topic(board: Board, message: Message) -> str:
    """Such as `2.1 Price the basket`."""
    if message.kind == "closure":
        return f"{board.snapshot.stage_word} {message.stage} {message.title}".strip()
    return f"{listed(message.tasks, 3)} {message.title}".strip() or message.id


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


def next_step(board: Board) -> NextStep:
    """What to do now. A waiting message carries no route here, since it must be reviewed first."""
    if board.snapshot.read_only:
        return NextStep(board.snapshot.read_only)
    if board.pending:
        first = min(board.pending, key=lambda item: item.message.kind != "handoff").message
        if first.kind == "handoff":
            return NextStep(
                f"{first.sender} is handing off: read its Handoff Prompt, then approve it for a new chat"
            )
        others = f", then {plural(len(board.pending) - 1, 'other')}" if len(board.pending) > 1 else ""
        return NextStep(f"Review the {KINDS[first.kind]} on {topic(board, first)}{others}")
    for item in board.items:
        if item.state == "bounced" and item.message.kind == "closure":
            return NextStep(
                f"The Manager is adding to {topic(board, item.message)}; its closure will come back"
            )
    if board.snapshot.next_step.route is None:
        for item in board.items:
            decision = item.decision
            if (
                item.state in ("approved", "bounced")
                and decision
                and decision.text
                and not decision.may_have_arrived
            ):
                route = item.message.route if item.state == "approved" else Route(decision.to, decision.text)
                route = route._replace(text=decision.text)
                return NextStep(f"If you have not yet, paste it into {destination(route)}", route)
    return board.snapshot.next_step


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


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
