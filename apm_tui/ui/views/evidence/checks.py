"""The first page of evidence: the claim, the findings, the files and what was asked, side by side."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.diff import FileDiff
from apm_tui.core.text import duration, listed, one_line, plural, shortened
from apm_tui.core.work import Finding, Subject
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import ListPage, hang
from apm_tui.ui.kit.paint import Row, wrap

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence

_FILES, _ASKED_LINES, _CLAIM_CHARACTERS = 10, 6, 240
_COLUMNS_FROM = 50
_OUTCOMES = {"success": "good", "partial": "warn", "failed": "bad"}
_FIELD = re.compile(r"^[-*] +\*\*([^*\n]{1,30})\*\* *(\S.*)", re.MULTILINE)
_DECORATION = re.compile(r"\*\*|`|^#+ ", re.MULTILINE)


class Entry(NamedTuple):
    row: Row
    finding: Finding | None = None  # says where `enter` goes
    file: FileDiff | None = None


def checks_page() -> ListPage[Entry]:
    page = ListPage(lambda entry: entry.finding.path + entry.finding.text if entry.finding else None, _draw)
    page.focused = page.marked = False
    return page


def _draw(entry: Entry, width: int) -> Sequence[Row]:
    if entry.finding and not entry.file and width < _COLUMNS_FROM:
        (label, role), text = entry.row
        return wrap([(f"{label.rstrip()}  ", role), text], width - 1, 2)
    if not entry.file:
        return hang(entry.row, width - 1)
    from apm_tui.ui.views.review.labels import file_row
    from apm_tui.ui.views.review.outline import Section

    return [file_row(Section(entry.file), width)]


def entries(board: Board, subject: Subject, evidence: "Evidence | None") -> list[Entry]:
    found = [*map(Entry, _introduction(board, subject))]
    found += [Entry(())] * bool(found)
    if not evidence:
        found.append(Entry([("… ", "muted"), ("checking", "muted")]))
    else:
        found += [Entry(_finding_row(finding), finding) for finding in evidence.findings]
        found += _changes(evidence)
    return [*found, *map(Entry, _context(board, subject))]


def _heading(text: str, *more: tuple[str, str]) -> list[Row]:
    return [[], [(text.upper(), "muted bold"), *more]]


def _introduction(board: Board, subject: Subject) -> Iterator[Row]:
    message = subject.message
    item = board.item(message.id) if message else None
    if subject.stage:
        done, total = board.progress(subject.stage.id)
        yield [*marks.progress(done, total, 12), (f" {done} of {plural(total, 'Task')} done", "")]
    elif not message:
        for task in subject.tasks:
            yield [
                marks.spaced(marks.STATUS[task.status]),
                (f"{task.label or task.status}, {task.agent or 'no agent'}", ""),
            ]
    elif message.kind == "report" and (excerpt := _excerpt(message.body)):
        outcome = message.outcome
        claim = [(f"Claims {outcome.capitalize()}: ", f"{_OUTCOMES[outcome]} bold")] if outcome else []
        yield [("", ""), *claim, (f"“{excerpt}”", "italic")]
    if item and (item.why or item.state != "pending"):
        decided = item.decision if item.state in ("approved", "bounced") else None
        when = f"{wording.decided(decided)} {duration(time.time() - decided.at)} ago" if decided else ""
        yield [("→ ", "accent"), ("; ".join(filter(None, [when, item.why])) or item.state, "")]
    if message and (stage := board.closes_stage(message)):
        yield [("→ ", "accent"), (f"closes {board.snapshot.stage_word} {stage.id}", "")]


def _excerpt(body: str) -> str:
    return shortened(one_line(_DECORATION.sub("", body[: 4 * _CLAIM_CHARACTERS])), _CLAIM_CHARACTERS)


def _finding_row(finding: Finding) -> Row:
    glyph, role = marks.LEVEL[finding.level]
    text = {"fail": "bad", "pass": "muted", "info": "muted"}.get(finding.level, "")
    return [(f"{glyph} {finding.check:<8} ", role), (finding.text, text)]


def _changes(evidence: "Evidence") -> Iterator[Entry]:
    diff = evidence.diff
    if not diff.files or (evidence.subject.message and evidence.subject.message.kind == "handoff"):
        return
    counts = ((f" +{diff.added:,}", "good"), (f" -{diff.removed:,}", "bad"))
    yield from map(Entry, _heading(plural(len(diff.files), "file"), *counts))
    for file in diff.files[:_FILES]:
        yield Entry((), Finding("diff", "info", "", file.path, place="diff"), file)
    if len(diff.files) > _FILES:
        yield Entry([(f"  and {len(diff.files) - _FILES:,} more", "muted")])


def _context(board: Board, subject: Subject) -> Iterator[Row]:
    if (message := subject.message) and message.route.text:
        yield from _heading(f"For {wording.destination(message.route)}")
        yield [(message.route.text, "info")]
    if subject.stage:
        return
    for task in subject.tasks[:3]:
        if fields := _FIELD.findall(task.brief)[:_ASKED_LINES]:
            yield from _heading(f"Task {task.id} asked for")
            for name, value in fields:
                yield [
                    ("· ", "faint"),
                    (f"{name} ", "muted"),
                    (_DECORATION.sub("", value[:_CLAIM_CHARACTERS]), ""),
                ]
    ids = {task.id for task in subject.tasks}
    if waiting := [
        wording.task_name(task)
        for task in board.snapshot.tasks
        if task.id not in ids and not ids.isdisjoint(task.deps)
    ]:
        yield from _heading("Unblocks")
        yield [(listed(waiting, 4), "")]
