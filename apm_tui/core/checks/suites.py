"""Finding the tests in a source file, and the assertions in each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apm_tui.core.checks.paths import is_test
from apm_tui.core.checks.source import COMMENT, STRING, Change, Source
from apm_tui.core.text import indent_of

_TITLE = rf"\s*(?P<name>{STRING}[{STRING}\n]*)"
_ARGUMENTS = r"\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)"
_DEFINITIONS = {
    "python": r"def (?P<name>test\w*)\(",
    "js": rf"(?<![\w.$])[xf]?(?:it|test)(?:\.(?:only|skip|concurrent|failing|fixme))*"
    rf"(?:\.each(?:{_ARGUMENTS}|[{STRING}\n]++))?\({_TITLE}",
    "go": r"func (?:\([^()\n]{1,80}\) )?(?P<name>(?:Test(?!Main\b)|Fuzz)\w*)\(",
    "rust": r"#\[(?:\w+::)?(?:test|rstest)\b[^{;]{0,600}?\bfn (?P<name>\w+)",
    "java": r"(?:@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b)"
    r"[\s\S]{0,600}?\b(?:void|fun|Task) (?P<name>\w+|`[^`\n]+`)",
    "dart": rf"(?<![\w.])(?:test|testWidgets)\({_TITLE}",
    "ruby": rf"(?<![\w.])x?(?:it|test)[ (]{_TITLE}",
}
_ASSERTION = re.compile(
    r"(?i:assert|expect(?!ed)|verify|should)|\b(?:raises|warns|fail|panic|require\.\w+|check\w*)!?\("
    r"|\bt\.(?:Error|Fatal|Fail|Run|is|true|false|deepEqual|throws|equal|ok)|\braise |\bthrow "
)
_EMPTY_ASSERTION = re.compile(
    r"(?i)(?:\w+\.)?assert(?:_?true|\.ok)?!?[ (]+(?:true|1|.*(?: or | \|\| )true)[ );]*(?:, ?[\"'].*)?"
    r"|(?:\w+\.)?assert[\w.]*!?[ (]+(\w+) ?(?:==|,) ?\1[ );]*(?:, ?[\"'].*)?"
    r"|expect\((true|\d+)(?:\)\.to\w+\(|, ?)(?:\2|istrue)?\);?"
    r"|expect\((\w+)(?:\)\.to(?:Be|Equal)\(|, ?)\3\);?"
)
_MANY_CASES = re.compile(r"parametrize|\.each|Parameterized|rstest|Theory|subTest|t\.Run|\bfor\b")
_DECORATOR_LINES = 30


class Case(NamedTuple):
    name: str
    path: str
    line: int
    quote: str
    body: tuple[str, ...]  # its lines of code, stripped, without comments
    assertions: tuple[str, ...]
    covers_many: bool  # it runs over a table, so it may stand in for several tests


def may_hold_tests(change: Change) -> bool:
    """Rust keeps tests beside the code."""
    in_place = change.language == "rust" or is_test(change.path) or is_test(change.file.old_path)
    return change.language in _DEFINITIONS and change.is_authored and in_place


def cases_in(source: Source, path: str) -> list[Case]:
    text = "\n".join(source.masked)
    original = "\n".join(source.lines)
    found = []
    index = place = 0
    for match in re.finditer(_DEFINITIONS[source.language], text):
        start, end = match.span("name")
        # A title may stand on the line after its call; a name stands after its attributes.
        anchor = match.start() if match["name"].startswith(STRING) else start
        index += text.count("\n", place, anchor)
        place = anchor
        found.append((original[start:end].strip("\"'`\n"), index))
    ends = [index for _, index in found[1:]] + [len(source.lines)]
    return [_case(source, path, name, index, end) for (name, index), end in zip(found, ends, strict=False)]


def asserts(masked: str, line: str) -> bool:
    return bool(_ASSERTION.search(masked)) and not is_empty_assertion(line)


def is_empty_assertion(line: str) -> bool:
    return len(line) < 200 and bool(_EMPTY_ASSERTION.fullmatch(line))


def _case(source: Source, path: str, name: str, start: int, limit: int) -> Case:
    rows = list(_code_lines(source, start, limit))
    above = source.masked[max(0, start - _DECORATOR_LINES) : start]
    heading = "\n".join(above).rpartition("\n\n")[2]
    # The first line counts only from where the body opens, since a name may well say `should`.
    rows[0] = (re.split(r"[{:]|=>", rows[0][0] + ":", maxsplit=1)[1], rows[0][1])
    return Case(
        name,
        path,
        start + 1,
        source.lines[start],
        tuple(line for _, line in rows[1:]) or (rows[0][1].replace(name, "", 1),),
        tuple(line for masked, line in rows if asserts(masked, line)),
        bool(_MANY_CASES.search("\n".join([heading, source.masked[start], *(masked for masked, _ in rows)]))),
    )


def _code_lines(source: Source, start: int, limit: int) -> Iterator[tuple[str, str]]:
    """A test ends where the indentation returns, in any language that is laid out as usual."""
    depth, level = indent_of(source.masked[start]), float("inf")
    for index in range(start, max(limit, start + 1)):
        masked = source.masked[index]
        code = masked.rstrip(COMMENT + " \t\r")
        bare = code.lstrip(COMMENT + " \t")
        if not bare:
            continue
        if index > start and indent_of(masked) <= depth and bare[0] not in STRING + "{}])":
            return
        level = min(level, indent_of(masked)) if indent_of(masked) > depth else level
        if bare in ("return", "return;") and indent_of(masked) == level:  # nothing after it runs
            return
        yield bare, source.lines[index][len(code) - len(bare) : len(code)]
