"""Tests that a change switches off."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from apm_tui.core.checks.source import COMMENT, STRING, Change, Source
from apm_tui.core.checks.suites import cases_in, may_hold_tests
from apm_tui.core.text import indent_of
from apm_tui.core.work import Finding

_SKIPS = {
    "python": r"(?:pytest\.|mark\.|unittest\.|@)(?:skip(?:if|If|Unless)?|SkipTest|xfail|expectedFailure)\b"
    r"|self\.skipTest\(",
    "js": r"\b(?:x(?:it|test|describe)\(|f(?:it|describe)\((?=['\"`])"
    r"|(?:it|test|describe|suite|context|this|t)(?:\.concurrent)?\.(?:skip(?:If)?|only|fixme|failing)\b)"
    r"|\b(?:it|test|describe)\(.{1,200}, ?\{ ?skip: ?(?:true|['\"])",
    "go": r"(?:\b(?:t|tb|b|f)|\.T\(\))\.Skip(?:f|Now)?\(",
    "rust": r"#\[ignore\b",
    "java": r"@(?:[a-z]+\.){0,5}(?:Disabled\w*|Ignore)\b"
    r"|\[Ignore\b|Skip ?= ?\"|enabled ?= ?false|assumeTrue\(false",
    "dart": r"(?m)(?:^[ \t]*+|\}, ?|\b(?:test\w*|group)\(.{1,200}, )skip: ?(?:true|['\"])|@Skip\b",
    "ruby": r"\bx(?:it|describe|context)\b|\bskip(?= ['\"]|\n)",
}
_ON_CONDITION = re.compile(
    r"(?:skip[iI]f|skipUnless)\((?!True|true|1\b)|Disabled\w|test\.skip\((?![\"'`)]|true)"
)
_BRANCH = re.compile(r"(?:\} ?)?(?:if|elif|else|except|catch|case|unless)\b")
_FOCUS = re.compile(r"\.only|^f(?:it|describe)")
_LINES_TO_BRANCH = 20
_LINES_TO_NAME = 12


def tests_skipped(changes: Sequence[Change]) -> Iterator[Finding]:
    """A skip that depends on the machine is ordinary, and is only noted, once a file."""
    suites = [change for change in changes if may_hold_tests(change)]
    moved = Counter(line.strip() for change in suites for line in change.removed.split("\n"))
    for change in suites:
        yield from _skips_in(change, moved)
    for change in changes:
        pattern = _leaving_out(change)
        if pattern and change.is_authored and not re.search(pattern, change.removed):
            for number, _, _ in change.added_matches(pattern):
                yield change.finding("skipped", "warn", "Leaves tests out", number)


def _leaving_out(change: Change) -> str:
    """How this file could keep tests from being collected at all."""
    name = change.path.rpartition("/")[2]
    if name in ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py"):
        return r"(?m)^[^#\n]{0,200}--(?:deselect|ignore[= ]\S{0,200}test_)|^collect_ignore.{0,200}test_"
    return r"(?m)^//go:build ignore\b" if name.endswith("_test.go") else ""


def _skips_in(change: Change, moved: Counter[str]) -> Iterator[Finding]:
    always, sometimes = {}, []
    for number, column, match in change.added_matches(_SKIPS[change.language]):
        line = change.new.lines[number - 1]
        if change.new.masked[number - 1][column] in (COMMENT, STRING):
            continue
        moved[line.strip()] -= 1
        if moved[line.strip()] >= 0:
            continue
        if _is_conditional(change.new, number - 1):
            sometimes.append(number)
        else:
            always[number] = match[0]
    names = _names_by_line(change) if always else {}
    for number, word in always.items():
        line = change.new.lines[number - 1]
        # A decorator or an attribute stands above its test; a call stands inside it.
        step = 1 if line.lstrip().startswith(("@", "#[", "[")) else -1
        name = next(
            (names[at] for at in range(number, number + step * _LINES_TO_NAME, step) if at in names), ""
        )
        what = "Skips all other tests" if _FOCUS.search(word) else f"Skips {name or 'tests'}"
        yield change.finding("skipped", "warn", what, number)
    if sometimes:
        yield change.finding("skipped", "info", "Skips on a condition", sometimes[0])


def _names_by_line(change: Change) -> dict[int, str]:
    return {case.line: case.name for case in cases_in(change.new, change.path)}


def _is_conditional(source: Source, index: int) -> bool:
    line = source.masked[index]
    call = source.lines[index].strip()
    if call.endswith("("):
        call += "".join(source.lines[index + 1 : index + 2]).strip()
    if _ON_CONDITION.search(call) or _BRANCH.match(line.lstrip()):
        return True
    depth = indent_of(line)
    for above in reversed(source.masked[max(0, index - _LINES_TO_BRANCH) : index]):
        code = above.lstrip()
        if code.strip(COMMENT) and len(above) - len(code) < depth:
            return bool(_BRANCH.match(code))
    return False
