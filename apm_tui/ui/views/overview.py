"""Pages about the project as a whole."""

from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.model import Problem
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import GAP, Row

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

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


def problems(app: "Dashboard") -> list[Problem]:
    """The workspace's and those of the user's keys, worst first."""
    found = (*app.board.problems, *app.keymap.problems)
    return sorted(found, key=lambda problem: (problem.level != "fail", problem.level != "warn"))


def problem_rows(app: "Dashboard") -> list[Row]:
    state, why = app.live.health
    rows: list[Row] = [[(" ! ", "warn"), (f"Polling for changes: {why}", "")]] * (state != "live")
    for problem in problems(app):
        glyph, role = marks.LEVEL[problem.level]
        rows.append([(f" {glyph} ", role), (f"{wording.place_of(problem)} ", "accent"), (problem.text, "")])
    return rows or [[(" ✓ ", "good"), ("Every file reads well, and they agree", "")]]
