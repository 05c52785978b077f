"""Wires the window, the keys and the live Board together. It is the Shell that views talk to."""

import asyncio
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from inspect import isawaitable
from typing import TYPE_CHECKING, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.filter import LineFilter, NoColor

from apm_tui.core.board import Board
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.model import Level
from apm_tui.core.work import Work
from apm_tui.mediator.mediator import Mediator
from apm_tui.system.folders import shipped
from apm_tui.ui import bars
from apm_tui.ui.alerts import Alerts
from apm_tui.ui.dialogs import Dialogs
from apm_tui.ui.jobs import Jobs
from apm_tui.ui.keymap import Keymap, name_of
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.kit.view import Option, Panel, View
from apm_tui.ui.live import Live
from apm_tui.ui.theme import theme_for
from apm_tui.ui.window import Window

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence

T = TypeVar("T")
Input = events.Key | events.Paste | Callable[[], object]
_VIEWS = {
    "inbox": "inbox.view:InboxView",
    "graph": "graph.view:GraphView",
    "stages": "stages:StagesView",
    "memory": "memory:MemoryView",
    "journal": "journal:JournalView",
}
_FLOWS = {"decide": "deciding", "agents": "agents", "move": "moving", "app": "navigating"}
_PATIENCE = 0.15  # seconds before we say what an action is waiting for


class Dashboard(App[None], inherit_bindings=False):
    CSS_PATH = shipped("styles") / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, mediator: Mediator, *, scripted: bool = False) -> None:
        super().__init__()
        self._disable_tooltips = self._disable_notifications = True  # two widgets fewer to mount
        settings = mediator.workspace.settings
        self.mediator = mediator
        self.scripted = scripted  # the demo's agents need nothing pasted
        self.board = mediator.load()
        self.keymap = Keymap(settings.keys)
        if settings.programs:
            _ = mediator.courier  # a wrong pattern stops us here, as any wrong setting does
        self.jobs = Jobs(self.redraw, self._report)
        self.dialogs = Dialogs(self)
        self.alerts = Alerts(self)
        self.zoomed = False
        self.tab = "inbox"
        self._window = Window(self.enqueue, self._clicked)
        self._inputs: asyncio.Queue[Input] = asyncio.Queue()
        self._waiting_for_input = False
        self._views: dict[str, View] = {}
        self._pushed: list[View] = []
        self._shown: tuple[View, Board] | None = None
        self.notice: bars.Notice | None = None
        self._drawn_for = self.size
        self._acting: asyncio.Task[None] | None = None
        self.palette = self._palette_for(settings.theme)
        # Assigning `theme` would parse the stylesheet a second time before the first screen.
        self.register_theme(theme := theme_for(self.palette))
        self.set_reactive(App.theme, theme.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def compose(self) -> ComposeResult:
        self.live = Live(self)
        yield from self._window.widgets()

    def on_mount(self) -> None:
        self.redraw()
        if sys.platform != "win32" and not self.is_headless:
            for ending in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)
        self.call_after_refresh(self._after_first_screen)

    def _after_first_screen(self) -> None:
        # What start-up made lives as long as we do, so the collector need never walk it.
        gc.freeze()
        gc.enable()
        self.live.start()
        self._acting = asyncio.create_task(self._act())
        self.later("warm up", _warm_up, lambda _: None)

    def on_unmount(self) -> None:
        if self._acting:
            self._acting.cancel()
        self.jobs.stop()
        self.live.stop()
        self.mediator.close()

    def on_resize(self, event: events.Resize) -> None:
        if event.size != self._drawn_for:
            self.call_later(self.redraw)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual takes NO_COLOR to mean shades of grey."""
        return [NoColor()] if self.no_color else super().get_line_filters()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self.enqueue(event)
        else:
            await super().on_event(event)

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
                if isinstance(step, events.Key):
                    self.notice = None
                    action = self.keymap.find(name_of(step), self.view.scope)
                    result: object = self.run_named(action.id) if action else None
                else:
                    result = step() if callable(step) else None
                if isawaitable(result):
                    await result
            except Exception as error:
                self._report(error)
                await asyncio.sleep(0)

    def _clicked(self, panel: Panel, twice: bool) -> object:
        if dialog := self.dialogs.open:
            if twice and dialog.popup and panel.page is dialog.popup().page:
                self.press("enter")
            return None
        self.view.clicked(panel.page)
        return self.run_named("open") if twice else None

    def press(self, key: str) -> None:
        self.enqueue(events.Key({"esc": "escape"}.get(key, key), key if len(key) == 1 else None))

    def run_clicked(self, action_id: str) -> object:
        return None if self.dialogs.open else self.run_named(action_id)

    def _report(self, error: Exception) -> None:
        if isinstance(error, Failure):
            self.say(str(error), "warn")
        elif os.environ.get("APM_TUI_DEBUG"):
            self._handle_exception(error)
        else:
            self.say(f"Unexpected {type(error).__name__}: {error}. APM_TUI_DEBUG=1 shows where", "fail")

    def redraw(self) -> None:
        if self.is_running and not self._exit:
            try:
                self._draw()
            except Exception as error:
                # One view that cannot be drawn must not take the Inbox with it.
                self._report(error)
                if self._pushed or self.tab != "inbox":
                    self.show_tab("inbox")
                    self.redraw()

    def _draw(self) -> None:
        self._drawn_for = self.size
        view, dialog = self.view, self.dialogs.open
        if self._shown != (view, self.board):
            self._shown = view, self.board
            view.update()
        popup = dialog.popup() if dialog and dialog.popup else None
        self._window.draw(self.size, self.palette, view, bars.around(self), zoomed=self.zoomed, popup=popup)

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
        self.palette = self._palette_for(name)
        self.register_theme(theme := theme_for(self.palette))
        self.theme = theme.name

    def _palette_for(self, theme: str) -> Palette:
        true_colour = self.console.color_system == "truecolor"
        return Palette("plain" if self.no_color else theme, few_colours=not true_colour)

    def write_to_terminal(self, sequence: str) -> None:
        if self._driver:
            self._driver.write(sequence)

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
        self.say(f"{doing}…")
        self.redraw()
        try:
            return await running
        finally:
            self.notice = None if self.notice and self.notice.text == f"{doing}…" else self.notice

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
    for module in ("views.review.view", *flows, "kit.markdown_prose"):
        import_module(f"apm_tui.ui.{module}")
