"""Pages about the project as a whole."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.model import Problem
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import GAP, Row

if TYPE_CHECKING:
    from apm_tui.mediator.courier import Presence

_STAGES_SHOWN = 12


def heading(text: str) -> list[Row]:
    return [[], [(f" {text.upper()}", "muted bold")]]


def overview_rows(board: Board, key: str) -> list[Row]:
    snapshot, step = board.snapshot, wording.next_step(board)
    rows: list[Row] = [[(" → ", "accent"), (step.text, "bold")]]
    if step.route:
        rows += [[], *([("   ", ""), (line, "accent bold")] for line in step.route.text.split("\n"))]
        rows.append(
            [("   ", ""), (f"{key} hands this over. It goes in {wording.destination(step.route)}", "muted")]
        )
    if snapshot.facts:
        rows += heading("State")
        for fact in snapshot.facts:
            glyph, role = marks.LEVEL[fact.level]
            rows.append([(f" {glyph} ", role), (f"{fact.name}: ", "muted"), (fact.value, "")])
    if current := board.current_stage():
        rows += heading("Progress")
        start = max(0, min(snapshot.stages.index(current) - 2, len(snapshot.stages) - _STAGES_SHOWN))
        for stage in snapshot.stages[start : start + _STAGES_SHOWN]:
            done, total = board.progress(stage.id)
            name = (f" {wording.stage_name(snapshot, stage)}", "bold" if stage is current else "")
            rows.append(
                [
                    (" ", ""),
                    *marks.progress(done, total, 12),
                    (f" {f'{done}/{total}':>7} ", "muted"),
                    name,
                    GAP,
                ]
            )
    return rows


def agent_rows(board: Board, slug: str, presence: "Presence | None", key: Callable[[str], str]) -> list[Row]:
    if presence:
        where = f"In pane {presence.pane}, and {presence.state}. {key('jump')} goes there."
    else:
        where = f"Its commands are copied for you to paste. {key('bind')} binds a tmux pane to send them to."
    notes = [agent.note for agent in board.snapshot.agents if agent.slug == slug and agent.note]
    rows: list[Row] = [[(" ", ""), (text, "")] for text in (where, *notes)]
    if commands := [command for command in board.snapshot.commands if command.agent == slug]:
        rows += heading(f"Commands, under {key('palette')}")
        rows += [
            [(" ", ""), (command.route.text, "info"), (f"  {command.label}", "muted")] for command in commands
        ]
    if tasks := [task for task in board.snapshot.tasks if task.agent == slug and task.status != "done"]:
        rows += heading("Open Tasks")
        rows += [
            [(" ", ""), marks.spaced(marks.STATUS[task.status]), (wording.task_name(task), ""), GAP]
            for task in tasks
        ]
    return rows


def worst_first(problems: Sequence[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: (problem.level != "fail", problem.level != "warn"))


def problem_rows(board: Board, health: tuple[str, str]) -> list[Row]:
    rows: list[Row] = [[(" ! ", "warn"), (f"Polling for changes: {health[1]}", "")]] * (health[0] != "live")
    for problem in worst_first(board.problems):
        glyph, role = marks.LEVEL[problem.level]
        rows.append([(f" {glyph} ", role), (f"{wording.place_of(problem)} ", "accent"), (problem.text, "")])
    return rows or [[(" ✓ ", "good"), ("Every file reads well, and they agree", "")]]


def problems_page(board: Board, health: tuple[str, str]) -> TextPage:
    return TextPage(problem_rows(board, health))
