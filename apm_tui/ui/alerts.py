"""Calling the user back: the bell, the terminal's title and the desktop, once for each thing."""

import time
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.text import duration, one_line

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard


class Alerts:
    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self._settings = app.mediator.workspace.settings
        # What waits at the start is on the screen that the user has just opened.
        self._announced = {(item.message.id, item.message.revision) for item in app.board.pending}
        self._silent: dict[int, str] = {}  # by decision
        self._title = ""

    def announce(self) -> None:
        board = self._app.board
        news = {
            (message.id, message.revision): f"Review {wording.phrase(board, message)}"
            for message, *_ in board.pending
        }
        news |= {(slug, "dialog"): f"{slug} asks you something" for slug in self._app.live.asking}
        new = [text for key, text in news.items() if key not in self._announced]
        self._announced = set(news)
        if new:
            self._call("; ".join(new))
        self._set_title()

    def check_silence(self) -> None:
        """A Worker that has had a prompt or a bounce for long, and is not seen working."""
        silent = {}
        for message, state, _, decision in self._app.board.items:
            if (
                decision
                and state in ("approved", "working", "bounced")
                and (message.kind == "task") != (state == "bounced")
            ):
                presence = self._app.live.presence.get(decision.to)
                waited = time.time() - decision.at
                if waited > self._settings.silent_minutes * 60 and not (
                    presence and presence.state == "working"
                ):
                    silent[decision.id] = f"{decision.to} has not reported for {duration(waited)}"
        for decision_id in silent.keys() - self._silent.keys():
            self._app.say(silent[decision_id], "warn")
            self._call(silent[decision_id])
        live = {item.decision.id for item in self._app.board.items if item.decision}
        self._silent = {key: text for key, text in (self._silent | silent).items() if key in live}
        self._set_title()

    def restore_title(self) -> None:
        if self._title:
            self._app.terminal.write("\x1b[23;2t")
            self._title = ""

    def _call(self, text: str) -> None:
        if self._settings.bell:
            self._app.terminal.bell()
        if self._settings.desktop_notifications:
            from apm_tui.system.desktop import notify

            self._app.later(f"notify {text}", lambda: notify("apm-tui", one_line(text)), lambda _: None)

    def _set_title(self) -> None:
        waiting = self._app.live.waiting
        title = f"({waiting}) " * bool(waiting) + "(silent) " * bool(self._silent) + "apm-tui"
        if self._settings.terminal_title and title != self._title:
            # The first change saves the title that was there, for `restore_title`.
            self._app.terminal.write("\x1b[22;2t" * (not self._title) + f"\x1b]2;{title}\x07")
            self._title = title
