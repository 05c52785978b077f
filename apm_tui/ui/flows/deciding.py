"""The keys that review and decide, and the words that each asks for."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from apm_tui.core import wording
from apm_tui.core.board import Item
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Verdict
from apm_tui.core.text import plural
from apm_tui.core.verdicts import covers_work, failing, require_open
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.flows import gates
from apm_tui.ui.flows.verdict import decide, work_seen
from apm_tui.ui.kit.view import Option

_OWN_WORDS = "\0"


def subject_id(app: Dashboard) -> str:
    if found := app.view.subject_id():
        return found
    raise Refusal("Select a message or a Task first")


def _item(app: Dashboard, verdict: Verdict | None = None) -> Item:
    subject = app.board.subject(subject_id(app))
    item = app.board.item(subject.message.id) if subject.message else None
    if not item:
        raise Refusal(f"No message about “{subject.title}” waits, so there is nothing to decide")
    if verdict:
        _require_decidable(app, item, verdict)
    return item


def _require_decidable(app: Dashboard, item: Item, verdict: Verdict) -> None:
    require_open(app.board, item, verdict)
    if verdict == "approve" and app.view.hides_new_message():
        kind = wording.kind_of(item.message)
        raise Refusal(f"The {kind} is newer than this view. {app.key('back')} goes back, so you can read it")


async def do_diff(app: Dashboard) -> None:
    from apm_tui.ui.views.review.view import open_review

    await open_review(app, subject_id(app))


async def do_tests(app: Dashboard) -> None:
    await gates.run_tests(app, subject_id(app))


async def do_gates(app: Dashboard) -> None:
    await gates.choose_gate(app, subject_id(app))


async def do_approve(app: Dashboard, *, send: bool = True) -> None:
    item = _item(app)
    if "approve" in item.message.verdicts:
        _require_decidable(app, item, "approve")
        await decide(app, item, "approve", send=send)
    else:
        await _answer(app, send=send)


async def do_answer(app: Dashboard) -> None:
    await _answer(app, send=True)


async def do_approve_copy(app: Dashboard) -> None:
    await do_approve(app, send=False)


async def do_approve_note(app: Dashboard) -> None:
    item = _item(app, "approve")
    await _decide_in_words(app, item, "note", "A note to go with your approval")


async def do_override(app: Dashboard) -> None:
    prompt = "Why approve despite the checks? The journal keeps your reason"
    await _decide_in_words(app, _item(app, "approve"), "override", prompt)


async def do_bounce(app: Dashboard) -> None:
    item = _item(app, "bounce")
    message = item.message
    subject = app.board.subject(message.id)
    comments = await app.wait_for(partial(app.mediator.reviews.unsent, subject), "Reading your comments")
    evidence = app.live.evidence(message.id) or await app.wait_for(
        partial(app.mediator.examiner.examine, subject), "Checking"
    )
    failed = failing(evidence.findings)
    points = ((comments, "comment"), (failed, "failed check"))
    included = " and ".join(plural(len(found), noun) for found, noun in points if found)
    prompt = f"Bounce {wording.name_in_verdict(app.board, message)} to {message.sender}: what should change?"
    await _decide_in_words(app, item, "bounce", prompt, included=included)


async def _decide_in_words(
    app: Dashboard,
    item: Item,
    purpose: Literal["note", "override", "bounce", "answer"],
    prompt: str,
    *,
    included: str = "",
    send: bool = True,
) -> None:
    draft = f"{purpose} {item.message.id} {app.board.subject(item.message.id).key}"
    note = f"{included} will follow, so words are optional" * bool(included)
    seen = work_seen(app, item.message.id) if purpose in ("note", "override") else None
    if (words := await app.dialogs.ask(prompt, draft=draft, note=note, needed=not included)) is None:
        return
    if seen and covers_work(item.message) and work_seen(app, item.message.id) not in (None, seen):
        raise Refusal("The work changed while you typed, so look again. Your words are kept")
    if purpose == "override":
        decided = await decide(app, item, "approve", override=words)
    else:
        decided = await decide(app, item, "approve" if purpose == "note" else purpose, words=words, send=send)
    if decided:
        await app.forget_draft(draft)


async def do_mark_sent(app: Dashboard) -> None:
    item = _item(app)
    did = "answered" if item.message.kind == "decision" else "delivered"
    rows = [[(f" Record that you {did} {wording.name_in_verdict(app.board, item.message)} by hand?", "bold")]]
    if await app.dialogs.confirm(lambda _: rows, [("enter", "record it")]):
        await _record(app, partial(app.mediator.decider.mark_sent, app.board, item.message.id))
        app.say(f"Recorded as {did} by hand", "pass")


async def do_requeue(app: Dashboard) -> None:
    await _record(app, partial(app.mediator.decider.requeue, app.board, _item(app).message.id))
    app.say("Back in the queue. What was sent stays sent", "pass")


async def _record(app: Dashboard, step: Callable[[], object]) -> None:
    await app.wait_for(step, "Recording")
    app.show_board(await app.wait_for(app.mediator.load, "Reading"))


async def _answer(app: Dashboard, *, send: bool) -> None:
    item = _item(app, "answer")
    options = [Option(option, [(option, "")]) for option in item.message.options]
    choice = _OWN_WORDS
    if options:
        own = Option(_OWN_WORDS, [("Write an answer…", "accent")])
        choice = await app.pick(item.message.title, [*options, own]) or ""
    if choice == _OWN_WORDS:
        prompt = f"Your answer to {wording.phrase(app.board, item.message)}"
        await _decide_in_words(app, item, "answer", prompt, send=send)
    elif choice:
        await decide(app, item, "answer", words=choice, send=send)
