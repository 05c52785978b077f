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
from apm_tui.core.diff import Hunk
from apm_tui.core.text import indent_of
from apm_tui.core.work import Finding

# A file without one of these hides nothing. Each starts with a literal, which is found fast.
_HANDLER_WORDS = {
    "python": ("except", "suppress"),
    "js": ("catch",),
    "java": ("catch",),
    "dart": ("try",),
    "ruby": ("rescue.{0,400}(?:Exception|Assertion|NotMet)", "Test::Unit::TestCase"),
}
_TOUCHES_HANDLERS = r"\b(?:try|except|catch|rescue|suppress|raise|(?:re)?throw)\b"
_GROUP_OF_TESTS = r"\b(?:class|describe)\b"
_TEST_OPENS = (
    r"""\n([+ ])(?:class |[ \t]*+(?:(?:async )?def test|(?:it|test\w*|describe)[ (]["'`]"""
    r"|@(?:Test|pytest\.mark)|\[(?:Fact|Theory|Test)))"
)
# Narrower than what counts as asserting elsewhere: clean-up code may well swallow `check_call()`.
_ASSERTS = (
    r"\b[aA]ssert(?!ion|ed)|(?<![\w.])expect(?:Later|\.poll)?\(|\.should\b|\.Should(?:Be)?\("
    r"|\bt\.(?:is|true|false|deepEqual)\(|(?<!pytest\.)\b[fF]ail\("
)
_FAILS = (
    rf"{_ASSERTS}|\b(?:raise|(?:re)?throw|fail|set_exception|completeError|completeExceptionally)\b"
    r"|\b(?:exit|reject|done)\((?!0?\))|\beq_\("
)
_TELLS_CALLER = rf"\breturn +(?!None\b|nil\b)[^\s;}}{COMMENT}]"
_SAYS_IT_HELD = r"\breturn true\b"
_KEEPS_OUTCOME = (
    r"\b(?:return|break)\b|[\w\]] [+|]?= |\+\+"
    r"|\.(?:(?:append|push|[aA]dd|put)\w*|extend|insert|offer|[eE]nqueue|set)\("
)
# A name that ends with its block. JavaScript's `var` outlives it.
_TYPED_LOCAL = r"\b(?:va[lr] \w++: [^=;\n]{1,80}+|(?!else\b)\w++[>\]?]*+ \w++ )= "
_LOCALS = {"js": r"\b(?:const|let) [^=;()\n]{1,200}+= ", "java": _TYPED_LOCAL, "dart": _TYPED_LOCAL}
_RUBY_ASSERTS = r"|\b(?:refute(?:_\w+)?|flunk|is_expected)\b|\.(?:must|wont)_|\bexpect ?\{"
_ALSO_IN_RUBY = {
    _ASSERTS: _RUBY_ASSERTS,
    _FAILS: _RUBY_ASSERTS + r"|\b(?:retry|abort)\b",
    _TELLS_CALLER: r"|(?m:^[ \t]*+(?:true|false|e|error|exception)\r?$)",
    _KEEPS_OUTCOME: "| << ",
}


def assertions_swallowed(changes: Sequence[Change]) -> Iterator[Finding]:
    """One that was swallowed before is not news, though it was edited or moved."""
    suites = [change for change in changes if _may_swallow(change)]
    after = [(change, _swallowed(change.new, change.path)) for change in suites]
    if not any(lines for _, lines in after):
        return
    before = {change.path: _codes(change.old, _swallowed(change.old, change.path)) for change in suites}
    moved: Counter[str] = Counter()
    for change, lines in after:
        moved.update(before[change.path] - _codes(change.new, lines))
    for change, lines in after:
        if len(lines) > before[change.path].total():
            new = _beyond(before[change.path], change.new, lines)
            yield from _findings(change, list(_beyond(moved, change.new, new)))


def _codes(source: Source, lines: Iterable[int]) -> Counter[str]:
    return Counter(source.lines[line - 1].strip() for line in lines)


def _beyond(known: Counter[str], source: Source, lines: Iterable[int]) -> Iterator[int]:
    """Each known line excuses one that reads the same, and is used up by it."""
    for line in lines:
        code = source.lines[line - 1].strip()
        known[code] -= 1
        if known[code] < 0:
            yield line


def _may_swallow(change: Change) -> bool:
    if change.language not in _HANDLER_WORDS or not may_hold_tests(change):
        return False
    if change.file.status == "added":  # the diff holds all of it
        return True
    return any(
        re.search(_TOUCHES_HANDLERS, "\n".join(hunk.rows)) or _may_be_in_old_try(hunk, change.language)
        for hunk in change.file.hunks
    )


def _may_be_in_old_try(hunk: Hunk, language: str) -> bool:
    """Reading a whole file is slow, and needless where the hunk shows that no block can enclose it."""
    if not _is_nested(hunk, language) or hunk.rows[-1].startswith(("+", "-")):  # or ends the file
        return False
    *earlier, last_test = re.split(_TEST_OPENS, "\n".join(["", *hunk.rows]))
    changed = "".join(re.findall(r"\n[+-].*", last_test))
    return earlier[-1:] != ["+"] and bool(re.search(_in(language, _FAILS), changed))


def _is_nested(hunk: Hunk, language: str) -> bool:
    """Deeper than a test's own statements. One of those in sight would bring a `try` into sight too."""
    # A promise's callback and a Ruby block open without such a word, so the context proves nothing.
    in_doubt = language in ("js", "ruby")
    rows = [row[1:].expandtabs(4) for row in hunk.rows if not (in_doubt and row.startswith(" "))]
    indents = [indent_of(row) for row in rows if row.strip()]
    step = 4 if language in ("python", "java") and not any(indent % 4 for indent in indents) else 2
    own = step * (2 if re.search(_GROUP_OF_TESTS, hunk.heading) else 1)
    return (max if in_doubt else min)(indents, default=0) > own


def _in(language: str, pattern: str) -> str:
    return pattern + _ALSO_IN_RUBY[pattern] if language == "ruby" else pattern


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
    text = "\n".join(source.lines)
    if not any(re.search(word, text) for word in _HANDLER_WORDS[source.language]):
        return []
    masked = "\n".join(source.masked)
    tries = catching_tries(masked, source.language, suffix(path))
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
        self._language = source.language
        self._starts = [0, *accumulate(len(line) + 1 for line in source.masked)]
        self._tests = [*(self._starts[case.line - 1] for case in cases_in(source, path)), len(masked)]
        self.asserts = self._find(_ASSERTS)
        self._fails = self._find(_FAILS)
        self._tells_caller = self._find(_TELLS_CALLER)
        self._says_it_held = _Places(match.start() for match in re.finditer(_SAYS_IT_HELD, masked))
        self._keeps_outcome = self._find(_KEEPS_OUTCOME, but=_LOCALS.get(source.language, ""))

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
        # What a callback returns only feeds the next link of its chain.
        told = self._tells_caller.any_in(*([attempt.handler] if attempt.is_promise else afterwards))
        return not (judged_later or told or self._says_it_held.any_in(*afterwards))

    def _find(self, pattern: str, but: str = "") -> _Places:
        code = re.sub(but, lambda match: " " * len(match[0]), self._masked) if but else self._masked
        offsets = (match.start() for match in re.finditer(_in(self._language, pattern), code))
        return _Places(at for at in offsets if not is_empty_assertion(self._lines[self.line_at(at) - 1]))
