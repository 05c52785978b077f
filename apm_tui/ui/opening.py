"""Opens the dashboard. Loading Textual takes longer than all else, so the first screen goes out before it."""

import sys
from contextlib import ExitStack, closing

from rich.console import Console

from apm_tui.mediator.mediator import Mediator
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.window import Size


def run(mediator: Mediator, *, scripted: bool) -> int:
    """The exit code."""
    console = Console(file=sys.__stderr__, force_terminal=True, legacy_windows=False)
    dashboard = Dashboard(mediator, Size(*console.size), console.color_system, scripted=scripted)
    with ExitStack() as stack:
        early = None
        if sys.platform != "win32":
            from apm_tui.ui.early_screen import EarlyScreen

            early = stack.enter_context(closing(EarlyScreen(console)))
            early.show(dashboard.window.lines)
        from apm_tui.ui.app import Terminal

        terminal = Terminal(dashboard, early)
        terminal.run()
    return terminal.return_code or 0
