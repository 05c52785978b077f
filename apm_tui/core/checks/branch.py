"""The state of the work in git."""

from collections.abc import Iterator, Sequence

from apm_tui.core.checks.products import is_incidental
from apm_tui.core.diff import Diff
from apm_tui.core.model import Level, Task
from apm_tui.core.text import listed, plural
from apm_tui.core.work import Finding, Work


def work_present(work: Work, diff: Diff, *, expected: bool) -> Iterator[Finding]:
    """`expected`: Success is claimed for a Task that should have changed files."""
    branches = listed(list(dict.fromkeys(part.mark.branch for part in work.parts)))
    if diff.files:
        size = f"{plural(len(diff.files), 'file')}, +{diff.added:,} -{diff.removed:,}"
        commits = sum(len(part.commits) for part in work.parts)
        text = f"{size} in {plural(commits, 'commit')} on {branches}" if commits else size
        if work.missing:
            yield Finding("work", "info", f"{work.missing} ({size})", place="diff")
        else:
            yield Finding("work", "pass", text, place="diff")
    elif work.shared:
        yield Finding("work", "info", work.missing, place="task")
    elif work.parts and not work.missing:
        level: Level = "warn" if expected else "info"
        yield Finding("work", level, f"No work on {branches}: no file changed", place="task")
    else:
        text = work.missing or "The change is empty"
        yield Finding("work", "warn" if expected else "unknown", text, place="task")


def work_committed(work: Work, *, finished: bool) -> Iterator[Finding]:
    """Work that nobody has called finished may well be uncommitted."""
    paths = [path for part in work.parts for path in part.uncommitted if not work.shared]
    written = [path for path in paths if not is_incidental(path)]
    if paths := written or paths:
        text = f"{plural(len(paths), 'file')} left uncommitted: {listed(paths)}"
        yield Finding("uncommitted", "warn" if finished and written else "info", text, paths[0], place="diff")


def left_by_runs(work: Work) -> Iterator[Finding]:
    if paths := [path for part in work.parts for path in part.left_by_runs]:
        yield Finding("runs", "info", f"Left out as a gate run's own: {listed(paths)}", place="tests")


def merges_cleanly(work: Work, conflicts: Sequence[str] | None) -> Iterator[Finding]:
    bases = listed(list(dict.fromkeys(part.base_branch for part in work.parts)))
    if conflicts is None:
        yield Finding("merge", "unknown", f"git could not try a merge into {bases}", place="diff")
    elif conflicts:
        text = f"Will not merge into {bases}: conflicts in {listed(conflicts)}"
        yield Finding("merge", "warn", text, conflicts[0], place="diff")
    else:
        yield Finding("merge", "pass", f"Merges cleanly into {bases}", place="diff")


def overlaps(diff: Diff, other: Task, theirs: Diff) -> Iterator[Finding]:
    """The same content on both sides is a shared commit, and lock files are made anew after a merge."""
    versions = {file.path: file.new_blob for file in theirs.files}
    shared = [
        file.path
        for file in diff.files
        if file.path in versions and versions[file.path] != file.new_blob and not file.generated
    ]
    if shared:
        text = f"Also changed by {other.agent or 'another Worker'} (Task {other.id}): {listed(shared)}"
        yield Finding("overlap", "warn", text, shared[0], place="diff")
