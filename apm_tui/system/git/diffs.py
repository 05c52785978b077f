"""The difference between two trees: for reading, for applying, and as a digest."""

import hashlib
import re
from collections.abc import Collection, Mapping, Sequence

from apm_tui.core.diff import Diff, FileDiff
from apm_tui.core.patch import BINARY, SUBMODULE_MODE, is_generated, parse_patch
from apm_tui.core.secrets import SECRET_DATA, find_secrets
from apm_tui.core.text import one_line
from apm_tui.system.files import MAX_LINES
from apm_tui.system.git.runner import records
from apm_tui.system.git.store import LARGE_BYTES, Change, Store
from apm_tui.system.git.texts import text_of, texts_in, with_lines

_TOTAL_BYTES = 8 * LARGE_BYTES
_PATCHED_BINARY_BYTES = 64 * 2**10
# What a moved base alters in a patch of the same change. A binary file has only its ids to show.
_POSITIONS = rb"\n(?:@@ .*|similarity index .*|index .*(?=\n--- ))"


class Comparison:
    def __init__(self, store: Store, old: str, new: str) -> None:
        self._store = store
        self._old, self._new = old, new
        changes = store.changes(old, new)
        self.changes = {path: change for path, change in changes.items() if store.repo.is_work(path)}
        self._ignored = changes.keys() - self.changes.keys()
        self.sizes = store.sizes({blob for change in self.changes.values() for blob in _blobs(change)})
        self._absent = {
            path for path, change in self.changes.items() if {*_blobs(change)} - self.sizes.keys()
        }
        self._unread = self._absent | self._too_large()

    def content(self) -> str:
        """One line of context pins each edit to its place; a base that merges cleanly leaves it alone."""
        patch = re.sub(_POSITIONS, b"", self._patch(self._unread, "-U1"))
        unread = [(path, *self.changes[path].new) for path in sorted(self._unread)]
        return hashlib.blake2b(patch + ascii(unread).encode(), digest_size=12).hexdigest()

    def diff(self, ignore_space: bool) -> Diff:
        repo = self._store.repo
        options = ["--ignore-all-space"] if ignore_space else []
        patch = self._patch(self._unread, *options)
        files = [
            self._completed(file) for file in parse_patch(patch.decode(errors="replace"), repo.name).files
        ]
        named = [self._named(path) for path in sorted(self._unread)]
        binaries = [file for file in files if file.note.startswith(BINARY)]
        bulky = [
            file for file in binaries if self._size(file.old_blob, file.new_blob) > _PATCHED_BINARY_BYTES
        ]
        texts = texts_in(self._store, binaries)
        files = with_lines(self._store, files, texts, *options)
        if binaries:
            skipped = self._unread | {path for file in bulky for path in (file.path, file.old_path)}
            patch = self._patch(skipped & self.changes.keys(), "--binary", *options)
        if repo.name != ".":
            patch = self._moved_down(patch)
        # `git apply` passes over whatever comes before a header.
        notes = [one_line(f"# {repo.shown(file.path)}: {file.note}") + "\n" for file in (*named, *bulky)]
        notes += [f"{SECRET_DATA}{_ids(file)}\n" for file in binaries if _holds_secret(file, texts)]
        shown = (
            file._replace(path=repo.shown(file.path), old_path=repo.shown(file.old_path))
            for file in sorted(_joined(files) + named, key=lambda file: file.path)
        )
        return Diff(tuple(shown), "".join(notes) + patch.decode(errors="surrogateescape"))

    def _too_large(self) -> set[str]:
        """Files past the limit for one, then the largest of the rest until the whole fits."""
        weights = {path: self._size(old.blob, new.blob) for path, (old, new) in self.changes.items()}
        large, total = set(), 0
        for path in sorted(weights, key=weights.__getitem__):
            total += weights[path]
            if weights[path] > LARGE_BYTES or total > _TOTAL_BYTES or self._is_too_long(path):
                large.add(path)
        return large

    def _is_too_long(self, path: str) -> bool:
        """A comparison's memory goes by lines, in git too. Only a file of megabytes can have too many."""
        blobs = (blob for blob in _blobs(self.changes[path]) if self.sizes.get(blob, 0) > 2 * MAX_LINES)
        return any(self._store.run("cat-file", "blob", blob).count(b"\n") > MAX_LINES for blob in blobs)

    def _patch(self, without: Collection[str], *options: str) -> bytes:
        if len(without) == len(self.changes):
            return b""
        alike = {path: self.changes[path].old for path in without}
        return self._store.run(
            *("diff-tree", "-r", "-p", "-M", "--full-index", "--no-ext-diff", "--no-textconv", *options),
            *(self._old, self._store.with_entries(self._new, alike), "--"),
            *(f":(exclude,literal){folder}" for folder in self._store.repo.not_work if self._ignored),
        )

    def _moved_down(self, patch: bytes) -> bytes:
        """The patch with its paths seen from the workspace root."""
        folder = f"{self._store.repo.name}/".encode(errors="surrogateescape")

        def header(match: re.Match[bytes]) -> bytes:
            first, *lines = match[0].split(b"\n")
            moved = re.search(rb'\nrename to "?(.*)', match[0])
            second = first.rindex(b"b/" + moved[1]) if moved else first.index(b"b/", (len(first) + 11) // 2)
            lines.insert(0, first[: second + 2] + folder + first[second + 2 :])
            starts = rb'(?m)^(?:(?:diff --git|---|\+\+\+) "?[ab]/|rename (?:from|to) "?)'
            return re.sub(starts, lambda start: start[0] + folder, b"\n".join(lines))

        return re.sub(rb"(?m)^diff --git .*(?:\n(?!@@ |diff --git |GIT binary).+)*", header, patch)

    def _completed(self, file: FileDiff) -> FileDiff:
        """A patch gives no ids for a file that only moved or changed mode."""
        if not (file.old_blob or file.new_blob) and (change := self.changes.get(file.path)):
            return file._replace(old_blob=change.new.blob, new_blob=change.new.blob)
        if file.note == BINARY:
            return file._replace(note=f"{BINARY}, {_amount(self._size(file.new_blob or file.old_blob))}")
        return file

    def _named(self, path: str) -> FileDiff:
        old, new = self.changes[path]
        return FileDiff(
            path=path,
            old_path=path,
            status="added" if not old.exists else "modified" if new.exists else "deleted",
            added=0,
            removed=0,
            hunks=(),
            old_blob=old.blob if old.exists else "",
            new_blob=new.blob if new.exists else "",
            repository=self._store.repo.name,
            note=self._why_unread(path),
            generated=is_generated(path),
        )

    def _why_unread(self, path: str) -> str:
        old, new = self.changes[path]
        if cause := self._store.unreadable.get(new.blob):
            return f"cannot be read: {cause}"
        size = self._size(old.blob, new.blob)
        absent = path in self._absent and size <= LARGE_BYTES
        return "no copy of it is at hand" if absent else f"too large to show ({_amount(size)})"

    def _size(self, *blobs: str) -> int:
        return max(self.sizes.get(blob) or self._store.large.get(blob, 0) for blob in blobs)


def commit_diffs(store: Store, commits: Sequence[str]) -> list[tuple[str, Diff]]:
    """For scanning only: a file past the size limit passes for binary, and one too long is left out."""
    repo = store.repo
    output = store.run(
        *(
            "-c",
            f"core.bigFileThreshold={LARGE_BYTES}",
            "diff-tree",
            "--stdin",
            "--root",
            "-r",
            "-p",
            "-M",
            "-U0",
        ),
        *("--full-index", "--no-ext-diff", "--no-textconv", "--"),
        *(f":(exclude,literal){folder}" for folder in repo.not_work),
        stdin=records(commits, "\n"),
    )
    _, *pieces = re.split(r"(?m)^([0-9a-f]{40,64})\n", output.decode(errors="replace"))
    diffs = []
    for commit, patch in zip(pieces[::2], pieces[1::2], strict=True):
        short = (one for one in patch.split("\ndiff --git ") if one.count("\n") <= 2 * MAX_LINES)
        kept = "\ndiff --git ".join(short).removeprefix("diff --git ")
        files = parse_patch(f"diff --git {kept}" if kept else "", repo.name).files
        diffs.append((commit, Diff(tuple(file._replace(path=repo.shown(file.path)) for file in files))))
    everything = [file for _, diff in diffs for file in diff.files]
    read = iter(with_lines(store, everything, texts_in(store, everything), "-U0"))
    return [(commit, Diff(tuple(next(read) for _ in diff.files))) for commit, diff in diffs]


def file_lines(store: Store, blob: str) -> list[str] | None:
    """None for a blob that is missing, too large or binary."""
    if not re.fullmatch("[0-9a-f]{40,64}", blob) or store.sizes([blob]).get(blob, 2**62) > LARGE_BYTES:
        return None
    if (text := text_of(store.run("cat-file", "blob", blob))) is None:
        return None
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _holds_secret(file: FileDiff, texts: Mapping[str, str]) -> bool:
    """A binary patch can be reversed, so it carries the old version too."""
    return file.has_secret_name or any(
        find_secrets(texts.get(blob, "")) for blob in (file.old_blob, file.new_blob)
    )


def _ids(file: FileDiff) -> str:
    """As on a patch's `index` line."""
    none = "0" * len(file.old_blob or file.new_blob)
    return f"{file.old_blob or none}..{file.new_blob or none}"


def _blobs(change: Change) -> list[str]:
    return [entry.blob for entry in change if entry.exists and entry.mode != SUBMODULE_MODE]


def _joined(files: list[FileDiff]) -> list[FileDiff]:
    """Git writes a file that became a link, or the reverse, as a deletion and then an addition."""
    joined: list[FileDiff] = []
    for file in files:
        if joined and (gone := joined[-1]).path == file.path and gone.status == "deleted":
            joined[-1] = file._replace(
                status="modified",
                removed=gone.removed,
                hunks=gone.hunks + file.hunks,
                old_blob=gone.old_blob,
                note=f"{gone.note or 'file'} → {file.note or 'file'}",
            )
        else:
            joined.append(file)
    return joined


def _amount(size: int) -> str:
    if size >= 2**20:
        return f"{size / 2**20:,.0f} MiB"
    return f"{size / 2**10:,.0f} KiB" if size >= 2**10 else f"{size} bytes"
