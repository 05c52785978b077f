"""Opens the workspace that the arguments name."""

import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from apm_tui.core.board import Board
from apm_tui.mediator.mediator import Mediator


@contextmanager
def opened(arguments: Namespace, *, ask_git: bool = True) -> Iterator[tuple[Mediator, Board]]:
    mediator = Mediator.open(arguments.directory, arguments.system, arguments.plan)
    with _unwinding_on_signals(), closing(mediator):
        yield mediator, mediator.load_fully() if ask_git else mediator.load()


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Left to itself, a signal would end us with gates running and temporary stores on disk."""
    in_main = threading.current_thread() is threading.main_thread()
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if in_main and hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so.
    taken = [number for number in endings if signal.getsignal(number) == signal.SIG_DFL]

    def unwind(number: int, _: object) -> None:
        for each in taken:
            signal.signal(each, signal.SIG_IGN)
        raise SystemExit(128 + number)

    for number in taken:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
