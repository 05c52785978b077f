"""What a report and its Task Logs say, against each other and against the work."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from apm_tui.core.diff import Diff
from apm_tui.core.model import FELL_SHORT, Level, Message, Outcome, Task, TaskLog
from apm_tui.core.secrets import redact
from apm_tui.core.text import one_line, plural, shortened
from apm_tui.core.work import Finding

_FLAG_LENGTH = 300
_RESEARCH = r"(?i)\b(?:research|investigat|survey|evaluat|audit|spike|analy[sz]|no (?:code|files?)\b)"
_BUILDING = r"(?i)\b(?:implement|build|fix|refactor)\b|`[^`\s]{1,200}\.(?:py|[jt]sx?|go|rs|java|dart)`"
_WORKSPACE_FILES = (".apm/", ".apm-tui/", ".agentful/")

Existing = Callable[[list[str]], set[str]]


def tasks_reported(message: Message, tasks: Sequence[Task]) -> list[Task]:
    """A batch that stopped early owes no log for the Tasks that it never started."""
    started = dict(message.outcomes)
    return [task for task in tasks if task.id in started or not started]


def claim_of(message: Message, task: str) -> Outcome | None:
    return dict(message.outcomes).get(task) or (message.outcome if len(message.tasks) == 1 else None)


def log_agrees(task: Task, claim: Outcome | None, log: TaskLog | None, path: str) -> Iterator[Finding]:
    if log is None:
        text = f"Task Log missing for {task.id}" + (f": {path}" if path else "")
        yield Finding("log", "warn", text, place="message")
    elif claim is None or log.outcome is None:
        silent = "The report" if claim is None else log.path
        text = f"{silent} gives no clear status for Task {task.id}, so the two were not compared"
        yield Finding("log", "unknown", text, log.path, place="log")
    elif claim != log.outcome:
        said = log.status_word or log.outcome.title()
        text = f"Report says {claim.title()}, log says {said} (Task {task.id})"
        yield Finding("log", "warn", text, log.path, place="log")
    else:
        text = f"Agrees with the report: {claim.title()} (Task {task.id})"
        yield Finding("log", "pass", text, log.path, place="log")


def flagged_findings(logs: Sequence[TaskLog]) -> Iterator[Finding]:
    for log in logs:
        for flag in filter(None, log.flagged):
            text = f"Task {log.task} flags: {shortened(one_line(redact(flag)), _FLAG_LENGTH)}"
            line, quote = _place_of(flag.strip().partition("\n")[0], log)
            yield Finding("flagged", "warn", text, log.path, line, quote, "log")


def outputs_delivered(
    logs: Sequence[TaskLog], diff: Diff, tracked: Existing, present: Existing
) -> Iterator[Finding]:
    """What is `present` but not `tracked` is a file that git ignores, such as a build's product."""
    changed = {f"/{path.lower()}" for file in diff.files for path in (file.path, file.old_path) if path}
    claims = [(log, path) for log in logs for path in map(_tidy, log.outputs) if _is_checkable(path)]
    unmet = [(log, path) for log, path in claims if not _is_among(path, changed)]
    sought = [_fixed_part(path) for _, path in unmet]
    unchanged = tracked(sought)
    ignored = present(sought) - unchanged
    unmet = [(log, path) for log, path in unmet if _fixed_part(path) not in ignored]
    for log, path in unmet:
        yield _unmet(log, path, exists=_fixed_part(path) in unchanged)
    if claims and not unmet:
        text = f"{plural(len(claims), 'logged path')} found in the work"
        yield Finding("outputs", "pass", text, claims[0][0].path, place="log")


def _unmet(log: TaskLog, path: str, *, exists: bool) -> Finding:
    level: Level = "info" if log.outcome in FELL_SHORT else "warn"
    fault = "not changed" if exists else "not in the work"
    text = f"Logged but {fault}: {path} (Task {log.task})"
    return Finding("outputs", level, text, log.path, *_place_of(path, log), "log")


def should_change_files(tasks: Sequence[Task], logs: Sequence[TaskLog]) -> bool:
    """Research leaves a log and no code. A log that lists files settles it; else the Task's words do."""
    if any(_is_checkable(_tidy(path)) for log in logs for path in log.outputs):
        return True
    titles = [task.title for task in tasks]
    if re.search(_RESEARCH, " ".join([*titles, *(log.body for log in logs)])):
        return False
    return not logs or bool(re.search(_BUILDING, " ".join([*titles, *(task.brief for task in tasks)])))


def _tidy(written: str) -> str:
    path = written.strip().replace("\\", "/")
    path = re.sub(r"(?:::.*|:\d[\d:,-]*|#L?\d.*)$", "", path)
    return re.sub(r"^(?:.*\.apm/worktrees/[^/]+/|\./)", "", path)


def _is_checkable(path: str) -> bool:
    """Not an address, a route, a file outside the project or a pattern with blanks to fill."""
    outside = re.search(r"^(?:[/~$@]|\.\./|\w:/)|://|[<>()]|\.\.\.|…", path)
    return bool(path.strip("./")) and not outside and not path.startswith(_WORKSPACE_FILES)


def _is_among(path: str, changed: set[str]) -> bool:
    """As a whole path or its tail, a folder, a module without its suffix, or a glob."""
    tail = "/" + path.lower().rstrip("/")
    if tail in changed or any(
        one.endswith(tail) or f"{tail}/" in one or f"{tail}." in one for one in changed
    ):
        return True
    glob = re.sub(r"\{[^{}]*\}|\*\*/?", "*", tail).replace("[", "[[]")
    return "*" in glob and any(fnmatchcase(one, f"*{glob}") for one in changed)


def _fixed_part(path: str) -> str:
    """The path, or the folder above its first wildcard."""
    fixed = re.split(r"[*{]", path)[0]
    return path.rstrip("/") if fixed == path else fixed.rpartition("/")[0]


def _place_of(text: str, log: TaskLog) -> tuple[int | None, str]:
    """The line of the log's body that holds the text, preferring a list to the summary."""
    lines = [(number, line) for number, line in enumerate(log.body.split("\n"), 1) if text in line]
    items = [one for one in lines if one[1].lstrip().startswith(("-", "*", "|"))]
    return next(iter(items or lines), (None, ""))
