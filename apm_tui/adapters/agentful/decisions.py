"""The open questions of decisions.json, in either of its shapes or both at once."""

from typing import NamedTuple

from apm_tui.adapters.loose import Table, first, folded, records, table, text, texts, truth, word
from apm_tui.adapters.markup import blocks, bullets, labelled, section
from apm_tui.core.text import digest, one_line
from apm_tui.system.files import Unreadable
from apm_tui.system.json_text import load_json

_ANSWER = ("answer", "resolution", "chosen", "selected_option")


class Question(NamedTuple):
    id: str
    title: str
    body: str
    options: tuple[str, ...]
    blocking: tuple[str, ...]


class Decisions(NamedTuple):
    open: tuple[Question, ...] = ()
    page: str = ""  # every decision, as Markdown


def parse_decisions(content: str) -> Decisions:
    loaded = load_json(content)
    if not isinstance(loaded, dict | list):
        raise Unreadable("holds no decisions: it is not a JSON object", 1)
    fields = table(loaded) if isinstance(loaded, dict) else {"pending": loaded}
    listed = _entries(fields, "pending", "decisions")
    history = _entries(fields, "resolved", "resolved_history") + list(filter(_has_answer, listed))
    answered = {folded(_id(entry)): entry for entry in history}
    # An answer with no id of its own is the bare id, or repeats the question.
    unnumbered = {_asks(entry): entry for entry in history if not first(entry, "id", "decision_id")}
    asked: dict[str, Question] = {}
    for entry in listed:
        earlier = (
            answered.get(folded(_id(entry))) or unnumbered.get(_id(entry)) or unnumbered.get(_asks(entry))
        )
        if not earlier or _reuses_id(entry, earlier):
            asked.setdefault(folded(_id(entry)), _question(entry))
    answers = labelled(
        *((_asks(entry), first(entry, *_ANSWER, "decision") or "answered") for entry in answered.values())
    )
    page = blocks(section("Open", bullets(one.title for one in asked.values())), section("Answered", answers))
    return Decisions(tuple(asked.values()), page or "No decision has been asked for.")


def _entries(fields: Table, *keys: str) -> list[Table]:
    return [entry for key in keys for entry in records(fields.get(key), "question")]


def _id(entry: Table) -> str:
    return one_line(first(entry, "id", "decision_id")) or digest(first(entry, "question", "title"))[:8]


def _asks(entry: Table) -> str:
    return one_line(first(entry, "question", "title", "description")) or _id(entry)


def _has_answer(entry: Table) -> bool:
    closed = word(first(entry, "status")) in ("resolved", "answered", "decided", "closed")
    return closed or truth(entry.get("resolved")) is True or bool(first(entry, *_ANSWER))


def _reuses_id(entry: Table, earlier: Table) -> bool:
    """Another question, asked after that id was answered: models number from 001 again."""
    asked, resolved = first(entry, "timestamp"), first(earlier, "timestamp_resolved")
    return bool(resolved) and asked[:19] > resolved[:19] and _asks(entry) != _asks(earlier)


def _question(entry: Table) -> Question:
    offered = entry.get("options")
    options = tuple(filter(None, map(_option, offered))) if isinstance(offered, list) else texts(offered)
    blocking = texts(entry.get("blocking")) if truth(entry.get("blocking")) is None else ()
    body = blocks(
        first(entry, "question", "title", "description"),
        section("Context", first(entry, "context")),
        section("Options", bullets(options)),
        section("Recommended", first(entry, "recommendation", "recommended")),
        section("Blocks", bullets(blocking)),
    )
    return Question(_id(entry), _asks(entry), body, options, blocking)


def _option(option: object) -> str:
    fields = table(option)
    named = (first(fields, "label", "name", "title", "text", "option", "value"), first(fields, "description"))
    return ": ".join(filter(None, named)) or text(option)
