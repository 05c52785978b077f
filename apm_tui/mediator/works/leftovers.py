"""Telling what our gate runs left in a checkout from what the agent did there."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from apm_tui.core.errors import Failure
from apm_tui.core.secrets import find_secrets, is_secret_file, redact
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.git import overwritten
from apm_tui.system.git.repository import Branch
from apm_tui.system.git.snapshot import snapshot
from apm_tui.system.git.store import LARGE_BYTES, Change, Entry, Store

_Run = dict[str, Any]


class Contents(NamedTuple):
    tree: str
    uncommitted: dict[str, Change]  # from HEAD
    left: dict[str, Entry]  # what runs left, as it is on disk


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
        for run in runs or self._runs(top):
            store.borrow(Path(run["objects"]))
            changes = _changed_during(run, store, branch, tree)
            wanted |= {path: changes[path].old for path in _its_own(run, branch, changes)}
        wanted |= self._before_ended_runs(store, top, branch, found)
        wanted = {path: new for path, new in wanted.items() if path not in found or found[path].new != new}
        any_left = bool(wanted)
        wanted |= {path: old for path, (old, _) in found.items() if not store.repo.is_work(path)}
        if not wanted:
            return Contents(tree, found, {})
        clean = store.with_entries(tree, wanted)
        left = {path: new for path, (_, new) in store.work_changes(clean, tree).items()} if any_left else {}
        return Contents(clean, store.changes(branch.tree, clean), left)

    @contextmanager
    def recording(
        self, store: Store, top: Path, branch: Branch, before: Contents, command: str
    ) -> Iterator[None]:
        key = f"{os.getpid()}/{threading.get_ident()}/{id(before)}"
        last, command = self._left.get(str(top)) or {}, redact(command)
        run: _Run = {"directory": str(top), "pid": os.getpid(), "objects": str(store.objects)}
        run |= {"head": branch.commit, "tree": before.tree, "left": before.left, "command": command}
        run["habitual"] = last["changed"] if last.get("command") == command else []
        with suppress(Failure):
            self._running.put(key, run)
        try:
            yield
        finally:
            with suppress(Failure, OSError):
                self._record(run, store, top, branch, before)
            with suppress(Failure):
                self._running.delete(key)

    def _runs(self, top: Path) -> list[_Run]:
        runs = [run for run in self._running.all().values() if run["directory"] == str(top)]
        return [run for run in runs if os.path.isdir(run["objects"]) and _alive(run["pid"])]

    def _record(self, run: _Run, store: Store, top: Path, branch: Branch, before: Contents) -> None:
        now = store.repo.branches().get(branch.name, branch._replace(checkout=top))
        if now.checkout != top:
            return
        tree, found = _read(store, top, now)
        changes = _changed_during(run, store, now, tree)
        # Another gate may have ended while this one ran.
        own = _its_own(run, now, changes) | (self._before_ended_runs(store, top, now, found).keys() & changes)
        # What the run overwrote may exist nowhere else. With no copy, the file is shown as it is now.
        lost = {
            path: old.blob for path in own & before.uncommitted.keys() if (old := changes[path].old).exists
        }
        copied = _fit_to_copy(store, lost)
        overwritten.keep_only(store, top, {lost[path] for path in copied})
        files = {
            path: {"head": found[path].old if path in found else now_is, "before": was, "after": now_is}
            for path, (was, now_is) in changes.items()
            if path in own and (path in copied or path not in lost)
        }
        if changes or self._left.get(str(top)):
            fields = {"head": now.commit, "files": files, "command": run["command"], "changed": [*changes]}
            self._left.put(str(top), fields)

    def _before_ended_runs(
        self, store: Store, top: Path, branch: Branch, found: dict[str, Change]
    ) -> dict[str, Entry]:
        if not (left := self._left.get(str(top))):
            return {}
        store.borrow(overwritten.folder_for(top))
        wanted = {}
        for path, file in left["files"].items():
            change = Change(Entry(*file["head"]), Entry(*file["after"]))
            reverted = path not in found and change.old == change.new and left["head"] == branch.commit
            if reverted or found.get(path) == change:
                wanted[path] = Entry(*file["before"])
        at_hand = store.sizes(entry.blob for entry in wanted.values() if entry.exists)
        return {path: entry for path, entry in wanted.items() if not entry.exists or entry.blob in at_hand}


def _read(store: Store, top: Path, branch: Branch) -> tuple[str, dict[str, Change]]:
    tree = snapshot(store, top, branch)
    return tree, store.changes(branch.tree, tree)


def _changed_during(run: _Run, store: Store, branch: Branch, tree: str) -> dict[str, Change]:
    """Whatever has been committed since the run began is the agent's."""
    committed = store.changes(run["head"], branch.commit)
    changes = store.work_changes(run["tree"], tree)
    return {path: change for path, change in changes.items() if path not in committed}


def _its_own(run: _Run, branch: Branch, changes: dict[str, Change]) -> set[str]:
    from apm_tui.core.checks.products import made_by_run

    earlier = {
        path for path, entry in run["left"].items() if path in changes and changes[path].new == tuple(entry)
    }
    new = {path for path, change in changes.items() if not change.old.exists} - earlier
    return earlier | made_by_run(
        run["command"],
        new=new,
        edited=changes.keys() - new - earlier,
        committed=run["head"] != branch.commit,
        habitual={*run["habitual"]},
    )


def _fit_to_copy(store: Store, blobs: dict[str, str]) -> set[str]:
    """The files that are small enough and hold no secret."""
    sizes = store.sizes(blobs.values())
    small = {
        path: blob
        for path, blob in blobs.items()
        if sizes.get(blob, LARGE_BYTES + 1) <= LARGE_BYTES and not is_secret_file(path)
    }
    return {
        path for path, blob in small.items() if not _holds_secret(path, store.run("cat-file", "blob", blob))
    }


def _holds_secret(path: str, content: bytes) -> bool:
    from apm_tui.core.checks.passwords import holds_password
    from apm_tui.system.git.texts import decoded

    text = decoded(content)
    return bool(find_secrets(text)) or holds_password(path, text)


def _alive(pid: int) -> bool:
    import psutil

    return psutil.pid_exists(pid)
