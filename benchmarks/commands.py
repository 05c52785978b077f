"""What is timed on the command line: one whole process, with its output in a pipe."""

from collections.abc import Sequence

from apm_tui.core.model import MANAGER
from benchmarks import agent, systems
from benchmarks.lab import Lab
from benchmarks.seeds import REPORT, Size


def run(lab: Lab, size: Size, arguments: Sequence[str], after: Sequence[str] = ()) -> float:
    """The command `after`, if there is one, runs first and is not timed."""
    root = lab.seeded(size).root
    if after:
        lab.command(root, *after)
    return lab.command(root, *arguments)


def bind(lab: Lab, size: Size) -> float:
    with agent.pane(lab) as pane:
        return run(lab, size, ("bind", MANAGER, pane))


def unbind(lab: Lab, size: Size) -> float:
    with agent.pane(lab) as pane:
        return run(lab, size, ("unbind", MANAGER), after=("bind", MANAGER, pane))


def send(lab: Lab, size: Size) -> float:
    root = lab.seeded(size).root
    with agent.pane(lab) as pane:
        lab.command(root, "bind", MANAGER, pane)
        # A text that is only copied exits with 0 too.
        return lab.command(root, "approve", REPORT, "--send", says=f"sent (pane {pane})")


def forge(lab: Lab) -> float:
    with systems.forge(Size().tasks) as server:
        return lab.command(lab.empty_folder(), "forge", server, "seeded/shop")
