"""Markdown that both front ends show: logs, a Task's history, a Stage's dossier."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.decision import Decision
from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.model import FELL_SHORT, Stage, Task, TaskLog
from apm_tui.core.secrets import redact
from apm_tui.core.text import clean, duration, fenced, one_line, plural
from apm_tui.core.timeline import Version
from apm_tui.core.verdicts import PAST
from apm_tui.core.work import Subject
from apm_tui.mediator.mediator import Mediator

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence

_MARKS = {"pass": "✓", "info": "·", "warn": "!", "fail": "✗", "unknown": "?"}
_FILES_LISTED = 200


def document(mediator: Mediator, board: Board, path: str) -> str:
    """A document, led by whatever is wrong in it."""
    faults = [
        f"- {_MARKS[problem.level]} {f'Line {problem.line}: ' if problem.line else ''}{problem.text}"
        for problem in board.problems
        if problem.path == path
    ]
    text = mediator.workspace.adapter.document(path)
    return (
        "\n".join([f"**{plural(len(faults), 'Problem')} in this file**", "", *faults, "", "---", "", text])
        if faults
        else text
    )


def logs(mediator: Mediator, board: Board, evidence: "Evidence") -> str:
    message = evidence.subject.message
    if message and message.kind == "handoff":
        adapter = mediator.workspace.adapter
        log = adapter.handoff_log(message.sender, board.snapshot.documents)
        return adapter.document(log.path) if log else ""
    return "\n\n---\n\n".join(
        f"**{log.status_word or 'No status'}** · `{log.path}`\n\n{log.body}" for log in evidence.logs
    )


def history(mediator: Mediator, subject: Subject) -> str:
    events, user, agents = mediator.history.timeline(subject)
    if not events:
        return ""
    parts = [f"Waited **{duration(user)}** for you and **{duration(agents)}** for agents."]
    for event in events:
        parts += [
            f"#### {_when(event.at)} · {event.what}",
            *[fenced(event.text.strip())] * bool(event.text.strip()),
        ]
    return "\n\n".join(parts)


def dossier(mediator: Mediator, board: Board, evidence: "Evidence") -> str:
    stage, tasks = evidence.subject.stage, evidence.subject.tasks
    if not stage:
        raise UsageError(
            f"{evidence.subject.id} is not a {board.snapshot.stage_word}; name one such as stage/1"
        )
    ids = [task.id for task in tasks]
    decisions, versions = mediator.workspace.decisions.about_tasks(ids), mediator.versions.about_tasks(ids)
    held = [item.message for item in board.items if item.state == "held"]
    held = [message for message in held if board.holder_of(message) == stage]
    sections = {
        "Tasks": _task_lines(tasks, evidence.logs, decisions, versions),
        "Checks": [
            f"- {_MARKS[one.level]} **{one.check}**: {one_line(one.text)}" for one in evidence.findings
        ],
        "Changes": [*_changes(evidence)],
        "Holds": [f"- The prompt for {wording.topic(board, one)}, to {one.route.to}" for one in held],
    }
    parts = [
        f"# {wording.stage_name(board.snapshot, stage)}",
        _standing(board, stage),
        stage.summary.strip(),
    ]
    if stage.complete and not decisions and not versions:
        parts.append(
            "*It closed before apm-tui was watching: its verdicts and overwritten attempts cannot be known.*"
        )
    parts += [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if lines]
    return redact(clean("\n\n".join(filter(None, parts)))) + "\n"


def export_dossier(mediator: Mediator, board: Board, stage_id: str) -> Path:
    text = dossier(mediator, board, mediator.examiner.examine(board.subject(stage_id)))
    journal = mediator.workspace.journal
    path = journal.path.with_name(
        f"{re.sub(r'[^0-9A-Za-z.]+', '-', stage_id)}-{time.strftime('%Y%m%d-%H%M%S')}.md"
    )
    try:
        journal.make_folder()
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Refusal(f"The dossier was not saved: {error}") from error
    return path.relative_to(mediator.workspace.root)


def _when(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def _standing(board: Board, stage: Stage) -> str:
    name = f"stage/{stage.id}"
    item, last = board.item(name), board.record.latest.get(name)
    if item and item.state == "pending":
        closure = " Its closure waits for you."
    elif last:
        closure = f" You {PAST[last.act]} its closure on {_when(last.at)}."
    else:
        closure = " Its closure was never signed." * bool(stage.complete and stage.closure)
    done, total = board.progress(stage.id)
    return f"{done} of {plural(total, 'Task')} done.{closure}"


def _task_lines(
    tasks: Sequence[Task], logs: Sequence[TaskLog], decisions: Sequence[Decision], versions: Sequence[Version]
) -> list[str]:
    verdicts: dict[str, list[str]] = {task.id: [] for task in tasks}
    reports = dict.fromkeys(verdicts, 0)
    for decision in decisions:
        for name in verdicts.keys() & decision.tasks if not decision.message.endswith("/task") else ():
            word = f"overridden ({one_line(decision.override)})" if decision.override else PAST[decision.act]
            # An approval is recorded again when it travels with another report's.
            if decision.act != "approve" or verdicts[name][-1:] != [word]:
                verdicts[name].append(word)
    for version in versions:
        for name in reports.keys() & version.tasks if version.kind == "report" and version.revision else ():
            reports[name] += 1
    short = {log.task: log.outcome for log in logs if log.outcome in FELL_SHORT}
    lines = []
    for task in tasks:
        said = verdicts[task.id]
        attempts = max(
            len(task.logs), reports[task.id], said.count("bounced") + bool(said and said[-1] != "bounced")
        )
        review = ", then ".join(said) or ("**not reviewed**" if task.status == "done" else "")
        facts = [
            task.agent or "",
            task.label if task.status == "unknown" else task.status,
            f"**its log says {short[task.id].title()}**"
            if task.status == "done" and task.id in short
            else "",
            plural(attempts, "attempt") * bool(attempts),
            review,
        ]
        lines.append(f"- **{task.id}** {one_line(task.title)}: {', '.join(filter(None, facts))}")
    return lines


def _changes(evidence: "Evidence") -> Iterator[str]:
    diff = evidence.diff
    if evidence.work.missing:
        yield f"{evidence.work.missing.rstrip('.')}.\n"
    if diff.files:
        ranges = ", ".join(f"`{mark.base[:7]}..{mark.head[:7]}`" for mark in evidence.work.marks)
        yield f"{plural(len(diff.files), 'file')}, +{diff.added:,} -{diff.removed:,}, in {ranges}\n"
        yield from (
            f"- `{one_line(file.path)}` +{file.added} -{file.removed}" for file in diff.files[:_FILES_LISTED]
        )
        if len(diff.files) > _FILES_LISTED:
            yield f"- and {len(diff.files) - _FILES_LISTED:,} more"
