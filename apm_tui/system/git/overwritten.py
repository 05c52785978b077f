"""Copies of the uncommitted files that a gate run overwrote, kept outside the project."""

import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from apm_tui.core.text import digest
from apm_tui.system.folders import user_state
from apm_tui.system.git.store import Store

_KEPT_SECONDS = 7 * 24 * 3600
_OWNER = "checkout"


def folder_for(checkout: Path) -> Path:
    return _home() / digest(str(checkout))


def keep_only(store: Store, checkout: Path, blobs: Collection[str]) -> None:
    folder = folder_for(checkout)
    if blobs:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / _OWNER).write_bytes(bytes(checkout))
        store.copy(blobs, folder)
    for file in folder.glob("??/*"):
        if file.parent.name + file.name not in blobs:
            file.chmod(0o600)  # Windows deletes no read-only file
            file.unlink()
    prune()


def prune() -> None:
    """Drop the copies of every checkout that is gone, or has had no such run for a week."""
    for folder in _home().glob("*"):
        if not _is_wanted(folder / _OWNER):
            with suppress(OSError):
                for file in folder.glob("??/*"):
                    file.chmod(0o600)
                shutil.rmtree(folder)


def _is_wanted(owner: Path) -> bool:
    try:
        return time.time() - owner.stat().st_mtime < _KEPT_SECONDS and os.path.isdir(owner.read_bytes())
    except OSError:
        return False


def _home() -> Path:
    return user_state() / "overwritten-by-runs"
