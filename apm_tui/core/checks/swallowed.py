"""Assertions that a change puts where a handler hides their failure."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from apm_tui.core.checks.paths import suffix
from apm_tui.core.checks.source import COMMENT, Change, Source
from apm_tui.core.checks.suites import cases_in, is_empty_assertion, may_hold_tests
from apm_tui.core.checks.tries import Span, Try, catching_tries
from apm_tui.core.work import Finding

_LANGUAGES = ("python", "js", "java", "dart")
_TOUCHES_HANDLERS = r"\b(?:try|except|catch|suppress|raise|(?:re)?throw)\b"
# Narrower than what counts as asserting elsewhere: clean-up code may well swallow `check_call()`.
_ASSERTS = (
    r"\b[aA]ssert(?!ion|ed)|(?<![\w.])expect(?:Later)?\(|\.should\b"
    r"|\bt\.(?:is|true|false|deepEqual)\(|(?<!pytest\.)\b[fF]ail\("
)
_FAILS = (
    rf"{_ASSERTS}|\b(?:raise|(?:re)?throw|fail|set_exception|completeError|completeExceptionally)\b"
    r"|\b(?:exit|reject|done)\((?!0?\))"
)
_TELLS_CALLER = rf"\breturn +(?!None\b)[^\s;}}{COMMENT}]"
_KEEPS_OUTCOME = r"\b(?:return|break)\b|\.(?:append|push|add)\w*\(|[\w\]] [+|]?= |\+\+"


def assertions_swallowed(changes: Sequence[Change]) -> Iterator[Finding]:
    """One that was swallowed before is not news, though it was edited or moved."""
    suites = [change for change in changes if _may_swallow(change)]
    after = [(change, _swallowed(change.new, change.path)) for change in suites]
    if not any(lines for _, lines in after):
        return
    before = {change.path: _swallowed(change.old, change.path) for change in suites}
    known = Counter(change.old.lines[line - 1].strip() for change in suites for line in before[change.path])
    for change, lines in after:
        if len(lines) <= len(before[change.path]):
            continue
        new = []
        for line in lines:
            code = change.new.lines[line - 1].strip()
            known[code] -= 1
            if known[code] < 0:
                new.append(line)
        yield from _findings(change, new)


def _may_swallow(change: Change) -> bool:
    if change.language not in _LANGUAGES or not may_hold_tests(change):
        return False
    return any(re.search(_TOUCHES_HANDLERS, "\n".join(hunk.rows)) for hunk in change.file.hunks)


def _findings(change: Change, lines: Sequence[int]) -> Iterator[Finding]:
    """The first of each test."""
    cases = cases_in(change.new, change.path)
    starts = [case.line for case in cases]
    for count, group in groupby(lines, lambda line: bisect_right(starts, line)):
        line = next(group)
        code = change.new.lines[line - 1]
        case = cases[count - 1] if count else None
        where = f" in {case.name}" if case and (line == case.line or _is_among(code, case.body)) else ""
        yield change.finding("weakened", "warn", f"A failed assertion is caught and ignored{where}", line)


def _is_among(line: str, body: Sequence[str]) -> bool:
    return any(map(line.strip().startswith, body))


def _swallowed(source: Source, path: str) -> list[int]:
    """The numbers of the lines whose assertion cannot fail its test."""
    masked = "\n".join(source.masked)
    tries = list(catching_tries(masked, source.language, suffix(path)))
    if not tries:
        return []
    code = _Code(source, masked, path)
    found: list[int] = []
    covered = 0
    for attempt in tries:
        start, end = attempt.body
        if start >= covered and code.swallows(attempt):
            found += map(code.line_at, code.asserts.within((start, end)))
            covered = end
    return list(dict.fromkeys(found))


class _Places:
    """Offsets in order, so that nested blocks are never searched twice."""

    def __init__(self, offsets: Iterable[int]) -> None:
        self._offsets = list(offsets)

    def within(self, span: Span) -> list[int]:
        return self._offsets[bisect_left(self._offsets, span[0]) : bisect_left(self._offsets, span[1])]

    def last_in(self, span: Span) -> int | None:
        count = bisect_left(self._offsets, span[1])
        return self._offsets[count - 1] if count and self._offsets[count - 1] >= span[0] else None

    def any_in(self, *spans: Span) -> bool:
        return any(self.last_in(span) is not None for span in spans)


class _Code:
    """Where a file asserts, fails, and passes an outcome on."""

    def __init__(self, source: Source, masked: str, path: str) -> None:
        self._lines = [line.strip() for line in source.lines]
        self._masked = masked
        self._starts = [0, *accumulate(len(line) + 1 for line in source.masked)]
        self._tests = [*(self._starts[case.line - 1] for case in cases_in(source, path)), len(masked)]
        self.asserts = self._find(_ASSERTS)
        self._fails = self._find(_FAILS)
        self._tells_caller = self._find(_TELLS_CALLER)
        self._keeps_outcome = self._find(_KEEPS_OUTCOME)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def swallows(self, attempt: Try) -> bool:
        """Not if the handler fails too, or if later code is told how it went, as in a retry or a tally."""
        last = self.asserts.last_in(attempt.body)
        if last is None or self._fails.any_in(attempt.handler, attempt.otherwise):
            return False
        afterwards = (attempt.handler, attempt.otherwise, (self._starts[self.line_at(last)], attempt.body[1]))
        rest_of_test = (attempt.handler[1], self._tests[bisect_right(self._tests, last)])
        judged_later = self._keeps_outcome.any_in(*afterwards) and self._fails.any_in(rest_of_test)
        return not (judged_later or self._tells_caller.any_in(*afterwards))

    def _find(self, pattern: str) -> _Places:
        offsets = (match.start() for match in re.finditer(pattern, self._masked))
        return _Places(at for at in offsets if not is_empty_assertion(self._lines[self.line_at(at) - 1]))
