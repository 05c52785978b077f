"""Opens the workspace that the arguments name."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from apm_tui.core.board import Board
from apm_tui.mediator.mediator import Mediator


@contextmanager
def opened(arguments: Namespace, *, ask_git: bool = True) -> Iterator[tuple[Mediator, Board]]:
    mediator = Mediator.open(arguments.directory, arguments.system, arguments.plan)
    try:
        yield mediator, mediator.load_fully() if ask_git else mediator.load()
    finally:
        mediator.close()
