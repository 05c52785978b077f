"""One read of an APM workspace, or of one of its archives."""

from collections.abc import Callable, Iterator, Sequence
from operator import is_
from pathlib import Path
from typing import Any, TypeVar

from apm_tui.adapters.apm import documents, faults, lifecycle, wording
from apm_tui.adapters.apm.bus import Mailbox, read_bus
from apm_tui.adapters.apm.commands import Commands
from apm_tui.adapters.apm.detect import HOME, is_v05
from apm_tui.adapters.apm.install import AUTO, SEMI, Install, Metadata, find_install, parse_metadata
from apm_tui.adapters.apm.memory import Folders, markdown_folders, rank_series
from apm_tui.adapters.apm.messages import Messages
from apm_tui.adapters.apm.names import identity, inside
from apm_tui.adapters.apm.plan import Plan, parse_plan
from apm_tui.adapters.apm.project import Outline, Project, join, logs_of, outline, unplanned
from apm_tui.adapters.apm.task_log import parse_log
from apm_tui.adapters.apm.tracker import Tracker, parse_tracker
from apm_tui.adapters.base import Adapter, Watch
from apm_tui.core.errors import UsageError
from apm_tui.core.model import (
    MANAGER,
    USER,
    Agent,
    Choice,
    Command,
    Document,
    Fact,
    Message,
    NextStep,
    Problem,
    Route,
    Snapshot,
    Task,
    TaskLog,
    Verdict,
    WorkRef,
)
from apm_tui.core.text import listed
from apm_tui.core.work import Run
from apm_tui.system.settings import Settings

T = TypeVar("T")
ARCHIVES = f"{HOME}/archives"
_NO_PLAN, _NO_TRACKER = Plan(), Tracker()


class ApmAdapter(Adapter):
    name = "apm"

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        super().__init__(root, settings, plan)
        if plan and plan not in (archives := self._archives()):
            known = f"The archives are {listed(archives, 20)}" if archives else "This project has none"
            raise UsageError(f"No archive is named {plan}. {known}")
        self._home = f"{ARCHIVES}/{plan}" if plan else HOME
        self._names: dict[str, str] = {}
        self._results: dict[object, tuple[tuple[object, ...], Any]] = {}
        self._system = self.name
        self._commands = Commands(Install(self.name, "/", {}))

    def read(self) -> Snapshot:
        self.files.take_problems()  # those of pages opened since the last read
        self._names = {entry.name.lower(): entry.name for entry in self.files.listing(self._home)}
        archives = self._archives()
        snapshot = self._old_project() if is_v05(self.root / self._home) else self._project(bool(archives))
        if self.plan:
            why = f"{self.plan} is an archive, so it is read-only"
            messages = tuple(one._replace(stale="it is archived") for one in snapshot.messages)
            stages = tuple(stage._replace(closure=None) for stage in snapshot.stages)
            snapshot = snapshot._replace(
                read_only=why, messages=messages, stages=stages, commands=(), next_step=NextStep(f"{why}.")
            )
        choices = (Choice("", "Current project"), *(Choice(name, name) for name in archives))
        return snapshot._replace(
            problems=(*self.files.take_problems(), *snapshot.problems),
            plans=choices if archives else (),
            plan=self.plan,
            archives=archives,
        )

    def watches(self) -> Sequence[Watch]:
        if self.plan:
            return [Watch(self.root / HOME)]
        return [
            Watch(self.root / HOME),
            *(Watch(self.root / self._path(name), recursive=True) for name in ("bus", "memory")),
            *(Watch(self.root / name) for name in documents.RULES_FILES),
        ]

    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        return wording.word(verdict, message, words)

    def word_together(self, messages: Sequence[Message]) -> Route | None:
        if not messages or any(message.kind != "report" for message in messages):
            return None
        return self._commands.reports(*dict.fromkeys(message.sender for message in messages))

    def document(self, path: str) -> str:
        if not inside(path, HOME) or path.startswith("/"):
            return ""
        if path.endswith(documents.NOTES):
            return self._value(path.removesuffix(documents.NOTES), parse_tracker, _NO_TRACKER).notes
        if path.endswith(documents.RULES):
            return self._value(path.removesuffix(documents.RULES), documents.parse_rules, "")
        return self._value(path, documents.body_of, "")

    def task_log(self, task: str, path: str) -> TaskLog | None:
        parsed = self.files.parsed(path, parse_log)
        return parsed.value.log._replace(path=path, task=task) if parsed and parsed.text.strip() else None

    def task_commands(self, task: Task, runs: Sequence[Run]) -> Sequence[Command]:
        return wording.semi_commands(task, runs) if self._system == SEMI and not self.plan else ()

    def _old_project(self) -> Snapshot:
        paths = [
            f"{folder}/{name}" for folder, names in markdown_folders(self.files, self._home) for name in names
        ]
        pages = tuple(Document(path, path[len(self._home) + 1 :], "APM v0.5") for path in paths)
        problem = Problem(self._path("implementation_plan.md"), None, lifecycle.TOO_OLD, "fail")
        return Snapshot(
            self.name,
            documents=pages,
            problems=() if self.plan else (problem,),
            next_step=NextStep(f"{lifecycle.TOO_OLD}."),
            read_only=lifecycle.TOO_OLD,
        )

    def _project(self, archived: bool) -> Snapshot:
        plan_path, tracker_path = self._path("plan.md"), self._path("tracker.md")
        plan = self._value(plan_path, parse_plan, _NO_PLAN)
        tracker = self._value(tracker_path, parse_tracker, _NO_TRACKER)
        boxes = read_bus(self.files, self._path("bus"))
        folders = tuple(markdown_folders(self.files, self._path("memory")))
        shape = self._once(outline, plan, self._once(unplanned, plan, tracker))
        project = self._once(join, plan, tracker, shape, self._logs(shape, folders, boxes, tracker))
        metadata = self._value(self._path("metadata.json"), parse_metadata, Metadata())
        install = find_install(
            self.root, metadata, tracker.agent_column, self.settings.prefix, is_v10=tracker.has_frontmatter
        )
        self._system, self._commands = install.system, Commands(install)
        reader = Messages(self.files, self._home, project, self._commands)
        messages = [message for box in boxes for message in reader.of(box)]
        problems = [
            *self._once(faults.plan_faults, plan_path, plan, shape),
            *self._once(faults.tracker_faults, tracker_path, project, shape),
            *faults.bus_faults(self._home, boxes, messages),
        ]
        if install.system == AUTO:
            messages += reader.decisions()
        else:
            problems += faults.silent_tasks(tracker_path, project, messages)
        workers, outsiders = _roster(project, boxes, reader, install)
        pages = self._once(documents.memory_documents, folders, shape, project.logs)
        summaries = self._summaries(pages)
        return Snapshot(
            install.system,
            tracker.title or plan.title or self._spec().title,
            project.completed,
            lifecycle.stages_with_closures(project, messages, self._commands, summaries),
            _with_work(project, messages),
            (Agent(MANAGER), *workers, *outsiders),
            tuple(messages),
            tuple(problems),
            (*self._own_pages(tracker), *pages, *self._other_pages()),
            tracker.repositories or self._spec().repositories,
            self._commands.palette([worker.slug for worker in workers]),
            tuple(self._facts(project, install)),
            lifecycle.next_step(
                project,
                self._commands,
                has_bus=bool(boxes),
                summarized=any(name in self._names for name in documents.SUMMARIES),
                archived=archived,
            ),
        )

    def _logs(
        self, shape: Outline, folders: Folders, boxes: Sequence[Mailbox], tracker: Tracker
    ) -> dict[str, tuple[str, ...]]:
        items = (item for box in boxes for post in box.posts.values() for item in post.letter.items)
        named = [inside(item.log_path, self._home) for item in items if item.log_path]
        return self._once(logs_of, shape, folders, rank_series(self.files, folders, named, tracker.notes))

    def _spec(self) -> documents.Spec:
        return self._value(self._path("spec.md"), documents.parse_spec, documents.Spec())

    def _summaries(self, pages: Sequence[Document]) -> dict[str, str]:
        summaries: dict[str, str] = {}
        for page in pages:
            if page.group == "Memory":
                summaries |= self._value(page.path, documents.parse_index, {})
            elif page.group == "Stage summaries":
                summaries[documents.summary_stage(page.path)] = self.document(page.path)
            else:
                break
        return summaries

    def _own_pages(self, tracker: Tracker) -> Iterator[Document]:
        for name in ("spec", "plan"):
            if f"{name}.md" in self._names:
                yield Document(self._path(f"{name}.md"), name.title(), "Project", scope=True)
        # One rules file is often a link to another, and an archive's Rules are not kept.
        rules = {self.document(name + documents.RULES): name for name in documents.RULES_FILES[::-1]}
        names = [] if self.plan else sorted(name for text, name in rules.items() if text)
        for name in names:
            title = "Rules" if len(names) == 1 else f"Rules ({name})"
            yield Document(name + documents.RULES, title, "Project", scope=True)
        if tracker.notes:
            yield Document(self._path("tracker.md") + documents.NOTES, "Tracker notes", "Project")
        for name in documents.SUMMARIES:
            if name in self._names:
                yield Document(self._path(name), "Session summary", "Project")

    def _other_pages(self) -> Iterator[Document]:
        for lowered, name in self._names.items():
            if lowered.endswith(".md") and lowered not in (
                "spec.md",
                "plan.md",
                "tracker.md",
                *documents.SUMMARIES,
            ):
                yield Document(self._path(lowered), name[:-3], "Other")

    def _facts(self, project: Project, install: Install) -> Iterator[Fact]:
        if install.prefix_is_guess:
            yield Fact(
                "Command prefix", f"{install.prefix} is assumed; set `prefix` for Codex ($) or OpenCode (@)"
            )
        if install.system != SEMI:
            return
        if own := [
            task.id for task in project.tasks.values() if task.agent == USER and task.status != "done"
        ]:
            yield Fact("Your Tasks", listed(own, 20))
        listed_tasks = (project.tasks[key] for key in project.tracker.rows)
        logged = [task for task in listed_tasks if task.logs and not project.stages[task.stage].complete]
        logs = ((task.id, self.files.parsed(task.logs[-1], parse_log)) for task in logged[-_MOST_TAKEOVERS:])
        if taken := [task for task, log in logs if log and log.value.taken_over]:
            yield Fact("Taken over", listed(taken, 20))

    def _archives(self) -> tuple[str, ...]:
        return tuple(
            entry.name for entry in self.files.listing(ARCHIVES) if entry.is_dir(follow_symlinks=False)
        )

    def _path(self, name: str) -> str:
        return f"{self._home}/{self._names.get(name, name)}"

    def _value(self, path: str, parse: Callable[[str], T], otherwise: T) -> T:
        parsed = self.files.parsed(path, parse)
        return parsed.value if parsed else otherwise

    def _once(self, work: Callable[..., T], *given: object) -> T:
        """The last result of `work`, while its inputs are the same."""
        before = self._results.get(work)
        if not before or not (all(map(is_, before[0], given)) or before[0] == given):
            before = self._results[work] = (given, work(*given))
        result: T = before[1]
        return result


_MOST_TAKEOVERS = 50


def _roster(
    project: Project, boxes: Sequence[Mailbox], reader: Messages, install: Install
) -> tuple[list[Agent], list[Agent]]:
    """Workers, by the names of their bus folders where they have them; and outside agents."""
    if install.system == AUTO:
        return [], []  # its Workers are subagents, with no conversation to talk to
    outsiders = [box.agent for box in boxes if reader.is_outsider(box)]
    folders = {identity(box.agent): box.agent for box in boxes if box.agent.lower() != MANAGER}
    domains = {identity(name): domain for name, domain in project.plan.workers.items()}
    names = (project.workers | folders).items()
    workers = [Agent(name, domains.get(key, "")) for key, name in names if name not in outsiders]
    return workers, [Agent(name, "outside agent") for name in outsiders]


def _with_work(project: Project, messages: Sequence[Message]) -> tuple[Task, ...]:
    """The Tracker says where a Task's work is. Its prompt or report fills in what the Tracker leaves out."""
    named = {task: one.work for one in messages if any(one.work) and not one.stale for task in one.tasks}

    def filled(task: Task) -> Task:
        told = named[task.id]
        same = task.work.branch in ("", told.branch) or not told.branch
        work = WorkRef(task.work.branch or told.branch, task.work.worktree or (told.worktree if same else ""))
        return task._replace(work=work)

    return tuple([filled(task) if task.id in named else task for task in project.tasks.values()])
