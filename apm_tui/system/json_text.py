"""JSON as models write it: numbers stay text, as in our YAML, so that the id `1.10` is not 1.1."""

import json
import re

from apm_tui.system.files import MAX_NESTING, Unreadable, limit_values


def load_json(text: str) -> object:
    """Raises Unreadable, with the line, for bad syntax or past the limit."""
    limit_values(text, (",", "[", "{"))
    if text.count("[") + text.count("{") > MAX_NESTING:
        _limit_depth(text)
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(f"is not valid JSON: {error.msg}", error.lineno) from error


def _limit_depth(text: str) -> None:
    depth = 0
    for token in re.finditer(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', text):
        depth += bool(token[1]) - bool(token[2])
        if depth > MAX_NESTING:
            line = text.count("\n", 0, token.start()) + 1
            raise Unreadable(f"nests JSON more than {MAX_NESTING} deep", line)
        if depth < 0:
            break
