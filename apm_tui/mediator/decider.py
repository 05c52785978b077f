"""Propose, then commit: the one path from a verdict to the journal."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from apm_tui.core import verdicts
from apm_tui.core.board import Board, Item
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.errors import Failure, Refusal, UsageError
from apm_tui.core.model import Route, Verdict
from apm_tui.core.secrets import redact
from apm_tui.core.text import clean
from apm_tui.core.work import Finding, content_of
from apm_tui.mediator.evidence import Evidence
from apm_tui.mediator.proposal import Part, Proposal
from apm_tui.system.together import together

if TYPE_CHECKING:
    from apm_tui.mediator.mediator import Mediator


class Decider:
    def __init__(self, mediator: "Mediator") -> None:
        self._mediator = mediator
        self._adapter = mediator.workspace.adapter
        self._decisions = mediator.workspace.decisions

    def propose(
        self,
        board: Board,
        ids: Sequence[str],
        verdict: Verdict,
        *,
        words: str = "",
        override: str = "",
        send: bool = False,
        gather: bool = False,
        known: Evidence | None = None,
    ) -> Proposal:
        """What a verdict would say and where; raises Refusal. `gather` adds approved, unsent reports.

        `known` stands in for examining the message. That makes a preview, which must not be committed.
        """
        # Every id is looked up before any is judged, so that a wrong one is always bad usage.
        chosen = [_item(board, one) for one in dict.fromkeys(ids)]
        if verdict == "approve" and len(chosen) == 1 and (before := verdicts.standing_approval(chosen[0])):
            words = words or before.note
        parts = [self._part(board, one, verdict, words, override, known) for one in chosen]
        evidence = parts[0].evidence
        comments = self._mediator.reviews.unsent(evidence.subject) if verdict == "bounce" else []
        said = (
            verdicts.bounce_words(words, comments, evidence.findings)
            if verdict == "bounce"
            else words.strip()
        )
        if not said and verdict != "approve":
            raise UsageError("Say what should change" if verdict == "bounce" else "The answer is empty")
        if gather and verdict == "approve" and not said:
            parts = [*self._unsent_beside(board, parts), *parts]
        route = self._route(verdict, [part.item for part in parts], said)
        target = self._mediator.dispatcher.target(board, route) if send else ""
        for part in parts if target else ():
            verdicts.require_unsent(part.item, verdict, route.text)
        cautions = dict.fromkeys(self._cautions(board, parts, chosen, verdict))
        parts = [
            part._replace(decision=part.decision._replace(to=route.to, text=route.text)) for part in parts
        ]
        standing = [verdicts.standing_approval(part.item) for part in parts]
        repeat = verdict == "approve" and not target and all(one and one.note == said for one in standing)
        return Proposal(verdict, route, tuple(parts), tuple(cautions), tuple(comments), target, repeat)

    def commit(self, proposal: Proposal) -> list[Decision]:
        """Check that nothing moved since the proposal, then journal the intent."""
        board = self._mediator.load()
        for part in proposal.parts:
            _require_same_message(board, part, proposal.verdict)
        # Each of these mostly waits for git, and a copy of work that is then refused does no harm.
        steps = [self._require_same_work] if proposal.repeat else [self._require_same_work, self._keep]
        together([partial(step, part) for part in proposal.parts for step in steps])
        if proposal.repeat:
            return []
        decisions = [part.decision._replace(at=time.time()) for part in proposal.parts]
        stored = self._decisions.record(decisions, [_latest_id(part.item) for part in proposal.parts])
        for item, _, _ in proposal.parts:
            if proposal.verdict == "approve" and item.message.route.chat == "new" and item.message.agent:
                with suppress(Failure):  # the decision is on record, so the user must get its text
                    self._mediator.courier.hand_off(item.message.agent)
        return stored

    def mark_sent(self, board: Board, message_id: str) -> None:
        """Record that the user delivered it themselves, which no check or hold could have stopped."""
        item = _item(board, message_id)
        verdicts.require_open(board, item, item.message.verdicts[-1])
        if item.decision and item.state in ("approved", "bounced"):
            stored = [item.decision]
        else:
            route = item.message.route
            verdict: Verdict = "approve" if "approve" in item.message.verdicts else "answer"
            decision = _decision(item, verdict)._replace(to=route.to, text=route.text)
            if item.message.kind == "report":
                decision = decision._replace(
                    marks=self._mediator.works.locate(board.subject(message_id)).marks
                )
            stored = self._decisions.record([decision], [_latest_id(item)])
        self._decisions.record_delivery(stored, Delivery("by-hand"))

    def requeue(self, board: Board, message_id: str) -> None:
        item = _item(board, message_id)
        if item.state not in ("approved", "bounced", "working"):
            raise Refusal(f"{item.message.id} is {item.state}, so there is nothing to take back")
        stored = self._decisions.record(
            [_decision(item, "approve")._replace(act="requeue")], [_latest_id(item)]
        )
        self._decisions.record_delivery(stored, Delivery("shown"))

    def _cautions(
        self, board: Board, parts: Sequence[Part], chosen: Sequence[Item], verdict: Verdict
    ) -> Iterator[Finding]:
        for part in parts if verdict == "approve" else ():
            yield from verdicts.worrying(part.evidence.findings)
        for item in chosen:
            yield from verdicts.cautions(board, item, verdict, self._decisions.about_message(item.message.id))
        if fault := self._mediator.workspace.journal.fault:
            yield Finding("journal", "warn", f"Earlier decisions may be missing. {fault}")

    def _part(
        self,
        board: Board,
        item: Item,
        verdict: Verdict,
        words: str,
        override: str,
        known: Evidence | None = None,
    ) -> Part:
        verdicts.require_open(board, item, verdict)
        evidence = known or self._mediator.examiner.examine(board.subject(item.message.id))
        if verdict == "approve" and (standing := verdicts.standing_approval(item)):
            override = override or standing.override
        if verdict == "approve" and not override.strip():
            verdicts.require_passing(evidence.findings)
        marks = () if item.message.kind in ("task", "handoff") else evidence.work.marks
        decision = _decision(item, verdict)._replace(
            note=redact(clean(words).strip()), override=redact(clean(override).strip()), marks=marks
        )
        return Part(item, decision, evidence)

    def _unsent_beside(self, board: Board, parts: Sequence[Part]) -> Iterator[Part]:
        """A second copy would push the first off the clipboard, so one command names them all."""
        chosen = [part.item.message for part in parts]
        for item in board.items:
            approval = verdicts.standing_approval(item)
            if not approval or approval.may_have_arrived or approval.note or item.message in chosen:
                continue
            if self._adapter.word_together([item.message, *chosen]):
                try:
                    part = self._part(board, item, "approve", "", "")
                except Refusal:
                    continue
                if content_of(part.decision.marks) == content_of(approval.marks):
                    yield part

    def _route(self, verdict: Verdict, items: Sequence[Item], words: str) -> Route:
        messages = [item.message for item in items]
        if len(messages) == 1:
            route: Route | None = self._adapter.word(verdict, messages[0], words)
        else:
            route = None if words else self._adapter.word_together(messages)
        if route is None:
            raise UsageError("Only reports without a note can be approved together")
        return route._replace(text=redact(clean(route.text)))

    def _require_same_work(self, part: Part) -> None:
        item, decision, evidence = part
        if not (decision.act == "approve" and verdicts.covers_work(item.message) and decision.marks):
            return
        works = self._mediator.works
        if evidence.subject.stage:
            changed = content_of(works.locate(evidence.subject).marks) != content_of(decision.marks)
        else:
            changed = works.changed_since(evidence.subject, decision.marks)
        if changed:
            raise Refusal("The work changed while you were deciding. Nothing was recorded")

    def _keep(self, part: Part) -> None:
        """The copy only serves to reopen the work later; the decision matters more."""
        _, decision, evidence = part
        if decision.marks:
            with suppress(Failure, OSError):
                self._mediator.works.keep(evidence.subject, evidence.work, evidence.secret_paths)


def _require_same_message(board: Board, part: Part, verdict: Verdict) -> None:
    message = part.item.message
    item = board.item(message.id)
    if not item or item.message.revision != message.revision:
        raise Refusal(f"{message.id} changed while you were deciding. Nothing was recorded")
    verdicts.require_open(board, item, verdict)


def _item(board: Board, message_id: str) -> Item:
    """A Task's id will not do: which message it stands for can change between a look and a verdict."""
    if item := board.item(message_id):
        return item
    about = board.subject(message_id).message
    raise UsageError(f"{message_id} is not a message" + (f"; did you mean {about.id}?" if about else " now"))


def _latest_id(item: Item) -> int:
    return item.decision.id if item.decision else 0


def _decision(item: Item, verdict: Verdict) -> Decision:
    message = item.message
    tasks = () if message.kind == "closure" else message.tasks
    return Decision(
        time.time(), verdict, message.id, message.revision, redact(message.title), tasks, message.modified
    )
