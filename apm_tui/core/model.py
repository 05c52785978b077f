"""What an adapter reads from the agents' files.

These are named tuples because a dataclass costs several times as much to define and to build, and
both happen before the first screen. Paths are relative to the workspace root, with forward slashes.
"""

from typing import Literal, NamedTuple

MANAGER = "manager"
USER = "user"

TaskStatus = Literal["done", "active", "ready", "waiting", "failed", "planned", "unknown"]
Outcome = Literal["success", "partial", "failed"]
Kind = Literal["task", "report", "handoff", "closure", "decision"]
Level = Literal["pass", "info", "warn", "fail", "unknown"]
Verdict = Literal["approve", "bounce", "answer"]

FELL_SHORT: tuple[Outcome, ...] = ("partial", "failed")


class Problem(NamedTuple):
    """`fail`: a file could not be read. `warn`: the files disagree. `info`: odd, but often meant."""

    path: str
    line: int | None
    text: str
    level: Level = "warn"


class Route(NamedTuple):
    """A text and the conversation it belongs in.

    `chat` is `same` for the running conversation, `first` when the recipient has none yet, `new` when
    a new one must replace it, `shell` for a command of the user's own shell, and `forge` for a comment
    that the adapter posts. An empty text means that nothing needs delivering.
    """

    to: str
    text: str
    chat: Literal["same", "first", "new", "shell", "forge"] = "same"

    @property
    def new_chat(self) -> bool:
        return self.chat in ("first", "new")


class WorkRef(NamedTuple):
    """Where the agents' files say that a Task's work is. None of it is verified."""

    branch: str = ""
    worktree: str = ""
    remote: str = ""  # a key for Adapter.patch, where the work is a pull request


class Repository(NamedTuple):
    """A repository as the agents name it: `name` may be a folder, or only a label for the root."""

    name: str
    base_branch: str


class Task(NamedTuple):
    id: str
    stage: str
    title: str
    agent: str | None
    deps: tuple[str, ...]
    status: TaskStatus
    label: str = ""  # the status in the system's own words
    brief: str = ""  # what the Task asks for, as Markdown
    work: WorkRef = WorkRef()
    logs: tuple[str, ...] = ()  # oldest attempt first
    in_plan: bool = True


class TaskLog(NamedTuple):
    path: str
    task: str
    body: str  # Markdown, without frontmatter
    outcome: Outcome | None
    status_word: str = ""
    outputs: tuple[str, ...] = ()  # paths that it says were made or changed, as written
    commands: tuple[str, ...] = ()  # validation commands that it names; offered, never run unasked
    flagged: tuple[str, ...] = ()  # important findings and compatibility concerns


class Stage(NamedTuple):
    id: str
    name: str
    complete: bool = False
    begun: bool = False  # it has a log, a report or a Done Task
    summary: str = ""  # Markdown
    closure: Route | None = None  # what approving its closure hands over; None where there are none


class Message(NamedTuple):
    id: str
    kind: Kind
    agent: str | None  # the bus folder
    sender: str
    route: Route  # what an approval hands over
    revision: str  # a digest of the content
    title: str = ""
    body: str = ""  # Markdown, without frontmatter
    path: str = ""
    modified: float = 0.0
    tasks: tuple[str, ...] = ()
    stage: str | None = None
    outcome: Outcome | None = None
    outcomes: tuple[tuple[str, Outcome | None], ...] = ()  # a report's claim per Task that it started
    addressee: str | None = None  # the agent that the message itself names
    log_paths: tuple[tuple[str, str], ...] = ()  # Task id and the log that the message names for it
    work: WorkRef = WorkRef()  # as the message names it; the Task's own is the fallback
    stale: str = ""  # why it needs nothing from the user
    working: str = ""  # the sign, in the files alone, that its recipient has it
    unreadable: bool = False  # this is its last good text
    later_route: Route | None = None  # replaces `route` once we have handed its recipient anything
    verdicts: tuple[Verdict, ...] = ("approve", "bounce")
    options: tuple[str, ...] = ()  # answers to pick from


class Agent(NamedTuple):
    slug: str
    note: str = ""
    has_chat: bool = True  # not a subagent, nor one that is reached through a forge


class Document(NamedTuple):
    """A page of the Memory view; Adapter.document gives its Markdown."""

    path: str
    title: str
    group: str
    scope: bool = False  # it sets the project's scope, so the user is shown what changes in it


class Command(NamedTuple):
    """Something that the user can say to an agent, apart from any message."""

    id: str  # such as `recover/backend-agent`: its purpose, then its agent or Task
    label: str
    route: Route
    agent: str | None = None


class NextStep(NamedTuple):
    """What to do when no message waits."""

    text: str
    route: Route | None = None
    message: str = ""  # set when the route is that of a verdict on this message, not yet known to be sent


class Fact(NamedTuple):
    """A line of state that only some systems have, such as a quality gate or a phase."""

    name: str
    value: str
    level: Level = "info"


class Choice(NamedTuple):
    id: str
    label: str


class Snapshot(NamedTuple):
    """One read of a workspace. Stages and Tasks are in working order."""

    system: str
    title: str | None = None
    completed: bool = False
    stages: tuple[Stage, ...] = ()
    tasks: tuple[Task, ...] = ()
    agents: tuple[Agent, ...] = ()
    messages: tuple[Message, ...] = ()
    problems: tuple[Problem, ...] = ()
    documents: tuple[Document, ...] = ()
    repositories: tuple[Repository, ...] = ()
    commands: tuple[Command, ...] = ()
    facts: tuple[Fact, ...] = ()
    next_step: NextStep = NextStep("")
    stage_word: str = "Stage"  # what this system calls one
    plans: tuple[Choice, ...] = ()  # other plans or archives that can be opened in its place
    plan: str = ""  # which of them this is
    archives: tuple[str, ...] = ()  # a name that is new here means that a new project began
    read_only: str = ""  # why no decision can be made here
    as_of: float | None = None  # set when a remote source is out of reach: the time of this view
