"""A checkout's files as a tree in our store, uncommitted and untracked ones included."""

import os
import re
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from apm_tui.core.errors import Failure
from apm_tui.system.files import stamp_of
from apm_tui.system.git.repository import Branch, git_folder
from apm_tui.system.git.runner import fields, git, records
from apm_tui.system.git.store import LARGE_BYTES, Entry, Store, index_info

# The settings that decide what a commit of these files would hold. None of them names a program.
_CARRIED = (
    *("autocrlf", "eol", "filemode", "symlinks", "ignorecase", "precomposeunicode", "longpaths"),
    *("excludesfile", "attributesfile", "trustctime", "checkstat"),
)
_OWN_SETTINGS = {
    "core.bare": "false",
    "core.splitIndex": "false",
    "core.safecrlf": "false",
    "core.compression": "1",
}
_STATUS = ("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty")
_INDEXED_STAT = r"(?s)([^\0]*)\0  ctime.*?mtime: (\d+):(\d+).*?size: (\d+)\tflags: \w+\n"
# The commands, guides and skills that the agents' system installs, and an assistant's private settings.
_INSTALLED = (
    r"(?:^|/)\.(?:claude|cursor|github|gemini|opencode|codex|agents?)/"
    r"(?:(?:[\w-]+/)?apm[-.]|settings\.local\.json$)"
)
_ATTEMPTS = 3
_MOST_HASHED_BYTES = 128 * 2**20


def snapshot(store: Store, top: Path, branch: Branch) -> str:
    """The tree that `git add -A` would give, but for nested repositories and the agents' own files."""
    for _ in range(_ATTEMPTS - 1):
        # A file can vanish between being listed and being read.
        with suppress(Failure, OSError):
            return _Snapshot(store, top).take(branch)
    return _Snapshot(store, top).take(branch)


class _Snapshot:
    def __init__(self, store: Store, top: Path) -> None:
        self._store = store
        self._top = top
        names = [f"core.{name}" for name in _CARRIED]
        self._settings = {name: store.config[name] for name in names if name in store.config} | _OWN_SETTINGS
        self._variables = dict(store.variables)

    def take(self, branch: Branch) -> str:
        with self._store.scratch() as folder:
            self._mirror(folder, branch)
            listed = [(line[:2], line[3:]) for line in fields(self._git(*_STATUS))]
            listed = [(state, path) for state, path in listed if not _is_passed_over(state, path)]
            if not any(self._store.repo.is_work(path) for _, path in listed):
                return branch.tree
            # The agents' own folder is put back later, but a conflict in it would stop the writing.
            work = self._store.repo.is_work
            self._add({path: state[1] for state, path in listed if state != "??" or work(path)})
            return self._git("write-tree", "--missing-ok").decode().strip()

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git(self._top, *arguments, stdin=stdin, variables=self._variables, settings=self._settings)

    def _mirror(self, folder: Path, branch: Branch) -> None:
        self._store.lay_out(folder, branch.commit)
        self._variables |= {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(self._top)}
        theirs = git_folder(self._top)
        # With the reftable format, the HEAD file always holds `.invalid`.
        heads = [os.fsencode(f"ref: refs/heads/{name}") for name in (branch.name, ".invalid")]
        if not theirs or (theirs / "HEAD").read_bytes().strip() not in heads:
            raise Failure(f"{self._top.name} has just left branch {branch.name}")
        for source in (theirs / "index", *theirs.glob("sharedindex.*")):
            if source.is_file():
                # Git trusts an entry's stat only if the index is newer, so the copy keeps its time.
                written = source.stat().st_mtime_ns
                shutil.copyfile(source, folder / source.name)
                os.utime(folder / source.name, ns=(written, written))
        (folder / "info").mkdir()
        for name in ("info/exclude", "info/attributes"):
            if (source := self._store.repo.common / name).is_file():
                shutil.copyfile(source, folder / name)

    def _add(self, states: dict[str, str]) -> None:
        paths = [path for path, state in states.items() if state != " "]
        files = {path: status for path in paths if (status := _regular(self._top / path))}
        deleted = [path for path in paths if states[path] == "D" and path not in files]
        filters = self._filters(list(files))
        untouched = self._as_indexed(files, filters)
        entries = {}
        for path, status in files.items():
            if path in untouched:
                continue
            if cause := _why_unreadable(self._top / path):
                entries[path] = self._entry(path, status, self._by_stamp)
                self._store.unreadable[entries[path].blob] = cause
            elif filters.get(path) == "lfs":
                entries[path] = self._entry(path, status, self._lfs_pointer)
            elif status.st_size > LARGE_BYTES:
                entries[path] = self._entry(path, status, self._hash_only)
        if deleted:
            self._git("update-index", "--force-remove", "-z", "--stdin", stdin=records(deleted))
        plain = sorted({*paths} - entries.keys() - untouched - {*deleted})
        if plain:
            self._git("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=records(plain))
        if entries:
            self._git("update-index", "-z", "--index-info", stdin=index_info(entries))

    def _filters(self, paths: list[str]) -> dict[str, str]:
        """The files that their git would pass through a program."""
        defined = {
            name.removeprefix("filter.").rpartition(".")[0]
            for name, value in self._store.config.items()
            if value and name.startswith("filter.") and name.endswith((".clean", ".process"))
        }
        if not (defined and paths):
            return {}
        found = fields(self._git("check-attr", "-z", "--stdin", "filter", stdin=records(paths)))
        return {path: name for path, name in zip(found[::3], found[2::3], strict=True) if name in defined}

    def _as_indexed(self, files: dict[str, os.stat_result], filters: dict[str, str]) -> set[str]:
        """Filtered files never match their blob, so their time and size have to speak for them."""
        if not filters:
            return set()
        listing = os.fsdecode(self._git("ls-files", "-z", "--debug"))
        return {
            path
            for path, seconds, nanoseconds, size in re.findall(_INDEXED_STAT, listing)
            if path in filters
            and files[path].st_size == int(size)
            and files[path].st_mtime_ns == int(seconds) * 10**9 + int(nanoseconds)
        }

    def _entry(self, path: str, status: os.stat_result, blob_of: Callable[[str, int], str]) -> Entry:
        key = (self._top, path, stamp_of(status), blob_of.__name__)
        if key not in self._store.hashed:
            self._store.hashed[key] = blob_of(path, status.st_size)
        runs = status.st_mode & stat.S_IXUSR and self._store.config.get("core.filemode") != "false"
        return Entry("100755" if runs else "100644", self._store.hashed[key])

    def _hash_only(self, path: str, size: int) -> str:
        """Reading gigabytes would hold up all else."""
        if size > _MOST_HASHED_BYTES:
            return self._by_stamp(path, size)
        return self._unstored(self._git("hash-object", "--", path), size)

    def _by_stamp(self, path: str, size: int) -> str:
        """An id for a file that is not read, which moves with its size and times."""
        stamp = repr(stamp_of((self._top / path).lstat())).encode()
        return self._unstored(self._git("hash-object", "--stdin", stdin=stamp), size)

    def _unstored(self, printed: bytes, size: int) -> str:
        blob = printed.decode().strip()
        self._store.large[blob] = size
        return blob

    def _lfs_pointer(self, path: str, size: int) -> str:
        """What Git LFS commits for a file, by its specification."""
        import hashlib

        version = b"version https://git-lfs.github.com/spec/v1\n"
        with (self._top / path).open("rb") as file:
            start = file.read(1024)
            if size < 1024 and (not start or start.startswith(version)):
                return self._store.write_blob(start)
            file.seek(0)
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        return self._store.write_blob(version + f"oid sha256:{checksum}\nsize {size}\n".encode())


def _is_passed_over(state: str, path: str) -> bool:
    return path.endswith("/") or (state == "??" and bool(re.search(_INSTALLED, path)))


def _why_unreadable(path: Path) -> str:
    """Git would give up on the whole checkout for one such file."""
    try:
        os.close(os.open(path, os.O_RDONLY))
    except PermissionError as error:
        return error.strerror or "no permission"
    return ""


def _regular(path: Path) -> os.stat_result | None:
    try:
        status = path.lstat()
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
