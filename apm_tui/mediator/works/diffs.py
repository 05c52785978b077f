"""Reading work that has been located: its diffs, its files, and a digest of its change."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core.diff import Diff
from apm_tui.core.errors import Failure
from apm_tui.core.work import Mark, Part, Work
from apm_tui.mediator.works.signs import counterpart
from apm_tui.mediator.works.stores import Stores
from apm_tui.mediator.workspace import Workspace

if TYPE_CHECKING:
    from apm_tui.system.git.diffs import Comparison


class Diffs:
    def __init__(self, workspace: Workspace, stores: Stores) -> None:
        self._workspace = workspace
        self._stores = stores
        self._comparison = lru_cache(maxsize=8)(self._compare)
        self._diff = lru_cache(maxsize=4)(self._read_diff)
        self._content = lru_cache(maxsize=256)(self._read_content)

    def whole(self, work: Work, ignore_space: bool = False) -> Diff:
        if work.remote:
            from apm_tui.core.patch import parse_patch

            return parse_patch(self._workspace.adapter.patch(work.remote))
        return _joined(
            [
                self._diff(part.mark.repository, part.mark.base, _end(part), ignore_space)
                for part in work.parts
            ]
        )

    def of_commit(self, part: Part, commit_id: str, ignore_space: bool = False) -> Diff:
        from apm_tui.system.git.history import log

        store = self._stores.named(part.mark.repository)
        (commit,) = log(store, "-1", "--end-of-options", commit_id)
        parent = commit.parents[0] if commit.parents else store.nothing
        return self._diff(part.mark.repository, parent, commit.id, ignore_space)

    def of_commits(self, part: Part) -> list[tuple[str, Diff]]:
        """Each commit's own change by its id, oldest first, in one pass."""
        from apm_tui.system.git.diffs import commit_diffs

        return commit_diffs(self._stores.named(part.mark.repository), [commit.id for commit in part.commits])

    def since(self, work: Work, marks: Sequence[Mark], ignore_space: bool = False) -> Diff:
        """What the agent changed after these marks, without what the base gained meanwhile."""
        from apm_tui.system.git.history import replay

        if work.remote:
            raise Failure("Earlier versions of a pull request are not kept")
        diffs = []
        for part in work.parts:
            now = part.mark
            store, before = self._stores.named(now.repository), now.base
            if then := counterpart(now, marks):
                if len(store.sizes({then.base, then.tree})) < 2:
                    raise Failure("The earlier version of this work is no longer at hand")
                # A Stage's tree is the whole base branch, so there is no change of its own to replay.
                stage = now.branch == part.base_branch
                before = then.tree if stage else replay(store, then.base, then.tree, now.base)
            diffs.append(self._diff(now.repository, before, now.tree, ignore_space))
        return _joined(diffs)

    def file_lines(self, repository: str, blob: str) -> list[str] | None:
        from apm_tui.system.git.diffs import file_lines

        try:
            return file_lines(self._stores.named(repository), blob)
        except Failure:
            return None

    def existing(self, work: Work, paths: Iterable[str]) -> set[str]:
        """Which of these, given from the workspace root or from a repository's, are in the work."""
        from apm_tui.system.git.runner import fields

        paths, found = set(paths), set[str]()
        for part in work.parts if paths else ():
            store = self._stores.named(part.mark.repository)
            names = {*fields(store.recall("ls-tree", "-r", "-t", "-z", "--name-only", part.mark.tree))}
            for path in paths - found:
                if not path or os.path.isabs(path):
                    continue
                readings = {store.repo.own(path), Path(path).as_posix()}
                if readings & names or any(_on_disk(part, store.repo.inner, each) for each in readings):
                    found.add(path)
        return found

    def forget(self) -> None:
        self._comparison.cache_clear()
        self._diff.cache_clear()

    def content(self, part: Part) -> str:
        return part.mark.content or self._content(part.mark.repository, part.mark.base, _end(part))

    def _compare(self, repository: str, old: str, new: str) -> "Comparison":
        from apm_tui.system.git.diffs import Comparison

        return Comparison(self._stores.named(repository), old, new)

    def _read_content(self, repository: str, old: str, new: str) -> str:
        return self._comparison(repository, old, new).content()

    def _read_diff(self, repository: str, old: str, new: str, ignore_space: bool) -> Diff:
        return self._comparison(repository, old, new).diff(ignore_space)


def _end(part: Part) -> str:
    return part.until or part.mark.tree


def _joined(diffs: Sequence[Diff]) -> Diff:
    return Diff(tuple(file for diff in diffs for file in diff.files), "".join(diff.patch for diff in diffs))


def _on_disk(part: Part, inner: str, path: str) -> bool:
    """For files that git ignores. Nothing outside the directory is looked at."""
    if not part.directory or not path.startswith(inner):
        return False
    with suppress(OSError, ValueError):
        file = part.directory / path.removeprefix(inner)
        return file.resolve().is_relative_to(part.directory) and file.exists()
    return False
