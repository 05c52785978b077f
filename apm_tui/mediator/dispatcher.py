"""Handing a text to a pane, a forge or the clipboard, and journaling what became of it."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from apm_tui.core import verdicts
from apm_tui.core.board import Board
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.model import Command, NextStep, Route
from apm_tui.core.secrets import redact
from apm_tui.core.text import clean
from apm_tui.mediator.proposal import Proposal

if TYPE_CHECKING:
    from apm_tui.mediator.mediator import Mediator


class Dispatcher:
    def __init__(self, mediator: "Mediator") -> None:
        self._mediator = mediator
        self._adapter = mediator.workspace.adapter
        self._decisions = mediator.workspace.decisions

    def target(self, board: Board, route: Route) -> str:
        if route.chat == "forge":
            return "the forge"
        if not route.text or verdicts.is_handing_off(board, route.to):
            return ""
        return self._mediator.courier.target(route)

    def deliver(
        self,
        proposal: Proposal,
        decisions: Sequence[Decision],
        *,
        copy: bool,
        offer: Callable[[str], None] | None = None,
    ) -> Delivery:
        """Hand the text over, once, and journal what is known to have happened."""
        if proposal.target and proposal.route.chat == "forge":
            delivery = self._post(proposal)
        else:
            delivery = self._hand_over(proposal.route, bool(proposal.target), offer, copy=copy)
        return self._journal(decisions, delivery, proposal)

    def say(self, command: Command, *, send: bool, offer: Callable[[str], None] | None = None) -> Delivery:
        """Hand over a command that belongs to no message."""
        route = command.route._replace(text=clean(command.route.text))
        name = f"command/{command.id}"
        last = self._decisions.latest([name]).get(name)
        decision = Decision(
            time.time(), "command", name, title=command.label, to=route.to, text=redact(route.text)
        )
        stored = self._decisions.record([decision], [last.id if last else 0])
        return self._journal(stored, self._hand_over(route, send, offer))

    def say_again(
        self, board: Board, step: NextStep, *, send: bool, offer: Callable[[str], None] | None = None
    ) -> Delivery:
        """Hand over a standing verdict that was only copied. The outcome goes on that same decision."""
        latest = self._decisions.latest(one.message.id for one in board.items)
        item, decision = board.item(step.message), latest.get(step.message)
        if not (step.route and item and decision and decision == item.decision):
            raise Refusal(f"{step.message} has just been decided or sent elsewhere")
        sharing = [decision]
        if item.message.kind == "report":  # those that were approved together share one text
            sharing = [one for one in latest.values() if (one.to, one.text) == (decision.to, decision.text)]
        now, names = self._mediator.load_fully(), {one.message for one in sharing}
        reopened = (one.message.id for one in now.items if one.state in ("pending", "held"))
        if not now.item(step.message) or not names.isdisjoint(reopened):
            raise Refusal("The message or its work changed since your verdict. Nothing was handed over")
        if send:
            self._decisions.record_delivery(sharing, Delivery("unknown"))
        return self._journal(sharing, self._hand_over(step.route, send, offer))

    def _journal(
        self, decisions: Sequence[Decision], delivery: Delivery, proposal: Proposal | None = None
    ) -> Delivery:
        """The text has left by now, so the user must hear of it even if the journal fails."""
        try:
            if decisions:
                self._decisions.record_delivery(decisions, delivery)
            if proposal and proposal.comments and delivery.result != "failed":
                self._mediator.reviews.mark_sent(proposal.parts[0].evidence.subject, proposal.comments)
        except Refusal:
            note = "the journal could not record that, so it will say that it may have been sent"
            return delivery._replace(detail="; ".join(filter(None, (delivery.detail, note))))
        return delivery

    def _hand_over(
        self, route: Route, send: bool, offer: Callable[[str], None] | None, *, copy: bool = True
    ) -> Delivery:
        if not route.text or not (send or copy):
            return Delivery("shown")
        return self._mediator.courier.deliver(route, send=send, copy=copy, offer=offer)

    def _post(self, proposal: Proposal) -> Delivery:
        try:
            return Delivery("posted", self._adapter.post(proposal.parts[0].item.message, proposal.route))
        except Refusal as refusal:
            return Delivery("failed", str(refusal))
        except Failure as failure:
            return Delivery("unknown", str(failure))
