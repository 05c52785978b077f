"""The last good view of a repository's issues: brought up to date by polling, and kept on disk."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.system.folders import user_state
from apm_tui.system.forge.faults import Missing, RateLimited
from apm_tui.system.forge.issues import Event, Issue
from apm_tui.system.forge.setting import Forge
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.shelf import Shelf

if TYPE_CHECKING:
    from apm_tui.system.forge.client import Client

# `since` shows no deleted issue and no renamed label, so now and then everything is listed again.
RELIST_SECONDS = 900
# A change is stamped a moment before it can be read.
OVERLAP_SECONDS = 5
_REWRITE_SECONDS = 120  # for a view in which only the time has changed


class View(NamedTuple):
    issues: dict[int, Issue]
    login: str = ""  # the user's, where the token may ask
    since: float | None = None  # the next poll asks for changes from here, by the server's clock
    listed: float = 0.0  # when every issue was last listed
    at: float | None = None  # when it was last known to be true


def forge_shelf(forge: Forge, name: str) -> Shelf:
    return Shelf(Database(user_state() / "forges.sqlite", scope=forge.address), name)


def forget_view(forge: Forge) -> None:
    shelf = forge_shelf(forge, "view")
    for key in shelf.all():
        shelf.delete(key)


class Mirror:
    """Not for two threads at once. Only issues that are `followed` have their threads fetched."""

    def __init__(self, forge: Forge, followed: Callable[[Issue], bool]) -> None:
        self.forge = forge
        self._followed = followed
        self._shelf = forge_shelf(forge, "view")
        self._client: Client | None = None
        self._login: str | None = None
        self._limited_until = float(self._shelf.get("limited_until") or 0)
        self.view = self._kept = self._stored()
        # What a broken poll had fetched is not shown, but it is not fetched again either.
        self._draft = self.view

    @property
    def anonymous(self) -> bool:
        return self._client is not None and self._client.connection.token is None

    @contextmanager
    def client(self) -> Iterator["Client"]:
        """Raises Refusal, without a request, while a rate limit lasts."""
        if time.time() < self._limited_until:
            raise RateLimited(self.forge.server, self._limited_until)
        from apm_tui.system.forge.client import Client

        self._client = self._client or Client(self.forge)
        try:
            yield self._client
        except RateLimited as limit:
            self._limited_until = limit.until
            self._keep("limited_until", limit.until)
            raise

    def poll(self) -> None:
        """Raises Refusal, and leaves the view as it was, unless all of it could be read."""
        started = time.time()
        try:
            with self.client() as client:
                self._draft = self._list(client)
                if self._login is None:
                    self._login = client.login()
                self._fetch_threads(client, self._draft.issues)
        except Refusal:
            self._hang_up()
            raise
        self._show(self._draft._replace(login=self._login, at=started))

    def refresh(self, client: "Client", number: int) -> Issue:
        """One issue and its thread as they are now."""
        issue = client.issue(number)._replace(thread=client.thread(number))
        self._draft = self._draft._replace(issues=self._draft.issues | {number: issue})
        self.view = self.view._replace(issues=self.view.issues | {number: issue})
        return issue

    def _list(self, client: "Client") -> View:
        draft, now = self._draft, time.time()
        whole = not 0 <= now - draft.listed < RELIST_SECONDS
        found, server_time = client.issues(None if whole else draft.since)
        issues = {} if whole else dict(draft.issues)
        for issue in found:
            known = draft.issues.get(issue.number)
            # Times are whole seconds, so a recent issue can change and look the same.
            at_rest = draft.since is not None and issue.updated < draft.since
            issues[issue.number] = (
                known if known and at_rest and known._replace(thread=None) == issue else issue
            )
        return draft._replace(
            issues=issues, since=server_time - OVERLAP_SECONDS, listed=now if whole else draft.listed
        )

    def _fetch_threads(self, client: "Client", issues: dict[int, Issue]) -> None:
        for issue in list(issues.values()):
            if issue.thread is None and self._followed(issue):
                try:
                    issues[issue.number] = issue._replace(thread=client.thread(issue.number))
                except Missing:  # deleted since it was listed, or the repository is gone: the list will tell
                    self._draft = self._draft._replace(listed=0.0)
                    raise

    def _hang_up(self) -> None:
        """The next call looks for the token again, in case the user has put it right."""
        if self._client:
            self._client.connection.close()
        self._client = self._login = None

    def _show(self, view: View) -> None:
        self.view, kept = view, self._kept
        if view.issues != kept.issues or abs((view.at or 0) - (kept.at or 0)) > _REWRITE_SECONDS:
            self._keep("whole", {**view._asdict(), "issues": list(view.issues.values())})
            self._kept = view

    def _keep(self, key: str, value: object) -> None:
        with suppress(Refusal):  # a full disk costs only the view that would be shown offline
            self._shelf.put(key, value)

    def _stored(self) -> View:
        try:
            whole = self._shelf.get("whole")
            issues = {row[0]: _issue_from(Issue(*row)) for row in whole["issues"]}
            return View(**{**whole, "issues": issues})
        except (TypeError, LookupError, ValueError):
            return View({})


def _issue_from(stored: Issue) -> Issue:
    thread = None if stored.thread is None else tuple(Event(*row) for row in stored.thread)
    return stored._replace(labels=tuple(stored.labels), thread=thread)
