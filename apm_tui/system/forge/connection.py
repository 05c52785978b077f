"""Requests to one server, and what each way of failing means."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx

from apm_tui import __version__
from apm_tui.core.text import one_line
from apm_tui.system.forge.faults import ForgeFault, Missing, NoAnswer, RateLimited
from apm_tui.system.forge.setting import Forge
from apm_tui.system.forge.token import Token

MAX_ANSWER_BYTES = 64 * 2**20
CONNECT_SECONDS = 3.0
# A server that has not answered yet gets little time, so that a dead one cannot hold up the first screen.
FIRST_ANSWER_SECONDS = 5.0
ANSWER_SECONDS = 20.0
_TRANSFER_SECONDS = 120.0
_LONGEST_WAIT = 3600.0
_SCOPES = {
    "gitea": "the scopes write:issue and read:repository",
    "github": "Issues (read and write), Pull requests (read) and Contents (read), or the scope repo",
}


class Answer(NamedTuple):
    content: bytes
    time: float  # by the server's clock
    following: str  # the query that gives the next page; empty on the last

    def json(self) -> Any:
        return json.loads(self.content)


class Connection:
    def __init__(self, forge: Forge, token: Token | None) -> None:
        self.forge = forge
        self.token = token
        self._answering = False
        headers = {"User-Agent": f"apm-tui/{__version__}"}
        if token:
            headers["Authorization"] = f"Bearer {token.secret}"
        # A proxy from the environment would see a token that was meant to stay on this machine.
        self._http = httpx.Client(
            headers=headers, follow_redirects=False, trust_env=not forge.on_this_machine
        )

    def close(self) -> None:
        self._http.close()

    def request(self, path: str, *, accept: str = "", send: Mapping[str, str] | None = None) -> Answer:
        """GET, or POST of `send`. NoAnswer alone leaves it open whether the server acted."""
        server = self.forge.server
        usual = "application/vnd.github+json" if self.forge.kind == "github" else "application/json"
        patience = ANSWER_SECONDS if self._answering else FIRST_ANSWER_SECONDS
        self._answering = False
        try:
            with self._http.stream(
                "POST" if send else "GET",
                self.forge.api + path,
                json=send,
                headers={"Accept": accept or usual},
                timeout=httpx.Timeout(patience, connect=CONNECT_SECONDS),
            ) as response:
                content = self._content(response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            raise ForgeFault(f"{server} is out of reach ({self._safe(str(error)) or 'timed out'})") from None
        except httpx.TimeoutException:
            raise NoAnswer(f"{server} did not answer in {patience:g} seconds") from None
        except httpx.HTTPError as error:
            raise NoAnswer(f"{server} broke off its answer ({self._safe(str(error))})") from None
        self._answering = True
        if not response.is_success:
            raise self._fault(response, content)
        # The link's address is the server's own idea of itself, so only its query is used.
        following = response.links.get("next", {}).get("url", "").partition("?")[2]
        return Answer(content, _server_time(response), following)

    def _content(self, response: httpx.Response) -> bytes:
        content = bytearray()
        deadline = time.monotonic() + _TRANSFER_SECONDS
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_ANSWER_BYTES:
                raise NoAnswer(
                    f"{self.forge.server} sent more than the limit of {MAX_ANSWER_BYTES >> 20} MiB"
                )
            if time.monotonic() > deadline:
                raise NoAnswer(f"{self.forge.server} took over {_TRANSFER_SECONDS:g} seconds to answer")
        return bytes(content)

    def _fault(self, response: httpx.Response, content: bytes) -> ForgeFault:
        forge, code, said = self.forge, response.status_code, ""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            said = self._safe(str(json.loads(content)["message"]))
        spent = response.headers.get("X-RateLimit-Remaining") == "0"
        limited = spent or "Retry-After" in response.headers or "rate limit" in said.lower()
        if code == 429 or (code == 403 and limited):
            until = time.time() + min(max(_wait(response, spent), 1), _LONGEST_WAIT)
            return RateLimited(forge.server, until)
        if 300 <= code < 400:
            return ForgeFault(
                f"{forge.address} has moved, and redirects are not followed. "
                "Give its present address to `apm-tui forge`"
            )
        if code in (401, 403) and not self.token:
            return ForgeFault(f"{forge.server} wants a token. {_how_to_give_a_token(forge)}")
        if code == 401:
            return ForgeFault(f"{forge.server} rejects {self.token!r}: it is wrong, expired or revoked")
        if code == 403:
            return ForgeFault(
                f"{forge.server} accepts {self.token!r}, but it lacks a scope or permission. "
                f"It needs {_SCOPES[forge.kind]}. The server says: {said or 'forbidden'}"
            )
        if code == 404:
            hidden = (
                f"{self.token!r} may not see it"
                if self.token
                else f"it is private. {_how_to_give_a_token(forge)}"
            )
            return Missing(f"{forge.server} has no repository {forge.repository}, or {hidden}")
        kind = NoAnswer if code >= 500 or code == 408 else ForgeFault
        return kind(f"{forge.server} answered {code}" + (f": {said}" if said else ""))

    def _safe(self, text: str) -> str:
        """Some servers quote the token that they were sent."""
        text = one_line(text)
        return (text.replace(self.token.secret, "[token]") if self.token else text)[:300]


def _how_to_give_a_token(forge: Forge) -> str:
    if forge.token_variable:
        return f"${forge.token_variable} is not set"
    return "Give one with `apm-tui forge --token` or `apm-tui forge --token-env NAME`"


def _server_time(response: httpx.Response) -> float:
    return _moment(response.headers.get("Date", "")) or time.time()


def _moment(written: str) -> float | None:
    try:
        return parsedate_to_datetime(written).timestamp()
    except ValueError:
        return None


def _wait(response: httpx.Response, spent: bool) -> float:
    after, reset = response.headers.get("Retry-After", ""), response.headers.get("X-RateLimit-Reset", "")
    if after.isdecimal():
        return float(after)
    until = _moment(after) or (float(reset) if spent and reset.isdecimal() else None)
    return until - _server_time(response) if until else 60
