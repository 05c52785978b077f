"""Holds the terminal until Textual takes it. Keys typed meanwhile wait there, and are not echoed."""

import sys
import termios
import tty
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.segment import Segments

from apm_tui.ui.kit.strip import Strip

ALTERNATE_SCREEN = "\x1b[?1049h"
_ENTER = f"{ALTERNATE_SCREEN}\x1b[?25l\x1b[?7l"  # with no cursor, and no wrapping
_LEAVE = "\x1b[?7h\x1b[?1049l\x1b[?25h"


class EarlyScreen:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._modes = termios.tcgetattr(sys.stdin)
        self._is_ours = True

    def show(self, lines: Sequence[Strip]) -> None:
        tty.setraw(sys.stdin, termios.TCSANOW)
        rows = []
        for y, line in enumerate(lines, 1):
            with self._console.capture() as row:
                self._console.print(Segments(line), crop=False)
            rows.append(f"\x1b[{y}H{row.get()}")
        self._write(_ENTER + "".join(rows))

    def hand_over(self) -> list[Any]:
        """The modes that the shell had, which the caller must now put back."""
        self._is_ours = False
        return self._modes

    def close(self) -> None:
        if self._is_ours:
            self._write(_LEAVE)
            with suppress(termios.error):  # the terminal has closed
                termios.tcsetattr(sys.stdin, termios.TCSANOW, self._modes)

    def _write(self, text: str) -> None:
        self._console.file.write(text)
        self._console.file.flush()
