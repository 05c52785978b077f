"""The header, the line that says what to do next, and the footer."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core import wording
from apm_tui.core.model import Level, NextStep
from apm_tui.core.text import clean, duration, plural
from apm_tui.core.verdicts import failing
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import GAP, Row, Span, shortened, width_of, wrap
from apm_tui.ui.views.overview import problems
from apm_tui.ui.window import Bar, Bars

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

Hint = tuple[str, str, Callable[[], object]]  # a key, its word, and what a click on it does
_VIEWS = ("inbox", "graph", "stages", "memory", "journal")
_NOTICE_LINES, _QUOTED_LINES = 4, 2
_NOTICE_SECONDS = 60
_LEAST_TITLE = 12
_END_OF_DEMO = NextStep("That is the end of the demo. Run apm-tui in a project of your own")


class Notice(NamedTuple):
    text: str
    level: Level
    at: float

    def is_news(self) -> bool:
        """It goes at the next key. With none, it gives way in time to what should be done now."""
        return time.monotonic() - self.at < _NOTICE_SECONDS


def around(app: "Dashboard") -> Bars:
    width = app.size.width
    hints: list[Hint]
    if dialog := app.dialogs.open:
        prompt = [Bar(row, "selected") for row in dialog.rows(width)]
        hints = [(key, words, partial(app.press, key)) for key, words in dialog.keys]
    else:
        prompt = _notice(app.notice, width) if app.notice and app.notice.is_news() else [_next_line(app)]
        actions = [app.keymap.actions[name] for name in _offered(app)]
        hints = [(app.key(one.id), one.short, partial(app.run_clicked, one.id)) for one in actions]
    return Bars(_header(app, width), prompt, app.dialogs.editor_rows(), _footer(hints, width))


def _offered(app: "Dashboard") -> list[str]:
    names = [*app.view.hints(), "palette", "quit", "help"]
    evidence = app.live.evidence(app.view.subject_id() or "")
    if evidence and failing(evidence.findings):
        return ["override" if name == "approve" else name for name in names if name != "approve_note"]
    return names


def _header(app: "Dashboard", width: int) -> Bar:
    state = _state(app, width)
    for gap, named in ((" ", _VIEWS), ("", _VIEWS), ("", (app.tab,))):
        tabs = [span for name in _VIEWS for span in _tab(app, name, name in named, gap)]
        if (room := width - width_of(tabs) - width_of(state) - 2) >= -1:
            break
    title = shortened(app.board.snapshot.title or app.mediator.workspace.root.name, room)
    project = [(f"{title} ", "bold")] * (room >= _LEAST_TITLE)
    clicks = {number: partial(app.run_clicked, _VIEWS[number // 2]) for number in range(len(tabs))}
    return Bar([*tabs, GAP, *project, *state], clicks=clicks)


def _tab(app: "Dashboard", name: str, named: bool, gap: str) -> tuple[Span, Span]:
    waiting = app.live.waiting if name == "inbox" else 0
    label = f" {app.keymap.actions[name].short}" * named + f" ({waiting})" * bool(waiting)
    if name == app.tab:
        return (f" {app.key(name)}", "chip"), (f"{label} ", "chip")
    return (f" {app.key(name)}", "accent bold"), (label + gap, "warn" if waiting else "muted")


def _state(app: "Dashboard", width: int) -> list[Span]:
    board, snapshot = app.board, app.board.snapshot
    state: list[Span] = []
    if faults := [problem for problem in problems(app) if problem.level != "info"]:
        glyph, role = marks.LEVEL["fail" if board.unreadable else "warn"]
        state.append((f" {glyph}{len(faults)}", role))
    if stage := board.current_stage():
        done, total = board.progress(stage.id)
        state.append((f" {wording.short_stage_name(snapshot, stage)} ", "muted"))
        state += [*marks.progress(done, total, 8), (" ", "")] * (width >= 100)
        state.append((f"{done}/{total}", ""))
    if snapshot.as_of is not None:
        return [*state, (f" offline, {duration(time.time() - snapshot.as_of)} old ", "bad")]
    if app.live.health[0] == "live":
        return [*state, (" ●", "good"), (" live " if width >= 70 else " ", "muted")]
    return [*state, (f" ○ {app.live.health[0]} ", "warn")]


def _next_line(app: "Dashboard") -> Bar:
    over = app.scripted and app.board.snapshot.completed and not app.board.pending
    step = _END_OF_DEMO if over else wording.next_step(app.board, app.view.subject_id())
    handover: Row = [GAP, (f" {app.key('next_step')} ", "accent bold"), ("hand over ", "muted")]
    return Bar([(" → ", "accent"), (step.text, ""), *(handover if step.route else ())])


def _notice(notice: Notice, width: int) -> list[Bar]:
    """The first line is the news; any others are a text that the user may need to copy by eye."""
    text, level, _ = notice
    first, *rest = clean(text).split("\n")
    glyph, role = marks.LEVEL[level]
    rows = wrap([(f" {glyph} ", role), (first, "" if level in ("info", "pass") else role)], width - 1, 3)
    return [Bar(row) for row in [*rows[:_NOTICE_LINES], *quoted(rest, width, _QUOTED_LINES)]]


def quoted(lines: Sequence[str], width: int, most: int) -> list[Row]:
    rows = [row for line in lines if line for row in wrap([("   ", ""), (line, "accent bold")], width - 1, 3)]
    if len(rows) > most:
        return [*rows[: most - 1], [*rows[most - 1], GAP, (f"+{plural(len(rows) - most, 'line')} ", "muted")]]
    return rows


def _footer(hints: Sequence[Hint], width: int) -> Bar:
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
