"""Which files Memory holds, and whose logs they are. Only names are read here."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from apm_tui.adapters.apm.ids import unpadded
from apm_tui.core.text import natural
from apm_tui.system.files import Files, modified

MAX_DEPTH = 4
_LOG = re.compile(r"task[-_ ]?([0-9]{1,5}[a-z]?)[-_.]([0-9]{1,5}[a-z]?)(?![a-z0-9])(.*)\.md")

Folders = tuple[tuple[str, tuple[str, ...]], ...]  # each folder's path and its Markdown files


class LogName(NamedTuple):
    task: str
    suffix: str

    @property
    def attempt(self) -> tuple[object, ...]:
        """Sorts the first log first, and the highest follow-up last."""
        return bool(self.suffix), "follow" in self.suffix, natural(self.suffix)


def log_name(name: str) -> LogName | None:
    found = _LOG.fullmatch(name.lower())
    if not found or (found[3] and "log" not in found[3] and "follow" not in found[3]):
        return None
    return LogName(f"{unpadded(found[1])}.{unpadded(found[2])}", found[3].removesuffix("log").strip("-_."))


def markdown_folders(
    files: Files, folder: str, depth: int = MAX_DEPTH
) -> Iterator[tuple[str, tuple[str, ...]]]:
    entries = files.listing(folder)
    yield folder, tuple([entry.name for entry in entries if entry.name[-3:].lower() == ".md"])
    for entry in entries:
        if depth and entry.name[-3:] != ".md" and entry.is_dir(follow_symlinks=False):
            yield from markdown_folders(files, f"{folder}/{entry.name}", depth - 1)


def series(folder: str) -> str:
    """What the log folders of one Plan share: `memory/round2-` for `memory/round2-stage-01`."""
    return folder.lower().rpartition("stage")[0] or f"{folder.lower()}/"


def rank_series(files: Files, folders: Folders, named: Collection[str], tracker: str) -> tuple[str, ...]:
    """A second Plan reuses ids in folders of its own. The current Plan's series comes first.

    That is the one which a message names, or else the one written last, or which the Tracker names.
    """
    members: dict[str, list[str]] = {}
    for folder, names in folders:
        if any(map(log_name, names)):
            members.setdefault(series(folder), []).append(folder)
    if len(members) < 2:
        return tuple(members)
    in_messages = {series(path.rpartition("/")[0]) for path in named}

    def rank(one: str) -> tuple[bool, int, bool, int]:
        own = one.partition("memory/")[2]
        written = max(modified(files.root / folder) for folder in members[one])
        return one in in_messages, int(written), bool(own) and f"{own}stage" in tracker, -len(one)

    return tuple(sorted(members, key=rank, reverse=True))


def task_logs(folders: Folders, known: Collection[str], ranked: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The paths of each Task's logs by id_key, oldest first."""
    by_series: dict[str, dict[str, list[tuple[LogName, str]]]] = {one: {} for one in ranked}
    for folder, names in folders:
        own = by_series.setdefault(series(folder), {})
        for name in names:
            if log := log_name(name):
                own.setdefault(_owner(log, known), []).append((log, f"{folder}/{name}"))
    found: dict[str, list[tuple[LogName, str]]] = {}
    for own in by_series.values():
        # A series that logs the same Tasks as a likelier one is an earlier Plan's.
        if found.keys().isdisjoint(own):
            found |= own
    for logs in found.values():
        if len(logs) > 1:
            logs.sort(key=lambda pair: pair[0].attempt)
    return {task: tuple([path for _, path in logs]) for task, logs in found.items()}


def _owner(log: LogName, known: Collection[str]) -> str:
    """`task-01-03a-redo` belongs to 1.3a-redo where there is one, and `task-01-03b` to 1.3 where not."""
    if not log.suffix and log.task in known:
        return log.task
    first = re.split(r"[-_.]", log.suffix)[0]
    choices = (
        f"{log.task}-{first}",
        f"{log.task}.{unpadded(first)}",
        log.task,
        re.sub("[a-z]$", "", log.task),
    )
    return next((task for task in choices if task in known), log.task)
