"""A program in a pty. Output is stamped as it arrives and emulated afterwards, off the clock."""

import fcntl
import os
import signal
import subprocess
import termios
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple, Self

import psutil
from bittty import Board

COLUMNS, ROWS = 140, 40
DEADLINE_SECONDS = 30
AT_ONCE = 0.002  # a `quiet` for waits that are not timed
# Programs wait for these answers at start: device attributes, cursor position, background colour.
_ANSWERS = {
    b"\x1b[c": b"\x1b[?62;22c",
    b"\x1b[6n": b"\x1b[1;1R",
    b"\x1b]11;?": b"\x1b]11;rgb:0000/0000/0000\x1b\\",
}

Shown = str | Callable[[str], bool]  # words on the screen, or a test of its text


class NotShown(Exception):
    """What a measure waited for never came."""


class _Cue(NamedTuple):
    words: bytes
    keys: str


class Terminal:
    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (ROWS, COLUMNS))
        # The shell waits for a line, so that our own fork is over before the clock starts.
        self._child = subprocess.Popen(
            ["sh", "-c", 'read -r _; exec "$@"', "sh", *command],
            cwd=folder,
            env=environment,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self.process = psutil.Process(self._child.pid)
        self._screen = Board(width=COLUMNS, height=ROWS)
        self._chunks: deque[tuple[float, bytes]] = deque()
        self._last_output = 0.0
        self._cue: _Cue | None = None
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        sleep(0.02)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.family():
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)
        self._child.wait()
        self._reader.join(timeout=5)
        os.close(self._master)

    def launch(self, shown: Shown) -> float:
        """Let the program start, and time it until the content is on screen."""
        return self.press("\n", shown)

    def type_after(self, words: str, keys: str) -> None:
        """Have the keys sent, once, the moment that the words are in the raw output."""
        self._cue = _Cue(words.encode(), keys)

    def quit(self, keys: str) -> float:
        """Seconds from the keys to the end of the output, which comes with the end of the process."""
        began = perf_counter()
        self.send(keys)
        self._reader.join(DEADLINE_SECONDS)
        if self._reader.is_alive():
            raise NotShown(f"{keys!r} did not end the program:\n{self.text()}")
        return perf_counter() - began

    def press(self, keys: str, shown: Shown) -> float:
        return self.time(lambda: self.send(keys), shown)

    def send(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def time(self, act: Callable[[], object], shown: Shown) -> float:
        """Seconds from the act to the arrival of the output that put the content on screen."""
        if _holds(shown, self.text()):
            raise NotShown(f"{shown!r} was on screen before the act")
        began = perf_counter()
        act()
        return self.wait_for(shown) - began

    def wait_for(self, shown: Shown, *, quiet: float = 0.1) -> float:
        """When the content arrived. Emulation waits for `quiet`, to take no core from the program."""
        deadline = perf_counter() + DEADLINE_SECONDS
        while perf_counter() < deadline:
            running = self._child.poll() is None
            self.settle(quiet, at_most=quiet * 5)
            while self._chunks:
                arrived = self._emulate()
                if _holds(shown, self._screen.capture_text()):
                    return arrived
            if not running:
                break
        raise NotShown(f"{shown!r} did not come on screen:\n{self._screen.capture_text()}")

    def skim_for(self, words: str) -> None:
        """Wait for words in the raw output. It is not emulated, which for a long run is most of the time."""
        deadline, seen = perf_counter() + DEADLINE_SECONDS, b""
        while words.encode() not in seen:
            if self._chunks:
                seen += self._chunks.popleft()[1]
            elif perf_counter() > deadline:
                raise NotShown(f"{words!r} was not written after:\n{seen[-3000:]!r}")
            else:
                sleep(AT_ONCE)

    def settle(self, quiet: float = 0.5, at_most: float = 10) -> None:
        """Wait until the program has stopped drawing."""
        began = perf_counter()
        sleep(quiet)
        while perf_counter() - self._last_output < quiet and perf_counter() - began < at_most:
            sleep(quiet / 4)

    def rest(self) -> None:
        """Wait until the program has stopped working too, as it has when a person gets to a key."""
        deadline = perf_counter() + DEADLINE_SECONDS
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.015 and perf_counter() < deadline:
            before = now
            self.settle(0.3)

    def text(self) -> str:
        while self._chunks:
            self._emulate()
        return self._screen.capture_text()

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def mebibytes(self) -> float:
        return self._total(lambda process: process.memory_info().rss / 2**20)

    def cpu_seconds(self) -> float:
        """With its children, running or ended."""
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for process in self.family():
            with suppress(psutil.Error):
                total += measure(process)
        return total

    def _read(self) -> None:
        recent = b""
        with suppress(OSError):
            while chunk := os.read(self._master, 1 << 16):
                self._last_output = perf_counter()
                self._chunks.append((self._last_output, chunk))
                for question, answer in _ANSWERS.items():
                    if question in chunk:
                        os.write(self._master, answer)
                if cue := self._cue:
                    recent = recent[-len(cue.words) :] + chunk  # the words may lie across chunks
                    if cue.words in recent:
                        self._cue = None
                        self.send(cue.keys)

    def _emulate(self) -> float:
        arrived, chunk = self._chunks.popleft()
        self._screen.feed_host_data(chunk)
        return arrived


def _holds(shown: Shown, text: str) -> bool:
    return shown in text if isinstance(shown, str) else shown(text)
