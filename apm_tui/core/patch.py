"""Reading the text of a unified diff, as git and the forges write it."""

import codecs
import re

from apm_tui.core.diff import Diff, FileDiff, Hunk

BINARY = "binary"
SUBMODULE_MODE = "160000"
_LINK_MODE = "120000"
_HUNK = r"-(\d{1,18})(?:,(\d{1,18}))? \+(\d{1,18})(?:,(\d{1,18}))? @@ ?(.*)"
_HEADER = r"(?m)^(---|\+\+\+|index|(?:rename|copy) (?:from|to)|(?:old|new|new file|deleted file) mode) (.*)"
_LOCK_FILES = ("go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved", "pylock.toml")
_GENERATED_ENDINGS = (
    *(".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"),
    *(".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi"),
    *("_pb2_grpc.py", ".g.dart", ".freezed.dart", ".generated.ts", ".gen.ts", ".Designer.cs", ".pyc"),
)
_GENERATED_FOLDERS = {"node_modules", "__pycache__", "__generated__", ".next", ".venv"}
_GENERATED_BANNER = r"\W{1,12}(@generated\b|Code generated .{0,200}DO NOT EDIT)"


def parse_patch(text: str, repository: str = ".") -> Diff:
    """Paths are taken as the text has them. Rows lose the CR of a CRLF; `Diff.patch` keeps it."""
    # Every row starts with a sign, so a header cannot be mistaken for one.
    sections = ("\n" + text).split("\ndiff --git ")[1:]
    return Diff(tuple(_file(section, repository) for section in sections), text)


def is_generated(path: str) -> bool:
    *folders, name = path.split("/")
    return name in _LOCK_FILES or name.endswith(_GENERATED_ENDINGS) or bool(_GENERATED_FOLDERS & {*folders})


def _file(section: str, repository: str) -> FileDiff:
    header, *bodies = section.split("\n@@ ")
    first, _, header = header.replace("\r\n", "\n").removesuffix("\r").partition("\n")
    header, binary_data, _ = header.partition("GIT binary patch")
    fields = dict(re.findall(_HEADER, header))
    old_path, path = _paths(first, fields)
    blobs, _, mode = fields.get("index", "").partition(" ")
    old_blob, _, new_blob = blobs.partition("..")
    read = [found for body in bodies if (found := _hunk(body))]
    hunks = tuple(hunk for hunk, _, _ in read)
    notes = [
        BINARY if binary_data or "\nBinary files " in f"\n{header}" else "",
        _kind(fields.get("new file mode") or fields.get("deleted file mode") or mode),
        f"mode {fields['old mode']} → {fields.get('new mode')}" if "old mode" in fields else "",
        "line endings changed" if "\r" in section and _endings_changed(bodies) else "",
    ]
    file = FileDiff(
        path=path,
        old_path=old_path,
        status="renamed" if "rename to" in fields else "modified",
        added=sum(added for _, added, _ in read),
        removed=sum(removed for _, _, removed in read),
        hunks=hunks,
        old_blob=old_blob if old_blob.strip("0") else "",
        new_blob=new_blob if new_blob.strip("0") else "",
        repository=repository,
        note=", ".join(filter(None, notes)),
        generated=is_generated(path) or _has_banner(hunks),
    )
    if "new file mode" in fields or "copy to" in fields:
        return file._replace(status="added")
    return file._replace(status="deleted") if "deleted file mode" in fields else file


def _hunk(body: str) -> tuple[Hunk, int, int] | None:
    """The hunk, with its counts of added and removed rows."""
    if "\r" in body:
        body = body.replace("\r\n", "\n").removesuffix("\r")
    title, *rows = body.split("\n")
    if not (match := re.match(_HUNK, title)):
        return None
    if "\n\\" in body:
        rows = [row for row in rows if not row.startswith("\\")]
    added, removed = body.count("\n+"), body.count("\n-")
    # What lies past the stated length is the closing newline, or a mail's signature.
    length = int(match[2] or 1) + added
    beyond = rows[length:]
    del rows[length:]
    removed -= sum(row.startswith("-") for row in beyond)
    return Hunk(int(match[1]), int(match[3]), match[5], rows), added, removed


def _paths(first: str, fields: dict[str, str]) -> tuple[str, str]:
    for verb in ("rename", "copy"):
        if f"{verb} from" in fields and f"{verb} to" in fields:
            return _unquoted(fields[f"{verb} from"]), _unquoted(fields[f"{verb} to"])
    # Both halves name the same file, which is what makes a name with spaces readable.
    path = _unquoted(first[len(first) // 2 + 1 :]).removeprefix("b/")
    return path, path


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    escaped = name[1:-1].encode(errors="replace")
    return (
        codecs.decode(escaped, "unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )


def _kind(mode: str) -> str:
    return {SUBMODULE_MODE: "submodule", _LINK_MODE: "link"}.get(mode, "")


def _endings_changed(bodies: list[str]) -> bool:
    rows = [row for body in bodies for row in body.split("\n")[1:]]
    old, new = ({row.endswith("\r") for row in rows if row.startswith(sign)} for sign in "-+")
    return bool(old and new and old.isdisjoint(new))


def _has_banner(hunks: tuple[Hunk, ...]) -> bool:
    top = hunks[0].rows[:3] if hunks and hunks[0].new_start == 1 else []
    return any("generated" in row and row[0] != "-" and re.match(_GENERATED_BANNER, row) for row in top)
