"""Gathering what is known about a Subject, and running the checks that apply to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from apm_tui.core.checks import branch, claims, prompts, stage
from apm_tui.core.checks.findings import presentable
from apm_tui.core.checks.runs import GateState, gates_pass, sources_unread
from apm_tui.core.diff import Diff
from apm_tui.core.errors import WORK_ERRORS
from apm_tui.core.model import Message, Stage, Task, TaskLog
from apm_tui.core.work import Finding, Subject, Work
from apm_tui.mediator.gates import Gates
from apm_tui.mediator.scans import Scans
from apm_tui.mediator.works import Works
from apm_tui.mediator.workspace import Workspace

# Each neighbour costs a few git commands.
_MOST_NEIGHBOURS = 24


class Evidence(NamedTuple):
    subject: Subject
    work: Work
    diff: Diff
    logs: tuple[TaskLog, ...] = ()
    findings: tuple[Finding, ...] = ()  # worst first
    gates: tuple[GateState, ...] = ()
    secret_paths: frozenset[str] = frozenset()  # files of the diff that must never be quoted or kept


Seen = dict[str, tuple[Work, Diff]]  # by Subject.key
Check = Callable[[Evidence], Iterator[Finding]]


class Examiner:
    def __init__(self, workspace: Workspace, works: Works, gates: Gates) -> None:
        self._workspace = workspace
        self._works = works
        self._gates = gates
        self._scans = Scans(works)

    def examine(self, subject: Subject, seen: Seen | None = None) -> Evidence:
        """Reads only. What cannot be read becomes an `unknown` finding.

        Calls in a row can share `seen`, so that each does not read every other Worker's work again.
        """
        seen = {} if seen is None else seen
        work, diff = seen[subject.key] = self._work_of(subject)
        logs = tuple(filter(None, (self._log_of(task, subject) for task in subject.tasks)))
        scanned = self._scans.of_diff(diff, whole_stage=subject.stage is not None)
        secret_paths = _paths_of(scanned, "secret", "password") | _secret_files(diff)
        states, unread = self._gates.survey(work)
        evidence = Evidence(subject, work, diff, logs, (), tuple(states), secret_paths)
        checks = self._checks_for(subject, work, seen)
        findings = [finding for check in checks for finding in _or_unknown(check, evidence)]
        if _is_about_work(subject, work):
            findings += [*sources_unread(unread), *scanned]
        return evidence._replace(findings=presentable(findings, secret_paths))

    def plain_folder_was_edited(self, shown: Sequence[Evidence]) -> bool:
        """Without git there is no diff, so all that an edit can outdate is a gate's result."""
        tested = (one for one in shown if any(state.current for state in one.gates))
        plain = next((one for one in tested if self._gates.is_plain_folder(one.work)), None)
        return plain is not None and tuple(self._gates.states(plain.work)) != plain.gates

    def _checks_for(self, subject: Subject, work: Work, seen: Seen) -> list[Check]:
        message, overlap = subject.message, partial(self._overlap, seen)
        if subject.stage is not None:
            return [partial(self._stage, subject.stage)]
        if _is_about_work(subject, work):
            return [
                self._tests,
                self._logs,
                self._branch,
                self._history,
                self._outputs,
                self._merge,
                overlap,
            ]
        if message and message.kind == "task" and not message.stale:
            return [partial(self._prompt, message), overlap]
        return []

    def _prompt(self, message: Message, _: Evidence) -> Iterator[Finding]:
        snapshot = self._workspace.snapshot
        tasks = {task.id: task for task in snapshot.tasks}
        workers = {agent.slug for agent in snapshot.agents} | {task.agent or "" for task in snapshot.tasks}
        yield from prompts.right_bus(message, tasks, frozenset(workers))
        yield from prompts.in_the_plan(message, tasks)
        yield from prompts.dependencies_done(message, tasks)

    def _stage(self, whole: Stage, evidence: Evidence) -> Iterator[Finding]:
        tasks = evidence.subject.tasks
        closed = whole.complete or evidence.subject.message is not None
        named = [task for task in tasks if task.status == "done" and task.work.branch][:_MOST_NEIGHBOURS]
        unmerged = [task.id for task in named if _is_unmerged(*self._work_of(_alone(task)))]
        decisions = self._workspace.decisions.about_tasks(task.id for task in tasks)
        watched = any(self._is_newer_than_journal(log.path) for log in evidence.logs)
        reported = stage.has_reports(self._workspace.snapshot)
        yield from gates_pass(evidence.gates, claimed=closed, has_work=bool(evidence.work.parts))
        yield from stage.tasks_finished(tasks, unmerged, closed=closed)
        yield from stage.tasks_reviewed(tasks, decisions, reported=reported, watched=watched)
        yield from claims.flagged_findings(evidence.logs)
        yield from branch.work_present(evidence.work, evidence.diff, expected=False)
        yield from branch.left_by_runs(evidence.work)

    def _tests(self, evidence: Evidence) -> Iterator[Finding]:
        has_work = bool(evidence.work.parts) or self._gates.is_plain_folder(evidence.work)
        return gates_pass(evidence.gates, claimed=_claims_success(evidence), has_work=has_work)

    def _logs(self, evidence: Evidence) -> Iterator[Finding]:
        message = evidence.subject.message
        if message and message.kind == "report":
            logs = {log.task: log for log in evidence.logs}
            for task in claims.tasks_reported(message, evidence.subject.tasks):
                path = _log_path(task, evidence.subject)
                yield from claims.log_agrees(task, claims.claim_of(message, task.id), logs.get(task.id), path)
        yield from claims.flagged_findings(evidence.logs)

    def _branch(self, evidence: Evidence) -> Iterator[Finding]:
        subject, work = evidence.subject, evidence.work
        claimed = _claims_success(evidence)
        refs = [task.work for task in subject.tasks] + ([subject.message.work] if subject.message else [])
        findable = any(ref.branch for ref in refs) and not self._gates.is_plain_folder(work)
        landed = all(task.status == "done" for task in subject.tasks) or any(one.merged for one in work.parts)
        due = claimed and findable and not landed
        expected = due and claims.should_change_files(subject.tasks, evidence.logs)
        yield from branch.work_present(work, evidence.diff, expected=expected)
        yield from branch.work_committed(work, finished=claimed)
        yield from branch.left_by_runs(work)

    def _history(self, evidence: Evidence) -> Iterator[Finding]:
        for part in evidence.work.parts:
            # A lone commit with nothing on top of it is the diff itself.
            if not part.merged and len(part.commits) + bool(part.uncommitted) > 1:
                failing = _paths_of(self._scans.of_diff(evidence.diff, whole_stage=False), "secret")
                yield from (one for one in self._scans.of_commits(part) if one.path not in failing)

    def _outputs(self, evidence: Evidence) -> Iterator[Finding]:
        work = evidence.work
        if not work.shared and any(not part.merged for part in work.parts):
            in_git = work._replace(parts=tuple(part._replace(directory=None) for part in work.parts))
            # On the base itself, the Task's commits may be older than our first look.
            on_base = all(part.mark.branch == part.base_branch for part in work.parts)
            tracked = partial(self._works.diffs.existing, Work() if on_base else in_git)
            present = partial(self._works.diffs.existing, work)
            yield from claims.outputs_delivered(evidence.logs, evidence.diff, tracked, present)

    def _merge(self, evidence: Evidence) -> Iterator[Finding]:
        if _is_unmerged(evidence.work, evidence.diff):
            yield from branch.merges_cleanly(evidence.work, self._works.conflicts(evidence.work))

    def _overlap(self, seen: Seen, evidence: Evidence) -> Iterator[Finding]:
        if not _is_unmerged(evidence.work, evidence.diff):
            return
        ours = {task.agent for task in evidence.subject.tasks}
        branches = {part.mark.branch for part in evidence.work.parts}
        others = [task for task in self._workspace.snapshot.tasks if task.status == "active"]
        for task in [task for task in others if task.agent not in ours][:_MOST_NEIGHBOURS]:
            other = _alone(task)
            work, diff = seen[other.key] = seen.get(other.key) or self._work_of(other)
            if _is_unmerged(work, diff) and branches.isdisjoint(part.mark.branch for part in work.parts):
                yield from branch.overlaps(evidence.diff, task, diff)

    def _is_newer_than_journal(self, path: str) -> bool:
        began = self._workspace.journal.began()
        return began is not None and (self._workspace.root / path).stat().st_mtime > began

    def _work_of(self, subject: Subject) -> tuple[Work, Diff]:
        work = Work()
        try:
            work = self._works.locate(subject)
            return work, self._works.diffs.whole(work)
        except WORK_ERRORS as error:
            return work._replace(missing=f"The work cannot be read: {error}"), Diff()

    def _log_of(self, task: Task, subject: Subject) -> TaskLog | None:
        """A message may misspell the path of a log that is there all the same."""
        for path in dict.fromkeys((_log_path(task, subject), *task.logs[-1:])):
            if path and (log := self._workspace.adapter.task_log(task.id, path)):
                return log
        return None


def _or_unknown(check: Check, evidence: Evidence) -> Iterator[Finding]:
    try:
        yield from check(evidence)
    except WORK_ERRORS as error:
        yield Finding("checks", "unknown", f"A check could not finish: {error}")


def _paths_of(findings: Iterable[Finding], *checks: str) -> frozenset[str]:
    return frozenset(finding.path for finding in findings if finding.check in checks)


def _secret_files(diff: Diff) -> set[str]:
    return {file.path for file in diff.files if file.has_secret_name}


def _is_about_work(subject: Subject, work: Work) -> bool:
    """`task/<id>` asks about the work, whichever message goes with it."""
    message = subject.message
    if message is None or subject.stage is not None or subject.id != message.id:
        return True
    if message.kind == "report":
        return bool(subject.tasks) or not message.stale
    return message.kind == "decision" and bool(subject.tasks or work.parts)


def _claims_success(evidence: Evidence) -> bool:
    """With no report, or one that gives no status, the Tracker or the logs make the claim."""
    message, tasks = evidence.subject.message, evidence.subject.tasks
    if message and message.outcome:
        return message.outcome == "success"
    if tasks and all(task.status == "done" for task in tasks):
        return True
    reopened = message is not None and message.kind == "task" and not message.stale
    return not reopened and {log.outcome for log in evidence.logs} == {"success"}


def _is_unmerged(work: Work, diff: Diff) -> bool:
    return (
        bool(diff.files)
        and not work.shared
        and any(not part.merged and part.mark.branch != part.base_branch for part in work.parts)
    )


def _log_path(task: Task, subject: Subject) -> str:
    named = dict(subject.message.log_paths) if subject.message and subject.stage is None else {}
    return named.get(task.id) or next(reversed(task.logs), "")


def _alone(task: Task) -> Subject:
    return Subject(f"task/{task.id}", task.title, (task,))
