"""YAML and JSON that a model wrote: any key may be missing, spelt otherwise, or hold another shape."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from apm_tui.core.model import Problem, Task, TaskStatus
from apm_tui.core.text import listed, shortened

Table = Mapping[str, object]

NO_STATUS = "no status"

_LONGEST_WORD = 200
_NOTHING = {"null", "Null", "NULL", "~"}
_MEANINGS: dict[TaskStatus, str] = {
    "done": "done complete completed finished success succeeded passed",
    "active": "in_progress inprogress active running started wip implementing testing reviewing in_review",
    "ready": "pending todo to_do ready not_started queued planned",
    "waiting": "blocked waiting needs_approval",
    "failed": "failed failure error needs_revision needs_replan",
}
_STATUSES = {name: status for status, names in _MEANINGS.items() for name in names.split()}
_DROPPED = {"archived", "cancelled", "canceled", "skipped", "removed", "superseded", "obsolete"}


def folded(written: str) -> str:
    """To compare, never to show: full-width letters, digits and marks become the usual ones."""
    # Only its start, since a long run of accents takes quadratic time.
    return unicodedata.normalize("NFKC", written[:_LONGEST_WORD]) + written[_LONGEST_WORD:]


@lru_cache(maxsize=1024)
def word(written: str) -> str:
    """`In Progress`, `inProgress` and `in-progress (half way)` are all `in_progress`."""
    head = re.split(r"[(#,;:]| [-–—] ", folded(written[:_LONGEST_WORD]), maxsplit=1)[0]
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", head).lower()))


def status_of(written: str) -> TaskStatus:
    """Work that has not begun is `ready`; only the caller knows whether it has to wait."""
    return _STATUSES.get(word(written), "unknown")


def settled(written: str) -> bool:
    """Nothing more will be done about it: it is done, or was dropped."""
    return status_of(written) == "done" or word(written) in _DROPPED


def unknown_statuses(path: str, tasks: Iterable[Task]) -> Iterator[Problem]:
    """One Problem for each word, however many Tasks have it."""
    having: dict[str, list[str]] = {}
    for task in tasks:
        if task.status == "unknown" and task.label != NO_STATUS and not settled(task.label):
            having.setdefault(shortened(task.label, 60), []).append(task.id)
    for label, names in having.items():
        yield Problem(
            path, None, f"The status `{label}` is unknown and does not count as done: {listed(names)}"
        )


def table(value: object) -> Table:
    return {word(key): inner for key, inner in value.items()} if isinstance(value, dict) else {}


def text(value: object) -> str:
    if isinstance(value, str):
        return "" if value in _NOTHING else value.strip()
    if isinstance(value, bool):
        return str(value).lower()
    return "; ".join(texts(value)) if isinstance(value, list | dict) else ""


def texts(value: object) -> tuple[str, ...]:
    """A list's items. An unquoted sentence with `: ` in it loads as a mapping, and is put together again."""
    if isinstance(value, dict):
        return tuple(f"{key}: {said}" if (said := text(inner)) else key for key, inner in value.items())
    return tuple(filter(None, map(text, value if isinstance(value, list) else [value])))


def first(fields: Table, *keys: str) -> str:
    for key in keys:
        if key in fields and (said := text(fields[key])):
            return said
    return ""


def truth(value: object) -> bool | None:
    """None for whatever is neither, such as null or "skipped"."""
    said = word(text(value))
    if said in ("true", "yes", "pass", "passed", "passing", "ok", "success"):
        return True
    return False if said in ("false", "no", "fail", "failed", "failing") else None


def records(value: object, bare: str) -> list[Table]:
    """Entries that have an `id`, from a list or from a mapping by id. A mere text is its `bare` field."""

    def record(entry: object) -> Table:
        return table(entry) if isinstance(entry, dict) else {bare: entry}

    if isinstance(value, dict):
        return [{**record(entry), "id": key} for key, entry in value.items()]
    return [record(entry) for entry in value if entry] if isinstance(value, list) else []
