"""Scripted agents, who learn of the user's verdicts from the journal alone."""

import threading
from contextlib import suppress
from pathlib import Path

from apm_tui.adapters.registry import open_adapter
from apm_tui.core.board import Board, Record, Signs
from apm_tui.core.closures import closure_id
from apm_tui.core.decision import Decision
from apm_tui.core.errors import Failure
from apm_tui.core.model import Message
from apm_tui.core.text import one_line
from apm_tui.demo.desk import Desk
from apm_tui.demo.story import Progress
from apm_tui.demo.team import Team
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.watch_scan import stamp

LOOK_SECONDS = 0.5
PAUSE_SECONDS = 1.2


class ScriptedAgents:
    def __init__(self, folder: Path) -> None:
        self._workspace = Workspace(open_adapter(folder))
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="scripted agents", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once the move in hand is over, so the folder can then be removed."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def step(self) -> bool:
        """Answer the oldest verdict that still stands. False if there is none."""
        root = self._workspace.root
        progress = Progress.load(root)
        verdicts = [pair for pair in self._verdicts() if pair[0].id not in progress.answered]
        if not verdicts:
            return False
        decision, message = min(verdicts, key=lambda pair: pair[0].id)
        try:
            _answer(Team(Desk(root), progress), decision, message)
        except Failure as failure:
            # The user may have edited the project under us. A real Manager would note that too.
            progress = Progress.load(root)
            progress.working_notes.append(f"The script is stuck on {message.id}: {one_line(str(failure))}")
            Team(Desk(root), progress).write_records()
        progress.answered.append(decision.id)
        progress.save(root)
        return True

    def _verdicts(self) -> list[tuple[Decision, Message]]:
        snapshot = self._workspace.read()
        ids = [*(message.id for message in snapshot.messages), *map(closure_id, snapshot.stages)]
        board = Board(snapshot, Record(self._workspace.decisions.latest(ids)), Signs())
        return [
            (item.decision, item.message)
            for item in board.items
            if item.decision
            and item.decision.act in ("approve", "bounce")
            and item.decision.revision == item.message.revision
            and item.decision.delivery.result != "failed"
            and item.state != "stale"
        ]

    def _run(self) -> None:
        seen = None
        while not self._stopped.wait(LOOK_SECONDS):
            journal = stamp(str(self._workspace.journal.path))
            if journal != seen:
                seen = journal
                with suppress(OSError):  # the project's folder is gone, and may come back
                    while not self._stopped.wait(PAUSE_SECONDS) and self.step():
                        pass


def _answer(team: Team, decision: Decision, message: Message) -> None:
    bounced = decision.act == "bounce"
    words = decision.note or decision.text
    if message.kind == "closure":
        if bounced and message.stage:
            team.reopen(message.stage, words)
        return
    task = team.story.tasks.get(message.tasks[0]) if message.tasks else None
    if not task or task.id not in team.progress.dispatched or task.id in team.progress.done:
        return
    if message.kind == "task" and bounced:
        team.rewrite_prompt(task, words)
    elif message.kind == "task":
        team.work(task)
    elif bounced:
        team.rework(task, decision.text or words)  # only the whole text has the line comments
    else:
        team.accept(task)
