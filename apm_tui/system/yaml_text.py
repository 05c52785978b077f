"""YAML as models write it: every scalar stays text, so that `1.10` is not 1.1."""

import yaml

from apm_tui.system.files import MAX_NESTING, Unreadable, limit_values

TOO_DEEP = f"nests YAML more than {MAX_NESTING} deep"

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class InvalidYaml(Unreadable):
    """Ordinary broken YAML, which a caller may still read line by line."""


def load_yaml(text: str) -> object:
    """Raises InvalidYaml for bad syntax, and plain Unreadable past a limit."""
    limit_values(text, (",", "[", "{", "- ", ": ", "? "))
    try:
        _check_limits(text)
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else None
        # libyaml looks ahead, and so can meet its own, higher limit before we meet ours.
        if "maximum nesting" in (cause := str(getattr(error, "problem", None) or error)):
            raise Unreadable(TOO_DEEP, line) from error
        raise InvalidYaml(f"is not valid YAML: {cause}", line) from error


def _check_limits(text: str) -> None:
    depth = 0
    anchors: set[str] = set()
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else None
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise Unreadable(TOO_DEEP, line)
        anchor = getattr(event, "anchor", None)
        # An alias with no anchor is only a value that starts with `*`: invalid YAML, not an attack.
        if isinstance(event, yaml.AliasEvent):
            if anchor in anchors:
                raise Unreadable("uses YAML aliases, which are not expanded", line)
        elif anchor:
            anchors.add(anchor)
