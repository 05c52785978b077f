"""What the agents' files used to say: messages, logs, and the documents that set the scope."""

import time
from collections.abc import Iterator

from apm_tui.core.board import Board
from apm_tui.core.diff import Diff
from apm_tui.core.model import Document
from apm_tui.core.secrets import redact
from apm_tui.core.text import clean, digest
from apm_tui.core.timeline import Timeline, Version, timeline
from apm_tui.core.work import Subject
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.journal.versions import Versions


class History:
    def __init__(self, workspace: Workspace, versions: Versions) -> None:
        self._workspace = workspace
        self._versions = versions
        self._looked_at = workspace.shelf("looked-at")
        self._latest: dict[str, Version] = {}
        self._project: object = None

    def observe(self, board: Board) -> None:
        """Keep whatever is new on this Board."""
        if board.snapshot.read_only:
            return
        project = board.record.began, board.snapshot.plan, board.snapshot.archives
        if project != self._project:
            self._project, self._latest = project, self._versions.latest()
        present = {version.source: version for version in self._present(board)}
        fresh = [
            version._replace(text=redact(clean(version.text)))
            for source, version in present.items()
            if source not in self._latest or self._latest[source].revision != version.revision
        ]
        fresh += [
            version._replace(revision="", at=time.time())
            for source, version in self._latest.items()
            if version.revision and version.kind != "log" and source not in present
        ]
        if fresh:
            self._versions.add(fresh)
        self._latest |= {version.source: version._replace(text="") for version in fresh}

    def timeline(self, subject: Subject) -> Timeline:
        tasks = [task.id for task in subject.tasks]
        decisions = self._workspace.decisions
        decided = decisions.about_tasks(tasks)
        if subject.stage or not tasks:
            decided += decisions.about_message(subject.id)
        still_open = any(task.status != "done" for task in subject.tasks)
        return timeline(self._versions.about_tasks(tasks), decided, time.time() if still_open else None)

    def edited(self, board: Board) -> list[Document]:
        """The scope documents that differ from when the user last looked; new ones start from now."""
        edited = []
        for document in board.snapshot.documents:
            if document.scope and not board.snapshot.read_only:
                looked_at = self._looked_at.get(document.path)
                if looked_at is None:
                    self._mark_seen(document, self._workspace.adapter.document(document.path))
                elif looked_at["digest"] != digest(self._workspace.adapter.document(document.path)):
                    edited.append(document)
        return edited

    def take_changes(self, document: Document) -> Diff:
        """What changed since the user last looked, which from now on is this text."""
        from difflib import unified_diff

        from apm_tui.core.patch import parse_patch

        before = (self._looked_at.get(document.path) or {}).get("text", "")
        text = self._workspace.adapter.document(document.path)
        self._mark_seen(document, text)
        rows = [
            *unified_diff(before.split("\n"), redact(text).split("\n"), "a/page.md", "b/page.md", lineterm="")
        ]
        diff = parse_patch("\n".join(["diff --git a/page.md b/page.md", *rows, ""]) if rows else "")
        return diff._replace(files=tuple(file._replace(path=document.path) for file in diff.files))

    def _mark_seen(self, document: Document, text: str) -> None:
        self._looked_at.put(document.path, {"digest": digest(text), "text": redact(text)})

    def _present(self, board: Board) -> Iterator[Version]:
        now = time.time()
        # Only an unfinished Task's log is still at risk of being overwritten.
        watched = {task.id for task in board.snapshot.tasks if task.logs and task.status != "done"}
        watched.update(
            task for message in board.snapshot.messages for task in message.tasks if task in board.tasks
        )
        for task in sorted(watched):
            for path in board.tasks[task].logs:
                if file := self._workspace.adapter.files.parsed(path, digest):
                    yield Version(path, file.value, min(now, file.modified), "log", (task,), file.text)
        for message, *_ in board.items:
            tasks = () if message.kind == "closure" else message.tasks
            at = min(now, message.modified or now)
            yield Version(message.id, message.revision, at, message.kind, tasks, message.body)
