"""A project's own files, without what is installed or cached among them."""

import os
from contextlib import suppress
from pathlib import Path

from apm_tui.system.files import Stamp, stamp_of

MOST_FILES = 50_000
_NOT_ITS_OWN = {"node_modules", "venv", "__pycache__", "site-packages"}


def own_files(root: Path, suffix: str = "") -> dict[str, Stamp]:
    """Files outside hidden folders, among the first MOST_FILES. Links are not followed."""
    stamps = {}
    seen = 0
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if name not in _NOT_ITS_OWN and not name.startswith("."))
        for name in sorted(name for name in names if name.endswith(suffix)):
            with suppress(OSError):
                path = os.path.join(folder, name)
                stamps[path] = stamp_of(os.lstat(path))
        seen += len(names)
        if seen >= MOST_FILES:
            break
    return stamps
