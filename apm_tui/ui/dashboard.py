"""Wires the window, the keys and the live Board together. It is the Shell that views talk to."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from inspect import isawaitable
from typing import TYPE_CHECKING, TypeVar

from apm_tui.core.board import Board
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.model import Level
from apm_tui.core.work import Work
from apm_tui.mediator.mediator import Mediator
from apm_tui.ui import bars
from apm_tui.ui.alerts import Alerts
from apm_tui.ui.dialogs import Dialogs
from apm_tui.ui.inputs import Input, Typed
from apm_tui.ui.jobs import Jobs
from apm_tui.ui.keymap import Keymap
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.kit.view import Option, Panel, View
from apm_tui.ui.live import Live
from apm_tui.ui.window import Size, Window

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence
    from apm_tui.ui.app import Terminal

T = TypeVar("T")
_VIEWS = {
    "inbox": "inbox.view:InboxView",
    "graph": "graph.view:GraphView",
    "stages": "stages:StagesView",
    "memory": "memory:MemoryView",
    "journal": "journal:JournalView",
}
_FLOWS = {"decide": "deciding", "agents": "agents", "move": "moving", "app": "navigating"}
_PATIENCE = 0.15  # seconds before we say what an action is waiting for


class Dashboard:
    """It can draw as soon as it is made, and acts once it has a terminal."""

    terminal: "Terminal"

    def __init__(
        self, mediator: Mediator, size: Size, colours: str | None, *, scripted: bool = False
    ) -> None:
        settings = mediator.workspace.settings
        self.mediator = mediator
        self.size = size
        self.scripted = scripted  # the demo's agents need nothing pasted
        self.board = mediator.load()
        self.keymap = Keymap(settings.keys)
        if settings.programs:
            _ = mediator.courier  # a wrong pattern stops us here, as any wrong setting does
        self.no_color = "NO_COLOR" in os.environ  # as Textual reads it
        self._few_colours = colours != "truecolor"
        self.palette = Palette("plain" if self.no_color else settings.theme, few_colours=self._few_colours)
        self.jobs = Jobs(self.redraw, self._report)
        self.live = Live(self)
        self.dialogs = Dialogs(self)
        self.alerts = Alerts(self)
        self.zoomed = False
        self.tab = "inbox"
        self.notice: bars.Notice | None = None
        self._inputs: asyncio.Queue[Input] = asyncio.Queue()
        self._waiting_for_input = False
        self._views: dict[str, View] = {}
        self._pushed: list[View] = []
        self._shown: tuple[View, Board] | None = None
        self._acting: asyncio.Task[None] | None = None
        if scripted:
            self.say("The agents here are scripted, and answer your verdicts by themselves")
        self.window = self._draw()

    def take_keys(self, terminal: "Terminal") -> None:
        self.terminal, self.size = terminal, Size(*terminal.size)
        self._acting = asyncio.create_task(self._act())

    def follow_files(self) -> None:
        self.live.start()
        self.later("warm up", _warm_up, lambda _: None)

    def stop(self) -> None:
        if acting := self._acting:
            self._acting = None
            acting.cancel()
        self.jobs.stop()
        self.live.stop()
        self.mediator.close()

    def resize(self, size: Size) -> None:
        if size != self.size:
            self.size = size
            self.redraw()

    @property
    def view(self) -> View:
        if self._pushed:
            return self._pushed[-1]
        if self.tab not in self._views:
            module, name = _VIEWS[self.tab].split(":")
            self._views[self.tab] = getattr(import_module(f"apm_tui.ui.views.{module}"), name)(self)
        return self._views[self.tab]

    @property
    def idle(self) -> bool:
        return self._waiting_for_input and self._inputs.empty() and not self.jobs.running()

    def enqueue(self, step: Input) -> None:
        self._inputs.put_nowait(step)
        self.live.user_acted()

    async def next_input(self) -> Input:
        self.redraw()
        self._waiting_for_input = True
        try:
            return await self._inputs.get()
        finally:
            self._waiting_for_input = False

    async def run_named(self, action_id: str) -> None:
        action = self.keymap.actions[action_id]
        if own := getattr(self.view, f"do_{action.id}", None):
            result = own()
        elif action.scope in _FLOWS:
            flows = import_module(f"apm_tui.ui.flows.{_FLOWS[action.scope]}")
            result = getattr(flows, f"do_{action.id}")(self)
        else:
            raise Refusal(f"“{action.help}” does not apply here")
        if isawaitable(result):
            await result

    async def _act(self) -> None:
        while True:
            try:
                step = await self.next_input()
                if isinstance(step, Typed):
                    self.notice = None
                    action = self.keymap.find(step.key, self.view.scope)
                    result: object = self.run_named(action.id) if action else None
                else:
                    result = step()
                if isawaitable(result):
                    await result
            except Exception as error:
                self._report(error)
                await asyncio.sleep(0)

    def click(self, x: int, y: int, *, twice: bool) -> None:
        self.enqueue(partial(self.window.click, x, y, twice, self._clicked))

    def wheel(self, x: int, y: int, lines: int) -> None:
        if panel := self.window.panel_at(x, y):
            self.enqueue(partial(panel.page.scroll, lines))

    def _clicked(self, panel: Panel, twice: bool) -> object:
        if dialog := self.dialogs.open:
            if twice and dialog.popup and panel.page is dialog.popup().page:
                self.press("enter")
            return None
        self.view.clicked(panel.page)
        return self.run_named("open") if twice else None

    def press(self, key: str) -> None:
        self.enqueue(Typed("escape" if key == "esc" else key, key * (len(key) == 1)))

    def run_clicked(self, action_id: str) -> object:
        return None if self.dialogs.open else self.run_named(action_id)

    def _report(self, error: Exception) -> None:
        if isinstance(error, Failure):
            self.say(str(error), "warn")
        elif os.environ.get("APM_TUI_DEBUG"):
            self.terminal.crash(error)
        else:
            self.say(f"Unexpected {type(error).__name__}: {error}. APM_TUI_DEBUG=1 shows where", "fail")

    def redraw(self) -> None:
        if self._acting:
            try:
                self.window = self._draw()
                self.terminal.canvas.show(self.window.lines)
            except Exception as error:
                # One view that cannot be drawn must not take the Inbox with it.
                self._report(error)
                if self._pushed or self.tab != "inbox":
                    self.show_tab("inbox")
                    self.redraw()

    def _draw(self) -> Window:
        view, dialog = self.view, self.dialogs.open
        if self._shown != (view, self.board):
            self._shown = view, self.board
            view.update()
        popup = dialog.popup() if dialog and dialog.popup else None
        return Window(self.size, self.palette, view, bars.around(self), zoomed=self.zoomed, popup=popup)

    def show_board(self, board: Board) -> None:
        if board.number > self.board.number:
            self.board = board
            self.live.record(board)

    def evidence_arrived(self, evidence: "Evidence") -> None:
        if self.mediator.workspace.settings.run_on_arrival:
            import_module("apm_tui.ui.flows.gates").run_on_arrival(self, evidence)
        self.redraw()

    def after_decision(self) -> None:
        """Back to the list, on the next message that waits."""
        self._pushed, self.zoomed = [], False
        for view in self._views.values():
            view.decided()

    def show_tab(self, tab: str) -> View:
        self.tab, self._pushed, self.zoomed = tab, [], False
        self.view.update()
        return self.view

    def switch_to(self, mediator: Mediator, board: Board) -> None:
        self.live.stop()
        self.mediator.close()
        self.mediator, self.board, self._views, self._pushed = mediator, board, {}, []
        self.live = Live(self)
        self.live.start()

    def set_palette(self, name: str) -> None:
        self.palette = Palette(name, few_colours=self._few_colours)
        self.terminal.follow_palette()

    def suspend(self) -> AbstractContextManager[None]:
        return self.terminal.suspend()

    def say(self, text: str, level: Level = "info") -> None:
        self.notice = bars.Notice(text, level, time.monotonic())

    def key(self, action: str) -> str:
        return self.keymap.shown(action)

    def later(self, name: str, job: Callable[[], T], then: Callable[[T], None]) -> None:
        self.jobs.later(name, job, then)

    async def wait_for(self, job: Callable[[], T], doing: str) -> T:
        running = asyncio.ensure_future(asyncio.to_thread(job))
        if (await asyncio.wait([running], timeout=_PATIENCE))[0]:
            return running.result()
        earlier = self.notice
        self.say(f"{doing}…")
        waiting = self.notice
        self.redraw()
        try:
            return await running
        finally:
            if self.notice is waiting:
                self.notice = earlier

    async def ask(self, prompt: str, text: str = "", draft: str = "") -> str | None:
        return await self.dialogs.ask(prompt, text, draft=draft)

    async def forget_draft(self, draft: str) -> None:
        from apm_tui.mediator.drafts import Drafts

        await self.wait_for(partial(Drafts(self.mediator.workspace).put, draft, ""), "Saving")

    async def pick(self, title: str, options: Sequence[Option]) -> str | None:
        return await self.dialogs.pick(title, options)

    def push(self, view: View) -> None:
        self._pushed.append(view)
        self.zoomed = False

    def pop(self) -> None:
        del self._pushed[-1:]

    def known_work(self, subject_id: str) -> Work | None:
        evidence = self.live.evidence(subject_id)
        return evidence.work if evidence and evidence.diff.files else None

    def open_subject(self, subject_id: str) -> None:
        from apm_tui.ui.views.subject import SubjectView

        self.push(SubjectView(self, subject_id))


def _warm_up() -> None:
    """Load what the first keys will need while the user is still reading the first screen."""
    time.sleep(_PATIENCE)
    flows = (f"flows.{name}" for name in _FLOWS.values())
    for module in ("views.review.view", *flows, "kit.markdown_prose", "editor"):
        import_module(f"apm_tui.ui.{module}")
