"""The JUnit XML that a run wrote."""

import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from apm_tui.core.work import FailedTest
from apm_tui.system.files import MAX_FILE_BYTES, MAX_VALUES, Stamp, Unreadable, stamp_of
from apm_tui.system.gates.reports import Results, place_in
from apm_tui.system.gates.tree import own_files

_HEAD_BYTES = 2**16
_REPORT_NAME = r"(?i)[jx]unit|test|report|result"
# The last two are how expat refuses an encoding.
_NOT_XML = (ElementTree.ParseError, LookupError, ValueError)


def xml_files(directory: Path, command: str) -> dict[str, Stamp]:
    """Those in the checkout and those that the command names. Taken before and after a run."""
    named = [str(directory / word) for word in re.split(r"[\s=\"']+", command) if word.endswith(".xml")]
    stamps = {}
    for path in [*named, *(path for path in own_files(directory, ".xml") if not os.path.islink(path))]:
        with suppress(OSError):
            stamps[path] = stamp_of(os.stat(path))
    return stamps


def read_junit(paths: Iterable[str], command: str = "") -> Results:
    """Other XML is passed over, sound or not. A report that cannot be read is named in `unread`."""
    cases: list[ElementTree.Element] = []
    unread = []
    for path in paths:
        try:
            cases += _cases(path)
        except Unreadable as cause:
            if _is_meant_as_report(path, command):
                unread.append(f"{os.path.basename(path)} {cause}")
    faults = ((case, case.findall("failure") + case.findall("error")) for case in cases)
    failures = tuple(_failure(case, found[0]) for case, found in faults if found)
    skipped = sum(case.find("skipped") is not None for case in cases)
    return Results(len(cases) - len(failures) - skipped, len(failures), skipped, failures, tuple(unread))


def _cases(path: str) -> Iterable[ElementTree.Element]:
    data = _read(path, MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"is over the limit of {MAX_FILE_BYTES >> 20} MiB")
    if (tags := data.count(b"<")) > MAX_VALUES:
        raise Unreadable(f"has {tags:,} tags; the limit is {MAX_VALUES:,}")
    try:
        return ElementTree.fromstring(data).iter("testcase")
    except _NOT_XML as error:
        raise Unreadable(f"is not valid XML: {error}") from error


def _read(path: str, most: int) -> bytes:
    if not os.path.isfile(path):
        raise Unreadable("is not a regular file")
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error


def _is_meant_as_report(path: str, command: str) -> bool:
    """By its first tag, or by its name where it has none."""
    try:
        _, root = next(ElementTree.iterparse(io.BytesIO(_read(path, _HEAD_BYTES)), ("start",)))
    except (Unreadable, *_NOT_XML):
        name = os.path.basename(path)
        return name in command or bool(re.search(_REPORT_NAME, name))
    return root.tag in ("testsuites", "testsuite")


def _failure(case: ElementTree.Element, fault: ElementTree.Element) -> FailedTest:
    detail = fault.text or ""
    path, line = place_in(detail.split("\n"))
    if not path:
        path, number = case.get("file", ""), case.get("line", "")[:9]
        line = int(number) if path and number.isdecimal() else None
    return FailedTest(case.get("name", "?"), path, line, fault.get("message") or detail)
