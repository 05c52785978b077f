"""The seam between an agent system's files and everything else."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.core.model import Command, Document, Message, Route, Snapshot, Task, TaskLog, Verdict
from apm_tui.core.work import Run
from apm_tui.system.files import Files
from apm_tui.system.settings import Settings


class Watch(NamedTuple):
    """A file or folder whose changes can change the Snapshot. It need not exist yet."""

    path: Path
    recursive: bool = False


class Adapter(ABC):
    """Reads one system and words the user's verdicts for it. It never writes the agents' files."""

    name: str  # part of the stored format: the journal files its rows under it
    poll_seconds: float | None = None  # for a remote source, which has no file events

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        self.root = root
        self.settings = settings
        self.plan = plan  # the id of one of Snapshot.plans; empty for the default
        self.files = Files(root)

    @abstractmethod
    def read(self) -> Snapshot:
        """Never raises for what a file holds: that is a Problem. Cheap when nothing changed."""

    @abstractmethod
    def watches(self) -> Sequence[Watch]: ...

    @abstractmethod
    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        """The one text that carries a verdict, with the user's words if there are any."""

    def word_together(self, messages: Sequence[Message]) -> Route | None:
        """One text that approves all of these, where the system has one."""
        return None

    def document(self, path: str) -> str:
        """One of Snapshot.documents as Markdown."""
        return self.files.text(path) or ""

    def task_log(self, task: str, path: str) -> TaskLog | None:
        return None

    def handoff_log(self, agent: str, documents: Sequence[Document]) -> Document | None:
        """The latest account of its work that this agent left for a successor."""
        return None

    def task_commands(self, task: Task, runs: Sequence[Run]) -> Sequence[Command]:
        """What the user can say about one Task, given the gates that they ran on its work."""
        return ()

    def patch(self, remote: str) -> str:
        """The unified diff behind a WorkRef.remote."""
        raise Refusal("This system keeps no work on a forge")

    def post(self, message: Message, route: Route) -> str:
        """Deliver a `forge` route, once, and say where it went.

        Raises Refusal when nothing was posted, and Failure when that cannot be known.
        """
        raise Refusal("This system has no forge to post to")
