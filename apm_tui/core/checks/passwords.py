"""Short passwords written into code or settings. Names and labels look much alike, so these only warn."""

import re
from collections.abc import Container, Iterator, Sequence

from apm_tui.core.checks.env_files import may_be_secret, names_a_secret
from apm_tui.core.checks.paths import is_test, suffix
from apm_tui.core.checks.source import COMMENT, STRING, Change
from apm_tui.core.secrets import GIVEN, is_template
from apm_tui.core.work import Finding

_UNQUOTED_SUFFIXES = ("yml", "yaml", "ini", "cfg", "conf", "cnf", "properties")
_SETTINGS_SUFFIXES = (*_UNQUOTED_SUFFIXES, "toml", "json", "jsonc", "json5")
_SHOWN_NOT_USED = (
    r"(?i)(?:^|[/._-])(?:examples?|samples?|demos?|docs?|locales?|i18n|l10n|lang|translations?|messages"
    r"|openapi|swagger|schemas?|stories|factor(?:y|ies)|mocks?)[/._-]"
)
# Each starts with a literal, which is found fast, and is matched against the text in lower case.
_WORDS = ("pass(?:w(?:or)?d|phrase)?", "pwd")
_VALUE = (
    r"""(?:_[a-z0-9]{1,10})?(?P<given>""" + GIVEN + ")"
    r"""(?:(?P<mark>["'`])(?P<quoted>[^\s"'`]{4,64}+)(?P=mark)(?![ \t]*+[+%.])"""
    r"""|(?P<bare>[^\s"'`&*!@#]\S{3,63}+)(?=[ \t\r]*+(?:\n|\Z|#)))"""
)
# A message, a field, a route or a stand-in, going by the name.
_ABOUT_A_PASSWORD = (
    r"(?i)invalid|wrong|incorrect|forgot|reset|confirm|change|weak|hash|crypt|err|label|icon|show|hide|proxy_pass$"
    r"|test|fake|mock|dummy|example|sample|demo|/"
)
# Words alone may be a label, a field or a rule. A made-up password has a digit or a sign among its letters.
_MADE_UP_BY_A_PERSON = r"(?i)\d{6,}$|(?=.*[a-z])(?=.*[\d!@#$%&*])"
# A field's name, a stand-in, a hash, a selector, a template or a pattern.
_NO_PASSWORD = (
    r"(?i)^\w*pass(?:w(?:or)?d)?_?\d$|^[a-z_-]+[*!]$|test|^[#.@/-]|^\$|^0x|%[sd]|^[\w-]+(?:\.[\w-]+){2}"
    r"|[\\{}()<>\[\]|:,=]"
)
_NAME_LENGTH = 80


def passwords_written(
    changes: Sequence[Change], reported: Container[tuple[str, int | None]]
) -> Iterator[Finding]:
    """One that was only moved, even from another file, is not news. No finding quotes its line."""
    live = list(filter(_is_live, changes))
    added = [(change, found) for change in live for found in _assigned(change.added, change.path)]
    moved = {value for one in live for _, _, value in _assigned(one.removed, one.path)} if added else set()
    for change, (index, column, value) in added:
        line = change.added_numbers[index]
        if value not in moved and (change.path, line) not in reported and _takes_effect(change, line, column):
            text = f"May add a password: {change.path}:{line}"
            yield Finding("password", "warn", text, change.path, line, place="diff")


def _is_live(change: Change) -> bool:
    path = change.path
    is_read = change.language or suffix(path) in _SETTINGS_SUFFIXES
    return (
        bool(is_read)
        and change.is_authored
        and not (is_test(path) or is_template(path) or re.search(_SHOWN_NOT_USED, path))
    )


def _assigned(text: str, path: str) -> Iterator[tuple[int, int, str]]:
    """Each value after the index of its line and the column just before it."""
    lowered = text.encode("ascii", "replace").lower().decode()  # one byte a character, so offsets hold
    for word in _WORDS:
        index = place = line_start = 0
        for match in re.finditer(word + _VALUE, lowered):
            group = "quoted" if match["quoted"] else "bare"
            value = text[slice(*match.span(group))]
            if (match["quoted"] or suffix(path) in _UNQUOTED_SUFFIXES) and _is_password(value, text, match):
                index += text.count("\n", place, match.start())
                line_start = text.rfind("\n", place, match.start()) + 1 or line_start
                place = match.start()
                yield index, match.end("given") - 1 - line_start, value


def _is_password(value: str, text: str, match: re.Match[str]) -> bool:
    if not (value.isascii() and re.match(_MADE_UP_BY_A_PERSON, value)) or re.search(_NO_PASSWORD, value):
        return False
    lead = text[max(0, match.start() - _NAME_LENGTH) : match.start("given")].rpartition("\n")[2]
    name = re.split(r"[^\w/-]", lead)[-1]
    if "," in match["given"] and "env" not in lead.lower():  # a list, not a variable's default
        return False
    return names_a_secret(name) and may_be_secret(value) and not re.search(_ABOUT_A_PASSWORD, name)


def _takes_effect(change: Change, line: int, column: int) -> bool:
    """A comment or a docstring only shows how it is done."""
    if change.language:
        return change.new.masked[line - 1][column] not in (COMMENT, STRING)
    return not change.new.lines[line - 1][:_NAME_LENGTH].lstrip().startswith(("#", ";", "//"))
