"""Copying, which counts as done only once the text has been read back."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from apm_tui.core.decision import Delivery
from apm_tui.core.errors import Failure
from apm_tui.core.text import clean, unix_lines
from apm_tui.system.terminal.tmux import Tmux, surrounding_server

_TIMEOUT_SECONDS = 3
_POWERSHELL = ("powershell.exe", "-NoProfile", "-NonInteractive", "-Command")
# Through streams of its own, since the console's code page would mangle anything but ASCII.
_WINDOWS_WRITE = "Set-Clipboard -Value ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"
_WINDOWS_READ = (
    "$out = [IO.StreamWriter]::new([Console]::OpenStandardOutput()); "
    "$out.Write([string](Get-Clipboard -Raw)); $out.Flush()"
)


def copy(text: str, offer: Callable[[str], None] | None = None) -> Delivery:
    """`offer` hands the text to the terminal (OSC 52), which never says whether it took it."""
    text = clean(text)
    if any(_round_trip(write, read, text) for write, read in _native_tools()):
        return Delivery("copied", "on the clipboard")
    if server := surrounding_server():
        with suppress(Failure):
            if Tmux(server).copy(text):
                return Delivery("copied", "in tmux's paste buffer")
    if offer:
        offer(text)
        return Delivery("shown", "offered to the terminal's clipboard, which cannot confirm it")
    return Delivery("shown", "no clipboard is within reach")


def _native_tools() -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    # Over SSH they would fill the clipboard of a machine that the user is not at.
    if os.environ.get("SSH_CONNECTION") or os.environ.get("SSH_TTY"):
        return
    if sys.platform == "darwin":
        yield ["pbcopy"], ["pbpaste"]
    if os.environ.get("WAYLAND_DISPLAY"):
        yield ["wl-copy", "--type", "text/plain"], ["wl-paste", "--no-newline"]
    if os.environ.get("DISPLAY"):
        yield ["xclip", "-selection", "clipboard"], ["xclip", "-selection", "clipboard", "-o"]
        yield ["xsel", "--clipboard", "--input"], ["xsel", "--clipboard", "--output"]
    if sys.platform == "win32" or os.environ.get("WSL_DISTRO_NAME"):
        yield [*_POWERSHELL, _WINDOWS_WRITE], [*_POWERSHELL, _WINDOWS_READ]


def _round_trip(write: Sequence[str], read: Sequence[str], text: str) -> bool:
    if not shutil.which(write[0]):
        return False
    try:
        # The X and Wayland tools stay behind to serve the text, and would hold a pipe open.
        _run(write, text.encode(), subprocess.DEVNULL)
        # They may also return just before they own the selection, so one miss is not final.
        return any(unix_lines(_run(read).decode(errors="replace")) == text for _ in range(3))
    except (OSError, subprocess.SubprocessError):
        return False


def _run(command: Sequence[str], stdin: bytes = b"", stdout: int = subprocess.PIPE) -> bytes:
    # pbcopy and pbpaste take their encoding from the locale.
    environment = os.environ | {"LC_ALL": "en_US.UTF-8"} if sys.platform == "darwin" else None
    return subprocess.run(
        command,
        input=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        env=environment,
        timeout=_TIMEOUT_SECONDS,
        start_new_session=True,
    ).stdout
