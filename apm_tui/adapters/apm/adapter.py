"""One read of an APM workspace, or of one of its archives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from apm_tui.adapters.apm import documents, faults, lifecycle, wording
from apm_tui.adapters.apm.bus import read_bus
from apm_tui.adapters.apm.commands import Commands
from apm_tui.adapters.apm.detect import HOME, is_v05
from apm_tui.adapters.apm.home import Home
from apm_tui.adapters.apm.install import AUTO, SEMI, Install, Metadata, find_install, parse_metadata
from apm_tui.adapters.apm.memory import markdown_folders, rank_series
from apm_tui.adapters.apm.messages import Messages
from apm_tui.adapters.apm.names import inside
from apm_tui.adapters.apm.plan import Plan, parse_plan
from apm_tui.adapters.apm.project import join, logs_of, outline, unplanned, with_work
from apm_tui.adapters.apm.roster import roster, semi_facts
from apm_tui.adapters.apm.spec import Spec, parse_spec, repositories
from apm_tui.adapters.apm.task_log import parse_log
from apm_tui.adapters.apm.tracker import Tracker, parse_tracker
from apm_tui.adapters.base import Adapter, Watch
from apm_tui.core.errors import UsageError
from apm_tui.core.model import (
    MANAGER,
    Agent,
    Choice,
    Command,
    Document,
    Message,
    NextStep,
    Problem,
    Route,
    Snapshot,
    Task,
    TaskLog,
    Verdict,
)
from apm_tui.core.text import listed, natural
from apm_tui.core.work import Run
from apm_tui.system.settings import Settings

T = TypeVar("T")
ARCHIVES = f"{HOME}/archives"


class ApmAdapter(Adapter):
    name = "apm"

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        super().__init__(root, settings, plan)
        if plan and plan not in (archives := self._archives()):
            known = f"The archives are {listed(archives, 20)}" if archives else "This project has none"
            raise UsageError(f"No archive is named {plan}. {known}")
        self._home = Home(self.files, f"{ARCHIVES}/{plan}" if plan else HOME)
        self._suspects: set[str] = set()
        self._results: dict[object, tuple[tuple[object, ...], Any]] = {}
        self._system = self.name
        self._commands = Commands(Install(self.name, "/", {}))

    def read(self) -> Snapshot:
        # A page that failed when it was opened stays a Problem until it reads.
        self._suspects.update(problem.path for problem in self.files.take_problems())
        for path in self._suspects:
            self.document(path)
        self._home = Home(self.files, self._home.folder)
        archives = self._archives()
        snapshot = (
            self._old_project() if is_v05(self.root / self._home.folder) else self._project(bool(archives))
        )
        if self.plan:
            why = f"{self.plan} is an archive, so it is read-only"
            messages = tuple(one._replace(stale="it is archived") for one in snapshot.messages)
            stages = tuple(stage._replace(closure=None) for stage in snapshot.stages)
            snapshot = snapshot._replace(
                read_only=why, messages=messages, stages=stages, commands=(), next_step=NextStep(f"{why}.")
            )
        choices = (Choice("", "Current project"), *(Choice(name, name) for name in archives))
        unreadable = self.files.take_problems()
        self._suspects &= {problem.path for problem in unreadable}
        return snapshot._replace(
            problems=(*unreadable, *snapshot.problems),
            plans=choices if archives else (),
            plan=self.plan,
            archives=archives,
        )

    def watches(self) -> Sequence[Watch]:
        if self.plan:
            return [Watch(self.root / HOME)]
        return [
            Watch(self.root / HOME),
            *(Watch(self.root / self._home.path(name), recursive=True) for name in ("bus", "memory")),
            *(Watch(self.root / name) for name in documents.RULES_FILES),
        ]

    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        return wording.word(verdict, message, words)

    def word_together(self, messages: Sequence[Message]) -> Route | None:
        if not messages or any(message.kind != "report" for message in messages):
            return None
        return self._commands.reports(*dict.fromkeys(message.sender for message in messages))

    def document(self, path: str) -> str:
        return documents.document(self.files, path) if inside(path, HOME) else ""

    def task_log(self, task: str, path: str) -> TaskLog | None:
        parsed = self.files.parsed(path, parse_log)
        return parsed.value.log._replace(path=path, task=task) if parsed and parsed.text.strip() else None

    def handoff_log(self, agent: str, documents: Sequence[Document]) -> Document | None:
        own = [one for one in documents if f"/handoffs/{agent.lower()}/" in one.path.lower()]
        return max(own, key=lambda one: natural(one.path), default=None)

    def task_commands(self, task: Task, runs: Sequence[Run]) -> Sequence[Command]:
        return wording.semi_commands(task, runs) if self._system == SEMI and not self.plan else ()

    def _old_project(self) -> Snapshot:
        home = self._home
        folders = markdown_folders(self.files, home.folder)
        paths = [f"{folder}/{name}" for folder, names in folders for name in names]
        problem = Problem(home.path("implementation_plan.md"), None, lifecycle.TOO_OLD, "fail")
        return Snapshot(
            self.name,
            documents=tuple(Document(path, path[len(home.folder) + 1 :], "APM v0.5") for path in paths),
            problems=() if self.plan else (problem,),
            next_step=NextStep(f"{lifecycle.TOO_OLD}."),
            read_only=lifecycle.TOO_OLD,
        )

    def _project(self, archived: bool) -> Snapshot:
        home = self._home
        plan = home.read("plan.md", parse_plan, Plan())
        tracker = home.read("tracker.md", parse_tracker, Tracker())
        spec = home.read("spec.md", parse_spec, Spec())
        boxes = read_bus(self.files, home.path("bus"))
        folders = tuple(markdown_folders(self.files, home.path("memory")))
        shape = self._once(outline, plan, self._once(unplanned, plan, tracker))
        named = [inside(path, home.folder) for box in boxes for path in box.log_paths]
        logs = self._once(logs_of, shape, folders, rank_series(self.files, folders, named, tracker.notes))
        project = self._once(join, plan, tracker, shape, logs)
        install = self._install(tracker)
        is_auto = install.system == AUTO
        reader = Messages(self.files, home.folder, project, self._commands)
        messages = [message for box in boxes for message in reader.of(box)]
        messages += reader.decisions() if is_auto else ()
        problems = (
            *self._once(faults.plan_faults, home.path("plan.md"), plan, shape),
            *self._once(faults.tracker_faults, home.path("tracker.md"), project, shape),
            *faults.bus_faults(home.folder, boxes, messages),
            *(() if is_auto else faults.silent_tasks(home.path("tracker.md"), project, messages)),
        )
        # Auto's Workers are subagents, with no conversation to talk to.
        workers, outsiders = ([], []) if is_auto else roster(project, boxes)
        pages = self._once(documents.memory_documents, folders, shape, logs)
        summaries = documents.stage_summaries(self.files, pages)
        own_pages = documents.project_documents(home, tracker, with_rules=not self.plan)
        return Snapshot(
            install.system,
            tracker.title or plan.title or spec.title,
            project.completed,
            lifecycle.stages_with_closures(project, messages, self._commands, summaries),
            with_work(project, messages),
            (Agent(MANAGER), *workers, *outsiders),
            tuple(messages),
            problems,
            (*own_pages, *pages, *documents.stray_documents(home)),
            tracker.repositories or self._once(repositories, spec),
            self._commands.palette([worker.slug for worker in workers]),
            (*install.facts, *(semi_facts(self.files, project) if install.system == SEMI else ())),
            lifecycle.next_step(home, project, self._commands, has_bus=bool(boxes), archived=archived),
        )

    def _install(self, tracker: Tracker) -> Install:
        metadata = self._home.read("metadata.json", parse_metadata, Metadata())
        install = find_install(self.root, metadata, tracker, self.settings.prefix)
        self._system, self._commands = install.system, Commands(install)
        return install

    def _archives(self) -> tuple[str, ...]:
        entries = self.files.listing(ARCHIVES)
        return tuple(entry.name for entry in entries if entry.is_dir(follow_symlinks=False))

    def _once(self, work: Callable[..., T], *given: object) -> T:
        """The last result of `work`, while its inputs are the same."""
        before = self._results.get(work)
        if not before or before[0] != given:
            before = self._results[work] = (given, work(*given))
        result: T = before[1]
        return result
