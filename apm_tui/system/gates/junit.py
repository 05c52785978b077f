"""The JUnit XML that a run wrote."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from apm_tui.core.work import FailedTest
from apm_tui.system.files import MAX_FILE_BYTES, MAX_VALUES, Stamp, stamp_of
from apm_tui.system.gates.reports import Results, place_in
from apm_tui.system.gates.tree import own_files


def xml_files(directory: Path, command: str) -> dict[str, Stamp]:
    """Those in the checkout and those that the command names. Taken before and after a run."""
    named = [str(directory / word) for word in re.split(r"[\s=\"']+", command) if word.endswith(".xml")]
    paths = [*named, *(path for path in own_files(directory, ".xml") if not os.path.islink(path))]
    return {path: stamp_of(os.stat(path)) for path in paths if os.path.isfile(path)}


def read_junit(paths: Iterable[str]) -> Results | None:
    cases = [case for path in paths for case in _cases(path)]
    if not cases:
        return None
    failures = tuple(
        _failure(case, fault)
        for case in cases
        for fault in (case.findall("failure") + case.findall("error"))[:1]
    )
    skipped = sum(case.find("skipped") is not None for case in cases)
    return Results(len(cases) - len(failures) - skipped, len(failures), skipped, failures)


def _cases(path: str) -> Iterator[ElementTree.Element]:
    try:
        if os.path.getsize(path) <= MAX_FILE_BYTES:
            data = Path(path).read_bytes()
            if data.count(b"<") <= MAX_VALUES:
                yield from ElementTree.fromstring(data).iter("testcase")
    except (OSError, ElementTree.ParseError, LookupError, ValueError):
        return


def _failure(case: ElementTree.Element, fault: ElementTree.Element) -> FailedTest:
    detail = fault.text or ""
    path, line = place_in(detail.split("\n"))
    if not path and (path := case.get("file", "")):
        line = int(number) if (number := case.get("line", "")[:9]).isdecimal() else None
    return FailedTest(case.get("name", "?"), path, line, fault.get("message") or detail)
