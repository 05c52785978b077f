"""A stand-in agent in a private tmux server, for the measures that need a pane."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.lab import Lab, program

# An empty input box, drawn again after each line. It answers at once, so that only our cost is timed.
_SCRIPT = r"""
while True:
    print("\x1b[H\x1b[J")
    input("> ")
"""


@contextmanager
def pane(lab: Lab) -> Iterator[str]:
    """The id of the agent's pane. Meanwhile the lab's programs find its server, and no other."""
    # The lab's folder can be longer than a socket's path may be.
    with TemporaryDirectory(prefix="tmux") as folder:
        socket = Path(folder, "socket")
        script = Path(folder, "claude")  # an agent is recognised by its script's name
        script.write_text(_SCRIPT)
        client = [program("tmux"), "-u", "-f", os.devnull, "-S", str(socket)]

        def tmux(*arguments: str) -> str:
            return subprocess.check_output([*client, *arguments], env=lab.environment, text=True).strip()

        pane_id = tmux("new-session", "-dP", "-F", "#{pane_id}", "-c", folder, sys.executable, str(script))
        try:
            with patch.dict(lab.environment, TMUX=f"{socket},0,0"):
                yield pane_id
        finally:
            tmux("kill-server")
