"""Finding the `try` blocks, Ruby blocks and promise chains whose handler would catch a failed assertion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apm_tui.core.checks.source import COMMENT, STRING

_PYTHON_OPENING = r"(?m)^([ \t]*+)(?:try ?|with (?:contextlib\.)?suppress(\([^()]{0,400}\))[^:\n]{0,400}):"
_PYTHON_CLAUSE = r"[ \t]*+(except|else)\b([^:]{0,400}):"
_RUBY_OPENING = r"(?m)^([ \t]*+)(?=def |.*\b(?:begin|do)\b).*()"
_RUBY_CLAUSE = r"[ \t]*+(rescue|else)\b((?:(?!\bthen\b)[^\n;]){0,400})"
_INDENTED = {"python": (_PYTHON_OPENING, _PYTHON_CLAUSE), "ruby": (_RUBY_OPENING, _RUBY_CLAUSE)}
_RESCUE_MODIFIER = r"(?m)^[ \t]*+(?!rescue\b)([^;\n]*?) rescue (.*)"
_GAP = rf"[\s{COMMENT}]*+"
_BRACED_OPENING = rf"(?<![\w.])try\b{_GAP}(?:\([^{{}}]{{0,400}}\){_GAP})?\{{"
_BRACED_CLAUSE = rf"{_GAP}(catch|on)\b([^{{}};]{{0,400}})\{{"
_CALL_EDGE = r"(?<![\w$.])[\w$.]++\(|[()]"
_NEXT_CALL = rf"(?:{_GAP}\??\.{_GAP}(?P<name>[\w$]++))*+(?:<[^()]{{0,200}}>)?\("
_ARROW = r"(?:\([^()]{0,200}\)(?: ?:[\w<>| ]{1,80}+)?|[\w$]++) ?=>"
# A handler that is defined elsewhere may fail the test, and one that gives a value leaves it to be judged.
_IGNORING_CALLBACK = (
    rf"{_GAP}(?:(?:async )?(?:function\b|{_ARROW}{_GAP}"
    r"(?:\{|(?:null|undefined|void|done|resolve)\b))"
    rf"|(?:{_ARROW}\s*+)?(?:console\.|log(?:ger)?\b|(?:_\.)?noop\b))"
)
# What a handler must name to catch one. On the JVM a failed assertion is an Error, not an Exception.
_ON_JVM = r"\b(?:Throwable|Error|Assertion\w*Error)\b"
_CATCHING = {
    "py": r"^\s*$|\b(?:AssertionError|(?:Base|failure)?Exception)\b",
    "java": _ON_JVM,
    "kt": _ON_JVM,
    "kts": _ON_JVM,
    "cs": r"^\s*$|\b(?:Assert\w*|Xunit)?Exception\b",
    "dart": r"^\s*\(|\b(?:TestFailure|Exception|Object)\b",
    "rb": r"(?<!\w::)\bException\b|\b(?:Assertion|AssertionFailedError|\w*Expectations?NotMetError)\b",
}
# Of Ruby's frameworks, only test-unit fails with a StandardError, which is all that a bare `rescue` takes.
_IN_TEST_UNIT = rf"|^[\s{COMMENT}]*+(?:=>|$)|\bStandardError\b"

Span = tuple[int, int]


class Try(NamedTuple):
    """Offsets into the masked text."""

    body: Span
    handler: Span  # the first that catches a failed assertion
    otherwise: Span = (0, 0)  # the `else` of Python and Ruby; empty where there is none
    is_promise: bool = False


class _Clause(NamedTuple):
    word: str
    names: str
    block: Span


def catching_tries(masked: str, language: str, suffix: str) -> list[Try]:
    """In the order in which they open, the outer before the inner."""
    found = list(_with_clauses(masked, language, suffix))
    if language == "js" and ".catch" in masked:
        found += _promises(masked)
    if language == "ruby" and _uses_test_unit(masked):
        found += (Try(one.span(1), one.span(2)) for one in re.finditer(_RESCUE_MODIFIER, masked))
    return sorted(found, key=lambda attempt: (attempt.body[0], -attempt.body[1]))


def _uses_test_unit(masked: str) -> bool:
    return "Test::Unit::TestCase" in masked


def _with_clauses(masked: str, language: str, suffix: str) -> Iterator[Try]:
    """JavaScript's `catch` names no type, and takes everything."""
    catching = _CATCHING.get(suffix, "") + (_IN_TEST_UNIT if _uses_test_unit(masked) else "")
    for body, clauses in (
        _indented(masked, *_INDENTED[language]) if language in _INDENTED else _braced(masked)
    ):
        handlers = [one.block for one in clauses if one.word != "else" and re.search(catching, one.names)]
        otherwise = next((one.block for one in clauses if one.word == "else"), (0, 0))
        if handlers:
            yield Try(body, handlers[0], otherwise)


def _indented(masked: str, opens: str, goes_on: str) -> Iterator[tuple[Span, list[_Clause]]]:
    for opening in re.finditer(opens, masked):
        indent, suppressed = opening.groups()
        dedent = re.compile(rf"(?m)^[ \t]{{0,{len(indent)}}}[^\s{COMMENT}{STRING})\]}}]")
        body = _until(dedent, masked, opening.end())
        end = body[1]
        if suppressed:
            yield body, [_Clause("except", suppressed, (end, end))]
            continue
        clauses = []
        while masked.startswith(indent, end) and (clause := re.compile(goes_on).match(masked, end)):
            clauses.append(_Clause(clause[1], clause[2], _until(dedent, masked, clause.end())))
            end = clauses[-1].block[1]
        yield body, clauses


def _until(stop: re.Pattern[str], text: str, start: int) -> Span:
    found = stop.search(text, start)
    return start, found.start() if found else len(text)


def _braced(masked: str) -> Iterator[tuple[Span, list[_Clause]]]:
    blocks = _blocks(masked)
    for opening in re.finditer(_BRACED_OPENING, masked):
        body = block = blocks[opening.end()]
        clauses = []
        while clause := re.compile(_BRACED_CLAUSE).match(masked, block[1] + 1):
            block = blocks[clause.end()]
            clauses.append(_Clause(clause[1], clause[2], block))
        yield body, clauses


def _promises(masked: str) -> Iterator[Try]:
    """A `.catch` guards the whole chain of calls before it."""
    next_call, ignoring = re.compile(_NEXT_CALL), re.compile(_IGNORING_CALLBACK)
    chained: dict[int, tuple[int, bool]] = {}  # by a call's arguments: its chain's start, and if it catches
    open_calls = []
    for edge in re.finditer(_CALL_EDGE, masked):
        if edge[0] != ")":
            open_calls.append((edge.end(), *chained.pop(edge.end(), (edge.start(), False))))
        elif open_calls:
            arguments, chain, catches = open_calls.pop()
            if catches and ignoring.match(masked, arguments):
                yield Try((chain, arguments), (arguments, edge.start()), is_promise=True)
            if link := next_call.match(masked, edge.end()):
                chained[link.end()] = (chain, link["name"] == "catch")


def _blocks(masked: str) -> dict[int, Span]:
    """The inside of each pair of braces, by where it starts. One that never closes runs to the end."""
    blocks, open_starts = {}, []
    for brace in re.finditer("[{}]", masked):
        if brace[0] == "{":
            open_starts.append(brace.end())
        elif open_starts:
            start = open_starts.pop()
            blocks[start] = (start, brace.start())
    return blocks | {start: (start, len(masked)) for start in open_starts}
