"""The unit B, and the same measures in Backlog.md and lazygit."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.lab import Lab, restored
from benchmarks.seeds import FIRST_LINE, FIRST_TITLE, LAST_LINE, NEW_TITLE, Size
from benchmarks.terminal import Terminal


def bare_start(lab: Lab) -> float:
    with lab.terminal(lab.folder, sys.executable, "-P", str(Path(__file__).with_name("bare_app.py"))) as bare:
        return bare.launch("A bare screen")


def backlog_start(lab: Lab, size: Size) -> float:
    with lab.backlog(size) as terminal:
        return terminal.launch(FIRST_TITLE)


def backlog_first_key(lab: Lab, size: Size) -> float:
    """Enter shows a task's text, as our `j` shows a report's. A move on the board changes only colours."""
    with lab.backlog(size) as terminal:
        terminal.type_after(FIRST_TITLE.split()[0], "\r")  # it writes a space as a move of the cursor
        return terminal.launch("Acceptance Criteria")


@contextmanager
def backlog_board(lab: Lab, size: Size) -> Iterator[Terminal]:
    with lab.backlog(size) as terminal:
        terminal.launch(FIRST_TITLE)
        terminal.rest()
        yield terminal


def backlog_change(lab: Lab, size: Size) -> float:
    with backlog_board(lab, size) as terminal:
        file = next(lab.backlog_root(size).glob(f"backlog/tasks/*{FIRST_TITLE.replace(' ', '-')}.md"))
        with restored(file) as text:
            changed = text.replace(FIRST_TITLE, NEW_TITLE)
            return terminal.time(lambda: file.write_text(changed), NEW_TITLE)


@contextmanager
def lazygit_home(lab: Lab, size: Size) -> Iterator[Terminal]:
    with lab.lazygit(size) as terminal:
        terminal.launch(FIRST_TITLE)
        terminal.rest()
        yield terminal


def lazygit_open(terminal: Terminal) -> float:
    """`4` goes to the commits, and shows the patch of the newest."""
    return terminal.press("4", FIRST_LINE)


def lazygit_end(terminal: Terminal) -> float:
    """`0` goes into the patch, and `>` to its end."""
    lazygit_open(terminal)
    terminal.send("0")
    terminal.rest()
    return terminal.press(">", LAST_LINE)


def lazygit_memory(terminal: Terminal) -> float:
    lazygit_end(terminal)
    return terminal.mebibytes()
