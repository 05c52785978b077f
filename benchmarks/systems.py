"""Seeded workspaces of the other systems: four fifths done, with one question for the user."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import yaml

from apm_tui.demo.desk import Desk
from benchmarks.lab import Lab
from benchmarks.seeds import FIRST_TITLE

_WORDS = "Check each order before the refund and keep its invoice. " * 4
_TIME = "2026-01-05T09:00:00Z"
_PAGE = 50


def _tasks(count: int, done: str, asking: str, waiting: str) -> Iterator[tuple[int, str, str]]:
    """Number, title and status."""
    now = count * 4 // 5
    for number in range(1, count + 1):
        if number == now:
            yield number, FIRST_TITLE, asking
        else:
            yield number, f"Feature {number}", done if number < now else waiting


def gem_team(root: Path, count: int) -> None:
    tasks = [
        {
            "id": f"task-{number}",
            "title": title,
            "description": _WORDS,
            "wave": number // 10 + 1,
            "agent": "gem-implementer",
            "status": status,
            "dependencies": [f"task-{number - 10}"] if number > 10 else [],
            "acceptance_criteria": ["The tests pass"],
        }
        for number, title, status in _tasks(count, "completed", "blocked", "pending")
    ]
    plan = {"plan_id": "seeded", "status": "in_progress", "objective": "Seeded Shop", "tasks": tasks}
    Desk(root).write("docs/plan/seeded/plan.yaml", yaml.safe_dump(plan, sort_keys=False))


def agentful(root: Path, count: int) -> None:
    features = {
        f"feature-{number}": {"name": title, "status": status, "notes": _WORDS}
        for number, title, status in _tasks(count, "complete", "blocked", "pending")
    }
    question = {"id": "d1", "question": f"{FIRST_TITLE}?", "options": ["Yes", "No"], "timestamp": _TIME}
    files = {
        "state": {"version": "1.0", "current_phase": "implementing", "blocked_on": []},
        "completion": {"features": features, "gates": {"tests_passing": True}, "overall_progress": 80},
        "decisions": {"pending": [question], "resolved": []},
    }
    for name, content in files.items():
        Desk(root).write(f".agentful/{name}.json", json.dumps(content, indent=2))


ON_DISK: dict[str, Callable[[Path, int], None]] = {"gem-team": gem_team, "agentful": agentful}
NAMES = (*ON_DISK, "kugetsu")


@contextmanager
def workspace(lab: Lab, system: str, count: int) -> Iterator[Path]:
    """A new one each time, so that nothing is saved from an earlier read."""
    root = lab.empty_folder()
    if system in ON_DISK:
        ON_DISK[system](root, count)
        yield root
    else:
        with forge(count) as server:
            lab.command(root, "forge", server, f"seeded/{root.name}")
            yield root


@contextmanager
def forge(count: int) -> Iterator[str]:
    """A stand-in for Gitea on a free loopback port. It answers at once, so that only our cost is timed."""
    issues = [
        {
            "number": number,
            "title": title,
            "body": _WORDS,
            "state": "closed" if status == "done" else "open",
            "labels": [{"name": status}],
            "user": {"login": "pm"},
            "comments": 0,
            "updated_at": _TIME,
        }
        for number, title, status in _tasks(count, "done", "blocked", "ready")
    ]

    class Gitea(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = urlsplit(self.path)
            query = parse_qs(address.query)
            page = int(query.get("page", ["1"])[0])
            listed = issues if address.path.endswith("/issues") and "since" not in query else []
            body = json.dumps(listed[(page - 1) * _PAGE : page * _PAGE]).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            if page * _PAGE < len(listed):
                self.send_header("Link", f'<{address.path}?state=all&page={page + 1}>; rel="next"')
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: Any) -> None:
            """Requests would litter the tables."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Gitea) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
