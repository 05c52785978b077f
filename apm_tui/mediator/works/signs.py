"""Signs that some work moved: since a decision, since a prompt, or in the stat of a file."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core.recent import keep_recent
from apm_tui.core.text import plural
from apm_tui.core.work import Mark, Part
from apm_tui.system.files import modified
from apm_tui.system.git.repository import Repo, checkout_files

if TYPE_CHECKING:
    from apm_tui.mediator.works.site import Site
    from apm_tui.system.git.store import Store

_WATCHED_WORKS = 16
_WATCHED_FILES_EACH = 200


def counterpart(now: Mark, marks: Sequence[Mark]) -> Mark | None:
    nearby = [mark for mark in marks if mark.repository == now.repository]
    return max(nearby, key=lambda mark: mark.branch == now.branch, default=None)


def differs(site: "Site", part: Part, marks: Sequence[Mark], content: Callable[[Part], str]) -> bool:
    now, then = part.mark, counterpart(part.mark, marks)
    if part.merged or (then and then.tree == now.tree):
        return False
    if not then:
        return bool(part.commits or part.uncommitted)
    if then.head != then.base and now.branch != part.base_branch and site.in_base(then.head):
        return False
    if now.base == then.base and site.store.sizes([then.tree]):
        from apm_tui.core.checks.products import is_incidental, is_product

        changes = site.store.work_changes(then.tree, now.tree)
        if now.head != then.head:
            return bool(changes)
        # Only uncommitted files differ, and those of a checkout that moved on are out of sight.
        return not all(map(is_product if part.directory else is_incidental, changes))
    return content(part) != then.content


def sign_since(parts: Sequence[tuple[Repo, Part]], since: float) -> str:
    commits = edits = 0
    for repo, part in parts:
        # A commit's time is whole seconds, so within the prompt's second the ref's own time decides.
        moved = modified(repo.ref_file(part.mark.branch)) > since
        commits += sum(each.time > since or (moved and each.time == int(since)) for each in part.commits)
        edits += sum(modified(file) > since for file in _files(part, part.uncommitted))
    if commits:
        return f"{plural(commits, 'commit')} since the prompt"
    return f"{plural(edits, 'file')} edited since the prompt" if edits else ""


class Watched:
    """The files of the work that was located last. Their number is bounded, as they are polled all day."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, list[Path]] = {}

    def put(self, key: str, parts: Iterable[tuple["Store", Part]]) -> None:
        files = [file for store, part in parts for file in _telling_files(store, part)]
        with self._lock:
            keep_recent(self._files, key, files, _WATCHED_WORKS)

    def files(self) -> list[Path]:
        with self._lock:
            return [file for files in self._files.values() for file in files]


def _telling_files(store: "Store", part: Part) -> list[Path]:
    if not part.directory:
        return []
    changed = map(store.repo.shown, store.work_changes(part.mark.base, part.mark.tree))
    files = _files(part, list(dict.fromkeys([*part.uncommitted, *changed]))[:_WATCHED_FILES_EACH])
    top = (part.directory, *part.directory.parents)[store.repo.inner.count("/")]
    return [*checkout_files(top), part.directory, *files, *sorted({file.parent for file in files})]


def _files(part: Part, shown: Iterable[str]) -> list[Path]:
    folder = f"{part.mark.repository}/"
    return [part.directory / path.removeprefix(folder) for path in shown] if part.directory else []
