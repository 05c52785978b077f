"""YAML as models write it: every scalar stays text, so that `1.10` is not 1.1."""

from collections.abc import Iterable

import yaml

from apm_tui.system.files import MAX_NESTING, Unreadable, limit_values

TOO_DEEP = f"nests YAML more than {MAX_NESTING} deep"

_INVALID = "is not valid YAML"
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class InvalidYaml(Unreadable):
    """Ordinary broken YAML, which a caller may still read line by line."""


def load_yaml(text: str) -> object:
    """Raises InvalidYaml for bad syntax, and plain Unreadable past a limit."""
    limit_values(text, (",", "[", "{", "- ", ": ", "? "))
    try:
        return _build(yaml.parse(text, _Loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else None
        # libyaml looks ahead, and so can meet its own, higher limit before we meet ours.
        if "maximum nesting" in (cause := str(getattr(error, "problem", None) or error)):
            raise Unreadable(TOO_DEEP, line) from error
        raise InvalidYaml(f"{_INVALID}: {cause}", line) from error


def _build(events: Iterable[yaml.Event]) -> object:
    """Built as the limits are checked. To check and then call `yaml.load` takes four times as long."""
    items: list[object] = []  # of the innermost open collection; a mapping's keys and values alternate
    outer: list[list[object]] = []
    anchors: set[str | None] = set()
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            anchors.add(event.anchor)
            items.append(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            anchors.add(event.anchor)
            outer.append(items)
            items = []
            if len(outer) > MAX_NESTING:
                raise Unreadable(TOO_DEEP, _line(event))
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = _mapping(items, event) if isinstance(event, yaml.MappingEndEvent) else items
            items = outer.pop()
            items.append(closed)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor in anchors:
                raise Unreadable("uses YAML aliases, which are not expanded", _line(event))
            # With no anchor it is only a value that starts with `*`.
            raise InvalidYaml(f"{_INVALID}: found undefined alias", _line(event))
        elif isinstance(event, yaml.DocumentStartEvent) and items:
            raise InvalidYaml(f"{_INVALID}: it holds a second document", _line(event))
    return items[0] if items else None


def _mapping(items: list[object], end: yaml.Event) -> dict[object, object]:
    try:
        return dict(zip(items[::2], items[1::2], strict=True))
    except TypeError as error:  # as in `name: {{placeholder}}`
        raise InvalidYaml(f"{_INVALID}: a key is not text", _line(end)) from error


def _line(event: yaml.Event) -> int | None:
    return event.start_mark.line + 1 if event.start_mark else None
