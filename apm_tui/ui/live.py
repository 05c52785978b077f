"""From a file event to a new Board, and afterwards to all that needs git or a terminal."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core.board import Board
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.model import Document
from apm_tui.core.verdicts import is_handing_off
from apm_tui.system.watcher import Watcher
from apm_tui.ui.jobs import PAINT_FIRST

if TYPE_CHECKING:
    from apm_tui.mediator.courier import Presence
    from apm_tui.mediator.evidence import Evidence, Seen
    from apm_tui.mediator.gates import RunningGate
    from apm_tui.ui.dashboard import Dashboard

_QUIET = 0.003  # seconds; agents write in bursts
_SECOND_LOOK = 0.25  # how long an emptied or half-written file has to come back
_LONGEST_BURST = 1.0
_TICK = 4.0


class _Pace(NamedTuple):
    """How often git is asked about edits that no watched file shows."""

    share: float  # of the time
    least: float
    most: float = 120.0

    def pause_after(self, seconds: float) -> float:
        return min(self.most, max(self.least, seconds / self.share))


_AT_REST, _IN_USE = _Pace(0.0003, 12.0), _Pace(0.02, 3.0)


class Live:
    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self._mediator = app.mediator
        self._watcher = Watcher(self._heard)
        self._changed = asyncio.Event()
        self._evidence: dict[str, Evidence] = {}
        self._outdated: set[str] = set()
        self._seen: Seen = {}  # the work read in this round of examining
        self._wanted: str | None = None
        self._unrecorded = [app.board]  # shown, but not yet in the history
        self._burst_began = self._poll_due = self._ages_due = 0.0
        self._git_asked, self._git_took = time.monotonic(), 0.0
        self._ticking: asyncio.Task[None] | None = None
        self.presence: dict[str, Presence] = {}
        self.edited: list[Document] = []
        self.running: dict[str, RunningGate] = {}  # by subject
        self.attempted: dict[str, object] = {}  # what gates last ran on by themselves, by subject

    @property
    def health(self) -> tuple[str, str]:
        return self._watcher.health

    @property
    def waiting(self) -> int:
        return len(self._app.board.pending) + len(self.edited) + len(self.asking) + len(self.to_bind_again)

    @property
    def asking(self) -> list[str]:
        """The agents whose pane shows a dialog."""
        return [slug for slug, presence in self.presence.items() if presence.state == "needs you"]

    @property
    def to_bind_again(self) -> list[str]:
        """The agents whose Handoff is through, and whose successor has no pane yet."""
        left = (slug for slug, presence in self.presence.items() if presence.state == "handed off")
        return [slug for slug in left if not is_handing_off(self._app.board, slug)]

    @property
    def started(self) -> bool:
        return self._ticking is not None

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._watcher.start()
        self.examine_again()
        self._app.jobs.start("follow", self._follow)
        self._ticking = asyncio.create_task(self._tick())

    def stop(self) -> None:
        if self._ticking:
            self._ticking.cancel()
        self._watcher.stop()

    def reload(self) -> None:
        self._changed.set()
        if self._app.live is self:
            self._app.jobs.start("load", self._load)

    def record(self, board: Board) -> None:
        """A new Board is on screen, so all that follows from one is due."""
        self._unrecorded.append(board)
        self._app.jobs.start("follow", self._follow)

    def evidence(self, subject_id: str, *, selected: bool = False) -> "Evidence | None":
        """What is known so far, if it is about the message as it reads now."""
        known = self._evidence.get(subject_id)
        if selected and subject_id != self._wanted:
            self._wanted = subject_id
            if self.started and (not known or subject_id in self._outdated):
                self._app.jobs.start("examine", self._examine)
        item = self._app.board.item(subject_id)
        before = known.subject.message if known else None
        return None if item and (not before or before.revision != item.message.revision) else known

    def take(self, evidence: "Evidence") -> None:
        self._evidence[evidence.subject.id] = evidence

    def examine_again(self) -> None:
        self._outdated, self._seen = set(self._evidence), {}
        self._app.jobs.start("examine", self._examine)

    def user_acted(self) -> None:
        if self.started:
            self._look_if_due(_IN_USE)

    def look_at_panes(self) -> None:
        def take(presence: "dict[str, Presence]") -> None:
            self.presence = presence
            self._app.alerts.announce()

        self._app.later("presence", self._mediator.courier.presence, take)

    def _heard(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            if not self._changed.is_set():
                self._loop.call_soon_threadsafe(self.reload)

    async def _load(self) -> None:
        await asyncio.sleep(_QUIET)
        deadline = time.monotonic() + _SECOND_LOOK
        while True:
            self._changed.clear()
            board = await asyncio.to_thread(self._mediator.load)
            if not _only_lost(self._app.board, board) or time.monotonic() >= deadline:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), deadline - time.monotonic())
        if self._app.live is self:
            self._app.show_board(board)

    async def _follow(self) -> None:
        await asyncio.sleep(PAINT_FIRST)
        self._watch()
        self._app.alerts.announce()
        boards, self._unrecorded = self._unrecorded or [self._app.board], []
        self.edited = await asyncio.to_thread(self._remember, boards)
        if await self._burst_goes_on():
            return
        self.examine_again()
        await self._ask_git(partial(self._mediator.ask_git, self._app.board))
        self._watch()
        await asyncio.to_thread(lambda: self._mediator.courier)
        self.look_at_panes()

    async def _burst_goes_on(self) -> bool:
        """Writes come in bursts, ours among them, and git need only be asked after the last."""
        self._burst_began = self._burst_began or time.monotonic()
        await asyncio.sleep(PAINT_FIRST)
        if self._unrecorded and time.monotonic() - self._burst_began < _LONGEST_BURST:
            return True
        self._burst_began = 0.0
        return False

    def _look_if_due(self, pace: _Pace) -> None:
        is_due = time.monotonic() >= self._git_asked + pace.pause_after(self._git_took)
        if is_due and not self._app.jobs.running("look"):
            self._app.jobs.start("look", self._look)

    async def _look(self) -> None:
        await asyncio.sleep(PAINT_FIRST)
        mediator, board = self._mediator, self._app.board
        # A prompt's work shows only while it is selected, and `ask_git` sees that work begin.
        prompts = {item.message.id for item in board.pending if item.message.kind == "task"} - {self._wanted}
        shown = [evidence for name, evidence in self._evidence.items() if name not in prompts]
        located = [*self._app.view.own_work(), *((one.subject, one.work) for one in shown)]
        await self._ask_git(
            lambda: (
                mediator.ask_git(board)
                or mediator.works.were_edited(located)
                or mediator.examiner.plain_folder_was_edited(shown)
            )
        )

    async def _ask_git(self, has_news: Callable[[], bool]) -> None:
        self._git_asked = started = time.monotonic()
        if await asyncio.to_thread(has_news):
            self.reload()
        self._git_asked, self._git_took = time.monotonic(), time.monotonic() - started

    def _remember(self, boards: list[Board]) -> list[Document]:
        history = self._mediator.history
        try:
            for board in boards:
                history.observe(board)
            return history.edited(boards[-1])
        except Refusal:
            return []  # a workspace that we cannot write to can still be viewed

    def _watch(self) -> None:
        workspace = self._mediator.workspace
        polled = [workspace.user_state.path]
        if "works" in self._mediator.made:
            polled += self._mediator.works.watched_files()
        self._watcher.watch([*workspace.adapter.watches(), (workspace.journal.path, False)], polled)

    async def _examine(self) -> None:
        while subject_id := self._next_to_examine():
            self._outdated.discard(subject_id)
            try:
                self._evidence[subject_id] = await asyncio.to_thread(
                    self._gather, self._app.board, subject_id
                )
            except Failure:
                if subject_id != self._wanted:
                    raise
                self._wanted = None  # it has gone since it was selected
                continue
            self._app.evidence_arrived(self._evidence[subject_id])
        self._seen = {}
        self._watch()

    def _next_to_examine(self) -> str | None:
        ids = [*filter(None, [self._wanted]), *(item.message.id for item in self._app.board.pending)]
        self._evidence = {name: self._evidence[name] for name in ids if name in self._evidence}
        return next((name for name in ids if name in self._outdated or name not in self._evidence), None)

    def _gather(self, board: Board, subject_id: str) -> "Evidence":
        evidence = self._mediator.examiner.examine(board.subject(subject_id), self._seen)
        if not board.snapshot.read_only:
            with suppress(Refusal):
                self._mediator.works.remember(evidence.subject, evidence.work)
        return evidence

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK)
            now = time.monotonic()
            if self.presence:
                self.look_at_panes()
            if (every := self._mediator.workspace.adapter.poll_seconds) and now >= self._poll_due:
                self._poll_due = now + every
                self.reload()
            self._look_if_due(_AT_REST)
            if now >= self._ages_due:
                self._ages_due = now + 30
                self._app.alerts.check_silence()
                self._app.redraw()


def _only_lost(before: Board, after: Board) -> bool:
    """Files are emptied and then written, so a loss with nothing gained may not last."""
    had, has = ({(item.message.id, item.message.revision) for item in one.items} for one in (before, after))
    if has - had:
        return False
    return bool(had - has) or any(old > new for old, new in zip(_health(before), _health(after), strict=True))


def _health(board: Board) -> tuple[int, ...]:
    tasks = board.snapshot.tasks
    unreadable = len(board.unreadable)
    return sum(task.in_plan for task in tasks), sum(task.status != "planned" for task in tasks), -unreadable
