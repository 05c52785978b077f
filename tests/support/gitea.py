"""A real Gitea on loopback, with a PM and a person on it.

    from tests.support.gitea import gitea  # noqa: F401

    def test_story(gitea):
        repository = gitea.repository()

A repository has the same moves as tests.support.github.GitHub. Each process starts its own server.
"""

import base64
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

import httpx
import pytest

from tests.support.tmux import wait_until

LABELS = ("need-user-approval", "blocked", "in-progress", "wip", "done", "bug")
_SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


@pytest.fixture(scope="session")
def gitea():
    if not shutil.which("gitea"):
        pytest.skip("gitea is not on PATH; conda-forge has it")
    # pytest's own folders are closed to the user that Gitea runs as under root.
    with tempfile.TemporaryDirectory(prefix="gitea", ignore_cleanup_errors=True) as folder:
        server = Gitea(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
            server.reserved.close()


class Gitea:
    def __init__(self, folder):
        # Bound but not listening: Linux gives the port to nobody else, yet lets Gitea listen on it.
        self.reserved = socket.socket()
        self.reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reserved.bind(("127.0.0.1", 0))
        port = self.reserved.getsockname()[1]
        if sys.platform != "linux":
            self.reserved.close()
        self.url = f"http://127.0.0.1:{port}"
        self.process = None
        self._folder = folder
        self._names = count(1)
        self._http = httpx.Client(base_url=f"{self.url}/api", trust_env=False, timeout=60)
        self._as_user = {
            "cwd": folder,
            "env": {"PATH": os.environ["PATH"], "HOME": str(folder), "GITEA_WORK_DIR": str(folder)},
        }
        self._install(port)
        self._command("migrate")
        for user in ("pm", "human"):
            account = f"--username {user} --email {user}@example.invalid --random-password"
            self._command(f"admin user create {account} --must-change-password=false")
        self.tokens = {
            "pm": self.token("pm", "write:issue,write:repository,write:user"),
            "human": self.token("human", "write:issue,read:repository,read:user"),
        }

    def start(self):
        with open(self._folder / "web.log", "ab") as log:
            self.process = subprocess.Popen(["gitea", "web"], stdout=log, stderr=log, **self._as_user)
        wait_until(self._healthy, (self._folder / "web.log").read_text, seconds=120)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def token(self, user, scopes):
        options = f"--username {user} --token-name t{next(self._names)} --scopes {scopes} --raw"
        return self._command(f"admin user generate-access-token {options}").split()[-1]

    def repository(self):
        return Repository(self, f"garden-{next(self._names)}")

    def call(self, method, path, body=None, by="pm"):
        headers = {"Authorization": f"token {self.tokens[by]}"}
        response = self._http.request(method, f"/v1{path}", json=body, headers=headers)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def _install(self, port):
        import pwd

        settings = self._folder / "custom/conf/app.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text(_SETTINGS.format(port=port))
        account = pwd.getpwuid(os.getuid())
        if account.pw_uid == 0:  # Gitea refuses to run as root
            account = pwd.getpwnam("nobody")
            self._as_user |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            for path in (self._folder, *self._folder.rglob("*")):
                os.chown(path, account.pw_uid, account.pw_gid)
        self._as_user["env"]["USER"] = account.pw_name

    def _command(self, words):
        done = subprocess.run(["gitea", *words.split()], capture_output=True, text=True, **self._as_user)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _healthy(self):
        try:
            return self._http.get("/healthz").is_success
        except httpx.TransportError:
            return False


class Repository:
    """A private repository of the PM's, which the person may read and comment on."""

    kind = "gitea"

    def __init__(self, server, name):
        self.url, self.tokens, self.name = server.url, server.tokens, f"pm/{name}"
        self._server = server
        made = {"name": name, "auto_init": True, "default_branch": "main", "private": True}
        server.call("POST", "/user/repos", made)
        self.call("PUT", "/collaborators/human", {"permission": "read"})
        self._labels = {
            label: self.call("POST", "/labels", {"name": label, "color": "#336699"})["id"] for label in LABELS
        }

    def call(self, method, path, body=None, by="pm"):
        return self._server.call(method, f"/repos/{self.name}{path}", body, by)

    def open_issue(self, title, body="", labels=()):
        issue = {"title": title, "body": body, "labels": [self._labels[label] for label in labels]}
        return self.call("POST", "/issues", issue)["number"]

    def open_pull(self, title, body, path, text):
        branch = "work-" + path.replace("/", "-")
        content = base64.b64encode(text.encode()).decode()
        self.call("POST", f"/contents/{path}", {"content": content, "new_branch": branch})
        return self.call("POST", "/pulls", {"head": branch, "base": "main", "title": title, "body": body})[
            "number"
        ]

    def comment(self, number, text, by="pm"):
        self.call("POST", f"/issues/{number}/comments", {"body": text}, by)

    def label(self, number, label):
        self.call("POST", f"/issues/{number}/labels", {"labels": [self._labels[label]]})

    def unlabel(self, number, label):
        self.call("DELETE", f"/issues/{number}/labels/{self._labels[label]}")

    def close(self, number):
        self.call("PATCH", f"/issues/{number}", {"state": "closed"})

    def delete(self, number):
        self.call("DELETE", f"/issues/{number}")

    def comments(self, number):
        return [(one["user"]["login"], one["body"]) for one in self.call("GET", f"/issues/{number}/comments")]

    def labels(self, number):
        return [label["name"] for label in self.call("GET", f"/issues/{number}/labels")]
