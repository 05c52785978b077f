"""`bind` and `unbind`."""

from argparse import Namespace

from apm_tui.cli.output import tell
from apm_tui.cli.session import opened


def bind(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, _):
        binding = mediator.courier.bind(arguments.slug, arguments.pane)
    tell(f"{arguments.slug} is bound to pane {binding.pane}")
    return 0


def unbind(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, _):
        mediator.courier.unbind(arguments.slug)
    tell(f"{arguments.slug} is bound to no pane")
    return 0
