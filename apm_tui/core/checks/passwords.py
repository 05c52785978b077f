"""Short passwords written into code or settings. Names and labels look much alike, so these only warn."""

import re
from collections.abc import Container, Iterator, Sequence

from apm_tui.core.checks.env_files import may_be_secret, names_a_secret
from apm_tui.core.checks.paths import is_test, suffix
from apm_tui.core.checks.source import COMMENT, STRING, Change, language_of
from apm_tui.core.secrets import GIVEN, is_template
from apm_tui.core.work import Finding

_UNQUOTED_SUFFIXES = ("yml", "yaml", "ini", "cfg", "conf", "cnf", "properties")
_OTHER_SUFFIXES = (*_UNQUOTED_SUFFIXES, "toml", "json", "jsonc", "json5", "tf", "tfvars", "ex", "exs", "ps1")
_DOCKERFILE = r"(?:^|[/.])(?:Docker|Container)file(?:\.(?!md$)[\w-]+)?$"
_SHOWN_NOT_USED = (
    r"(?i)(?:^|[/._-])(?:examples?|samples?|demos?|docs?|locales?|i18n|l10n|lang|translations?|messages(?!/)"
    r"|openapi|swagger|schemas?|stories|factor(?:y|ies)|mocks?)[/._-]"
)
# These folders spell a package's name, such as com.example.demo, and say nothing of a file's purpose.
_JVM_PACKAGE = r"(?<=src/main/)(?:java|kotlin)/.*/"
# Each starts with a literal, which is found fast, and is matched against the text in lower case.
_WORDS = ("pass(?:w(?:or)?d|phrase)?", "pwd")
_GIVEN = r"(?:_[a-z0-9]{1,10})?(?P<given>(?: \{[ a-z;]{1,40}\})?" + GIVEN + ")"
_QUOTED = r"""b?(?P<mark>["'`])(?P<quoted>[^\s"'`]{4,64}+)(?P=mark)(?![ \t]*+[+%.])"""
_BARE_IN_SETTINGS = r"""|(?P<bare>[^\s"'`&*!@#]\S{3,63}+)(?=[ \t\r]*+(?:\n|\Z|#|;))"""
_BARE_IN_SHELL = r"""|(?<=\w=)(?P<bare>[^\s"'`$;&]{4,64}+)(?![^\s;&])"""
# A message, a field, a route or a stand-in, going by a whole word of the name.
_ABOUT_A_PASSWORD = (
    r"(?i)(?<![a-z])(?:invalid|wrong|incorrect|forgot|reset|confirm|change|weak|(?:un|re)?hash|err(?:or)?"
    r"|(?:un)?(?:en|de|[bs])?crypt|label|icon|show|hide|test|fake|mock|dummy|example|sample|demo)"
    r"(?:e?[sd]|ten|ing|(?:at)?ion)?(?:(?![a-z])|pass|pwd)|proxy_pass$|/"
)
# `pass` is also a round of work, or the opposite of `fail`.
_A_ROUND = r"(?i)(?<![a-z])(?:first|second|third|last|final|next|current|render|compiler?|build)[_-]pass$"
_A_STEP_OR_STYLE = r"(?i)(?:phase|stage|step|round)[_-]?\d+$|(?:text|bg|border)-"
_A_VERDICT = r"""(?i)(?<![a-z])fail["']? ?[:=]"""
_A_CHOICE = r"""\? *["'`]?[\w.-]*$"""
# Words alone may be a label, a field or a rule. A made-up password has a digit or a sign among its letters.
_MADE_UP_BY_A_PERSON = r"(?i)\d{6,}$|(?=.*[a-z])(?=.*[\d!@#$%&*])"
# A field's name, a stand-in, a hash, a selector, a template or a pattern.
_NO_PASSWORD = (
    r"(?i)^\w*pass(?:w(?:or)?d)?_?\d$|^[a-z_-]+[*!]$|(?:(?<![a-z])|my)test|(?-i:Test|TEST)"
    r"|^[#@](?![a-z]{3,}\d{2,}$)|^#[\da-f]+$|^[./$-]|^0x|%[sd]|^[\w-]+(?:\.[\w-]+){2}"
    r"|[\\{}()<>\[\]|:,=]"
)
_NAME_LENGTH = 80


def passwords_written(
    changes: Sequence[Change], reported: Container[tuple[str, int | None]]
) -> Iterator[Finding]:
    """One that was only moved, even from another file, is not news. No finding quotes its line."""
    live = [change for change in changes if change.is_authored and _is_live(change.path)]
    added = [(change, found) for change in live for found in _assigned(change.added, change.path)]
    moved = {value for one in live for _, _, value in _assigned(one.removed, one.path)} if added else set()
    for change, (index, column, value) in added:
        line = change.added_numbers[index]
        if value not in moved and (change.path, line) not in reported and _takes_effect(change, line, column):
            text = f"May add a password: {change.path}:{line}"
            yield Finding("password", "warn", text, change.path, line, place="diff")


def holds_password(path: str, text: str) -> bool:
    """New or old, and even in a comment."""
    return _is_live(path) and any(_assigned(text, path))


def _is_live(path: str) -> bool:
    is_read = language_of(path) or suffix(path) in _OTHER_SUFFIXES or re.search(_DOCKERFILE, path)
    is_shown = re.search(_SHOWN_NOT_USED, re.sub(_JVM_PACKAGE, "", path))
    return bool(is_read) and not (is_test(path) or is_template(path) or is_shown)


def _assigned(text: str, path: str) -> Iterator[tuple[int, int, str]]:
    """Each value after the index of its line and the column just before it."""
    lowered = text.encode("ascii", "replace").lower().decode()  # one byte a character, so offsets hold
    bare = _BARE_IN_SETTINGS if suffix(path) in _UNQUOTED_SUFFIXES else ""
    if language_of(path) == "shell" or re.search(_DOCKERFILE, path):
        bare, lowered = _BARE_IN_SHELL, re.sub(r"(?m)^(env \w++) ", r"\1=", lowered)
    for word in _WORDS:
        index = place = line_start = 0
        for match in re.finditer(f"{word}{_GIVEN}(?:{_QUOTED}{bare})", lowered):
            value = text[slice(*match.span("quoted" if match["quoted"] else "bare"))]
            if _is_password(value, text, match):
                index += text.count("\n", place, match.start())
                line_start = text.rfind("\n", place, match.start()) + 1 or line_start
                place = match.start()
                yield index, match.end("given") - 1 - line_start, value


def _is_password(value: str, text: str, match: re.Match[str]) -> bool:
    if not (value.isascii() and re.match(_MADE_UP_BY_A_PERSON, value)) or re.search(_NO_PASSWORD, value):
        return False
    start = max(0, match.start() - _NAME_LENGTH)
    lead = text[start : match.start("given")].rpartition("\n")[2]
    name = re.split(r"[^\w/-]", lead)[-1]
    if "," in match["given"] and "env" not in lead.lower():  # a list, not a variable's default
        return False
    if ":" in match["given"] and re.search(_A_CHOICE, lead):
        return False
    if _means_something_else(name, value, text[start : match.end() + _NAME_LENGTH]):
        return False
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name)
    return names_a_secret(name) and may_be_secret(value) and not re.search(_ABOUT_A_PASSWORD, words)


def _means_something_else(name: str, value: str, around: str) -> bool:
    if name.lower() == "pwd":  # the working directory
        return "/" in value
    is_verdict = name.lower() == "pass" and re.search(_A_VERDICT, around)
    is_step = name.lower().endswith("pass") and re.match(_A_STEP_OR_STYLE, value)
    return bool(is_verdict or is_step or re.search(_A_ROUND, name))


def _takes_effect(change: Change, line: int, column: int) -> bool:
    """A comment or a docstring only shows how it is done."""
    if change.language:
        return change.new.masked[line - 1][column] not in (COMMENT, STRING)
    return not change.new.lines[line - 1][:_NAME_LENGTH].lstrip().startswith(("#", ";", "//", "iex>"))
