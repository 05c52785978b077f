"""One search over Tasks, messages past and present, Memory and the journal."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.secrets import redact
from apm_tui.core.text import one_line
from apm_tui.mediator.mediator import Mediator

MOST_PER_KIND = 50
_BEFORE, _AFTER = 24, 100  # characters shown around a match


class Hit(NamedTuple):
    kind: str
    title: str
    line: str
    text: str  # Markdown
    subject: str = ""  # set where there is evidence to open


def search(mediator: Mediator, board: Board, query: str) -> list[Hit]:
    if not (query := query.strip()):
        return []
    pattern = re.compile(re.escape(query), re.IGNORECASE)
    sources = (
        _tasks(board),
        _messages(mediator, board, query),
        _memory(mediator, board),
        _journal(mediator, query),
    )
    return [hit for source in sources for hit in islice(_matching(source, pattern), MOST_PER_KIND)]


def _matching(candidates: Iterator[Hit], pattern: re.Pattern[str]) -> Iterator[Hit]:
    for hit in candidates:
        if not (pattern.search(hit.title) or pattern.search(hit.text)):
            continue
        # Blanked before it is cut: half a token no longer looks like one.
        hit = hit._replace(title=redact(hit.title), text=redact(hit.text))
        if pattern.search(hit.title):
            yield hit
        elif found := pattern.search(hit.text):
            before = hit.text[max(0, found.start() - _BEFORE) : found.start()]
            if len(before) == _BEFORE:
                before = before.rpartition("\n")[2] if "\n" in before else "…" + before.partition(" ")[2]
            around = before + hit.text[found.start() : found.end() + _AFTER]
            yield hit._replace(line=one_line(re.sub(r"(?m)\*\*|`|^#+ |^[-*] ", "", around)))


def _tasks(board: Board) -> Iterator[Hit]:
    for task in board.snapshot.tasks:
        text = f"{task.brief}\n{task.agent or ''}"
        yield Hit("task", f"{task.id} {task.title}", task.label or task.status, text, f"task/{task.id}")


def _messages(mediator: Mediator, board: Board, query: str) -> Iterator[Hit]:
    for message, state, *_ in board.items:
        yield Hit("message", f"{message.id} {wording.topic(board, message)}", state, message.body, message.id)
    for version in mediator.versions.containing(query, MOST_PER_KIND):
        item = board.item(version.source)
        if not item or item.message.revision != version.revision:
            yield Hit("earlier", f"{version.source} {', '.join(version.tasks)}", "", version.text)


def _memory(mediator: Mediator, board: Board) -> Iterator[Hit]:
    for document in board.snapshot.documents:
        yield Hit(
            "memory", document.title, document.group, mediator.workspace.adapter.document(document.path)
        )


def _journal(mediator: Mediator, query: str) -> Iterator[Hit]:
    for decision in mediator.workspace.decisions.page(limit=4 * MOST_PER_KIND, containing=query):
        title = f"{wording.decided(decision)}: {decision.message} {decision.title}"
        yield Hit("journal", title, "", wording.decision_markdown(decision))
