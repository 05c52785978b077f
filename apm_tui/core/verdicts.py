"""Whether a verdict may go ahead, what to know first, and what a bounce says."""

from collections.abc import Iterator, Sequence

from apm_tui.core.board import Board, Item
from apm_tui.core.decision import Decision
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Message, Verdict
from apm_tui.core.work import Comment, Finding

PAST = {
    "approve": "approved",
    "bounce": "bounced",
    "answer": "answered",
    "requeue": "requeued",
    "command": "said",
}
QUOTED_LINES = 12


class Blocked(Refusal):
    """Failed checks stand in the way, and an override would lift them."""


def require_open(board: Board, item: Item, verdict: Verdict) -> None:
    """The objections that no override lifts."""
    message = item.message
    if board.snapshot.read_only:
        raise Refusal(board.snapshot.read_only)
    if message.unreadable:
        raise Refusal(f"{message.path} cannot be read now; what you see is its last good text")
    if item.state == "stale":
        raise Refusal(f"{message.id} is stale: {item.why}")
    if verdict not in message.verdicts:
        ways = " or ".join(f"`{one}`" for one in message.verdicts)
        raise Refusal(f"{message.id} cannot be {PAST[verdict]}: use {ways}")
    # A held prompt that was bounced shows as bounced, and is held all the same.
    if verdict == "approve" and (hold := board.hold_on(message)):
        raise Refusal(f"{message.id} is {hold}")


def failing(findings: Sequence[Finding]) -> list[Finding]:
    """Those that block an approval."""
    return [finding for finding in findings if finding.level == "fail"]


def worrying(findings: Sequence[Finding]) -> list[Finding]:
    """Those that the user must see before an approval."""
    return [finding for finding in findings if finding.level in ("fail", "warn", "unknown")]


def covers_work(message: Message) -> bool:
    """Whether approving it approves some work too."""
    return message.kind in ("report", "closure")


def require_passing(findings: Sequence[Finding]) -> None:
    if failed := [finding.text for finding in failing(findings)]:
        raise Blocked("; ".join(failed))


def standing_approval(item: Item) -> Decision | None:
    decision = item.decision
    holds = decision and item.state in ("approved", "working") and decision.revision == item.message.revision
    return decision if holds and decision and decision.act == "approve" else None


def require_unsent(item: Item, verdict: Verdict, text: str) -> None:
    """Running a command again, as after a crash, must not say the same thing twice."""
    last = item.decision
    if not (last and last.act == verdict and last.may_have_arrived):
        return
    if standing_approval(item) or (item.state in ("approved", "bounced") and last.text == text):
        was = "may have been" if last.delivery.result in ("unknown", "pasted") else "was already"
        raise Refusal(f"{last.message} {was} sent. Requeue it first to send it again")


def is_handing_off(board: Board, agent: str) -> bool:
    handoff = board.item(f"{agent}/handoff")
    return bool(handoff and handoff.state in ("pending", "bounced"))


def cautions(board: Board, item: Item, verdict: Verdict, earlier: Sequence[Decision]) -> Iterator[Finding]:
    message = item.message
    same = (one for one in earlier if one.act == verdict and one.revision == message.revision)
    if any(one.text and one.may_have_arrived for one in same):
        yield Finding("repeat", "warn", f"You already {PAST[verdict]} this text, and it may have arrived")
    if verdict != "approve":
        return
    if item.state == "working":
        yield Finding("working", "warn", f"{message.route.to} seems to have it already: {item.why}")
    elif item.state == "bounced":
        yield Finding("bounced", "warn", "You bounced this, and it has not been rewritten")
    elif item.why:
        yield Finding("history", "info", item.why[0].upper() + item.why[1:])
    if message.route.text and not message.route.new_chat and is_handing_off(board, message.route.to):
        yield Finding("handoff", "warn", f"{message.route.to} is handing off: start its new chat first")
    if stage := board.closes_stage(message):
        text = f"Closes {board.snapshot.stage_word} {stage.id}: your last veto before the merge"
        yield Finding("stage", "info", text)


def bounce_words(words: str, comments: Sequence[Comment], findings: Sequence[Finding]) -> str:
    """The user's words, then each comment and failed check with its place and code."""
    points = [_point(_place(comment), comment.text, comment.quote) for comment in comments]
    points += [
        _point(f"Failed check ({_check_place(finding)})", finding.text, finding.quote)
        for finding in failing(findings)
    ]
    numbered = "\n".join(f"{number}. {point}" for number, point in enumerate(points, 1))
    return "\n\n".join(part for part in (words.strip(), numbered) if part)


def _place(comment: Comment) -> str:
    lines = str(comment.line) if comment.end_line <= comment.line else f"{comment.line}-{comment.end_line}"
    return f"{comment.path}:{lines}" + (" (before your change)" if comment.side == "old" else "")


def _check_place(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    return f"{finding.check}, {place}" if place else finding.check


def _point(place: str, text: str, quote: str) -> str:
    code = quote.splitlines()
    shown = code[:QUOTED_LINES] + ["…"] * (len(code) > QUOTED_LINES)
    return "\n   ".join([*f"{place}: {text}".splitlines(), *(f"> {line}" for line in shown)])
