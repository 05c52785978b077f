"""TOML, within limits that keep a hostile file quick to refuse."""

from typing import Any

from apm_tui.system.files import Unreadable

_MOST_CHARACTERS = 100_000
_MOST_DOTS = 200


def load_toml(text: str) -> dict[str, Any]:
    """Raises Unreadable for bad syntax or past a limit."""
    import tomllib

    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(f"has {len(text):,} characters; the limit is {_MOST_CHARACTERS:,}")
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib's time and memory grow with the square of a dotted key's depth.
        if line.count(".") > _MOST_DOTS:
            raise Unreadable(f"has a line with more than {_MOST_DOTS} dots, which is the limit", number)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Unreadable(f"is not valid TOML: {error}") from error
