"""Bus files as Messages: what each is about, whether it still matters, and where it goes."""

import os
from collections.abc import Iterator

from apm_tui.adapters.apm.bus import Mailbox, Post
from apm_tui.adapters.apm.commands import Commands, argument
from apm_tui.adapters.apm.documents import body_of
from apm_tui.adapters.apm.ids import id_key
from apm_tui.adapters.apm.letter import Letter
from apm_tui.adapters.apm.markdown import plain
from apm_tui.adapters.apm.names import identity, inside
from apm_tui.adapters.apm.project import Project, is_open
from apm_tui.adapters.apm.remarks import AT_ONCE, settled
from apm_tui.adapters.apm.roster import is_outsider
from apm_tui.adapters.apm.statuses import WORST_FIRST, is_only_a_status, meaning, outcome_of
from apm_tui.adapters.apm.task_log import parse_log
from apm_tui.core.model import FELL_SHORT, MANAGER, Kind, Message, Outcome, Route
from apm_tui.core.text import digest, listed, one_line
from apm_tui.system.files import Files, modified
from apm_tui.system.templates import render

_LONGEST_TITLE = 200
_MOST_LOGS = 20


class Messages:
    def __init__(self, files: Files, home: str, project: Project, commands: Commands) -> None:
        self._files = files
        self._home = home
        self._project = project
        self._commands = commands

    def of(self, box: Mailbox) -> Iterator[Message]:
        box = settled(box, self._project)
        for kind, post in box.posts.items():
            message = self._message(box, kind, post)
            if kind == "report" and not message.stale:
                # The user is about to rely on these logs, so one that cannot be read must be a Problem.
                for item in post.letter.items[:_MOST_LOGS]:
                    if path := inside(item.log_path, self._home):
                        self._files.parsed(path, body_of)
            yield message

    def decisions(self) -> Iterator[Message]:
        """In Auto nothing is relayed: a log that falls short is what needs the user."""
        for task in self._project.tasks.values():
            if not task.logs or self._project.finished(task.id):
                continue
            parsed = self._files.parsed(path := task.logs[-1], parse_log)
            if parsed and (log := parsed.value.log).outcome in FELL_SHORT:
                yield Message(
                    f"decision/{task.id}",
                    "decision",
                    None,
                    MANAGER,
                    Route(MANAGER, ""),
                    digest(parsed.text),
                    title=f"{task.title or 'Task ' + task.id}: the log says {log.outcome.title()}",
                    body=log.body,
                    path=path,
                    modified=parsed.modified,
                    tasks=(task.id,),
                    stage=task.stage,
                    log_paths=((task.id, path),),
                    work=task.work,
                    unreadable=parsed.outdated,
                    verdicts=("answer",),
                )

    def _message(self, box: Mailbox, kind: Kind, post: Post) -> Message:
        letter = post.letter
        items = () if kind == "handoff" or letter.idle else letter.items
        tasks = tuple(self._id(item.task) for item in items)
        logs = ((task, inside(item.log_path, self._home)) for task, item in zip(tasks, items, strict=True))
        log_paths = tuple((task, path) for task, path in logs if path and self._stays_inside(path))
        claims = zip(tasks, items if kind == "report" else (), strict=False)
        outcomes = tuple(
            (task, outcome_of(one.status)) for task, one in claims if meaning(one.status) != "planned"
        )
        route, later_route = self._routes(box, kind)
        stale = self._stale(box, kind, post)
        # A batch across Stages is held by the earliest one that is still open.
        still_open = [task for task in tasks if not self._project.finished(task)] or tasks
        addressee = letter.addressee
        return Message(
            f"{box.agent}/{kind}",
            kind,
            box.agent,
            MANAGER if kind == "task" else box.agent,
            route,
            letter.revision,
            title=self._title(kind, letter, tasks),
            body=letter.body,
            path=post.path,
            modified=post.modified,
            tasks=tasks,
            stage=self._project.stage_of(still_open[0], letter.stage) if tasks else letter.stage or None,
            outcome=_worst(letter, outcomes) if kind == "report" else None,
            outcomes=outcomes,
            addressee=box.agent if addressee and self._is_own(box, addressee) else addressee,
            log_paths=log_paths,
            work=letter.work,
            stale=stale,
            working=self._working(post, tasks, log_paths) if kind == "task" and not stale else "",
            unreadable=post.outdated,
            later_route=later_route,
        )

    def _id(self, written: str) -> str:
        task = self._project.task(written)
        return task.id if task else written

    def _stays_inside(self, path: str) -> bool:
        """A link on the way may lead out, too."""
        root = os.path.join(os.path.realpath(self._files.root), "")
        return os.path.realpath(root + path).startswith(root)

    def _is_own(self, box: Mailbox, name: str) -> bool:
        return identity(self._project.plan.aliases.get(name, name)) == identity(box.agent)

    def _title(self, kind: Kind, letter: Letter, tasks: tuple[str, ...]) -> str:
        titles = [task.title for one in tasks if (task := self._project.task(one)) and task.title]
        fallback = "Handoff" if kind == "handoff" else plain(letter.body.strip().partition("\n")[0])
        return one_line((listed(titles, 3) or letter.heading or fallback)[:_LONGEST_TITLE])

    def _routes(self, box: Mailbox, kind: Kind) -> tuple[Route, Route | None]:
        agent = box.agent
        if kind == "report":
            return self._commands.reports(agent), None
        handoff = box.live("handoff")
        if kind == "handoff" or (handoff and not handoff.letter.is_note):
            return self._commands.start(agent), None
        if agent == MANAGER or is_outsider(self._project, box):
            return Route(
                agent, render("apm-outside-task", folder=f"{self._home}/bus/{argument(agent)}")
            ), None
        if self._has_conversation(box):
            return self._commands.tasks(agent), None
        return self._commands.start(agent, first=True), self._commands.tasks(agent)

    def _has_conversation(self, box: Mailbox) -> bool:
        """The Tracker counts a Worker from its first dispatch, so only its own work shows that it ran."""
        own = identity(box.agent)
        rows = [row for name, row in self._project.tracker.workers.items() if identity(name) == own]
        if box.live("report") or box.posts["task"].letter.follow_up or any(row.instance > 1 for row in rows):
            return True
        tasks = self._project.tasks_of(box.agent)
        if not any(row.unstarted for row in rows):
            return any(task.logs or task.status == "done" for task in tasks)
        # The mark is often outdated, but a log may also be another agent's, from before a change of Plan.
        latest = [task.logs[-1] for task in tasks if task.logs][-1:]
        logs = (self._files.parsed(path, parse_log) for path in latest)
        return any(log and identity(log.value.author or box.agent) == own for log in logs)

    def _stale(self, box: Mailbox, kind: Kind, post: Post) -> str:
        if post.letter.idle:
            return "it is only an idle notice"
        if kind == "handoff":
            return self._finished(post) if post.letter.is_note else ""
        if finished := self._finished(post):
            return finished
        said = post.letter.status
        if (
            kind == "task"
            and meaning(said) == "complete"
            and is_only_a_status(said)
            and not post.letter.follow_up
        ):
            return "it is marked as done"
        prompt, report = box.live("task"), box.live("report")
        if not prompt or not report or self._finished(prompt):
            return ""
        if self._supersedes(prompt, report):
            return "the Manager has written a newer prompt" if kind == "report" else ""
        return "its report is already written" if kind == "task" and _answers(report, prompt) else ""

    def _supersedes(self, prompt: Post, report: Post) -> bool:
        if _tasks(prompt) & _tasks(report):
            return _retries(prompt, report)
        # A prompt for other work shows no review while the Tracker has the reported Task Active.
        reported = (self._project.task(item.task) for item in report.letter.items)
        awaited = any(task and task.status == "active" and is_open(task) for task in reported)
        return not awaited and prompt.modified - report.modified > AT_ONCE

    def _finished(self, post: Post) -> str:
        """A batch's Tasks that were never started wait for a new prompt, not for this report."""
        items = post.letter.items
        started = [item for item in items if meaning(item.status) != "planned"] or items
        reasons = [self._project.finished(item.task) for item in started]
        return listed(list(dict.fromkeys(reasons)), 3) if all(reasons) else ""

    def _working(self, post: Post, tasks: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> str:
        latest = [(task, path) for task in tasks for path in self._project.logs.get(id_key(task), ())[-1:]]
        for task, path in named or latest:
            if modified(self._files.root / path) > post.modified:
                return f"the log of Task {task} is newer than the prompt"
        return ""


def _worst(letter: Letter, outcomes: tuple[tuple[str, Outcome | None], ...]) -> Outcome | None:
    claimed = {outcome for _, outcome in outcomes} or {outcome_of(letter.status)}
    worst = next((outcome for outcome in WORST_FIRST if outcome in claimed), None)
    # A Task with no outcome that we know must not pass as a success beside the others.
    return None if worst == "success" and None in claimed else worst


def _tasks(post: Post) -> set[str]:
    return {id_key(item.task) for item in post.letter.items}


def _retries(prompt: Post, report: Post) -> bool:
    """A copy or a checkout gives both files one time, or nearly. Then their content decides."""
    lead = prompt.modified - report.modified
    if abs(lead) > AT_ONCE:
        return lead > 0
    fell_short = any(outcome_of(item.status) in FELL_SHORT for item in report.letter.items)
    if lead:
        return lead > 0 and (prompt.letter.follow_up or fell_short)
    logs = {item.log_path for item in report.letter.items}
    new_log = any(item.log_path not in logs for item in prompt.letter.items if "follow" in item.log_path)
    return prompt.letter.follow_up and (new_log or (fell_short and not report.letter.follow_up))


def _answers(report: Post, prompt: Post) -> bool:
    if _tasks(prompt) or _tasks(report):
        return bool(_tasks(prompt) & _tasks(report))
    return report.modified - prompt.modified > AT_ONCE
