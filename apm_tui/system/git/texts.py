"""Reading blobs as text, though git takes UTF-16 for binary."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import accumulate, groupby

import webencodings

from apm_tui.core.diff import FileDiff
from apm_tui.core.patch import BINARY, parse_patch
from apm_tui.system.files import MAX_LINES
from apm_tui.system.git.runner import records
from apm_tui.system.git.store import LARGE_BYTES, Store

_BATCH_BYTES = 2 * LARGE_BYTES
_DECODED = "shown as UTF-8"


def text_of(content: bytes) -> str | None:
    """None for binary content, by git's own test."""
    return None if "\0" in decoded(content[:8000]) else decoded(content)


def texts_in(store: Store, files: Iterable[FileDiff]) -> dict[str, str]:
    """By blob, the versions of these binary files that are text after all."""
    blobs = {blob for file in files if _is_binary(file) for blob in (file.old_blob, file.new_blob) if blob}
    found = ((blob, text_of(content)) for blob, content in _contents(store, blobs))
    return {blob: text for blob, text in found if text is not None and text.count("\n") <= MAX_LINES}


def with_lines(
    store: Store, files: Sequence[FileDiff], texts: Mapping[str, str], *options: str
) -> list[FileDiff]:
    """The files, with hunks for each binary one that ends as text. One git command compares them all."""
    shown = list(files)
    places = [
        at for at, one in enumerate(files) if _is_binary(one) and (one.new_blob or one.old_blob) in texts
    ]
    if not places:
        return shown
    with store.scratch() as folder:
        for side in "ab":
            (folder / side).mkdir()
        for at in places:
            for side, blob in (("a", files[at].old_blob), ("b", files[at].new_blob)):
                (folder / side / str(at)).write_bytes(texts.get(blob, "").encode())
            shown[at] = files[at]._replace(note=files[at].note.replace(BINARY, _DECODED))
        sides = (f"{folder.name}/{side}" for side in "ab")
        patch = store.run("diff", "--no-index", "--text", *options, "--", *sides, accept=(0, 1))
    for read in parse_patch(patch.decode(errors="replace")).files:
        at = int(read.path.rpartition("/")[2])
        shown[at] = shown[at]._replace(added=read.added, removed=read.removed, hunks=read.hunks)
    return shown


def decoded(content: bytes) -> str:
    return str(webencodings.decode(content, "utf-8")[0])


def _is_binary(file: FileDiff) -> bool:
    return file.note.startswith(BINARY)


def _contents(store: Store, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Many to a git command, but not so many that they fill the memory."""
    sizes = {blob: size for blob, size in store.sizes(blobs).items() if size <= LARGE_BYTES}
    totals = dict(zip(sizes, accumulate(sizes.values()), strict=True))
    for _, group in groupby(sizes, lambda blob: totals[blob] // _BATCH_BYTES):
        batch = list(group)
        output = BytesIO(store.run("cat-file", "--buffer", "--batch", stdin=records(batch, "\n")))
        for blob in batch:
            output.readline()
            yield blob, output.read(sizes[blob] + 1)[:-1]
