"""Telling code from comments and strings, so that a mention is never taken for the thing itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from apm_tui.core.checks.paths import is_borrowed, is_fixture, suffix
from apm_tui.core.context import Side
from apm_tui.core.diff import Diff, FileDiff
from apm_tui.core.model import Level
from apm_tui.core.work import Finding

# A file's lines by repository and blob; none where it cannot be had.
ReadBlob = Callable[[str, str], Sequence[str]]


def _quoted(mark: str, *, multiline: bool = False) -> str:
    stops = mark if multiline else mark + r"\n"
    return rf"{mark}(?:[^{stops}\\]++|\\[\s\S])*+{mark}?"


def _fenced(opening: str, closing: str) -> str:
    return rf"{opening}[\s\S]*?(?:{closing}|\Z)"


_HASH = r"#[^\n]*"
_SLASHES = r"//[^\n]*|" + _fenced(r"/\*", r"\*/")
_TRIPLE = "|".join(rf"{mark * 3}(?:[^\\]|\\[\s\S])*?(?:{mark * 3}|\\?\Z)" for mark in "\"'")
_PLAIN = _quoted('"') + "|" + _quoted("'")
_CHARACTER = r"'(?:\\.|[^'\\\n])'"
_JS_PATTERN = r"/(?:(?<=[(,=:]/)|(?<=[,=:] /))(?:[^/\\\n]|\\.){1,200}+/"
_RUST_RAW = _fenced('r##"', '"##') + "|" + _fenced('r#"', '"#')
_LITERALS = {
    "python": (_HASH, _TRIPLE, _PLAIN),
    "ruby": (_HASH, _PLAIN),
    "shell": (_HASH, _PLAIN),
    "js": (_SLASHES, _PLAIN, _quoted("`", multiline=True), _JS_PATTERN),
    "go": (_SLASHES, _PLAIN, _fenced("`", "`")),
    "rust": (_SLASHES, _RUST_RAW, _CHARACTER, _quoted('"', multiline=True)),
    "java": (_SLASHES, _TRIPLE, _PLAIN),
    "dart": (_SLASHES, _TRIPLE, _PLAIN),
    "c": (_SLASHES, _PLAIN),
}
_SUFFIXES = {
    "python": "py pyi",
    "ruby": "rb",
    "shell": "sh bash",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "go": "go",
    "rust": "rs",
    "java": "java kt kts cs",
    "dart": "dart",
    "c": "c h cc cpp hpp swift php",
}
_LANGUAGES = {ending: language for language, endings in _SUFFIXES.items() for ending in endings.split()}
COMMENT, STRING = "\x01", "\x02"


class Source:
    """One version of a file. `masked` has COMMENT or STRING in place of each character of one."""

    def __init__(self, lines: Sequence[str], language: str) -> None:
        self.lines = lines
        self.language = language

    @cached_property
    def masked(self) -> list[str]:
        text = "\n".join(self.lines)
        if self.language:
            text = re.sub("|".join(_LITERALS[self.language]), _mask, text)
        return text.split("\n")


class Change:
    """A file of the diff. Whole versions are read only if a check needs to know what surrounds a line."""

    def __init__(self, file: FileDiff, read: ReadBlob) -> None:
        self.file = file
        self.path = file.path
        self.language = language_of(file.path)
        self._read = read

    @cached_property
    def is_authored(self) -> bool:
        return not (self.file.generated or is_borrowed(self.path) or is_fixture(self.path))

    @cached_property
    def added(self) -> str:
        return "\n".join([row[1:] for hunk in self.file.hunks for row in hunk.rows if row[:1] == "+"])

    @cached_property
    def removed(self) -> str:
        return "\n".join([row[1:] for hunk in self.file.hunks for row in hunk.rows if row[:1] == "-"])

    @cached_property
    def added_numbers(self) -> list[int]:
        """The line of the new file for each line of `added`."""
        return [number for number, row in self._rows("new") if row[:1] == "+"]

    @cached_property
    def old(self) -> Source:
        return self._source("old", self.file.old_blob)

    @cached_property
    def new(self) -> Source:
        return self._source("new", self.file.new_blob)

    def added_matches(self, pattern: str) -> Iterator[tuple[int, int, re.Match[str]]]:
        """The first match on each added line, after its line in the new file and its column."""
        index = place = line_start = 0
        is_first = True
        for match in re.finditer(pattern, self.added):
            if breaks := self.added.count("\n", place, match.start()):
                index += breaks
                line_start = self.added.rfind("\n", place, match.start()) + 1
            place = match.start()
            if breaks or is_first:
                yield self.added_numbers[index], place - line_start, match
            is_first = False

    def finding(self, check: str, level: Level, what: str, line: int) -> Finding:
        """About a line of the new file, which it quotes."""
        text = f"{what}: {self.path}:{line}"
        return Finding(check, level, text, self.path, line, self.new.lines[line - 1], "diff")

    def _rows(self, side: Side) -> Iterator[tuple[int, str]]:
        other = "-" if side == "new" else "+"
        for hunk in self.file.hunks:
            start = hunk.new_start if side == "new" else hunk.old_start
            yield from enumerate((row for row in hunk.rows if row[:1] != other), start)

    def _source(self, side: Side, blob: str) -> Source:
        """The diff's own rows are laid over the file, so they stand even where it cannot be read."""
        is_partial = self.file.status in ("modified", "renamed")
        lines = list(self._read(self.file.repository, blob)) if is_partial and blob else []
        for number, row in self._rows(side):
            if number > len(lines):
                lines += [""] * (number - len(lines))
            lines[number - 1] = row[1:]
        return Source(lines, self.language)


def language_of(path: str) -> str:
    return _LANGUAGES.get(suffix(path), "")


def changes_of(diff: Diff, read: ReadBlob) -> list[Change]:
    return [Change(file, read) for file in diff.files]


def _mask(match: re.Match[str]) -> str:
    text = match[0]
    filler = COMMENT if text.startswith(("#", "//", "/*")) else STRING
    if "\n" not in text:
        return filler * len(text)
    return "\n".join(filler * len(line) for line in text.split("\n"))
