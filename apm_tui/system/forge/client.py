"""The few calls that we make, in Gitea's dialect and GitHub's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import Any, Literal

from apm_tui.core.text import unix_lines
from apm_tui.system.forge.connection import Answer, Connection
from apm_tui.system.forge.faults import ForgeFault, Missing, NoAnswer, RateLimited
from apm_tui.system.forge.issues import Event, Issue
from apm_tui.system.forge.setting import Forge
from apm_tui.system.forge.token import find_token

MAX_PAGES = 1000


class Client:
    """Every call raises a ForgeFault when it fails."""

    def __init__(self, forge: Forge) -> None:
        self.forge = forge
        self.connection = Connection(forge, find_token(forge))
        self._github = forge.kind == "github"
        self._repository = f"/repos/{forge.repository}"
        self._page_size = "per_page=100" if self._github else "limit=50"

    def login(self) -> str:
        """Empty when there is no token, or it may not ask."""
        if not self.connection.token:
            return ""
        try:
            with self._understood():
                return _login(self.connection.request("/user").json())
        except (NoAnswer, RateLimited):
            raise
        except ForgeFault:
            return ""

    def issues(self, since: float | None) -> tuple[list[Issue], float]:
        """Those changed since then, pull requests too, and the server's time when it began to answer."""
        query = "state=all&"
        if since is not None:
            query += time.strftime("since=%Y-%m-%dT%H:%M:%SZ&", time.gmtime(since))
        found: list[Issue] = []
        times = []
        with self._understood():
            for answer in self._linked_pages("/issues", query + self._page_size):
                found += map(_issue, _items(answer))
                times.append(answer.time)
        return found, times[0]

    def issue(self, number: int) -> Issue:
        with self._understood(f"issue #{number}"):
            return _issue(self._get(f"/issues/{number}").json())

    def thread(self, number: int) -> tuple[Event, ...]:
        path = f"/issues/{number}/timeline"
        with self._understood(f"issue #{number}"):
            if self._github:
                items = [item for page in self._linked_pages(path, self._page_size) for item in _items(page)]
            else:
                items = list(self._counted_pages(path))
            return tuple(filter(None, map(_event, items)))

    def diff(self, number: int) -> str:
        with self._understood(f"pull request #{number}"):
            if self._github:
                answer = self._get(f"/pulls/{number}", "application/vnd.github.diff")
            else:
                answer = self._get(f"/pulls/{number}.diff", "text/plain")
        return answer.content.decode(errors="replace")

    def comment(self, number: int, text: str) -> int:
        """Returns the new comment's id."""
        with self._understood(f"issue #{number}"):
            path = f"{self._repository}/issues/{number}/comments"
            return int(self.connection.request(path, send={"body": text}).json()["id"])

    def _get(self, path: str, accept: str = "") -> Answer:
        return self.connection.request(self._repository + path, accept=accept)

    def _linked_pages(self, path: str, query: str) -> Iterator[Answer]:
        asked: set[str] = set()
        while query:
            if query in asked or len(asked) >= MAX_PAGES:
                raise self._endless()
            asked.add(query)
            answer = self._get(f"{path}?{query}")
            yield answer
            query = answer.following

    def _counted_pages(self, path: str) -> Iterator[Any]:
        """Gitea's timeline has no total and no links, and drops hidden items after it has cut a page."""
        before = None
        for page in count(1):
            items = _items(self._get(f"{path}?{self._page_size}&page={page}"))
            if not items or items == before:
                return
            if page > MAX_PAGES:
                raise self._endless()
            yield from items
            before = items

    def _endless(self) -> ForgeFault:
        return ForgeFault(f"{self.forge.server} gives pages without end; the limit is {MAX_PAGES:,}")

    @contextmanager
    def _understood(self, subject: str = "") -> Iterator[None]:
        try:
            yield
        except Missing:
            if subject:
                raise Missing(f"{self.forge.address} has no {subject}, or the token may not see it") from None
            raise
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            kind = self.forge.kind
            raise NoAnswer(
                f"{self.forge.server} does not answer as {kind} does. Check its address and kind"
            ) from None


def _items(answer: Answer) -> list[Any]:
    items = answer.json()
    if not isinstance(items, list | None):
        raise TypeError
    return items or []


def _login(user: Any) -> str:
    return str((user or {}).get("login") or "")


def _time(written: str) -> float:
    return datetime.fromisoformat(written).timestamp()


def _issue(item: Any) -> Issue:
    is_open, request = item["state"] == "open", item.get("pull_request")
    pull: Literal["", "open", "merged", "closed"] = ""
    if request is not None:
        pull = "open" if is_open else "merged" if request.get("merged_at") else "closed"
    return Issue(
        int(item["number"]),
        str(item["title"]),
        unix_lines(item.get("body") or ""),
        is_open,
        tuple(str(label["name"] if isinstance(label, dict) else label) for label in item.get("labels") or ()),
        _login(item.get("user")),
        _login(next(iter(item.get("assignees") or ()), None)),
        int(item.get("comments") or 0),
        _time(item["updated_at"]),
        pull,
    )


def _event(item: Any) -> Event | None:
    kind = item.get("event") or item.get("type")
    author = _login(item.get("user") or item.get("actor"))
    if kind in ("comment", "commented"):
        text = unix_lines(item.get("body") or "")
        return Event("comment", int(item["id"]), author, _time(item["created_at"]), text)
    if item.get("label") and (kind == "labeled" or (kind == "label" and item.get("body") == "1")):
        return Event("label", int(item["id"]), author, _time(item["created_at"]), str(item["label"]["name"]))
    return None
