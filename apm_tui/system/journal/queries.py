"""Pieces of SQL that the queries of decisions and of versions share."""

import json
from collections.abc import Iterable

from apm_tui.system.journal.database import storable

_LONGEST_NEEDLE = 200  # SQLite limits a pattern's length, and the start of a text finds no fewer rows


def naming_tasks(table: str) -> str:
    """A condition for the rows that name any of `:tasks`. Only batches need their lists opened."""
    return f"""project = :project AND tasks IN (
        SELECT json_array(value) FROM json_each(:tasks) UNION
        SELECT batch.tasks FROM (SELECT DISTINCT tasks FROM {table} WHERE project = :project
            AND instr(tasks, ',')) AS batch, json_each(batch.tasks)
        WHERE value IN (SELECT value FROM json_each(:tasks)))"""


def as_json(names: Iterable[str]) -> str:
    """A list spelled as SQLite's json_array spells it."""
    return json.dumps([*map(storable, names)], ensure_ascii=False, separators=(",", ":"))


def like_for(needle: str) -> str:
    """Matches all that `glob_for` does and a little more, several times as fast."""
    return f"%{''.join(one if one.isascii() else '_' for one in needle[:_LONGEST_NEEDLE])}%"


def glob_for(needle: str) -> str:
    """Matches what holds the text in any letter case. SQLite's own LIKE and lower know only ASCII."""
    return f"*{''.join(map(_any_case, needle[:_LONGEST_NEEDLE]))}*"


def _any_case(character: str) -> str:
    cases = {one for one in (character, character.lower(), character.upper()) if len(one) == 1}
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character
