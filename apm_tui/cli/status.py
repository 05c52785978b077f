"""`status`: the Board as JSON, as a summary, or as one line."""

import re
import time
from argparse import Namespace
from collections.abc import Iterator

from apm_tui.cli.output import show, show_json
from apm_tui.cli.session import opened
from apm_tui.core import wording
from apm_tui.core.board import Board, Item
from apm_tui.core.secrets import redact
from apm_tui.core.text import duration, one_line, plural

SCHEMA = 1
_BAR_WIDTH = 16
_SECTIONS = {
    "Needs you": ("pending",),
    "Held": ("held",),
    "In flight": ("approved", "working", "bounced"),
}


def status(arguments: Namespace) -> int:
    with opened(arguments) as (mediator, board):
        if arguments.json:
            show_json(as_json(board))
        elif arguments.line:
            show(as_line(board))
        else:
            show(redact("\n".join(_summary(board, mediator.workspace.root.name))))
    return 0


def as_json(board: Board) -> dict[str, object]:
    snapshot = board.snapshot
    return {
        "schema": SCHEMA,
        "system": snapshot.system,
        "title": snapshot.title,
        "completed": snapshot.completed,
        "stages": [
            {"id": stage.id, "name": stage.name, "done": done, "total": total}
            for stage in snapshot.stages
            for done, total in [board.progress(stage.id)]
        ],
        "tasks": [
            {
                "id": task.id,
                "stage": task.stage,
                "title": task.title,
                "agent": task.agent,
                "deps": task.deps,
                "status": task.status,
            }
            for task in snapshot.tasks
        ],
        "messages": [
            {
                "id": message.id,
                "agent": message.agent,
                "kind": message.kind,
                "tasks": message.tasks,
                "outcome": message.outcome,
                "state": state,
                "to": message.route.to,
                "new_chat": message.route.new_chat,
                "command": message.route.text or None,
            }
            for message, state, *_ in board.items
        ],
        "problems": [problem._asdict() | {"text": redact(problem.text)} for problem in board.problems],
        "facts": [fact._asdict() for fact in snapshot.facts],
        "next": redact(wording.next_step(board).text),
    }


def as_line(board: Board) -> str:
    parts = [f"{len(board.pending)} waiting"]
    if stage := board.current_stage():
        # A status bar or a prompt would expand `#(`, `%` or `$(` in a name from a file.
        name = re.sub(r"[^\w .…-]", "", wording.short_stage_name(board.snapshot, stage))
        parts.append("{} {}/{}".format(name, *board.progress(stage.id)))
    if board.unreadable:
        parts.append(plural(len(board.unreadable), "problem"))
    return " · ".join(parts)


def _summary(board: Board, folder: str) -> Iterator[str]:
    snapshot = board.snapshot
    completed = ", complete" if snapshot.completed else ""
    yield f"{one_line(snapshot.title or folder)} ({snapshot.system}{completed})"
    for heading, states in _SECTIONS.items():
        if items := [item for item in board.items if item.state in states]:
            yield f"\n{heading}"
            yield from (f"  {item.message.id}  {_describe(board, item)}" for item in items)
    if snapshot.stages:
        yield ""
    for stage in snapshot.stages:
        done, total = board.progress(stage.id)
        bar = ("█" * (_BAR_WIDTH * done // max(1, total))).ljust(_BAR_WIDTH, "░")
        yield f"{bar} {f'{done}/{total}':>7}  {one_line(wording.stage_name(snapshot, stage))}"
    if snapshot.facts:
        yield ""
        yield from (one_line(f"{fact.name}: {fact.value}") for fact in snapshot.facts)
    if board.problems:
        yield "\nProblems"
        yield from (f"  {one_line(f'{wording.place_of(one)}: {one.text}')}" for one in board.problems)
    step = wording.next_step(board)
    if step.text:
        yield f"\nNext: {one_line(step.text)}"
    if step.route:
        yield f"  {step.route.text}"


def _describe(board: Board, item: Item) -> str:
    message = item.message
    notes = [message.outcome or "", item.why]
    if item.decision and item.state in ("approved", "bounced"):
        notes.append(wording.decided(item.decision))
    if message.modified:
        notes.append(f"{duration(time.time() - message.modified)} old")
    details = "; ".join([wording.parties(message), *filter(None, notes)])
    return one_line(f"{wording.topic(board, message)} ({details})")
