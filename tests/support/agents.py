"""Stand-in agents in the panes of a private tmux server."""

import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

_SIGNS = {"idle": "Ask me", "busy": "Thinking", "dialog": "proceed?", "strange": "moon"}


class StandIn:
    """Looks: ruled, bare, framed. Habits:

    folds           shows a placeholder for a paste     blind     never shows a paste
    turns-STATE     changes state on a paste            deaf      ignores Enter
    user-types      a word lands just before a paste    wary      ignores an Enter right after a paste
    parked-cursor   keeps the cursor out of its box     cooked    leaves the terminal in line mode
    """

    def __init__(self, tmux, *habits, name="claude", look="ruled", shell=False, **options):
        self.folder = Path(tempfile.mkdtemp(dir=Path(tmux.socket).parent))
        (self.folder / name).symlink_to(Path(__file__).with_name("stand_in.py"))
        (self.folder / "events").touch()
        os.mkfifo(self.folder / "orders")
        command = [sys.executable, "-S", str(self.folder / name), str(self.folder), look, *habits]
        self.pane = tmux.start(["env", "PS1=❯ ", "bash", "--norc"] if shell else command, **options)
        if shell:
            self.pane.type(shlex.join(command) + "\r")
        self.pane.wait_for(_SIGNS["idle"])

    def become(self, state):
        (self.folder / "orders").write_text(state)
        self.pane.wait_for(_SIGNS[state])
        if state == "idle":
            self.pane.wait_for_no(_SIGNS["busy"])

    @property
    def events(self):
        """What it met, in order: paste, enter, message, approved."""
        return [kind for kind, _ in self._records()]

    @property
    def messages(self):
        return [text for kind, text in self._records() if kind == "message"]

    def _records(self):
        return [json.loads(line) for line in (self.folder / "events").read_text().splitlines()]
