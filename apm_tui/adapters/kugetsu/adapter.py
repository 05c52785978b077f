"""A repository's issues, polled from its forge. A verdict is a comment; labels stay the PM's."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from apm_tui.adapters.base import Adapter, Watch
from apm_tui.adapters.kugetsu.snapshot import snapshot_of, worded
from apm_tui.adapters.kugetsu.states import under_way
from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.model import Message, NextStep, Problem, Route, Snapshot, Verdict
from apm_tui.core.text import digest
from apm_tui.system.forge.mirror import Mirror
from apm_tui.system.forge.outbox import Outbox
from apm_tui.system.forge.setting import load_forge
from apm_tui.system.settings import Settings

_POLL_SECONDS = {"gitea": 15.0, "github": 30.0}
_ANONYMOUS_GITHUB_SECONDS = 180.0  # it allows 60 requests an hour


class KugetsuAdapter(Adapter):
    name = "kugetsu"
    poll_seconds: float

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        if plan:
            raise UsageError(f"There is no plan `{plan}`: kugetsu has no plans to choose from")
        super().__init__(root, settings)
        self._forge = load_forge(root)
        self.poll_seconds = _POLL_SECONDS[self._forge.kind]
        self._mirror = Mirror(self._forge, under_way)
        self._outbox = Outbox(self._mirror)
        self._lock = threading.Lock()
        self._polled: float | None = None
        self._fault = ""
        self._patches: dict[str, str] = {}  # until the next good poll
        self._shown: dict[str, str] = {}  # a digest of each pull request as the user last had it
        self._built: tuple[object, Snapshot] = (None, Snapshot(self.name))

    def read(self) -> Snapshot:
        with self._lock:
            # A caller that reads every `poll_seconds` may come a little early, and must not miss its turn.
            if self._polled is None or not 0 <= time.time() - self._polled < 0.9 * self.poll_seconds:
                self._poll()
            snapshot, as_of = self._snapshot(), self._mirror.view.at
            if not self._fault:
                return snapshot
            return snapshot._replace(
                problems=(Problem(self._forge.address, None, self._fault, "fail"),),
                next_step=NextStep(f"Something may be waiting unseen. {self._fault}"),
                as_of=as_of,
            )

    def watches(self) -> Sequence[Watch]:
        return ()

    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        return worded(verdict, words)

    def patch(self, remote: str) -> str:
        with self._lock:
            if remote not in self._patches:
                self._patches[remote] = self._fetch_patch(remote)
                self._shown[remote] = digest(self._patches[remote])
            return self._patches[remote]

    def post(self, message: Message, route: Route) -> str:
        if not route.text.strip():
            raise Refusal("A comment needs some words")
        number = int(message.tasks[0])
        with self._lock:
            remote = message.work.remote
            if remote in self._shown and digest(self._fetch_patch(remote)) != self._shown[remote]:
                self._patches.pop(remote, None)
                raise Refusal(f"Pull request {remote} has changed since you read it. Nothing was posted")
            posted = self._outbox.post(
                number, message.revision, route.text, lambda: self._still_reads(message)
            )
            with suppress(Refusal), self._mirror.client() as client:
                self._mirror.refresh(client, number)
        return f"{self._forge.address}/issues/{number}#issuecomment-{posted}"

    def _fetch_patch(self, remote: str) -> str:
        with self._mirror.client() as client:
            return client.diff(int(remote.removeprefix("#")))

    def _poll(self) -> None:
        self._polled = time.time()
        try:
            self._mirror.poll()
            self._fault = ""
            self._patches.clear()
        except Refusal as fault:
            self._fault = str(fault)
            self._polled = time.time()  # or reads would follow each other into the same time-out
        if self._forge.kind == "github" and self._mirror.anonymous:
            self.poll_seconds = _ANONYMOUS_GITHUB_SECONDS

    def _snapshot(self) -> Snapshot:
        view = self._mirror.view
        if self._built[0] != (view.issues, view.login):
            self._built = (view.issues, view.login), snapshot_of(self._forge, view, self._outbox.attempts())
        return self._built[1]

    def _still_reads(self, message: Message) -> bool:
        now = next((one for one in self._snapshot().messages if one.id == message.id), None)
        return now is not None and (now.revision, now.body) == (message.revision, message.body)
