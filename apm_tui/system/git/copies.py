"""Copies of some work that stand apart from the agents' repository."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from apm_tui.core.errors import Failure
from apm_tui.core.work import Mark
from apm_tui.system.git.diffs import Comparison
from apm_tui.system.git.history import contains
from apm_tui.system.git.runner import NO_USER_CONFIG, records
from apm_tui.system.git.store import LARGE_BYTES, Store


def objects_to_keep(store: Store, mark: Mark, base_tip: str, leave_out: Collection[str]) -> set[str]:
    """What reopens a mark, given the base branch.

    Files are taken only as they ended: nobody searched the versions in between for secrets.
    """
    wanted = (mark.head, mark.base, mark.tree, f"^{base_tip}", f"^{base_tip}^{{tree}}")
    options = ("--objects", "--no-object-names", "--filter=blob:none", "--missing=allow-any")
    outline = store.words("rev-list", *options, *wanted)
    if not outline:  # the base branch holds it all
        return set()
    comparison = Comparison(store, mark.base, mark.tree)
    stacked = not contains(store, base_tip, mark.base)
    blobs, secret = set(), set()
    for path, change in comparison.changes.items():
        if store.repo.shown(path) in leave_out:
            secret |= {entry.blob for entry in change}
        blobs |= {change.new.blob, change.old.blob} if stacked else {change.new.blob}
    small = {blob for blob, size in comparison.sizes.items() if size <= LARGE_BYTES}
    return {*outline, *((blobs & small) - secret)}


@contextmanager
def temporary_checkout(store: Store, mark: Mark) -> Iterator[Path]:
    """A repository of our own at the mark's head, holding the mark's tree."""
    with tempfile.TemporaryDirectory(prefix="apm-tui-gate-", ignore_cleanup_errors=True) as parent:
        top = Path(parent).resolve() / (store.repo.top.name or "work")
        top.mkdir()
        _fill(store, top, mark)
        (top / store.repo.inner).mkdir(parents=True, exist_ok=True)
        yield top / store.repo.inner


def _fill(store: Store, top: Path, mark: Mark) -> None:
    from git import Git, GitError

    folder = top / ".git"
    git = Git(top)
    # GitPython hands on our whole environment, so each variable that could lead elsewhere is set.
    git.update_environment(
        **NO_USER_CONFIG,
        GIT_DIR=str(folder),
        GIT_COMMON_DIR=str(folder),
        GIT_WORK_TREE=str(top),
        GIT_INDEX_FILE=str(folder / "index"),
        GIT_OBJECT_DIRECTORY=str(folder / "objects"),
        GIT_DEFAULT_HASH=store.object_format,
        GIT_CONFIG_COUNT="0",
        GIT_CONFIG_PARAMETERS=f"'core.attributesFile={os.devnull}'",
    )
    try:
        git.init("--template=")
        (folder / "objects/info/alternates").write_bytes(records([str(store.objects)], "\n"))
        store.copy_shallow(folder)
        git.update_ref("--no-deref", "HEAD", mark.head)
        git.read_tree("--reset", "-u", mark.tree)
    except GitError as error:
        reason = " ".join(str(getattr(error, "stderr", error)).split())
        raise Failure(f"The work could not be checked out to run a gate in ({reason})") from error
