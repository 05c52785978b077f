"""Telling what our gate runs left in a checkout from what the agent did there."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from apm_tui.core.errors import Failure
from apm_tui.core.text import digest
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.folders import user_state
from apm_tui.system.git.repository import Branch
from apm_tui.system.git.snapshot import snapshot
from apm_tui.system.git.store import LARGE_BYTES, Change, Entry, Store


class Contents(NamedTuple):
    tree: str
    uncommitted: dict[str, Change]  # from HEAD
    left: list[str]


class Leftovers:
    def __init__(self, workspace: Workspace) -> None:
        self._running = workspace.shelf("runs-under-way")
        self._left = workspace.shelf("left-by-runs")

    def contents(self, store: Store, top: Path, branch: Branch) -> Contents:
        """The checkout as it would be had we never run anything in it."""
        # A run can start or end while the files are read, so look for it on both sides.
        runs = self._runs(top)
        tree, found = _read(store, top, branch)
        wanted: dict[str, Entry] = {}
        for run in (runs or self._runs(top))[:1]:
            store.borrow(Path(run["objects"]))
            wanted = _before_run(run, branch, found)
        wanted = self._before_ended_runs(store, top, branch, found) | wanted
        wanted = {path: new for path, new in wanted.items() if path not in found or found[path].new != new}
        left = sorted(path for path in wanted if store.repo.is_work(path))
        wanted |= {path: old for path, (old, _) in found.items() if not store.repo.is_work(path)}
        if not wanted:
            return Contents(tree, found, [])
        tree = store.with_entries(tree, wanted)
        return Contents(tree, store.changes(branch.tree, tree), left)

    @contextmanager
    def recording(self, store: Store, top: Path, branch: Branch, before: Contents) -> Iterator[None]:
        key = f"{os.getpid()}/{threading.get_ident()}/{id(before)}"
        run = {"directory": str(top), "pid": os.getpid(), "objects": str(store.objects)}
        with suppress(Failure):
            self._running.put(key, run | {"head": branch.commit, "uncommitted": before.uncommitted})
        try:
            yield
        finally:
            with suppress(Failure, OSError):
                self._record(store, top, branch, before)
            with suppress(Failure):
                self._running.delete(key)

    def _runs(self, top: Path) -> list[dict[str, Any]]:
        runs = [run for run in self._running.all().values() if run["directory"] == str(top)]
        return [run for run in runs if os.path.isdir(run["objects"]) and _alive(run["pid"])]

    def _record(self, store: Store, top: Path, branch: Branch, before: Contents) -> None:
        now = store.repo.branches().get(branch.name, branch._replace(checkout=top))
        if now.checkout != top:
            return
        tree, found = _read(store, top, now)
        committed = store.changes(branch.tree, now.tree)
        files = {}
        for path, (old, new) in store.work_changes(before.tree, tree).items():
            # With a commit during the run the agent is plainly at work, and edits are taken as its own.
            if not committed or (path not in committed and not old.exists):
                files[path] = {"head": found[path].old if path in found else new, "before": old, "after": new}
        # What the run overwrote may exist nowhere else, and may hold a secret: it stays out of the project.
        sizes = store.sizes(before.uncommitted[path].new.blob for path in files.keys() & before.uncommitted)
        store.copy([blob for blob, size in sizes.items() if size <= LARGE_BYTES], _overwritten(store))
        if files or self._left.get(str(top)):
            self._left.put(str(top), {"head": now.commit, "files": files})

    def _before_ended_runs(
        self, store: Store, top: Path, branch: Branch, found: dict[str, Change]
    ) -> dict[str, Entry]:
        if not (left := self._left.get(str(top))):
            return {}
        store.borrow(_overwritten(store))
        wanted = {}
        for path, file in left["files"].items():
            change = Change(Entry(*file["head"]), Entry(*file["after"]))
            reverted = path not in found and change.old == change.new and left["head"] == branch.commit
            if reverted or found.get(path) == change:
                wanted[path] = Entry(*file["before"])
        return wanted


def _read(store: Store, top: Path, branch: Branch) -> tuple[str, dict[str, Change]]:
    tree = snapshot(store, top, branch)
    return tree, store.changes(branch.tree, tree)


def _before_run(run: dict[str, Any], branch: Branch, found: dict[str, Change]) -> dict[str, Entry]:
    before = {path: Entry(*new) for path, (_, new) in run["uncommitted"].items()}
    if run["head"] == branch.commit:
        return {path: old for path, (old, _) in found.items()} | before
    return {path: old for path, (old, _) in found.items() if not old.exists and path not in before}


def _overwritten(store: Store) -> Path:
    return user_state() / "overwritten-by-runs" / digest(str(store.repo.common))


def _alive(pid: int) -> bool:
    import psutil

    return psutil.pid_exists(pid)
