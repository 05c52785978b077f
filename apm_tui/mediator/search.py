"""One search over Tasks, messages past and present, Memory and the journal."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.secrets import find_secrets, redact
from apm_tui.core.text import one_line
from apm_tui.mediator.mediator import Mediator

MOST_PER_KIND = 50
_BEFORE, _AFTER = 24, 100  # characters shown around a match
_SECRET_REACH = 250_000  # characters around a match in which a secret that touches it may lie


class Hit(NamedTuple):
    kind: str
    title: str
    line: str
    source: str  # Markdown, with any secrets still in it
    subject: str = ""  # set where there is evidence to open

    @property
    def text(self) -> str:
        return redact(self.source)


class Search:
    """Made once for a run of queries, so that a query that only grew passes over what missed before."""

    def __init__(self, mediator: Mediator, board: Board) -> None:
        self._board = board
        self._mediator = mediator
        self._missed: dict[str, str] = {}  # by document or Task: a query that it does not hold

    def find(self, query: str) -> list[Hit]:
        if not (query := query.strip()):
            return []
        pattern = re.compile(re.escape(query), re.IGNORECASE)
        sources = (
            self._tasks(query, pattern),
            self._messages(query),
            self._memory(query, pattern),
            self._journal(query),
        )
        return [hit for source in sources for hit in islice(_matching(source, pattern), MOST_PER_KIND)]

    def _has_missed(self, name: str, query: str) -> bool:
        return name in self._missed and self._missed[name] in query

    def _tasks(self, query: str, pattern: re.Pattern[str]) -> Iterator[Hit]:
        for task in self._board.snapshot.tasks:
            if self._has_missed(name := f"task/{task.id}", query):
                continue
            title, text = f"{task.id} {task.title}", f"{task.brief}\n{task.agent or ''}"
            if pattern.search(title) or pattern.search(text):
                yield Hit("task", title, task.label or task.status, text, name)
            else:
                self._missed[name] = query

    def _messages(self, query: str) -> Iterator[Hit]:
        board = self._board
        for message, state, *_ in board.items:
            title = f"{message.id} {wording.topic(board, message)}"
            yield Hit("message", title, state, message.body, message.id)
        # Those that still stand are among them, and must not use up the room of the earlier ones.
        for version in self._mediator.versions.containing(query, MOST_PER_KIND + len(board.items)):
            item = board.item(version.source)
            if not item or item.message.revision != version.revision:
                yield Hit("earlier", f"{version.source} {', '.join(version.tasks)}", "", version.text)

    def _memory(self, query: str, pattern: re.Pattern[str]) -> Iterator[Hit]:
        adapter = self._mediator.workspace.adapter
        logs = {path for task in self._board.snapshot.tasks for path in task.logs if path.endswith(".md")}
        for path, title, group, _ in self._board.snapshot.documents:
            if self._has_missed(path, query):
                continue
            # Logs come in thousands, and one whose file lacks the words need not be parsed.
            text = adapter.files.text(path) if path in logs else None
            if pattern.search(title) or pattern.search(text or adapter.document(path)):
                yield Hit("memory", title, group, adapter.document(path))
            else:
                self._missed[path] = query

    def _journal(self, query: str) -> Iterator[Hit]:
        for decision in self._mediator.workspace.decisions.containing(query, 4 * MOST_PER_KIND):
            title = f"{wording.decided(decision)}: {wording.decided_on(decision)}"
            yield Hit("journal", title, "", wording.decision_markdown(decision))


def _matching(candidates: Iterator[Hit], pattern: re.Pattern[str]) -> Iterator[Hit]:
    for hit in candidates:
        if pattern.search(hit.title) and pattern.search(title := redact(hit.title)):
            yield hit._replace(title=title)
        elif line := _excerpt(hit, pattern):
            yield hit._replace(title=redact(hit.title), line=line)


def _excerpt(hit: Hit, pattern: re.Pattern[str]) -> str:
    """The words around the first match that is not inside a secret."""
    if not (found := pattern.search(text := hit.source)):
        return ""
    # Blanked before it is cut: half a token no longer looks like one.
    near = text[max(0, found.start() - _SECRET_REACH) : found.end() + _SECRET_REACH]
    if find_secrets(near) and not (found := pattern.search(text := hit.text)):
        return ""
    before = text[max(0, found.start() - _BEFORE) : found.start()]
    if len(before) == _BEFORE:
        before = before.rpartition("\n")[2] if "\n" in before else "…" + before.partition(" ")[2]
    around = before + text[found.start() : found.end() + _AFTER]
    return one_line(re.sub(r"(?m)\*\*|`|^#+ |^[-*] ", "", around)) or one_line(around)
