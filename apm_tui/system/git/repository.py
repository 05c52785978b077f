"""Where a workspace's repositories are, and what their refs and settings say."""

import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from apm_tui.system.folders import OUR_FOLDER
from apm_tui.system.git.runner import fields, git

_GROUPING_FOLDERS = ("apps", "packages", "repos", "services", "src")
_REF_FORMAT = "%00".join(f"%({name})" for name in ("refname", "objectname", "tree", "symref", "worktreepath"))


class Branch(NamedTuple):
    name: str  # `origin/main` for one of a remote's
    commit: str
    tree: str
    checkout: Path | None = None  # the top folder of the worktree whose HEAD it is
    target: str = ""  # what `origin/HEAD` points at


class Move(NamedTuple):
    """One line of a branch's reflog."""

    old: str
    new: str
    reason: str


class Repo(NamedTuple):
    name: str  # relative to the workspace root
    top: Path
    common: Path  # the folder of its objects and refs
    inner: str = ""  # with a closing slash: the way down to the workspace root, where that is a subfolder
    expected: bool = True  # false for a clone that nobody named, inside the root's own repository

    def shown(self, path: str) -> str:
        """A path of this repository, as seen from the workspace root."""
        if self.inner:
            return posixpath.relpath(f"/{path}", f"/{self.inner}")
        return path if self.name == "." else f"{self.name}/{path}"

    def own(self, path: str) -> str:
        """The reverse of `shown`. It starts with `..` for a path outside this repository."""
        return posixpath.relpath(f"/root/{self.inner}{path}", f"/root/{self.name}")

    @property
    def not_work(self) -> tuple[str, ...]:
        """The agents' folders and ours."""
        return _own_folders(self.inner)

    def is_work(self, path: str) -> bool:
        return not path.startswith(self.not_work)

    def branches(self) -> dict[str, Branch]:
        found: dict[str, Branch] = {}
        listing = git(self.top, "for-each-ref", f"--format={_REF_FORMAT}%00", "refs/heads", "refs/remotes")
        for line in os.fsdecode(listing).split("\0\n")[:-1]:
            ref, commit, tree, target, place = line.split("\0")
            name = ref.split("/", 2)[2]
            checkout = self._checkout(Path(place)) if place else None
            target = target.removeprefix("refs/remotes/")
            found.setdefault(name, Branch(name, commit, tree, checkout, target))
        return found

    def head_name(self) -> str:
        """The branch of the main directory, even one with no commit yet; empty when detached."""
        name = git(self.top, "symbolic-ref", "-q", "HEAD", accept=(0, 1))
        return os.fsdecode(name).strip().removeprefix("refs/heads/")

    def config(self) -> dict[str, str]:
        pairs = (entry.partition("\n") for entry in fields(git(self.top, "config", "-z", "--list")))
        return {name: value if given else "true" for name, given, value in pairs}

    def reflog(self, branch: Branch) -> list[Move]:
        """Oldest first; empty where none is kept."""
        try:
            text = (self.common / "logs/refs/heads" / branch.name).read_text("utf-8", "replace")
        except OSError:
            return []
        lines = ((line.split(" ", 2), line.partition("\t")[2]) for line in text.split("\n"))
        return [Move(words[0], words[1], reason) for words, reason in lines if len(words) == 3]

    def ref_file(self, branch: str) -> Path:
        return self.common / "refs/heads" / branch

    def ref_files(self) -> list[Path]:
        """Refs are replaced by renaming, so a folder's stat moves with every ref in it."""
        folders = [Path(folder) for folder, _, _ in os.walk(self.common / "refs/heads")]
        names = ("packed-refs", "reftable/tables.list", "worktrees")
        # A worktree that returns to a branch changes no ref.
        heads = sorted(self.common.glob("worktrees/*/HEAD"))
        return [*folders, *(self.common / name for name in names), *heads, *checkout_files(self.top)]

    def _checkout(self, place: Path) -> Path | None:
        """Git names a submodule's checkout by its git folder, and still lists a deleted worktree."""
        if place.resolve() == git_folder(self.top):
            return self.top
        folder = git_folder(place)
        return place.resolve() if folder and _common(folder) == self.common else None


@cache
def _own_folders(inner: str) -> tuple[str, ...]:
    return tuple(f"{way}{name}/" for way in {"", inner} for name in (".apm", ".agentful", OUR_FOLDER))


def git_folder(top: Path) -> Path | None:
    """The folder that holds a checkout's HEAD and index."""
    folder = top / ".git"
    with suppress(OSError, ValueError):
        if folder.is_file():
            folder = top / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
        if (folder / "HEAD").is_file():
            return folder.resolve()
    return None


def merging(top: Path) -> list[str]:
    """The commits of a merge that is begun in this checkout and not yet committed."""
    folder = git_folder(top)
    try:
        return re.findall("[0-9a-f]{40,64}", (folder / "MERGE_HEAD").read_text("ascii")) if folder else []
    except OSError:
        return []


def checkout_files(top: Path) -> list[Path]:
    folder = git_folder(top)
    return [folder / "HEAD", folder / "index"] if folder else []


def find_repositories(root: Path, named: Iterable[str]) -> list[Repo]:
    """The one that holds the root, then those below it. Starts no process."""
    root = root.resolve()
    found: dict[Path, Repo] = {}
    for top in (root, *root.parents):
        if folder := git_folder(top):
            inner = "" if top == root else f"{root.relative_to(top).as_posix()}/"
            found[_common(folder)] = Repo(".", top, _common(folder), inner)
            break
    below = [*_folders(root), *(each for name in _GROUPING_FOLDERS for each in _folders(root / name))]
    # A `.git` file is a submodule or a worktree, which counts only where the agents name it.
    clones = [top for top in below if os.path.isdir(top / ".git")]
    expected = [root / name for name in named]
    at_root = any(repo.top == root for repo in found.values())
    for place in (*clones, *expected):
        if (folder := git_folder(place)) and (top := place.resolve()).is_relative_to(root):
            name, common = top.relative_to(root).as_posix(), _common(folder)
            found.setdefault(common, Repo(name, top, common, expected=place in expected or not at_root))
    return list(found.values())


def _common(folder: Path) -> Path:
    try:
        return (folder / os.fsdecode((folder / "commondir").read_bytes()).strip()).resolve()
    except OSError:
        return folder


def _folders(parent: Path) -> list[Path]:
    try:
        with os.scandir(parent) as entries:
            return sorted(Path(each) for each in entries if each.is_dir() and not each.name.startswith("."))
    except OSError:
        return []
