"""Lint and type rules that a change switches off."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from apm_tui.core.checks.source import COMMENT, STRING, Change
from apm_tui.core.text import listed
from apm_tui.core.work import Finding

_IN_COMMENTS = {
    "python": r"# ?(?:(?:ruff: |flake8: )?(?i:noqa)\b|(?:type|pyright|ty): ?ignore|pylint: ?disable|nosec\b"
    r"|mypy: ?(?:ignore-errors|disable-error-code))",
    "js": r"/(?:/|\*\*?) ?(?:eslint-disable|@ts-(?:ignore|nocheck|expect-error)|(?:biome|deno-lint)-ignore"
    r"|(?:ts|ox)lint[:-]disable)",
    "go": r"// ?(?:nolint|lint:(?:file-)?ignore|#nosec)",
    "dart": r"// ?ignore(?:_for_file)?:",
    "java": r"// ?(?:NOSONAR|NOPMD|CHECKSTYLE: ?OFF)",
    "ruby": r"# ?rubocop:disable",
    "shell": r"# ?shellcheck disable",
    "c": r"// ?(?:NOLINT|swiftlint:disable|phpcs:(?:ignore|disable)|@phpstan-ignore)",
}
_IN_CODE = {"rust": r"#!?\[(?:allow|expect)\(", "java": r"@Suppress(?:Warnings)?\(|#pragma warning disable"}
_SETTINGS_FILE = (
    r"(?:^|/)(?:pyproject\.toml|setup\.cfg|tox\.ini|\.?ruff\.toml|\.?mypy\.ini|\.flake8|\.?pylintrc|Cargo\.toml"
    r"|[tj]sconfig[\w.-]*\.json|\.eslintrc[\w.]*|eslint\.config\.\w+|biome\.jsonc?|analysis_options\.yaml)$"
)
_SWITCHED_OFF = (
    r"""(?m)(?:^|[{,])[ \t]*+(?:["']?(?:strict\w*|noImplicit\w+|noUnused\w+|disallow_\w+"""
    r"""|check_untyped_defs)["']?"""
    r""" *[:=] *(?i:false)|ignore_errors *= *(?i:true)|["']?[\w@/-]++["']? *[:=] *\[?["'](?:off|allow)["']"""
    r"""|[\w@/-]++: (?:off|ignore)\b|["'][\w@/]++-[\w/-]++["']: 0\b)"""
)
_IGNORE_LIST = (
    r"(?m)^[ \t]*+(?:(?:lint\.)?(?:(?:extend[_-])?ignore|disable|disable_error_code)"
    r"|\"[^\"\n]{0,200}(?:\.py|\*)\") *="
    r"( *\[[^\]]{0,4000}+\]|.*(?:\n[ \t]+\S.*)*)"
)


def rules_silenced(changes: Sequence[Change]) -> Iterator[Finding]:
    """A directive that was only moved, or whose line was edited, silences nothing new."""
    authored = [change for change in changes if change.is_authored]
    removed = [pair for change in authored for pair in _removed_directives(change)]
    moved = Counter(line for line, _ in removed)
    spare = Counter(directive for _, directive in removed)
    new = []
    for change in authored:
        for number, directive in _added_directives(change):
            line = change.new.lines[number - 1].strip()
            if moved[line] > 0:
                moved[line] -= 1
                spare[directive] -= 1
            else:
                new.append((change, number, directive))
        if change.file.status == "modified" and re.search(_SETTINGS_FILE, change.path):
            yield from _in_settings(change)
    for change, number, directive in new:
        spare[directive] -= 1
        if spare[directive] < 0:
            yield _finding(change, number, "Silences a lint or type rule")


def _pattern(language: str) -> str:
    return "|".join(table[language] for table in (_IN_COMMENTS, _IN_CODE) if language in table)


def _removed_directives(change: Change) -> Iterator[tuple[str, str]]:
    if (pattern := _pattern(change.language)) and re.search(pattern, change.removed):
        for line in change.removed.split("\n"):
            if match := re.search(pattern, line):
                yield line.strip(), match[0]


def _added_directives(change: Change) -> Iterator[tuple[int, str]]:
    pattern = _pattern(change.language)
    for number, column, match in change.added_matches(pattern) if pattern else ():
        masked, line = change.new.masked[number - 1], change.new.lines[number - 1]
        if masked[column] != STRING and _takes_effect(match[0], masked, line, column):
            yield number, match[0]


def _takes_effect(directive: str, masked: str, line: str, column: int) -> bool:
    """Inside a comment it counts only at the start, or chained after a remark on a line of code."""
    if column == 0 or masked[column - 1] != COMMENT:
        return True
    return directive.startswith("# ") and line[column - 1] == " " and not line.lstrip().startswith("#")


def _in_settings(change: Change) -> Iterator[Finding]:
    before = {setting.strip(" \t{,") for setting in re.findall(_SWITCHED_OFF, change.removed)}
    for number, _, match in change.added_matches(_SWITCHED_OFF):
        if match[0].strip(" \t{,") not in before:
            yield _finding(change, number, "Turns off a lint or type rule")
    ignored = _ignored_rules(change.new.lines) - _ignored_rules(change.old.lines)
    for number, _, match in change.added_matches(".+") if ignored else ():
        if names := ignored.intersection(re.findall(r"[\w-]+", match[0])):
            ignored -= names
            yield _finding(change, number, f"Ignores rule {listed(sorted(names))}")


def _ignored_rules(lines: Sequence[str]) -> set[str]:
    text = "\n".join(line.partition("#")[0] for line in lines)
    names = (name for names in re.findall(_IGNORE_LIST, text) for name in re.split(r"[\s,\[\]\"']+", names))
    return {name for name in names if re.fullmatch(r"[A-Z]+[0-9]+|[A-Z]{1,4}|[a-z]+(?:-[a-z]+)+", name)}


def _finding(change: Change, number: int, what: str) -> Finding:
    return change.finding("silenced", "warn", what, number)
