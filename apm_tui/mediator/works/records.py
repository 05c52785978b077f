"""Where some work is said to be, and where the journal saw it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.core.model import WorkRef
from apm_tui.core.work import Mark, Subject
from apm_tui.mediator.workspace import Workspace


def references(subject: Subject) -> list[WorkRef]:
    """The message's own first. A Stage has none: its work is on the base branch."""
    owners = () if subject.stage else (subject.message, *subject.tasks)
    return [owner.work for owner in owners if owner and any(owner.work)]


class Record(NamedTuple):
    at: float
    tasks: tuple[str, ...]
    marks: tuple[Mark, ...]
    decided: bool = False


class Records:
    def __init__(self, workspace: Workspace) -> None:
        self._decisions = workspace.decisions
        self._shelf = workspace.shelf("marks")

    def remember(self, subject: Subject, marks: tuple[Mark, ...]) -> None:
        """Under each Task, since a Task of a batch is later opened alone."""
        if subject.stage or not marks:
            return
        tasks = [task.id for task in subject.tasks]
        for task in tasks:
            known = self._shelf.get(task)
            if not known or _record(known).marks != marks:
                with suppress(Refusal):  # a read-only workspace can still be viewed
                    listed = [mark._asdict() for mark in marks]
                    self._shelf.put(task, {"at": time.time(), "tasks": tasks, "marks": listed})

    def of(self, tasks: Sequence[str]) -> list[Record]:
        """Newest first."""
        if not tasks:
            return []
        decided = [
            Record(decision.at, decision.tasks, decision.marks, decided=True)
            for decision in self._decisions.lately_about(tasks)
            if decision.marks and not decision.message.startswith("stage/")
        ]
        remembered = [_record(known) for task in tasks if (known := self._shelf.get(task))]
        return sorted(remembered + decided[::-1], key=lambda record: -record.at)

    def everything(self) -> list[Record]:
        return [_record(known) for known in self._shelf.all().values()]


def _record(known: dict[str, Any]) -> Record:
    return Record(known["at"], tuple(known["tasks"]), tuple(Mark(**mark) for mark in known["marks"]))
