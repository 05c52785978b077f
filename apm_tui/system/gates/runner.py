"""One shell command, run to its end or stopped with everything that it started."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal

MOST_OUTPUT_BYTES = 256 * 2**20
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0

Ending = int | Literal["timeout", "cancelled", "flooded"]


def run_command(
    command: str,
    directory: Path,
    environment: Mapping[str, str],
    *,
    timeout: float,
    cancelled: threading.Event,
    feed: Callable[[bytes], None],
) -> Ending:
    """The exit code, or why we stopped it. Raises OSError if no shell could be started."""
    if cancelled.is_set():
        return "cancelled"
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=directory,
        env=environment,
        bufsize=0,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    flooded, abandoned = threading.Event(), threading.Event()
    reader = threading.Thread(target=_read, args=(process.stdout, feed, flooded, abandoned), daemon=True)
    deadline = time.monotonic() + timeout
    try:
        with _stopped_if_we_die(process.pid):
            reader.start()
            while (code := process.poll()) is None:
                if cancelled.wait(_POLL_SECONDS):
                    return "cancelled"
                if flooded.is_set():
                    return "flooded"
                if time.monotonic() > deadline:
                    return "timeout"
            return code
    finally:
        _stop_tree(process)
        # A daemon that left the tree can hold the pipe open for ever.
        if reader.is_alive():
            reader.join(2 * _GRACE_SECONDS)
        abandoned.set()


def _read(
    pipe: IO[bytes], feed: Callable[[bytes], None], flooded: threading.Event, abandoned: threading.Event
) -> None:
    total = 0
    with pipe:
        while (data := pipe.read(2**16)) and not abandoned.is_set():
            feed(data)
            total += len(data)
            if total > MOST_OUTPUT_BYTES:
                flooded.set()
                return
            # Lets small writes gather, and the screen have its turn.
            time.sleep(0.002)


@contextmanager
def _stopped_if_we_die(group: int) -> Iterator[None]:
    """A sentinel waits on a pipe that only our death closes, which covers even `kill -9`."""
    if sys.platform == "win32":
        yield
        return
    script = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(group)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        script, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    ) as sentinel:
        try:
            yield
        finally:
            sentinel.kill()


def _stop_tree(process: subprocess.Popen[bytes]) -> None:
    """Asks first, so that test runners can tidy up. The group catches children whose parent has gone."""
    if process.poll() is None:
        import psutil

        family = []
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        for member in family:
            with suppress(psutil.Error):
                member.terminate()
        for member in psutil.wait_procs(family, _GRACE_SECONDS)[1]:
            with suppress(psutil.Error):
                member.kill()
        process.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
