"""An issue's thread: whose turn it is, and how it reads."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.adapters.kugetsu.states import label_state, state_of
from apm_tui.adapters.markup import blocks, bullets, section
from apm_tui.core.text import digest
from apm_tui.system.forge.issues import Event, Issue
from apm_tui.system.forge.outbox import Attempt


class Turn(NamedTuple):
    """The thread, cut where the user's reply to its last question begins."""

    asked: tuple[Event, ...]  # comments, and each time that the waiting label was set
    replies: tuple[Event, ...]

    @property
    def question(self) -> Event | None:
        return next((event for event in reversed(self.asked) if event.kind == "comment"), None)


def turn_of(issue: Issue, login: str, attempts: Sequence[Attempt]) -> Turn:
    state = state_of(issue)[0]
    events = [one for one in issue.thread or () if one.kind == "comment" or label_state(one.text) == state]
    posted = [attempt.comment_in(issue) for attempt in attempts]
    labeller = next((event.author for event in reversed(events) if event.kind == "label"), login)
    # Where the agents share the user's account, only what we posted is known to be the user's.
    user = login if login and labeller != login else None
    cut = len(events)
    while (
        cut
        and events[cut - 1].kind == "comment"
        and (events[cut - 1] in posted or events[cut - 1].author == user)
    ):
        cut -= 1
    return Turn(tuple(events[:cut]), tuple(events[cut:]))


def revision_of(address: str, issue: Issue, turn: Turn) -> str:
    """The user's own reply leaves it alike."""
    events = (f"{event.id} {event.text}" for event in turn.asked)
    return digest(address, issue.title, issue.body, state_of(issue)[0].id, *events)


def page(address: str, issue: Issue, pulls: Sequence[Issue], question: Event | None = None) -> str:
    """The question first, if there is one, and then everything else in order."""
    comments = [event for event in issue.thread or () if event.kind == "comment"]
    after = [event for event in comments if question and event.id > question.id]
    before = [event for event in comments if not question or event.id < question.id]
    return blocks(
        _comment(question) if question else "",
        *map(_comment, after),
        section(f"Issue #{issue.number}, by {issue.author}", issue.body.strip() or issue.title),
        section("Earlier comments" if question else "Comments", blocks(*map(_comment, before))),
        section("Pull requests", bullets(f"#{pull.number} {pull.title} ({pull.pull})" for pull in pulls)),
        f"{address}/issues/{issue.number}",
    )


def _comment(event: Event) -> str:
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(event.at))
    return f"**{event.author}**, {when}\n\n{event.text.strip()}"
