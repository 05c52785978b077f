"""Textual's driver for Linux and macOS, made to take over a screen that is drawn already, and to sleep."""

import codecs
import os
import time
from contextlib import suppress
from select import select
from typing import TYPE_CHECKING, Any

from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver

from apm_tui.ui.early_screen import ALTERNATE_SCREEN
from apm_tui.ui.pastes import PasteParser

if TYPE_CHECKING:
    from apm_tui.ui.app import Terminal

_DRAIN_SECONDS = 0.1


class PosixDriver(LinuxDriver):
    def __init__(self, app: "Terminal", **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal = app
        self._early = app.early_screen
        self._stop_asked, self._ask_stop = os.pipe()

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._early:
            self.attrs_before, self._early = self._early.hand_over(), None

    def write(self, data: str) -> None:
        # Entering the alternate screen again would blank it for a moment.
        if not (self._early and data == ALTERNATE_SCREEN):
            super().write(data)

    def run_input_thread(self) -> None:
        """Textual's own wakes ten times a second, which is most of an idle dashboard's CPU."""
        parser, decoder = PasteParser(), codecs.getincrementaldecoder("utf-8")("replace")
        patience = None  # after some input, how long a lone ESC may wait for more
        while self._stop_asked not in (ready := select([self.fileno, self._stop_asked], [], [], patience)[0]):
            data = self._read() if ready else None
            if data == b"":  # the terminal has closed
                self._loop.call_soon_threadsafe(self._terminal.leave)
                return
            text = decoder.decode(data or b"")
            for event in [*(parser.feed(text) if text else ()), *parser.tick()]:
                self.process_message(event)
            patience = ESCAPE_DELAY * 1.2 if ready else None
        os.read(self._stop_asked, 1)
        # Mouse reports and replies that are still on their way must be flushed, not left to the shell.
        time.sleep(_DRAIN_SECONDS)

    def disable_input(self) -> None:
        if self._key_thread and self._key_thread.is_alive():
            os.write(self._ask_stop, b".")
        super().disable_input()

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""
