"""The Tests tab: each gate's result, its failing tests by name, and its output as it comes."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from apm_tui.core.checks.runs import GateState
from apm_tui.core.model import Level
from apm_tui.core.text import duration
from apm_tui.core.work import Run
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import FAR, Page, hang
from apm_tui.ui.kit.paint import GAP, Palette, Row
from apm_tui.ui.kit.strip import Strip

if TYPE_CHECKING:
    from apm_tui.mediator.gates import RunningGate

_FAILURES = 8
_LEVELS: dict[str, Level] = {"passed": "pass", "failed": "fail"}


def level_of(run: Run) -> Level:
    return _LEVELS.get(run.status, "unknown")


class GatesPage(Page):
    """The results stay put, and the output scrolls under them, following its end."""

    def __init__(self) -> None:
        self._head: Sequence[Row] = ()
        self._output: Sequence[str] = ()
        self._following = True

    def show(self, states: Sequence[GateState], running: "RunningGate | None", keys: tuple[str, str]) -> None:
        head: list[Row] = []
        if running:
            elapsed = f"{int(time.time() - running.started)}s, {keys[0]} cancels "
            head.append(
                [
                    (f" ● {running.gate.name:<9} ", "accent"),
                    (running.gate.command, ""),
                    GAP,
                    (elapsed, "accent"),
                ]
            )
        for state in states:
            if not running or state.gate[:3] != running.gate[:3]:
                head += _state_rows(state)
        runs = [state.run for state in states if state.run]
        if not running and not runs:
            head += [
                [],
                [
                    (" ", ""),
                    (f"{keys[0]} runs the tests on this work; {keys[1]} picks or adds a gate.", "muted"),
                ],
            ]
        self._head = head
        latest = max(runs, key=lambda run: run.started).output if runs else ""
        self._output = running.lines if running else latest.splitlines()

    def scroll(self, lines: int) -> None:
        super().scroll(lines)
        self._following = self.top >= self.length - self.height

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        output = self._output
        rows = [line for row in self._head for line in hang(row, width)][
            : height * 2 // 3 if output else height
        ]
        if output:
            rows.append([("┄" * width, "frame")])
            self.top = FAR if self._following else self.top
            rows += [
                [(f" {output[place][: 2 * width]}", "muted")]
                for place in self.visible(len(output), height - len(rows))
            ]
        return [palette.line(row, width) for row in rows]


def _state_rows(state: GateState) -> list[Row]:
    gate, run = state.gate, state.run
    glyph, role = marks.LEVEL[level_of(run) if run and state.current else "unknown"]
    where = f"{gate.repository}: " * (gate.repository != ".")
    when = f"{duration(time.time() - run.started)} ago, {run.seconds:.1f}s" if run else "not run"
    rows: list[Row] = [
        [(f" {glyph} {gate.name:<9} ", role), (where + gate.command, "muted"), GAP, (f"{when} ", "muted")]
    ]
    if run:
        stale = [] if state.current else [("Stale, as the work has changed since: ", "warn")]
        rows.append([("   ", ""), *stale, (run.summary, "" if state.current else "muted")])
        for failure in run.failures[:_FAILURES] if state.current else ():
            place = f"  {failure.path}" + f":{failure.line}" * bool(failure.line)
            rows.append([("   ✗ ", "bad"), (failure.name, ""), (place, "muted")])
    return rows
