"""Our object stores: a temporary one for each repository, and the lasting one beside the journal."""

import threading
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.text import digest
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.git.repository import Repo, find_repositories

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from apm_tui.system.git.store import Store


class Stores:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._kept = workspace.shelf("kept-objects")
        self._lock = threading.Lock()
        self._folder: TemporaryDirectory[str] | None = None
        self._stores: dict[Repo, Store] = {}

    def repositories(self) -> list[Repo]:
        named = [repository.name for repository in self._workspace.snapshot.repositories]
        return find_repositories(self._workspace.root, named)

    def repository(self, name: str) -> Repo:
        if repo := next((repo for repo in self.repositories() if repo.name == name), None):
            return repo
        raise Failure(f"There is no git repository at {name}")

    def named(self, name: str) -> "Store":
        return self.of(self.repository(name))

    def of(self, repo: Repo) -> "Store":
        from tempfile import TemporaryDirectory

        from apm_tui.system.git.store import Store

        try:
            with self._lock:
                if not (self._folder and Path(self._folder.name).is_dir()):
                    self._folder = TemporaryDirectory(prefix="apm-tui-", ignore_cleanup_errors=True)
                    self._stores = {}
                if repo not in self._stores:
                    self._stores[repo] = Store(repo, Path(self._folder.name))
                store = self._stores[repo]
            store.refresh()
            # Objects that came with a clone could pose as ours, so the journal has to vouch for them.
            lasting = self._lasting(repo)
            if lasting not in store.lenders and lasting.is_dir() and self._kept.get(repo.name):
                store.borrow(lasting)
        except OSError as error:
            raise Failure(
                f"A temporary folder is needed to read git, and none can be written: {error}"
            ) from error
        return store

    def keep(self, store: "Store", objects: Collection[str]) -> None:
        lasting = self._lasting(store.repo)
        try:
            self._workspace.journal.make_folder()
            if lasting.is_symlink() or lasting.parent.is_symlink():
                raise Refusal(f"{lasting.parent} is or holds a link, so it is not used. Remove the link")
            store.copy(objects, lasting)
        except OSError as error:
            raise Failure(f"No copy of the work was kept: {error}") from error
        if not self._kept.get(store.repo.name):
            self._kept.put(store.repo.name, {"folder": lasting.name})

    def close(self) -> None:
        with self._lock:
            if self._folder:
                self._folder.cleanup()

    def _lasting(self, repo: Repo) -> Path:
        return self._workspace.journal.path.parent.absolute() / "objects" / digest(repo.name)
