"""The header, the line that says what to do next, and the footer."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.model import Level, NextStep
from apm_tui.core.text import clean, duration, plural
from apm_tui.ui.keymap import Keymap
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import GAP, Row, Span, width_of, wrap
from apm_tui.ui.window import Bar

VIEWS = ("inbox", "graph", "stages", "memory", "journal")
_NOTICE_LINES, _QUOTED_LINES = 4, 2


def header(
    board: Board,
    current: str,
    folder: str,
    health: str,
    width: int,
    keymap: Keymap,
    run: Callable[[str], object],
) -> Bar:
    snapshot = board.snapshot
    state: list[Span] = []
    if faults := [problem for problem in board.problems if problem.level != "info"]:
        level: Level = "fail" if any(problem.level == "fail" for problem in faults) else "warn"
        state.append((f" {marks.LEVEL[level][0]}{len(faults)}", marks.LEVEL[level][1]))
    if stage := board.current_stage():
        done, total = board.progress(stage.id)
        state.append((f" {wording.short_stage_name(snapshot, stage)} ", "muted"))
        state += [*marks.progress(done, total, 8), (" ", "")] * (width >= 100)
        state.append((f"{done}/{total}", ""))
    if snapshot.as_of is not None:
        state.append((f" offline, {duration(time.time() - snapshot.as_of)} old ", "bad"))
    elif health == "live":
        state += [(" ●", "good"), (" live " if width >= 70 else " ", "muted")]
    else:
        state.append((f" ○ {health} ", "warn"))
    for gap, named in (("  ", VIEWS), (" ", VIEWS), (" ", (current,))):
        tabs = [_tab(name, name == current, name in named, gap, board, keymap) for name in VIEWS]
        if (room := width - width_of(tabs) - width_of(state) - 2) >= -1:
            break
    title = snapshot.title or folder
    named_project = [(title if len(title) <= room else title[: room - 1] + "…", "bold"), (" ", "")] * (
        room >= 9
    )
    if width_of(named_project) > room + 1:
        named_project = []
    clicks = {number: partial(run, name) for number, name in enumerate(VIEWS)}
    return Bar([*tabs, GAP, *named_project, *state], clicks=clicks)


def _tab(name: str, current: bool, named: bool, gap: str, board: Board, keymap: Keymap) -> Span:
    count = f" ({len(board.pending)})" if name == "inbox" and board.pending else ""
    text = f"{keymap.shown(name)}{f' {keymap.actions[name].short}' * named}{count}"
    if current:
        return f" {text} ", "chip"
    return f" {text}{gap[1:]}", "warn" if count else "muted"


def next_line(step: NextStep, key: str) -> Bar:
    handover: Row = [GAP, (f" {key} ", "accent bold"), ("hand over ", "muted")] if step.route else []
    return Bar([(" → ", "accent"), (step.text, "muted"), *handover], "")


def notice(text: str, level: Level, width: int) -> list[Bar]:
    """The first line is the news; any others are a text that the user may need to copy by eye."""
    first, *rest = clean(text).split("\n")
    glyph, role = marks.LEVEL[level]
    rows = wrap([(f" {glyph} ", role), (first, "" if level in ("info", "pass") else role)], width - 1, 3)
    return [Bar(row, "") for row in [*rows[:_NOTICE_LINES], *quoted(rest, width, _QUOTED_LINES)]]


def quoted(lines: Sequence[str], width: int, most: int) -> list[Row]:
    rows = [row for line in lines if line for row in wrap([("   ", ""), (line, "accent bold")], width - 1, 3)]
    if len(rows) > most:
        return [*rows[: most - 1], [*rows[most - 1], GAP, (f"+{plural(len(rows) - most, 'line')} ", "muted")]]
    return rows


def footer(hints: Sequence[tuple[str, str, Callable[[], object]]], width: int) -> Bar:
    """As many as fit, and always the last."""
    shown = list(hints)
    while len(shown) > 1 and sum(len(key) + len(words) + 3 for key, words, _ in shown) > width + 1:
        del shown[-2]
    row: list[Span] = []
    clicks = {}
    for key, words, step in shown:
        clicks[len(row)] = clicks[len(row) + 1] = step
        row += [(f" {key}", "accent bold"), (f" {words}", "muted"), (" " * (step is not shown[-1][2]), "")]
    return Bar(row, clicks=clicks)
