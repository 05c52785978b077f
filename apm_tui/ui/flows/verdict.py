"""One verdict: propose, show the exact text, and only then commit and deliver."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from apm_tui.core import wording
from apm_tui.core.board import Item
from apm_tui.core.decision import Delivery
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Route, Verdict
from apm_tui.core.text import listed, natural
from apm_tui.core.verdicts import PAST, Blocked, covers_work, require_passing, worrying
from apm_tui.core.work import content_of
from apm_tui.mediator.proposal import Proposal
from apm_tui.system.together import ahead
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.flows.handing import confirm_route, offer_through, tell_delivery
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import Row


async def decide(
    app: Dashboard, item: Item, verdict: Verdict, *, words: str = "", override: str = "", send: bool = True
) -> bool:
    decider, message = app.mediator.decider, item.message
    now = app.board.item(message.id)
    if not now or now.message.revision != message.revision:
        what = "was rewritten, so read it again" if now else "has gone"
        raise Refusal(f"The {wording.kind_of(message)} {what}. Your words are kept")
    propose = partial(
        decider.propose,
        app.board,
        [message.id],
        verdict,
        words=words,
        override=override,
        send=send,
        gather=True,
    )
    try:
        proposal = await _confirmed(
            app, propose, message.id, "Override and approve" if override else verdict.capitalize()
        )
    except Blocked as blocked:
        app.live.examine_again()
        ways = f"{app.key('bounce')} bounces it, {app.key('override')} overrides"
        raise Refusal(f"Blocked: {blocked}. {ways}") from blocked
    if not proposal:
        return False
    decisions = await app.wait_for(partial(decider.commit, proposal), "Recording")
    deliver = partial(
        app.mediator.dispatcher.deliver, proposal, decisions, copy=True, offer=offer_through(app)
    )
    done = f"{PAST[verdict].capitalize()} {_topics(app, proposal)}"
    # A pane can keep us waiting. A post is awaited, since the user's words must outlive its failure.
    if proposal.target and proposal.route.chat != "forge":
        app.say(f"{done}; sending to {proposal.target}…")
        app.jobs.start(f"deliver {id(proposal)}", partial(_deliver, app, deliver, done, proposal.route))
    else:
        delivery = await app.wait_for(deliver, "Delivering")
        if delivery.result == "failed":
            app.live.reload()
            raise Refusal(f"Not delivered: {delivery.detail}")
        tell_delivery(app, done, proposal.route, delivery)
    app.show_board(await app.wait_for(app.mediator.load, "Reading"))
    app.after_decision()
    return True


def work_seen(app: Dashboard, message_id: str) -> str | None:
    """Its content. A view that shows no work, such as the Graph, goes by what the Inbox holds."""
    known = app.live.evidence(message_id)
    return app.view.work_on_screen() or (content_of(known.work.marks) if known else None)


async def _confirmed(
    app: Dashboard, propose: Callable[..., Proposal], message_id: str, verb: str
) -> Proposal | None:
    """The bar opens on the evidence that is on screen, and the checks run again while the user reads it."""
    seen, known = work_seen(app, message_id), app.live.evidence(message_id)
    shown = await app.wait_for(partial(propose, known=known), "Checking")
    fresh = ahead(propose) if known else None
    choice = await confirm_route(
        app, f"{verb} {_topics(app, shown)}", shown.route, shown.target, _cautions(app, shown)
    )
    if not choice:
        return None
    proposal = await app.wait_for(fresh, "Checking") if fresh else shown
    item, decision, evidence = proposal.parts[-1]
    approving, latest = proposal.verdict == "approve", app.live.evidence(message_id)
    if approving and latest and not decision.override:
        require_passing(latest.findings)  # a test run may have ended while the bar was open
    is_seen = seen in (None, content_of(evidence.work.marks))
    other_work = approving and covers_work(item.message) and not is_seen
    other_text = (shown.route, shown.target) != (proposal.route, proposal.target)
    late = worrying(latest.findings) if approving and latest and latest is not known else []
    if other_work or other_text or {*proposal.cautions, *late} - {*shown.cautions}:
        app.live.reload()
        raise Refusal("The work or its checks changed since they were put on screen. Look again first")
    return proposal._replace(target="") if choice == "copy" else proposal


async def _deliver(app: Dashboard, deliver: Callable[[], Delivery], done: str, route: Route) -> None:
    tell_delivery(app, done, route, await asyncio.to_thread(deliver))
    app.live.reload()


def _topics(app: Dashboard, proposal: Proposal) -> str:
    messages = [part.item.message for part in proposal.parts]
    if len(messages) == 1:
        return wording.name_in_verdict(app.board, messages[0])
    return " and ".join(", ".join(message.tasks) or message.id for message in messages)


def _cautions(app: Dashboard, proposal: Proposal) -> Sequence[Row]:
    rows: list[Row] = [
        [(" ", ""), marks.spaced(marks.LEVEL[one.level]), (one.text, "")] for one in proposal.cautions
    ]
    closes = proposal.verdict == "approve" and proposal.parts[0].item.message.kind == "closure"
    if held := [
        task for item in app.board.items if item.state == "held" and closes for task in item.message.tasks
    ]:
        rows.append(
            [
                (" ", ""),
                marks.spaced(marks.LEVEL["info"]),
                (f"Releases {listed(sorted(held, key=natural), 12)}", ""),
            ]
        )
    return rows
