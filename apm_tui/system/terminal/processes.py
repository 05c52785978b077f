"""What runs in a pane, as the operating system tells it."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.core.programs import Program, Tables, build_programs, command_name, is_shell, recognise

_TURN_SECONDS = 20


class Occupant(NamedTuple):
    """What has a pane's keyboard."""

    program: Program | None = None
    command: str = ""
    shell: bool = False


def load_programs(users: Tables) -> list[Program]:
    import tomllib

    with Path(__file__).with_name("programs.toml").open("rb") as shipped:
        return build_programs(tomllib.load(shipped), users)


def is_running(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def occupant(pane_pid: int, programs: Sequence[Program]) -> Occupant:
    other = Occupant()
    for arguments, stopped in _foreground(pane_pid):
        program = recognise(arguments, programs)
        if program:
            return Occupant(command=f"a suspended {program.name}") if stopped else Occupant(program)
        if not other.command:
            other = Occupant(None, command_name(arguments), is_shell(arguments))
    return other


def _foreground(pane_pid: int) -> Iterator[tuple[list[str], bool]]:
    """The group's leader comes first: it is usually the agent, and finding the rest scans every process."""
    import psutil

    def described(process: psutil.Process) -> Iterator[tuple[list[str], bool]]:
        with suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) == group:
                yield process.cmdline(), process.status() == psutil.STATUS_STOPPED

    with suppress(psutil.Error, OSError, ValueError):
        group = _foreground_group(pane_pid)
        with suppress(psutil.NoSuchProcess):
            yield from described(psutil.Process(group))
        for child in psutil.Process(pane_pid).children(recursive=True):
            yield from described(child)


def _foreground_group(pid: int) -> int:
    # tcgetpgrp answers only for the caller's own terminal.
    if sys.platform == "linux":
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[5])
    import subprocess

    return int(subprocess.run(["ps", "-o", "tpgid=", "-p", str(pid)], capture_output=True).stdout)


@contextmanager
def turn_at(tty: str) -> Iterator[int]:
    """The pane's device, locked against our other threads and processes. A crash releases it."""
    import fcntl

    device = os.open(tty, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        deadline = time.monotonic() + _TURN_SECONDS
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(device, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise Refusal("another apm-tui is still sending to that pane")
            time.sleep(0.02)
        yield device
    finally:
        os.close(device)


def reads_line_by_line(device: int) -> bool:
    import termios

    return bool(termios.tcgetattr(device)[3] & termios.ICANON)
