"""The Textual app. It gives the dashboard a terminal: keys, the mouse, a screen and a text box."""

import asyncio
import gc
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.filter import LineFilter, NoColor
from textual.geometry import Region
from textual.strip import Strip as TextualStrip
from textual.widget import Widget

from apm_tui.system.folders import shipped
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.inputs import Typed
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.pastes import PasteParser
from apm_tui.ui.theme import theme_for
from apm_tui.ui.window import Size

if TYPE_CHECKING:
    from apm_tui.ui.early_screen import EarlyScreen
    from apm_tui.ui.editor import Editor

_WHEEL_LINES = 3


class Canvas(Widget):
    """Shows the lines that were drawn for it, and repaints only those that changed."""

    ALLOW_SELECT = False

    def __init__(self, dashboard: Dashboard) -> None:
        super().__init__(id="canvas")
        self.auto_links = False
        self._dashboard = dashboard
        self._lines: Sequence[Strip] = dashboard.window.lines

    def show(self, lines: Sequence[Strip]) -> None:
        before, self._lines = self._lines, lines
        if len(before) != len(lines):
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != before[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[TextualStrip]:
        """The lines are whole already, so Textual's pass for borders, padding and tints is skipped."""
        lines = (self._lines[y] if y < len(self._lines) else Strip() for y in crop.line_range)
        return [TextualStrip(line).crop_extend(crop.x, crop.right, None) for line in lines]

    def on_click(self, event: events.Click) -> None:
        self._dashboard.click(event.x, event.y, twice=event.chain > 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._dashboard.wheel(event.x, event.y, _WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._dashboard.wheel(event.x, event.y, -_WHEEL_LINES)


class Terminal(App[None], inherit_bindings=False):
    CSS_PATH = shipped("styles") / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, dashboard: Dashboard, early_screen: "EarlyScreen | None" = None) -> None:
        super().__init__()
        self.early_screen = early_screen
        self._disable_tooltips = self._disable_notifications = True  # two widgets fewer to mount
        self.dashboard = dashboard
        self.canvas = Canvas(dashboard)
        # Assigning `theme` would parse the stylesheet a second time.
        self.register_theme(theme := theme_for(dashboard.palette))
        self.set_reactive(App.theme, theme.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            from textual.drivers import win32

            win32.XTermParser = PasteParser  # its driver offers no other way to choose one
            return super().get_driver_class()
        from apm_tui.ui.driver import PosixDriver

        return PosixDriver

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for ending in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(ending, self.leave)
        self.app_suspend_signal.subscribe(
            self, lambda _: self.dashboard.alerts.restore_title(), immediate=True
        )
        self.app_resume_signal.subscribe(self, self._resumed)
        self.dashboard.take_keys(self)
        self.call_after_refresh(self._painted)

    def _painted(self) -> None:
        # What start-up made lives as long as we do, so the collector need never walk it.
        gc.freeze()
        gc.enable()
        self.dashboard.follow_files()

    def _resumed(self, _: object) -> None:
        self.canvas.refresh()  # the screen that we come back to is empty
        self.dashboard.alerts.announce()

    def leave(self) -> None:
        self.dashboard.alerts.restore_title()
        self.exit()

    def on_unmount(self) -> None:
        self.dashboard.stop()

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(partial(self.dashboard.resize, Size(*event.size)))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            text = event.character if event.is_printable and event.character else ""
            self.dashboard.enqueue(Typed(event.key if event.key == "space" else text or event.key, text))
        elif isinstance(event, events.Paste):
            self.dashboard.enqueue(Typed("", event.text))
        else:
            await super().on_event(event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual takes NO_COLOR to mean shades of grey."""
        return [NoColor()] if self.no_color else super().get_line_filters()

    async def new_editor(self) -> "Editor":
        from apm_tui.ui.editor import Editor

        await self.screen.mount(editor := Editor())
        return editor

    def follow_palette(self) -> None:
        self.register_theme(theme := theme_for(self.dashboard.palette))
        self.theme = theme.name

    def write(self, sequence: str) -> None:
        if self._driver and not self._exit:
            self._driver.write(sequence)

    def crash(self, error: Exception) -> None:
        self._handle_exception(error)
