"""Posting a comment at most once. A forge cannot tell a retry from a new one, so each try is recorded."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.text import digest, duration, unix_lines
from apm_tui.system.forge.faults import NoAnswer
from apm_tui.system.forge.issues import Event, Issue
from apm_tui.system.forge.mirror import Mirror, forge_shelf

if TYPE_CHECKING:
    from apm_tui.system.forge.client import Client

# How long a request that got no answer may still be on its way.
IN_FLIGHT_SECONDS = 300


class Attempt(NamedTuple):
    question: str  # what the comment answers
    text: str  # a digest
    after: int  # the id of the last comment before it
    at: float  # when it was sent; 0 once it is known to have arrived

    def comment_in(self, issue: Issue) -> Event | None:
        later = (event for event in _comments(issue) if event.id > self.after)
        return next((event for event in later if _digest(event.text) == self.text), None)


class Outbox:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._shelf = forge_shelf(mirror.forge, "attempts")

    def attempts(self) -> dict[int, list[Attempt]]:
        return {int(key): [Attempt(**row) for row in rows] for key, rows in self._shelf.all().items()}

    def post(self, number: int, question: str, text: str, unchanged: Callable[[], bool]) -> int:
        """The comment's id. Raises Refusal when nothing was posted, and Failure when that is not known."""
        with self._mirror.client() as client:
            issue = self._mirror.refresh(client, number)
            earlier = self.attempts().get(number, [])
            for attempt in earlier:
                comment = attempt.comment_in(issue)
                if comment and (attempt.question, attempt.text) == (question, _digest(text)):
                    return comment.id
                if not comment and (left := attempt.at + IN_FLIGHT_SECONDS - time.time()) > 0:
                    raise Refusal(
                        f"Your last comment on #{number} got no answer and may still arrive. "
                        f"Nothing more is posted there for {duration(left)}"
                    )
            if not unchanged():
                raise Refusal(
                    f"#{number} has changed since you read it, so nothing was posted. Read it again"
                )
            last = max((event.id for event in _comments(issue)), default=0)
            attempt = Attempt(question, _digest(text), last, time.time())
            self._write(number, [*earlier, attempt])
            try:
                posted = client.comment(number, text)
            except NoAnswer as silence:
                posted = self._look_for(client, number, attempt, silence)
            except Refusal:
                self._write(number, earlier)
                raise
        with suppress(Refusal):  # it is posted, whatever the disk says
            self._write(number, [*earlier, attempt._replace(at=0)])
        return posted

    def _look_for(self, client: "Client", number: int, attempt: Attempt, silence: NoAnswer) -> int:
        with suppress(Refusal):
            if comment := attempt.comment_in(self._mirror.refresh(client, number)):
                return comment.id
        raise Failure(f"{silence}. The comment may have been posted on #{number}; it was not sent again")

    def _write(self, number: int, attempts: list[Attempt]) -> None:
        self._shelf.put(str(number), [attempt._asdict() for attempt in attempts])


def _comments(issue: Issue) -> list[Event]:
    return [event for event in issue.thread or () if event.kind == "comment"]


def _digest(text: str) -> str:
    return digest(unix_lines(text).strip())
