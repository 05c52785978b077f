"""A project's script, and how far it has been played."""

import json
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

_STORY_FILE = Path(__file__).with_name("story.toml")
_PROGRESS_FILE = ".git/scripted-agents.json"


class Edit(NamedTuple):
    path: str
    new: str
    old: str = ""  # empty to add to the end


class Change(NamedTuple):
    subject: str
    summary: str
    edits: tuple[Edit, ...] = ()


class Part(NamedTuple):
    """A Task, with what its Worker will write."""

    id: str
    title: str
    agent: str
    objective: str
    validation: str
    work: Change
    rework: Change | None = None
    deps: tuple[str, ...] = ()
    faulty: bool = False  # its tests fail until it is reworked

    @property
    def stage(self) -> str:
        return self.id.partition(".")[0]

    @property
    def number(self) -> str:
        return self.id.partition(".")[2]

    @property
    def branch(self) -> str:
        return f"feat/{self.stage}-{self.number}-{self.title.lower().replace(' ', '-')}"

    @property
    def worktree(self) -> str:
        return f".apm/worktrees/{self.branch.replace('/', '-')}"

    @property
    def log(self) -> str:
        return f".apm/memory/stage-{self.stage:0>2}/task-{self.stage:0>2}-{self.number:0>2}.log.md"


class Act(NamedTuple):
    """A Stage."""

    id: str
    name: str
    summary: str


@dataclass
class Progress:
    dispatched: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    wishes: list[list[str]] = field(default_factory=list)  # a Stage, and the words that reopened it
    prompt_notes: dict[str, list[str]] = field(default_factory=dict)  # the user's words, by Task
    report_notes: dict[str, list[str]] = field(default_factory=dict)
    working_notes: list[str] = field(default_factory=list)
    answered: list[int] = field(default_factory=list)  # decisions
    completed_at: str = ""

    @classmethod
    def load(cls, root: Path) -> Self:
        return cls(**json.loads((root / _PROGRESS_FILE).read_bytes()))

    def save(self, root: Path) -> None:
        (root / _PROGRESS_FILE).write_bytes(json.dumps(asdict(self)).encode())


class Story(NamedTuple):
    title: str
    spec: str
    rules: str
    workers: dict[str, str]
    files: dict[str, str]
    stages: list[Act]
    tasks: dict[str, Part]

    def tasks_of(self, stage: str) -> list[Part]:
        return [task for task in self.tasks.values() if task.stage == stage]


class Script:
    """story.toml, with the little that is improvised around it."""

    def __init__(self) -> None:
        self._data = tomllib.loads(_STORY_FILE.read_text(encoding="utf-8"))

    def story(self, progress: Progress) -> Story:
        data = self._data
        tasks = {task["id"]: _part(task) for task in data["tasks"]}
        stages = [Act(**stage) for stage in data["stages"]]
        story = Story(
            data["title"], data["spec"], data["rules"], data["workers"], data["files"], stages, tasks
        )
        for stage, words in progress.wishes:
            task = f"{stage}.{len(story.tasks_of(stage)) + 1}"
            tasks[task] = Part(task, **data["wish"], work=self._notice(task, words))
        return story

    def _notice(self, task: str, words: str) -> Change:
        """The answer to words that the script has nothing prepared for."""
        pinned = Edit(f"noticeboard/task-{task}.md", f"## From the user\n\n{quoted(words)}\n\n")
        return Change(**self._data["notice"], edits=(pinned,))

    def changes(self, task: Part, progress: Progress) -> list[Change]:
        """A Task's commits so far: the work, then one for each bounce of its report."""
        reworks = [self._notice(task.id, words) for words in progress.report_notes.get(task.id, [])]
        if reworks and task.rework:
            reworks[0] = task.rework
        return [task.work, *reworks]


def quoted(words: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in words.splitlines())


def _part(task: dict[str, Any]) -> Part:
    return Part(**task)._replace(
        work=_change(task["work"]), rework=_change(task["rework"]), deps=tuple(task.get("deps", ()))
    )


def _change(change: dict[str, Any]) -> Change:
    return Change(change["subject"], change["summary"], tuple(Edit(**edit) for edit in change["edits"]))
