"""A tmux server of the test's own, for driving a real program in a real terminal.

with TmuxServer() as tmux:
    pane = tmux.start([sys.executable, "-m", "apm_tui"], size=(100, 30), cwd=project.root)
    pane.wait_for("Inbox")
    pane.keys("a", "Enter")
"""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from apm_tui.system.terminal.processes import is_running

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")


def wait_until(condition, explain=str, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting. {explain()}"
        time.sleep(0.02)
    return value


class TmuxServer:
    """Panes inherit the environment as it is at the first `start`."""

    def __init__(self):
        # pytest's folders can be longer than a socket's path may be.
        self._folder = Path(tempfile.mkdtemp(prefix="tmux"))
        self.socket = str(self._folder / "socket")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder)

    @property
    def address(self):
        """The value of $TMUX that leads a program to this server."""
        return f"{self.socket},0,0"

    def run(self, *arguments, check=True):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def start(self, command, size=(100, 30), cwd=None, env=None, name=None):
        """Run a list of arguments, or a line of shell, in a session of its own."""
        options = ["-x", size[0], "-y", size[1], "-c", cwd or self._folder, *(["-n", name] if name else [])]
        for variable, value in (env or {}).items():
            options += ["-e", f"{variable}={value}"]
        words = [command] if isinstance(command, str) else command
        return Pane(self, self.run("new-session", "-dP", "-F", "#{pane_id}", *options, *words).strip())

    def kill(self):
        """Returns once the server has gone: until then it takes the next client, only to drop it."""
        if pid := self.run("display-message", "-p", "#{pid}", ";", "kill-server", check=False).strip():
            wait_until(lambda: not is_running(int(pid)), lambda: "The tmux server never ended.")


class Pane:
    def __init__(self, server, pane_id):
        self.server = server
        self.id = pane_id

    def run(self, command, *arguments):
        """A tmux command with this pane as its target."""
        return self.server.run(command, "-t", self.id, *arguments)

    def keys(self, *keys):
        """Keys by their tmux names: "a", "Enter", "C-c"."""
        self.run("send-keys", *keys)

    def type(self, text):
        self.run("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def resize(self, columns, rows):
        self.run("resize-window", "-x", columns, "-y", rows)

    def show(self, variable):
        return self.run("display-message", "-p", f"#{{{variable}}}").strip()

    def capture(self, styled=False):
        return self.run("capture-pane", "-pe" if styled else "-p")

    def wait_for(self, text, seconds=30):
        """The screen, once it shows the text."""
        return self._wait(lambda screen: text in screen, f"{text!r} never showed", seconds)

    def wait_for_match(self, pattern, seconds=30):
        """For several things at once, as a screen may be caught half drawn."""
        return self._wait(re.compile(pattern).search, f"{pattern!r} never matched", seconds)

    def wait_for_no(self, text, seconds=30):
        return self._wait(lambda screen: text not in screen, f"{text!r} never left", seconds)

    def _wait(self, accepts, complaint, seconds):
        def accepted():
            screen = self.capture()
            return screen if accepts(screen) else None

        return wait_until(accepted, lambda: f"{complaint}:\n{self.capture()}", seconds)
