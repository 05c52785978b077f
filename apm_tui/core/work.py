"""The work behind a message, and what is known about it."""

from pathlib import Path
from typing import Literal, NamedTuple

from apm_tui.core.model import Level, Message, Stage, Task
from apm_tui.core.text import digest


class Subject(NamedTuple):
    """Whatever can be reviewed: a message, a Task, or a Stage."""

    id: str
    title: str
    tasks: tuple[Task, ...]
    message: Message | None = None
    stage: Stage | None = None  # set when the subject is the whole Stage

    @property
    def key(self) -> str:
        """Names the work rather than the message, so drafts and marks outlive a rewrite."""
        if self.stage is None and self.tasks:
            return "task/" + "+".join(task.id for task in self.tasks)
        return self.id


class Mark(NamedTuple):
    """One repository's share of some work at one moment: enough to open it again later."""

    repository: str  # relative to the workspace root, "." for the root itself
    branch: str
    base: str  # the commit that the change is measured from
    head: str
    tree: str  # head plus uncommitted and untracked work
    content: str  # a digest of the change alone, which committing it or moving its base leaves alike


class Commit(NamedTuple):
    id: str
    subject: str
    time: float


class Part(NamedTuple):
    mark: Mark
    base_branch: str
    directory: Path | None = None  # a checkout whose HEAD is this branch
    commits: tuple[Commit, ...] = ()  # oldest first
    uncommitted: tuple[str, ...] = ()
    left_by_runs: tuple[str, ...] = ()  # files of our own gate runs, kept out of the tree
    merged: bool = False  # it is in the base by now, or its branch is gone
    until: str = ""  # the commit where a Stage's change ends, if later Stages have landed in `tree`


class Work(NamedTuple):
    parts: tuple[Part, ...] = ()
    remote: str = ""  # set instead of parts for a pull request
    missing: str = ""  # why there is nothing to show, or why the parts may hold less or more than the work
    shared: bool = False  # the parts are a directory that several Tasks work in

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(part.mark for part in self.parts)


def content_of(marks: tuple[Mark, ...]) -> str:
    return digest(*(f"{mark.repository}:{mark.content}" for mark in marks))


class Finding(NamedTuple):
    check: str
    level: Level
    text: str
    path: str = ""  # a file of the diff, or a document
    line: int | None = None
    quote: str = ""  # the code at that place; never a secret
    place: Literal["", "diff", "log", "tests", "task", "message"] = ""  # where `enter` goes


class Gate(NamedTuple):
    """A named command that judges one repository."""

    name: str
    command: str
    repository: str
    source: str  # where the command came from, in words
    allowed: bool  # the user set it, or has agreed to this very command


class FailedTest(NamedTuple):
    name: str
    path: str = ""
    line: int | None = None
    text: str = ""


class Run(NamedTuple):
    """The result of a gate on the exact content of one tree."""

    gate: str
    command: str
    repository: str
    tree: str
    status: Literal["passed", "failed", "timeout", "cancelled", "error"]
    summary: str
    started: float
    seconds: float
    failures: tuple[FailedTest, ...] = ()
    output: str = ""  # its end, with secrets blanked


class Comment(NamedTuple):
    id: str
    path: str
    side: Literal["old", "new"]
    line: int
    end_line: int
    quote: str
    text: str
    blob: str  # the version of the file that the line numbers count in
    repository: str = "."
    sent: bool = False
