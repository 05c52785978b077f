"""Reading the agents' files: within limits, inside the workspace, and only when they changed."""

import os
import stat
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import webencodings

from apm_tui.core.model import Problem
from apm_tui.core.text import unix_lines

MAX_FILE_BYTES = 16 * 2**20
MAX_LINES = 500_000
MAX_LINE_CHARACTERS = 200_000
MAX_VALUES = 500_000
MAX_NESTING = 64
# Some file systems keep times to two seconds, so a younger file can change and keep its stamp.
_SETTLED_SECONDS = 2.0

T = TypeVar("T")
Stamp = tuple[int, int, int, int]


class Unreadable(Exception):
    """Raised by a read or by a parser; it becomes the file's Problem."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Parsed(NamedTuple, Generic[T]):
    value: T
    text: str
    modified: float
    outdated: bool = False  # the file no longer reads, and this is its last good value


class _Remembered(NamedTuple):
    stamp: Stamp | None
    parsed: Parsed[Any] | None
    problem: Problem | None


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def modified(path: Path) -> float:
    """A link's own time; 0 for what is missing."""
    try:
        return os.lstat(path).st_mtime
    except (OSError, ValueError):
        return 0.0


def names_in(folder: str | Path) -> list[str]:
    """Empty for a folder that cannot be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def limit_values(text: str, marks: tuple[str, ...]) -> None:
    """A parser makes an object of each value, so they are counted first, by the marks that begin one."""
    if (count := sum(map(text.count, marks))) > MAX_VALUES:
        raise Unreadable(f"has about {count:,} values; the limit is {MAX_VALUES:,}")


class Files:
    """Reads under one root. What cannot be read is collected until `take_problems`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._inside = os.path.join(os.path.realpath(root), "")
        self._remembered: dict[tuple[str, object], _Remembered] = {}
        self._problems: dict[str, Problem] = {}

    def take_problems(self) -> list[Problem]:
        problems, self._problems = self._problems, {}
        return list(problems.values())

    def listing(self, folder: str) -> list[os.DirEntry[str]]:
        """A folder's entries by name; none if it is missing."""
        try:
            with os.scandir(self._resolve(folder)) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, Unreadable) as error:
            self._problems[folder] = _problem(folder, error)
            return []

    def text(self, path: str) -> str | None:
        parsed = self.parsed(path, str)
        return parsed.value if parsed else None

    def vet(self, paths: Iterable[str]) -> None:
        """Make a Problem of each that cannot be read, before its page is opened."""
        for path in paths:
            self.text(path)

    def parsed(self, path: str, parse: Callable[[str], T]) -> Parsed[T] | None:
        """`parse` of the file's text; None if it is missing or never read well.

        The result is remembered under `parse` itself, so pass a named function, not a new lambda.
        """
        known = self._remembered.get((path, parse)) or _Remembered(None, None, None)
        stamp = None
        try:
            status = os.stat(self._inside + path)
            if stamp_of(status) != known.stamp:
                stamp = stamp_of(status) if time.time() - status.st_ctime > _SETTLED_SECONDS else None
                known = self._parse(path, status, stamp, parse, known.parsed)
        except (FileNotFoundError, NotADirectoryError):
            self._remembered.pop((path, parse), None)
            return None
        except (OSError, ValueError, RecursionError, Unreadable) as error:
            if isinstance(error, OSError):
                stamp = None  # a lock or a lack of descriptors passes without the file changing
            last_good = known.parsed._replace(outdated=True) if known.parsed else None
            known = _Remembered(stamp, last_good, _problem(path, error))
        self._remembered[path, parse] = known
        if known.problem:
            self._problems[path] = known.problem
        return known.parsed

    def _parse(
        self,
        path: str,
        status: os.stat_result,
        stamp: Stamp | None,
        parse: Callable[[str], T],
        before: Parsed[T] | None,
    ) -> _Remembered:
        text = _read(self._resolve(path), status)
        value = before.value if before and before.text == text else parse(text)
        problem = None
        if (place := text.find("\ufffd")) >= 0:
            cause = "has bytes that are not UTF-8; they show as \ufffd"
            problem = Problem(path, text.count("\n", 0, place) + 1, cause)
        return _Remembered(stamp, Parsed(value, text, status.st_mtime), problem)

    def _resolve(self, path: str) -> str:
        real = os.path.realpath(os.path.join(self._inside, path))
        if not os.path.join(real, "").startswith(self._inside):
            raise Unreadable("leads out of the workspace, so it is not followed")
        return real


def _read(path: str, status: os.stat_result) -> str:
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("is not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        raise Unreadable(f"is {status.st_size / 2**20:,.0f} MiB; the limit is {MAX_FILE_BYTES >> 20} MiB")
    with open(path, "rb") as file:
        # Python allocates all that is asked for, so the limit is asked for only of a file that has grown.
        data = file.read(status.st_size)
        if file.peek():
            data += file.read(MAX_FILE_BYTES - len(data))
    decoded, _ = webencodings.decode(data, "utf-8")
    text = unix_lines(decoded)
    if (place := text.find("\0")) >= 0:
        raise Unreadable("is not text: it holds a NUL byte", text.count("\n", 0, place) + 1)
    if len(text) > MAX_LINE_CHARACTERS:
        if (count := text.count("\n")) > MAX_LINES:
            raise Unreadable(f"has {count:,} lines; the limit is {MAX_LINES:,}")
        for number, line in enumerate(text.split("\n"), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                cause = f"has a line of {len(line):,} characters; the limit is {MAX_LINE_CHARACTERS:,}"
                raise Unreadable(cause, number)
    return text


def _problem(path: str, error: Exception) -> Problem:
    if isinstance(error, Unreadable):
        return Problem(path, error.line, str(error), "fail")
    return Problem(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}", "fail")
