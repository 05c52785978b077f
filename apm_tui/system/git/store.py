"""A git folder of our own that borrows a repository's objects.

Whatever reads content runs here, where their config is never loaded. So no filter, driver, hook or
remote of theirs exists to be run, and new objects, indexes and locks all land in our folder.
"""

import os
import shutil
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.recent import keep_recent
from apm_tui.system.files import Stamp, stamp_of
from apm_tui.system.git.repository import Repo
from apm_tui.system.git.runner import NO_USER_CONFIG, fields, git, records

LARGE_BYTES = 16 * 2**20
_KEPT_ANSWERS, _LONGEST_KEPT_ANSWER = 256, 2**15
# A fixed author and time give a scratch commit the same id in every process.
_SIGNATURE = {
    f"GIT_{role}_{name}": value
    for role in ("AUTHOR", "COMMITTER")
    for name, value in (("NAME", "apm-tui"), ("EMAIL", "apm-tui@localhost"), ("DATE", "@0 +0000"))
}
SETTINGS = {"core.quotePath": "false", "core.compression": "1", "core.attributesFile": os.devnull}


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def exists(self) -> bool:
        return bool(self.mode.strip("0"))


class Change(NamedTuple):
    old: Entry
    new: Entry


class Store:
    def __init__(self, repo: Repo, parent: Path) -> None:
        self.repo = repo
        self._stamps = self._settings_stamps()
        self.config = repo.config()
        self.object_format = self.config.get("extensions.objectformat", "sha1")
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.objects = self.folder / "objects"
        self.large: dict[str, int] = {}  # the sizes of blobs that were hashed and not stored
        self.unreadable: dict[str, str] = {}  # why the file that a blob stands for could not be read
        self.hashed: dict[object, str] = {}  # a large file's blob, by its path and stat
        self.lenders: list[Path] = []
        self.variables = {
            **NO_USER_CONFIG,
            **_SIGNATURE,
            "GIT_DIR": str(self.folder),
            "GIT_OBJECT_DIRECTORY": str(self.objects),
        }
        self._lock = threading.Lock()
        self._answers: dict[tuple[str, ...], bytes] = {}
        self.lay_out(self.folder, "ref: refs/heads/none")
        (self.objects / "info").mkdir(parents=True)
        self.borrow(repo.common / "objects")

    def lay_out(self, folder: Path, head: str) -> None:
        """The least that git accepts as a repository."""
        (folder / "refs").mkdir()
        (folder / "HEAD").write_bytes(f"{head}\n".encode())
        config = "[core]\nbare = true\n"
        if self.object_format == "sha256":
            config += "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
        (folder / "config").write_bytes(config.encode())
        self.copy_shallow(folder)

    def copy_shallow(self, folder: Path) -> None:
        """Where the history of a shallow clone ends."""
        if (shallow := self.repo.common / "shallow").is_file():
            shutil.copyfile(shallow, folder / "shallow")
        else:
            (folder / "shallow").unlink(missing_ok=True)

    def refresh(self) -> None:
        """Take up a change to the repository's config or depth."""
        with self._lock:
            if (stamps := self._settings_stamps()) != self._stamps:
                self._stamps, self.config = stamps, self.repo.config()
                self.copy_shallow(self.folder)
                self._answers = {}

    def _settings_stamps(self) -> list[Stamp]:
        files = (self.repo.common / "config", self.repo.common / "shallow")
        return [stamp_of(file.stat()) for file in files if file.exists()]

    def borrow(self, objects: Path) -> None:
        with self._lock:
            if objects not in self.lenders and objects != self.objects and objects.is_dir():
                self.lenders = [*filter(Path.is_dir, self.lenders), objects]
                draft = self.folder / "alternates"
                draft.write_bytes(records(map(str, self.lenders), "\n"))
                draft.replace(self.objects / "info/alternates")

    def run(
        self, *arguments: str, stdin: bytes = b"", accept: Collection[int] = (0,), **variables: str
    ) -> bytes:
        variables = self.variables | variables
        return git(
            self.folder, *arguments, stdin=stdin, variables=variables, settings=SETTINGS, accept=accept
        )

    def recall(self, *arguments: str, accept: Collection[int] = (0,)) -> bytes:
        """`run` for a question about objects alone. They never change, so a short answer is kept."""
        if (answer := self._answers.get(arguments)) is None:
            answer = self.run(*arguments, accept=accept)
            if len(answer) <= _LONGEST_KEPT_ANSWER:
                with self._lock:
                    keep_recent(self._answers, arguments, answer, _KEPT_ANSWERS)
        return answer

    def ids(self, *arguments: str, accept: Collection[int] = (0,)) -> list[str]:
        return self.recall(*arguments, accept=accept).decode().split()

    def words(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return self.run(*arguments, stdin=stdin).decode().split()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    @cached_property
    def nothing(self) -> str:
        """A commit with no files, to measure from where there is no history."""
        return self.commit(self.words("mktree")[0])

    def commit(self, tree: str, *parents: str) -> str:
        options = [word for parent in parents for word in ("-p", parent)]
        return self.words("commit-tree", *options, "-m", "apm-tui", f"{tree}^{{tree}}")[0]

    def tree_of(self, commit: str) -> str:
        return self.ids("rev-parse", "--verify", f"{commit}^{{tree}}")[0]

    def write_blob(self, content: bytes) -> str:
        return self.words("hash-object", "-w", "--stdin", stdin=content)[0]

    def sizes(self, objects: Iterable[str]) -> dict[str, int]:
        """Of those that exist."""
        if not (wanted := records(objects, "\n")):
            return {}
        words = self.words("cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)", stdin=wanted)
        return {name: int(size) for name, size in zip(words[::2], words[1::2], strict=True) if size.isdigit()}

    def changes(self, old: str, new: str) -> dict[str, Change]:
        """Every path that differs. Reads no blob."""
        found = fields(self.recall("diff-tree", "-r", "-z", "--no-renames", old, new)) if old != new else []
        changes = {}
        for line, path in zip(found[::2], found[1::2], strict=True):
            old_mode, new_mode, old_blob, new_blob, _ = line[1:].split()
            changes[path] = Change(Entry(old_mode, old_blob), Entry(new_mode, new_blob))
        return changes

    def work_changes(self, old: str, new: str) -> dict[str, Change]:
        return {path: change for path, change in self.changes(old, new).items() if self.repo.is_work(path)}

    def with_entries(self, tree: str, entries: Mapping[str, Entry]) -> str:
        if not entries:
            return tree
        with self.scratch() as folder:
            index = str(folder / "index")
            self.run("read-tree", tree, GIT_INDEX_FILE=index)
            self.run("update-index", "-z", "--index-info", stdin=index_info(entries), GIT_INDEX_FILE=index)
            return self.run("write-tree", "--missing-ok", GIT_INDEX_FILE=index).decode().strip()

    def copy(self, objects: Collection[str], target: Path) -> None:
        """Into another object folder, which then needs neither us nor the repository for them."""
        if objects:
            target.mkdir(mode=0o700, parents=True, exist_ok=True)
            pack = self.run("pack-objects", "-q", "--stdout", "--window=0", stdin=records(objects, "\n"))
            self.run("unpack-objects", "-q", stdin=pack, GIT_OBJECT_DIRECTORY=str(target))
            self.borrow(target)


def index_info(entries: Mapping[str, Entry]) -> bytes:
    return records(f"{entry.mode} {entry.blob}\t{path}" for path, entry in entries.items())
