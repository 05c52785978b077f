"""Counts and failing tests, read from what the common test runners print."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.core.checks.paths import is_borrowed, is_test
from apm_tui.core.text import listed
from apm_tui.core.work import FailedTest

MOST_FAILURES = 200
_MOST_DETAIL_LINES = 400
_NAME_LENGTH = 80

# Each opens the account of one failure.
_HEADINGS = re.compile(
    r"_+ (?:ERROR (?:at \w+ of|collecting) )?(?P<pytest>[^_ ].*?) _+$"
    r"|(?:FAIL|ERROR): (?P<unittest>\S+) \([\w.]+\)"
    r"| *● (?!Console$|\w+ Warning\b| *Cannot log after)(?P<jest>.+)"
    r"| *FAIL +\S+ > (?P<vitest>.+)"
    r"| *not ok \d+ (?:- )?(?!.*# TODO)(?P<tap>.+)"
    r"| *✖ (?P<node>.+) \([\d.]+ms\)$"
    r"| *--- FAIL: (?P<go>\S+)"
    r"|---- (?P<cargo>\S+) stdout ----$"
)
_PYTEST_SECTION = re.compile(r"=+ (\w.*) =+$")
_CARGO_SECTION = re.compile(r"(successes|failures):$|test result: ")
_PASSING_SECTIONS = ("PASSES", "XFAILURES", "XPASSES", "successes")
# The closing lines, good and bad, of runners whose headings a passing test's own log can resemble.
_CLOSINGS = {
    "unittest": (r"OK(?: \([a-z ]+=.*\))?$", r"FAILED \("),
    "jest": (r"(?:Test Suites|Tests): +\d+ (?:passed|skipped)", r"(?:Test Suites|Tests): +\d+ failed"),
}
_NODE_RECAP = "✖ failing tests:"
_PYTEST_SUMMARY = re.compile(r"(?:FAILED|ERROR) ([^\s:]+\.py)(?:::(.+?))?(?: - (.*))?$")
_PLACES = re.compile(
    r'File "([^"]+)", line (\d{1,9})|(?<![^\s(\'"])(?:file://)?((?:[A-Z]:)?[^\s:()\'"]+\.[a-z]{1,5}):(\d{1,9})'
)
_RUNTIME = r"/lib/python|^<|^/rustc/"
_REASON = re.compile(r"^E +\S|Error\b|error: |assert|expect|_test\.go:")
_TOTALS = re.compile(
    r"[= ]*(?:\d+ (?:subtests? )?\w+,? )+in [\d.]+s\b| *Tests:? +\d|test result: | *\d+ (?:passing|failing)"
)
_COUNT = re.compile(r"(\d{1,9}) (pass|fail|error|skip|ignore)")
_NODE_COUNT = re.compile(r"[#ℹ] (pass|fail|skip)(?:ped)? (\d{1,9})$")
_GO_COUNT = re.compile(r"--- (PASS|FAIL|SKIP): ")
_UNITTEST_TOTAL = re.compile(r"Ran (\d{1,9}) tests? in ")
_UNITTEST_COUNT = re.compile(r"[( ](?<!expected )(fail|error|skip)\w*=(\d{1,9})")


class Results(NamedTuple):
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    failures: tuple[FailedTest, ...] = ()
    unread: tuple[str, ...] = ()  # each report that could not be read, with the cause

    @property
    def has_failures(self) -> bool:
        return bool(self.failed or self.failures)

    @property
    def summary(self) -> str:
        """Empty when nothing was counted."""
        failed = self.failed or len(self.failures)
        if not failed:
            counts = ((self.passed, "passed"), (self.skipped, "skipped"))
            return ", ".join(f"{count:,} {word}" for count, word in counts if count)
        total = f" of {self.passed + failed:,}" if self.failed else ""
        names = listed([failure.name[:_NAME_LENGTH] for failure in self.failures], 3)
        return f"{failed:,}{total} failed" + (f": {names}" if names else "")


def read_output(lines: Sequence[str]) -> Results:
    lines = _without_passes(lines)
    counts = _counts(lines)
    recap = lines.index(_NODE_RECAP) if _NODE_RECAP in lines else 0
    failures = _accounts(lines[recap:]) or _from_pytest_summary(lines)
    failed = counts["fail"] + counts["error"]
    return Results(counts["pass"], failed, counts["skip"] + counts["ignore"], tuple(failures))


def place_in(lines: Sequence[str]) -> tuple[str, int | None]:
    """The first place in a test file that a trace names, or else the first in the project."""
    places = [
        ((match[1] or match[3]).replace("\\", "/"), int(match[2] or match[4]))
        for line in lines[:_MOST_DETAIL_LINES]
        for match in _PLACES.finditer(line[:1000])
    ]
    own = [(path, line) for path, line in places if not (is_borrowed(path) or re.search(_RUNTIME, path))]
    in_tests = [(path, line) for path, line in own if is_test(path)]
    return next(iter(in_tests or own), ("", None))


def _without_passes(lines: Sequence[str]) -> list[str]:
    """`pytest -rA` and Cargo's `--show-output` give passing tests the same headings as failures."""
    kept, section = [], ""
    for line in lines:
        if match := _PYTEST_SECTION.match(line) or _CARGO_SECTION.match(line):
            section = match[1]
        if section not in _PASSING_SECTIONS:
            kept.append(line)
    return kept


def _accounts(lines: Sequence[str]) -> list[FailedTest]:
    headings = [(index, match) for index, line in enumerate(lines) if (match := _HEADINGS.match(line))]
    ends = [index for index, _ in headings[1:]] + [len(lines)]
    found: dict[tuple[str, str], FailedTest] = {}
    passed = [
        runner for runner, (good, bad) in _CLOSINGS.items() if _says(lines, good) and not _says(lines, bad)
    ]
    for (start, match), end in zip(headings[: 2 * MOST_FAILURES], ends, strict=False):
        kind = match.lastgroup or ""
        detail = lines[start + 1 : min(end, start + _MOST_DETAIL_LINES)]
        if kind in passed or (kind == "pytest" and "test" not in match[kind].lower()):
            continue
        if kind == "tap" and any("subtestsFailed" in line for line in detail[:6]):
            continue
        failure = FailedTest(match[kind], *place_in(detail), _reason(kind, detail))
        found.setdefault((failure.name, failure.path), failure)
    parents = {name.rpartition("/")[0] for name, _ in found}
    return [failure for failure in found.values() if failure.name not in parents]


def _says(lines: Sequence[str], pattern: str) -> bool:
    return any(map(re.compile(pattern).match, lines))


def _reason(runner: str, detail: Sequence[str]) -> str:
    """A trace quotes the test's own `assert` before it says what went wrong, so the verdict is preferred."""
    verdict = r"[\w.]+(?:Error|Exception)\b" if runner == "unittest" else r"E  +\S"
    verdicts = [line for line in detail if re.match(verdict, line)]
    lines = verdicts or [line for line in detail if _REASON.search(line)]
    return lines[0].removeprefix("E  ").strip() if lines else ""


def _from_pytest_summary(lines: Sequence[str]) -> list[FailedTest]:
    """With `--tb=no` or `--tb=line` the closing summary is all there is."""
    matches = filter(None, map(_PYTEST_SUMMARY.match, lines))
    return [FailedTest(one[2] or one[1], one[1], None, one[3] or "") for one in matches]


def _counts(lines: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    # Only a verbose Go run lists the tests that passed.
    is_verbose_go = any(line.startswith("=== RUN") for line in lines)
    for line in lines:
        if _TOTALS.match(line):
            for number, word in _COUNT.findall(line):
                counts[word] += int(number)
        elif match := _NODE_COUNT.match(line):
            counts[match[1]] += int(match[2])
        elif is_verbose_go and (match := _GO_COUNT.match(line)):
            counts[match[1].lower()] += 1
        elif match := _UNITTEST_TOTAL.match(line):
            counts["pass"] += int(match[1])
        elif line.startswith(("FAILED (", "OK (")):
            for word, number in _UNITTEST_COUNT.findall(line):
                counts[word] += int(number)
                counts["pass"] = max(0, counts["pass"] - int(number))
    return counts
