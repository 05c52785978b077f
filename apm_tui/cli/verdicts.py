"""`approve`, `bounce`, `answer` and `requeue`."""

from argparse import Namespace
from collections.abc import Sequence

from apm_tui.cli.output import show, tell
from apm_tui.cli.session import opened
from apm_tui.core import wording
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Verdict
from apm_tui.core.verdicts import PAST, Blocked


def approve(arguments: Namespace) -> int:
    try:
        return _decide(arguments, arguments.ids, "approve", arguments.note, arguments.override)
    except Blocked as blocked:
        raise Refusal(f"A check failed: {blocked}. Bounce it, or pass --override REASON") from blocked


def bounce(arguments: Namespace) -> int:
    return _decide(arguments, [arguments.id], "bounce", arguments.message)


def answer(arguments: Namespace) -> int:
    return _decide(arguments, [arguments.id], "answer", arguments.text)


def requeue(arguments: Namespace) -> int:
    with opened(arguments) as (mediator, board):
        mediator.decider.requeue(board, arguments.id)
    tell(f"{arguments.id} is back in the queue")
    return 0


def _decide(
    arguments: Namespace, ids: Sequence[str], verdict: Verdict, words: str, override: str = ""
) -> int:
    send = arguments.send
    with opened(arguments) as (mediator, board):
        decider = mediator.decider
        proposal = decider.propose(
            board, ids, verdict, words=words, override=override, send=send, gather=send
        )
        mediator.history.observe(board)
        decisions = decider.commit(proposal)
        route = proposal.route
        for caution in proposal.cautions:
            tell(f"{caution.level}: {caution.text}")
        if route.text:
            show(route.text)
        delivery = mediator.dispatcher.deliver(proposal, decisions, copy=send)
    if delivery.result in ("failed", "unknown"):
        raise Refusal(wording.delivered(delivery))
    done = f"{PAST[verdict].capitalize()} {', '.join(part.item.message.id for part in proposal.parts)}"
    if not route.text:
        tell(f"{done}; there is nothing to deliver")
    elif delivery.result in ("shown", "copied"):
        how = f": {wording.delivered(delivery)}" if send or delivery.detail else ""
        why = ", as it has no pane to go to" if send and not proposal.target else ""
        tell(f"{done}{how}{why}. Paste the text into {wording.destination(route)}")
    else:
        tell(f"{done}: {wording.delivered(delivery)}")
    return 0
