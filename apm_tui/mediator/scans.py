"""Running the checks that read changed lines, once for each content."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from apm_tui.core.checks.content import scan_diff
from apm_tui.core.checks.leftovers import secrets_committed
from apm_tui.core.checks.source import changes_of
from apm_tui.core.diff import Diff
from apm_tui.core.recent import keep_recent
from apm_tui.core.text import digest
from apm_tui.core.work import Finding, Part
from apm_tui.mediator.works import Works

_REMEMBERED = 64


class Scans:
    """Results are kept under a digest, so that no large diff stays in memory. Any thread may call."""

    def __init__(self, works: Works) -> None:
        self._works = works
        self._found: dict[str, tuple[Finding, ...]] = {}
        self._lock = threading.Lock()

    def of_diff(self, diff: Diff, *, whole_stage: bool) -> tuple[Finding, ...]:
        names = (f"{file.old_path}:{file.path}:{file.old_blob}:{file.new_blob}" for file in diff.files)
        unnamed = any(not (file.old_blob or file.new_blob) for file in diff.files)
        key = digest(str(whole_stage), diff.patch if unnamed else "", *names)
        return self._remembered(key, partial(scan_diff, diff, self._read_blob, whole_stage=whole_stage))

    def of_commits(self, part: Part) -> tuple[Finding, ...]:
        key = digest(*(commit.id for commit in part.commits))
        return self._remembered(key, partial(self._secrets_in_commits, part))

    def _secrets_in_commits(self, part: Part) -> Iterator[Finding]:
        for commit, diff in self._works.diffs.of_commits(part):
            yield from secrets_committed(commit, changes_of(diff, self._read_blob))

    def _remembered(self, key: str, scan: Callable[[], Iterable[Finding]]) -> tuple[Finding, ...]:
        with self._lock:
            found = self._found.pop(key, None)
        if found is None:
            found = tuple(scan())
        with self._lock:
            keep_recent(self._found, key, found, _REMEMBERED)
        return found

    def _read_blob(self, repository: str, blob: str) -> list[str]:
        return self._works.diffs.file_lines(repository, blob) or []
