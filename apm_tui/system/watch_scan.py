"""What a watched path looks like now, by stat alone."""

import os
import stat
from typing import NamedTuple

from apm_tui.system.files import names_in, stamp_of

Stamp = tuple[int, ...]


class Scan(NamedTuple):
    entries: dict[str, Stamp]  # a change in these must come with an event
    linked: dict[str, Stamp]  # these can change without one
    closed: list[str]  # worktrees and other repositories inside it, which are not entered
    linked_folders: list[str]


class Mount(NamedTuple):
    """A folder to listen to. A watch follows the folder and not its name, hence the identity."""

    folder: str
    recursive: bool
    identity: Stamp


def stamp(path: str) -> Stamp:
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return ()


def folder_identity(path: str) -> Stamp:
    """Empty for anything but a real folder."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return ()
    return (found.st_dev, found.st_ino) if stat.S_ISDIR(found.st_mode) else ()


def scan(path: str, recursive: bool) -> Scan:
    found = Scan({}, {}, [], [])
    if not folder_identity(path):
        _note(found, path, enters=True)
        return found
    folders = [path]
    while folders:
        folder = folders.pop()
        names = names_in(folder)
        if folder != path and ".git" in names:
            found.closed.append(folder)
            continue
        for name in names:
            child = f"{folder}{os.sep}{name}"
            if _note(found, child, enters=recursive) and recursive:
                folders.append(child)
    return found


def mounts(path: str, recursive: bool, closed: list[str]) -> set[Mount]:
    """Where to listen for changes to a path. A file, or what is missing, is heard from the folder above."""
    while not (identity := folder_identity(path)):
        above = os.path.dirname(path)
        if above == path:
            return set()
        path, recursive = above, False
    if not recursive or not any(folder.startswith(path + os.sep) for folder in closed):
        return {Mount(path, recursive, identity)}
    found = {Mount(path, False, identity)}
    for name in names_in(path):
        child = os.path.join(path, name)
        if child not in closed and folder_identity(child):
            found |= mounts(child, True, closed)
    return found


def _note(found: Scan, path: str, *, enters: bool) -> bool:
    """Record one entry, and say whether it is a folder."""
    try:
        entry = os.lstat(path)
    except (OSError, ValueError):
        return False
    if stat.S_ISDIR(entry.st_mode):
        found.entries[path] = (entry.st_ino, entry.st_mode)
        return True
    found.entries[path] = (entry.st_ino, entry.st_mode, entry.st_mtime_ns, entry.st_size)
    if stat.S_ISLNK(entry.st_mode):
        if not os.path.isdir(path):
            found.linked[path] = stamp(path)
        elif enters:
            found.linked_folders.append(path)
    return False
