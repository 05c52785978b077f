"""The two commands that open the dashboard."""

import io
import os
import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core.errors import UsageError
from apm_tui.mediator.mediator import Mediator

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def dashboard(arguments: Namespace) -> int:
    mediator = Mediator.open(arguments.directory, arguments.system, arguments.plan)
    _require_terminal()
    return _run(mediator)


def demo(arguments: Namespace) -> int:
    import shutil
    from tempfile import TemporaryDirectory

    if not shutil.which("git"):
        raise UsageError("The demo needs git, which is not on the PATH")
    _require_terminal()
    from apm_tui.demo import ScriptedAgents, build

    with ExitStack() as stack:
        scratch = (
            None if arguments.dir else TemporaryDirectory(prefix="apm-tui-demo-", ignore_cleanup_errors=True)
        )
        folder = Path(stack.enter_context(scratch) if scratch else arguments.dir).resolve()
        build(folder)
        agents = ScriptedAgents(folder)
        agents.start()
        stack.callback(agents.stop)
        return _run(Mediator.open(folder), scripted=True)


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("The dashboard needs a terminal. For scripts there is `apm-tui status --json`")


class _Terminal(io.FileIO):
    """Textual's writer thread dies on a write to a closed terminal, and its exit then waits for ever."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


def _run(mediator: Mediator, *, scripted: bool = False) -> int:
    # Textual would believe these over the terminal, and an inherited size is often out of date.
    for size in ("COLUMNS", "LINES"):
        os.environ.pop(size, None)
    # Milliseconds that `escape` waits to see whether it begins another key; the default is 100.
    os.environ.setdefault("ESCDELAY", "10")
    if sys.platform != "win32":
        terminal = io.BufferedWriter(_Terminal(sys.stdout.fileno(), "w", closefd=False))
        vars(sys)["__stderr__"] = io.TextIOWrapper(terminal, "utf-8", "replace")  # where Textual draws
    from apm_tui.ui.opening import run

    return run(mediator, scripted=scripted)
