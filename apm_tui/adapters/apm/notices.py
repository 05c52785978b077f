"""How a bus file is worded, where it has none of the parts of a prompt or a report.

A real message that passed for a notice would be lost, so any sign of work outweighs idle words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.adapters.apm.frontmatter import Keys
from apm_tui.adapters.apm.housekeeping import is_housekeeping
from apm_tui.adapters.apm.ids import leading_id, mentions
from apm_tui.adapters.apm.markdown import Section, field, plain
from apm_tui.adapters.apm.names import is_nothing
from apm_tui.adapters.apm.phrasing import asks, defers, is_about_relay, is_idle_phrase, raises_a_matter
from apm_tui.adapters.apm.statuses import meaning, outcome_of
from apm_tui.adapters.apm.vocabulary import TASK_WORDS, role, words

_WORK_PARTS = ("objective", "steps", "validation", "output")
_LONGEST_NOTICE = 2000
_LONGEST_UNHEADED = 400
_SHORTEST_NEWS = 3  # words
_LONGEST_VALUE = 3  # words, in a line of a header such as `**Stage:** 2`


class Remark(NamedTuple):
    """A short text with no parts. Whether it is a message depends on the project."""

    title: str
    sentences: tuple[str, ...]
    asks: bool  # it gives an order, puts a question or tells of trouble
    as_bus: bool  # it is headed as the bus itself, and not as a message
    withholds: bool  # it puts off the Task in the very place where it names it


def remark_of(keys: Keys, lines: Sequence[str], parts: Sequence[Section]) -> Remark | None:
    title = parts[0].title if parts else keys.get("title", "")
    if sum(map(len, lines)) > _LONGEST_NOTICE or "handoff" in title.lower() or _has_work(lines, parts):
        return None
    title = title[:_LONGEST_NOTICE]
    said = [plain(line) for line in lines if not line.startswith("#") and not _is_header(line)]
    sentences = [one for line in said for one in re.split(r"(?<=[.!?]) |(?<=[。！？])", line) if words(one)]
    naming = keys.get("task") or next(filter(mentions, [title, *sentences]), "")
    return Remark(
        title,
        tuple(sentences),
        any(asks(one) or raises_a_matter(one) for one in [title, *sentences]),
        "bus" in words(title) and not mentions(title),
        defers(naming[:200], keys.get("status", "")[:200]),
    )


def says_idle(
    keys: Keys, declared: bool, lines: Sequence[str], parts: Sequence[Section], remark: Remark | None
) -> bool:
    """Whether the file says outright that it holds nothing, which is so whatever the Tracker says."""
    status, task = plain(keys.get("status", "")[:200]).replace("_", " "), plain(keys.get("task", "")[:200])
    if meaning(status) == "idle" or is_idle_phrase(status):
        return not _has_work(lines, parts)
    if declared or outcome_of(status) or (remark and remark.asks):
        return False
    if _is_only_housekeeping(keys, lines, parts):
        return True
    if not remark:
        return False
    if not task and any(name.startswith("last_") and leading_id(keys[name])[0] for name in keys):
        return True
    if any(_is_news(clause) for one in remark.sentences for clause in _clauses(one)):
        return False  # whether it matters is for the Tracker to show
    if remark.as_bus:
        said = [remark.title, task, status, *remark.sentences]
        is_blank = is_nothing(task) if task else not remark.sentences
        return is_blank or any(is_idle_phrase(clause) for one in said for clause in _clauses(one))
    if not (remark.title or remark.sentences or keys):
        return True
    if len(remark.sentences) == 1 and words(remark.sentences[0]) == ["none"]:
        return len(parts) <= 1
    if mentions(remark.title) or sum(map(len, remark.sentences)) > _LONGEST_UNHEADED:
        return False
    opening = next((one for one in remark.sentences if not role(field(one)[0])), "")
    return any(map(is_idle_phrase, [*_clauses(remark.title), task, opening]))


def _is_only_housekeeping(keys: Keys, lines: Sequence[str], parts: Sequence[Section]) -> bool:
    text = "\n".join([*(f"{name} {value}" for name, value in keys.items()), *lines])
    # To a successor, `No tasks are active` is news.
    is_handoff = bool(parts) and "handoff" in parts[0].title.lower()
    return is_housekeeping(text) and not (is_handoff and {*words(text)} & {*TASK_WORDS})


def _is_news(clause: str) -> bool:
    """It says something, and not about the relay."""
    is_long = len(words(clause)) >= _SHORTEST_NEWS
    return is_long and not (is_about_relay(clause) or is_idle_phrase(clause) or is_housekeeping(clause))


def _has_work(lines: Sequence[str], parts: Sequence[Section]) -> bool:
    labels = [part.title for part in parts] + [field(line)[0] or line for line in lines[:60]]
    return any(role(label) in _WORK_PARTS for label in labels)


def _is_header(line: str) -> bool:
    label, value = field(line)
    known = role(label)
    return known in ("agent", "phase", "log") or (bool(known) and len(words(value)) <= _LONGEST_VALUE)


def _clauses(text: str) -> list[str]:
    return re.split(r"(?:\.(?![0-9])|[:;,(—–]) ?| - | and ", text)
