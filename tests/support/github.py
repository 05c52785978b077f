"""A stand-in for one repository of GitHub Enterprise, on loopback, written from its documented behaviour.

    from tests.support.github import github  # noqa: F401

`interfere(request)` sees each request first, and may return a Reply to give instead of the usual one.
"""

import json
import re
import threading
import time
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import pytest


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


class Reply(NamedTuple):
    status: int
    body: object = None  # bytes go as they are, the rest as JSON
    headers: Mapping = {}


HANG_UP = Reply(0)


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.stop()


class GitHub:
    kind = "github"
    name = "pm/garden"

    def __init__(self):
        self.tokens = {"pm": "stand-in-pm-token", "human": "stand-in-human-token"}
        self.requests = []
        self.interfere = lambda request: None
        self._issues, self._timelines, self._diffs = {}, {}, {}
        self._numbers, self._ids = count(1), count(1000)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def open_issue(self, title, body="", labels=()):
        number = next(self._numbers)
        self._timelines[number] = []
        self._issues[number] = {
            "number": number,
            "title": title,
            "body": body or None,
            "state": "open",
            "labels": [],
            "user": {"login": "pm"},
            "assignees": [],
            "comments": 0,
            "updated_at": _now(),
        }
        for label in labels:
            self.label(number, label)
        return number

    def open_pull(self, title, body, path, text):
        number = self.open_issue(title, body)
        self._issues[number]["pull_request"] = {"merged_at": None}
        self.push(number, path, text)
        return number

    def push(self, number, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        self._diffs[number] = (
            f"diff --git a/{path} b/{path}\nnew file mode 100644\n--- /dev/null\n+++ b/{path}\n"
            f"@@ -0,0 +1,{len(text.splitlines())} @@\n{added}"
        )

    def comment(self, number, text, by="pm"):
        self._issues[number]["comments"] += 1
        return self._happen(number, "commented", by, body=text, user={"login": by})

    def label(self, number, label):
        self._issues[number]["labels"].append({"name": label})
        self._happen(number, "labeled", "pm", label={"name": label})

    def unlabel(self, number, label):
        self._issues[number]["labels"].remove({"name": label})
        self._happen(number, "unlabeled", "pm", label={"name": label})

    def close(self, number):
        self._issues[number]["state"] = "closed"
        self._happen(number, "closed", "pm")

    def delete(self, number):
        del self._issues[number]

    def backdate(self):
        """As if nothing had happened for years."""
        for issue in self._issues.values():
            issue["updated_at"] = "2020-01-01T00:00:00Z"

    def comments(self, number):
        return [(one["user"]["login"], one["body"]) for one in self._timelines[number] if "body" in one]

    def labels(self, number):
        return [label["name"] for label in self._issues[number]["labels"]]

    def answer(self, request):
        if not request.headers["User-Agent"]:
            return Reply(403, {"message": "Request forbidden by administrative rules"})
        sent = request.headers["Authorization"]
        user = next((name for name, token in self.tokens.items() if sent == f"Bearer {token}"), None)
        if not user and (sent or request.method == "POST" or request.path == "/api/v3/user"):
            return Reply(401, {"message": "Bad credentials" if sent else "Requires authentication"})
        if request.path == "/api/v3/user":
            return Reply(200, {"login": user})
        if request.path == f"/api/v3/repos/{self.name}/issues":
            return _page(request, self._listed(request.query))
        match = re.fullmatch(rf"/api/v3/repos/{self.name}/(issues|pulls)/(\d+)(/\w+)?", request.path)
        number = int(match[2]) if match else 0
        match (request.method, match[1], match[3]) if number in self._issues else None:
            case "GET", "issues", None:
                return Reply(200, self._issues[number])
            case "GET", "issues", "/timeline":
                return _page(request, self._timelines[number])
            case "POST", "issues", "/comments":
                return Reply(201, self.comment(number, json.loads(request.body)["body"], user))
            case "GET", "pulls", None if number in self._diffs:
                as_diff = request.headers["Accept"] == "application/vnd.github.diff"
                return Reply(200, self._diffs[number].encode() if as_diff else self._issues[number])
        return Reply(404, {"message": "Not Found"})

    def _listed(self, query):
        return [
            issue
            for issue in reversed(self._issues.values())
            if query.get("state", "open") in ("all", issue["state"])
            and issue["updated_at"] >= query.get("since", "")
        ]

    def _happen(self, number, event, by, **fields):
        self._issues[number]["updated_at"] = _now()
        item = {"id": next(self._ids), "event": event, "actor": {"login": by}, "created_at": _now(), **fields}
        self._timelines[number].append(item)
        return item


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github = self.server.github
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(self.command, path, dict(parse_qsl(query)), self.headers, body)
        github.requests.append(request)
        reply = github.interfere(request) or github.answer(request)
        if reply is HANG_UP:
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def _page(request, items):
    size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    following = urlencode({**request.query, "page": page + 1})
    link = {"Link": f'<http://{request.headers["Host"]}{request.path}?{following}>; rel="next"'}
    return Reply(200, items[(page - 1) * size : page * size], link if page * size < len(items) else {})


def _now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
