"""Passwords in a file of environment variables, where the name alone gives even a short one away."""

import re
from collections.abc import Iterator

from apm_tui.core.checks.source import Change
from apm_tui.core.secrets import SECRET_KEY_NAMES, is_placeholder, passwords_in_addresses

_SETTING = r"""(?m)^[ \t#]*+(?:export +)?([\w.-]++)[ \t]*+[=:][ \t]*+("[^"\n]*|'[^'\n]*|[^\s#]\S*)(.*)"""
_SECRET_NAME = (
    r"(?i)(?:passw(?:or)?d|passphrase|secret|token|(?<![a-z])(?:pass|pwd?)"
    rf"|(?:{SECRET_KEY_NAMES})_?key)"
    r"(?:_?\d+|_(?:prod(?:uction)?|live|staging|dev))?$"
)
_PUBLIC_NAME = r"(?i)public|publishable|^(?:max|min|use|require|enable|show)_"
# A switch, a stock default, or a pointer to where the secret is really kept.
_NO_SECRET = (
    r"(?i)(?:true|false|none|null|todo|tbd|unset|x+|password|secret|token|test|dev|local|postgres|root)$"
    r"|(?:set|fill|insert|enter|put|add)[ _-]|\$[\w{(]|[`%]|[.~]{0,2}/|\w+://|encrypted:|enc\[|vault:|arn:"
)
_SHORTEST = 4


def passwords_added(change: Change) -> Iterator[int]:
    """Their lines in the new file. One that was only moved or quoted anew does not count."""
    before = {value for line in change.removed.split("\n") for value in _passwords(line)}
    for index, line in enumerate(change.added.split("\n")):
        if not before.issuperset(_passwords(line)):
            yield change.added_numbers[index]


def _passwords(line: str) -> Iterator[str]:
    yield from (match[1] for match in passwords_in_addresses(line))
    if setting := re.match(_SETTING, line):
        name, value, rest = setting[1], setting[2].lstrip("\"'"), setting[3]
        is_remark = line.lstrip().startswith("#") and rest.strip("\"' ")
        if names_a_secret(name) and may_be_secret(value) and not is_remark:
            yield value


def names_a_secret(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name[-80:])) and not re.search(_PUBLIC_NAME, name)


def may_be_secret(value: str) -> bool:
    return len(value) >= _SHORTEST and not (is_placeholder(value) or re.match(_NO_SECRET, value))
