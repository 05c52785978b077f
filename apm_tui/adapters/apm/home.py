"""`.apm/`, or one of its archives: its files by their usual names, in whatever case they were saved."""

from collections.abc import Callable
from typing import TypeVar

from apm_tui.system.files import Files

T = TypeVar("T")


class Home:
    def __init__(self, files: Files, folder: str) -> None:
        self.files = files
        self.folder = folder
        self.names = {entry.name.lower(): entry.name for entry in files.listing(folder)}

    def path(self, name: str) -> str:
        return f"{self.folder}/{self.names.get(name, name)}"

    def read(self, name: str, parse: Callable[[str], T], otherwise: T) -> T:
        return value_of(self.files, self.path(name), parse, otherwise)


def value_of(files: Files, path: str, parse: Callable[[str], T], otherwise: T) -> T:
    parsed = files.parsed(path, parse)
    return parsed.value if parsed else otherwise
