"""Finding the `try` blocks whose handler would catch a failed assertion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apm_tui.core.checks.source import COMMENT, STRING

_PYTHON_OPENING = r"(?m)^([ \t]*+)(?:try ?|with (?:contextlib\.)?suppress(\([^()]{0,400}\))[^:\n]{0,400}):"
_PYTHON_CLAUSE = r"[ \t]*+(except|else)\b([^:]{0,400}):"
_GAP = rf"[\s{COMMENT}]*+"
_BRACED_OPENING = rf"(?<![\w.])try\b{_GAP}(?:\([^{{}}]{{0,400}}\){_GAP})?\{{"
_BRACED_CLAUSE = rf"{_GAP}(catch|on)\b([^{{}};]{{0,400}})\{{"
# What a handler must name to catch one. On the JVM a failed assertion is an Error, not an Exception.
_ON_JVM = r"\b(?:Throwable|Error|Assertion\w*Error)\b"
_CATCHING = {
    "py": r"^\s*$|\b(?:AssertionError|(?:Base|failure)?Exception)\b",
    "java": _ON_JVM,
    "kt": _ON_JVM,
    "kts": _ON_JVM,
    "cs": r"^\s*$|\b(?:Assert\w*|Xunit)?Exception\b",
    "dart": r"^\s*\(|\b(?:TestFailure|Exception|Object)\b",
}

Span = tuple[int, int]


class Try(NamedTuple):
    """Offsets into the masked text."""

    body: Span
    handler: Span  # the first that catches a failed assertion
    otherwise: Span  # Python's `else`; empty where there is none


class _Clause(NamedTuple):
    word: str
    names: str
    block: Span


def catching_tries(masked: str, language: str, suffix: str) -> Iterator[Try]:
    """In the order in which they open. JavaScript's `catch` names no type, and takes everything."""
    for body, clauses in _indented(masked) if language == "python" else _braced(masked):
        catching = _CATCHING.get(suffix, "")
        handlers = [one.block for one in clauses if one.word != "else" and re.search(catching, one.names)]
        otherwise = next((one.block for one in clauses if one.word == "else"), (0, 0))
        if handlers:
            yield Try(body, handlers[0], otherwise)


def _indented(masked: str) -> Iterator[tuple[Span, list[_Clause]]]:
    for opening in re.finditer(_PYTHON_OPENING, masked):
        indent, suppressed = opening.groups()
        dedent = re.compile(rf"(?m)^[ \t]{{0,{len(indent)}}}[^\s{COMMENT}{STRING})\]}}]")
        body = _until(dedent, masked, opening.end())
        end = body[1]
        if suppressed:
            yield body, [_Clause("except", suppressed, (end, end))]
            continue
        clauses = []
        while masked.startswith(indent, end) and (clause := re.compile(_PYTHON_CLAUSE).match(masked, end)):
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
