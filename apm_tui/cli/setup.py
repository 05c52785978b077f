"""Commands that need no workspace: `forge` and `completion`."""

from argparse import Namespace

from apm_tui.cli.arguments import build_parser
from apm_tui.cli.output import show


def forge(arguments: Namespace) -> int:
    from apm_tui.cli.forge import run

    return run(arguments, arguments.directory)


def completion(arguments: Namespace) -> int:
    import shtab

    show(shtab.complete(build_parser(), arguments.shell))
    return 0
