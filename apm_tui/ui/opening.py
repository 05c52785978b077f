"""Opens the dashboard. Loading Textual takes longer than all else, so the first screen goes out before it."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.segment import Segments

from apm_tui.mediator.mediator import Mediator
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.window import Size

if TYPE_CHECKING:
    from textual.driver import Driver

_ALTERNATE_SCREEN = "\x1b[?1049h"
_ENTER = f"{_ALTERNATE_SCREEN}\x1b[?25l\x1b[?7l"  # with no cursor, and no wrapping
_LEAVE = "\x1b[?7h\x1b[?1049l\x1b[?25h"


def run(mediator: Mediator, *, scripted: bool) -> int:
    """The exit code."""
    console = Console(file=sys.__stderr__, force_terminal=True, legacy_windows=False)
    dashboard = Dashboard(mediator, Size(*console.size), console.color_system, scripted=scripted)
    if sys.platform == "win32":
        return _run_textual(dashboard, None)
    early = _EarlyScreen(console)
    try:
        early.show(dashboard)
        return _run_textual(dashboard, early.driver())
    finally:
        early.close()


def _run_textual(dashboard: Dashboard, driver: "type[Driver] | None") -> int:
    from apm_tui.ui.app import Terminal

    terminal = Terminal(dashboard, driver)
    terminal.run()
    return terminal.return_code or 0


class _EarlyScreen:
    """Holds the terminal until Textual takes it. Keys typed meanwhile wait there, and are not echoed."""

    def __init__(self, console: Console) -> None:
        import termios

        self._console = console
        self._modes: list[Any] | None = termios.tcgetattr(sys.stdin)  # the shell's; None once handed over

    def show(self, dashboard: Dashboard) -> None:
        import termios
        import tty

        tty.setraw(sys.stdin, termios.TCSANOW)
        rows = []
        for y, line in enumerate(dashboard.window.lines, 1):
            with self._console.capture() as row:
                self._console.print(Segments(line), crop=False)
            rows.append(f"\x1b[{y}H{row.get()}")
        self._write(_ENTER + "".join(rows))

    def driver(self) -> "type[Driver]":
        from textual.drivers.linux_driver import LinuxDriver

        early = self

        class TakingOver(LinuxDriver):
            def start_application_mode(self) -> None:
                super().start_application_mode()  # type: ignore[no-untyped-call]
                if early._modes:
                    self.attrs_before, early._modes = early._modes, None

            def write(self, data: str) -> None:
                # Entering the alternate screen again would blank it for a moment.
                if not (early._modes and data == _ALTERNATE_SCREEN):
                    super().write(data)

        return TakingOver

    def close(self) -> None:
        import termios

        if self._modes:
            self._write(_LEAVE)
            with suppress(termios.error):  # the terminal has closed
                termios.tcsetattr(sys.stdin, termios.TCSANOW, self._modes)

    def _write(self, text: str) -> None:
        self._console.file.write(text)
        self._console.file.flush()
