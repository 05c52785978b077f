"""A unified diff as files, hunks and lines."""

from typing import Literal, NamedTuple

from apm_tui.core.secrets import is_secret_file


class Line(NamedTuple):
    sign: str  # " ", "+" or "-"
    text: str
    old: int | None
    new: int | None


class Hunk(NamedTuple):
    old_start: int
    new_start: int
    heading: str  # what follows the second @@
    rows: list[str]  # as in the patch, each with its sign; without "\ No newline" notes

    def lines(self) -> list[Line]:
        old, new, lines = self.old_start, self.new_start, []
        for row in self.rows:
            sign = row[:1] or " "
            lines.append(Line(sign, row[1:], None if sign == "+" else old, None if sign == "-" else new))
            old += sign != "+"
            new += sign != "-"
        return lines


class FileDiff(NamedTuple):
    path: str  # relative to the workspace root
    old_path: str
    status: Literal["added", "deleted", "modified", "renamed"]
    added: int
    removed: int
    hunks: tuple[Hunk, ...]
    old_blob: str = ""
    new_blob: str = ""
    repository: str = "."
    note: str = ""  # said in place of lines or beside them: binary, too large, submodule, mode
    generated: bool = False  # a lock file or a build product

    @property
    def has_secret_name(self) -> bool:
        """Now, or before it was renamed."""
        return is_secret_file(self.path) or is_secret_file(self.old_path)


class Diff(NamedTuple):
    files: tuple[FileDiff, ...] = ()
    patch: str = ""  # the plain unified diff

    @property
    def added(self) -> int:
        return sum(file.added for file in self.files)

    @property
    def removed(self) -> int:
        return sum(file.removed for file in self.files)
