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


def _asserts(masked: str, line: str) -> bool:
    return bool(_ASSERTION.search(masked)) and not is_empty_assertion(line)


def is_empty_assertion(line: str) -> bool:
    return len(line) < 200 and bool(_EMPTY_ASSERTION.fullmatch(line))


def _case(source: Source, path: str, name: str, start: int, limit: int) -> Case:
    (opening, first_line), *rest = _code_lines(source, start, limit)
    above = source.masked[max(0, start - _DECORATOR_LINES) : start]
    heading = "\n".join(above).rpartition("\n\n")[2]
    # The first line counts only from where the body opens, since a name may well say `should`.
    _, after_opening = re.split(r"[{:]|=>|$", opening, maxsplit=1)
    rows = [(after_opening, first_line), *rest]
    everything = "\n".join([heading, source.masked[start], *(masked for masked, _ in rest)])
    return Case(
        name,
        path,
        start + 1,
        source.lines[start],
        tuple(line for _, line in rest) or (first_line.replace(name, "", 1),),
        tuple(line for masked, line in rows if _asserts(masked, line)),
        bool(_MANY_CASES.search(everything)),
    )


def _code_lines(source: Source, start: int, limit: int) -> Iterator[tuple[str, str]]:
    """Each masked and as written. A test ends where the indentation returns, as code is usually laid out."""
    depth, body_depth = indent_of(source.masked[start]), float("inf")
    for index in range(start, max(limit, start + 1)):
        masked = source.masked[index]
        code = masked.rstrip(COMMENT + " \t\r")
        bare = code.lstrip(COMMENT + " \t")
        if not bare:
            continue
        indent = indent_of(masked)
        if indent > depth:
            body_depth = min(body_depth, indent)
        elif index > start and bare[0] not in STRING + "{}])":
            return
        if bare in ("return", "return;") and indent == body_depth:  # nothing after it runs
            return
        yield bare, source.lines[index][len(code) - len(bare) : len(code)]
