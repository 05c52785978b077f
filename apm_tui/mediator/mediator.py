"""Loads the Board, and holds the other use cases, each of which is imported when first needed."""

import threading
from collections.abc import Callable
from functools import wraps
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from apm_tui.adapters.base import Adapter
from apm_tui.adapters.registry import open_adapter
from apm_tui.core.board import Board, Record, Signs, writing_of
from apm_tui.core.closures import closure_id
from apm_tui.core.model import Problem, Snapshot
from apm_tui.core.verdicts import standing_approval
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.folders import OUR_FOLDER
from apm_tui.system.journal.versions import Versions

if TYPE_CHECKING:
    from apm_tui.mediator.courier import Courier
    from apm_tui.mediator.decider import Decider
    from apm_tui.mediator.dispatcher import Dispatcher
    from apm_tui.mediator.evidence import Examiner
    from apm_tui.mediator.gates import Gates
    from apm_tui.mediator.history import History
    from apm_tui.mediator.review import Reviews
    from apm_tui.mediator.works import Works

T = TypeVar("T")


def _once(make: Callable[["Mediator"], T]) -> Callable[["Mediator"], T]:
    """Like cached_property, which lets two threads each make their own."""

    @wraps(make)
    def get(mediator: "Mediator") -> T:
        if make.__name__ not in mediator.made:
            with mediator.making:
                if make.__name__ not in mediator.made:
                    mediator.made[make.__name__] = make(mediator)
        made: T = mediator.made[make.__name__]
        return made

    return get


class Mediator:
    def __init__(self, adapter: Adapter) -> None:
        self.workspace = Workspace(adapter)
        self.versions = Versions(self.workspace.journal)
        self.made: dict[str, Any] = {}
        self.making = threading.RLock()
        self._reading = threading.Lock()
        self._reads = count(1)
        self._signs = Signs()

    @classmethod
    def open(cls, start: Path, system: str = "", plan: str = "") -> "Mediator":
        return cls(open_adapter(start, system, plan))

    def close(self) -> None:
        try:
            if "gates" in self.made:
                self.gates.stop_all()
        finally:
            if "works" in self.made:
                self.works.close()

    def load(self) -> Board:
        """The Board from the files and the journal, with what git last said."""
        with self._reading:
            snapshot = self.workspace.read()
            self.workspace.journal.fault = ""
            record = self._record(snapshot)
            board = Board(snapshot, record, self._signs, self._own_problems())
            board.number = next(self._reads)
            return board

    def load_fully(self) -> Board:
        board = self.load()
        if self.ask_git(board):
            return Board(board.snapshot, board.record, self._signs, self._own_problems())
        return board

    def ask_git(self, board: Board) -> bool:
        """Look for signs of work and for approved work that changed. True if the Board would differ."""
        items = Board(board.snapshot, board.record, Signs()).items
        approved = [
            (item.message, approval)
            for item in items
            if item.message.kind == "report" and (approval := standing_approval(item)) and approval.marks
        ]
        prompts = [
            message
            for message, state, *_ in items
            if message.kind == "task" and state != "stale" and not message.working
        ]
        working = {key: sign for key in map(writing_of, prompts) if (sign := self._signs.working.get(key))}
        if unknown := [prompt for prompt in prompts if writing_of(prompt) not in working]:
            found = self.works.signs_of_work([(board.subject(one.id), one.modified) for one in unknown])
            working |= {writing_of(one): sign for one, sign in zip(unknown, found, strict=True) if sign}
        changed = (
            approval.id
            for report, approval in approved
            if self.works.changed_since(board.subject(report.id), approval.marks)
        )
        signs = Signs(frozenset(changed), working)
        differs, self._signs = signs != self._signs, signs
        return differs

    def _record(self, snapshot: Snapshot) -> Record:
        began = self.workspace.journal.began()
        if began is None:
            return Record()
        decisions = self.workspace.decisions
        latest = decisions.latest(
            [*(message.id for message in snapshot.messages), *map(closure_id, snapshot.stages)]
        )
        newcomers = {message.route.to for message in snapshot.messages if message.later_route}
        return Record(latest, decisions.first_to(newcomers), self.versions.last_cleared(latest), began)

    def _own_problems(self) -> tuple[Problem, ...]:
        journal = self.workspace.journal
        problems = list(self.workspace.settings.problems)
        if journal.fault:
            problems.append(Problem(f"{OUR_FOLDER}/{journal.path.name}", None, journal.fault, "fail"))
        text = "is a damaged journal, kept aside. Its decisions no longer count"
        return (
            *problems,
            *(Problem(f"{OUR_FOLDER}/{path.name}", None, text) for path in journal.set_aside()),
        )

    @property
    @_once
    def works(self) -> "Works":
        from apm_tui.mediator.works import Works

        return Works(self.workspace)

    @property
    @_once
    def gates(self) -> "Gates":
        from apm_tui.mediator.gates import Gates

        return Gates(self.workspace, self.works)

    @property
    @_once
    def examiner(self) -> "Examiner":
        from apm_tui.mediator.evidence import Examiner

        return Examiner(self.workspace, self.works, self.gates)

    @property
    @_once
    def reviews(self) -> "Reviews":
        from apm_tui.mediator.review import Reviews

        return Reviews(self.workspace, self.works)

    @property
    @_once
    def courier(self) -> "Courier":
        from apm_tui.mediator.courier import Courier

        return Courier(self.workspace)

    @property
    @_once
    def decider(self) -> "Decider":
        from apm_tui.mediator.decider import Decider

        return Decider(self)

    @property
    @_once
    def dispatcher(self) -> "Dispatcher":
        from apm_tui.mediator.dispatcher import Dispatcher

        return Dispatcher(self)

    @property
    @_once
    def history(self) -> "History":
        from apm_tui.mediator.history import History

        return History(self.workspace, self.versions)
