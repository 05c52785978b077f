"""A verdict as it would be, before the user confirms it."""

from typing import NamedTuple

from apm_tui.core.board import Item
from apm_tui.core.decision import Decision
from apm_tui.core.model import Route, Verdict
from apm_tui.core.work import Comment, Finding
from apm_tui.mediator.evidence import Evidence


class Part(NamedTuple):
    """One message's share of a proposal."""

    item: Item
    decision: Decision
    evidence: Evidence


class Proposal(NamedTuple):
    verdict: Verdict
    route: Route
    parts: tuple[Part, ...]
    cautions: tuple[Finding, ...]
    comments: tuple[Comment, ...]
    target: str  # the pane or forge that gets it; empty when it is only copied or printed
    repeat: bool  # the same approval handed over again, which is no new decision
