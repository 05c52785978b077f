"""The programs under measure, their private home, and workspaces that are made when first needed."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter

from apm_tui.system.folders import OUR_FOLDER
from benchmarks import seeds
from benchmarks.seeds import Seeded, Size
from benchmarks.terminal import NotShown, Terminal

_TICKING = "import time; any(print('tick', n) or time.sleep(0.01) for n in range(10**6))"
_LAZYGIT_SETTINGS = "update:\n  method: never\ngit:\n  autoFetch: false\ndisableStartupPopups: true\n"


class Missing(Exception):
    """A program is not installed, so its measures are skipped."""


def program(name: str) -> str:
    beside_python = Path(sys.executable).parent
    if found := shutil.which(name, path=f"{beside_python}{os.pathsep}{os.environ['PATH']}"):
        return found
    raise Missing(f"{name} is not on PATH")


class Lab:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._seeded: dict[Size, Seeded] = {}
        home = folder / "home"
        (home / ".config/lazygit").mkdir(parents=True)
        (home / ".config/lazygit/config.yml").write_text(_LAZYGIT_SETTINGS)
        # Nothing else is inherited: no tmux server, display, clipboard or settings of whoever runs this.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "LANG": "C.UTF-8",
            "TMUX_TMPDIR": str(home),
            "TMPDIR": str(home),
            "SSH_CONNECTION": "benchmark",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def seeded(self, size: Size) -> Seeded:
        """The workspace, with its journal as it was first made."""
        root = self.folder / "-".join(map(str, ("apm", *size)))
        first_journal = root.with_name(f"{root.name}-journal")
        if size not in self._seeded:
            self._seeded[size] = seeds.apm(root, size)
            shutil.copytree(root / OUR_FOLDER, first_journal)
        shutil.rmtree(root / OUR_FOLDER)
        shutil.copytree(first_journal, root / OUR_FOLDER)
        return self._seeded[size]

    def empty_folder(self) -> Path:
        return Path(mkdtemp(dir=self.folder))

    def terminal(self, folder: Path, *command: str) -> Terminal:
        return Terminal(command, folder, self.environment)

    def dashboard(self, size: Size) -> Terminal:
        return self.terminal(self.seeded(size).root, program("apm-tui"))

    @contextmanager
    def inbox(self, size: Size) -> Iterator[Terminal]:
        """The dashboard, open and at rest."""
        with self.dashboard(size) as terminal:
            terminal.launch(seeds.FIRST_TITLE)
            terminal.rest()
            yield terminal

    @contextmanager
    def endless_tests(self) -> Iterator[None]:
        """The user's test command prints a hundred lines a second, and never ends."""
        file = Path(self.environment["HOME"]) / ".config/apm-tui/config.toml"
        file.parent.mkdir(exist_ok=True)
        command = shlex.join([sys.executable, "-u", "-c", _TICKING])
        file.write_text(f"[gates]\ntests = {json.dumps(command)}\n")
        try:
            yield
        finally:
            file.unlink()

    def backlog_root(self, size: Size) -> Path:
        root = self.folder / f"backlog-{size.tasks}"
        if not root.exists():
            seeded = self.seeded(size)
            seeds.backlog(root, seeded.story, seeded.progress)
        return root

    def backlog(self, size: Size) -> Terminal:
        backlog = program("backlog")
        return self.terminal(self.backlog_root(size), backlog, "board")

    def lazygit(self, size: Size) -> Terminal:
        lazygit = program("lazygit")
        seeded = self.seeded(size)
        return self.terminal(seeded.root / seeded.reported.worktree, lazygit)

    def command(self, folder: Path, *arguments: str, says: str = "") -> float:
        """Seconds for one whole run of the command line, which must succeed with `says` on stderr."""
        command = [program("apm-tui"), *arguments]
        began = perf_counter()
        result = subprocess.run(command, cwd=folder, env=self.environment, capture_output=True, check=False)
        seconds = perf_counter() - began
        if result.returncode or says.encode() not in result.stderr:
            raise NotShown(f"`{' '.join(arguments)}` exited {result.returncode}: {result.stderr.decode()}")
        return seconds


@contextmanager
def restored(file: Path) -> Iterator[str]:
    """A file's text, which is put back afterwards."""
    text = file.read_text(encoding="utf-8")
    try:
        yield text
    finally:
        file.write_text(text, encoding="utf-8")
