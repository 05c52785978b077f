"""One of a project's gem-team plans, with its waves as Stages."""

from collections.abc import Sequence
from pathlib import Path

from apm_tui.adapters.base import Adapter, Watch
from apm_tui.adapters.gem_team import pages, progress
from apm_tui.adapters.gem_team.catalogue import Entry, catalogue, documents, plan_paths
from apm_tui.adapters.gem_team.detect import PLAN_FOLDERS, PLAN_NAMES
from apm_tui.adapters.gem_team.glance import glance_of
from apm_tui.adapters.gem_team.plan import Plan, parse_plan
from apm_tui.adapters.gem_team.questions import questions, resume, worded
from apm_tui.adapters.loose import first, unknown_statuses
from apm_tui.adapters.markup import as_markdown
from apm_tui.core.errors import UsageError
from apm_tui.core.model import (
    MANAGER,
    Agent,
    Command,
    Fact,
    Message,
    NextStep,
    Problem,
    Route,
    Snapshot,
    Verdict,
)
from apm_tui.core.text import listed, one_line
from apm_tui.system.files import Parsed
from apm_tui.system.settings import Settings

_NEW_WORK = "Tell gem-orchestrator what to do next. Only work of medium or high complexity gets a plan."
_EMPTY = Snapshot(
    "gem-team", agents=(Agent(MANAGER, "gem-orchestrator"),), next_step=NextStep(_NEW_WORK), stage_word="Wave"
)


class GemTeamAdapter(Adapter):
    name = "gem-team"

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        super().__init__(root, settings, plan)
        if plan and plan not in (known := plan_paths(self.files)):
            others = f"The plans are: {listed(sorted(known, reverse=True), 12)}" if known else "It has none"
            raise UsageError(f"This project has no plan `{plan}`. {others}")
        self._shown = plan
        self._built: tuple[object, Snapshot] = (None, _EMPTY)

    def read(self) -> Snapshot:
        entries = catalogue(self.files)
        entry = self._choose(entries)
        snapshot = _EMPTY
        if entry:
            self._shown = entry.id
            parsed = self.files.parsed(entry.path, parse_plan)
            if self._built[0] != (entry.path, parsed):
                self._built = (entry.path, parsed), _snapshot(entry, parsed)
            snapshot = self._built[1]
        elif self.plan:
            gone = Problem(PLAN_FOLDERS[0], None, f"The plan {self.plan} is no longer here", "fail")
            snapshot = _EMPTY._replace(plan=self.plan, problems=(gone,))
        asking = [other.id for other in entries if other is not entry and other.glance and other.glance.asks]
        elsewhere = (Fact("Other plans that need you", listed(asking), "warn"),) if asking else ()
        beside = documents(self.files, entry)
        self.files.vet(page.path for page in beside if page.group != "Plan")
        return snapshot._replace(
            documents=beside,
            plans=tuple(other.choice for other in entries),
            facts=snapshot.facts + elsewhere,
            problems=(*self.files.take_problems(), *snapshot.problems),
        )

    def watches(self) -> Sequence[Watch]:
        return [*(Watch(self.root / at, recursive=True) for at in PLAN_FOLDERS), Watch(self.root / "docs")]

    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        return worded(verdict, message.path.split("/")[-2], message.tasks, words)

    def document(self, path: str) -> str:
        if path.rpartition("/")[2] in PLAN_NAMES and (parsed := self.files.parsed(path, parse_plan)):
            return pages.overview(parsed.value)
        return as_markdown(path, super().document(path))

    def _choose(self, entries: list[Entry]) -> Entry | None:
        if self.plan:
            return next((entry for entry in entries if entry.id == self.plan), None)
        # The plan on screen stays when it finishes, rather than giving way to an older one.
        wanted = (entry for entry in entries if entry.unfinished or entry.id == self._shown)
        return next(wanted, entries[0] if entries else None)


def _snapshot(entry: Entry, parsed: Parsed[Plan] | None) -> Snapshot:
    if not parsed:
        return _EMPTY._replace(
            title=entry.id, plan=entry.id, next_step=NextStep(f"{entry.path} does not read.")
        )
    plan = parsed.value
    tasks, stages = tuple(progress.tasks(plan)), tuple(progress.stages(plan))
    agents = dict.fromkeys(task.agent for task in tasks if task.agent and task.agent != MANAGER)
    route = resume(entry.id)
    return _EMPTY._replace(
        title=one_line(plan.objective) or entry.id,
        completed=bool(stages) and all(stage.complete for stage in stages),
        stages=stages,
        tasks=tasks,
        agents=(*_EMPTY.agents, *(Agent(slug, "subagent", has_chat=False) for slug in agents)),
        messages=tuple(
            message._replace(path=entry.path, modified=parsed.modified, unreadable=parsed.outdated)
            for message in questions(entry.id, plan)
        ),
        problems=(*_problems(entry, plan), *unknown_statuses(entry.path, tasks)),
        commands=(Command("continue", f"Continue the plan {entry.id}", route),),
        facts=tuple(progress.facts(plan)),
        next_step=NextStep(f"This plan is finished. {_NEW_WORK}")
        if glance_of(plan).finished
        else NextStep(
            "The plan is saved after each wave. If gem-orchestrator has stopped, resume it.", route
        ),
        plan=entry.id,
    )


def _problems(entry: Entry, plan: Plan) -> tuple[Problem, ...]:
    found = [Problem(entry.path, line, fault) for line, fault in plan.faults]
    if against := progress.contradiction(plan):
        found.append(Problem(entry.path, None, f"The plan's status is {plan.status}, but {against}"))
    if (written := one_line(first(plan.fields, "plan_id"))) not in ("", entry.id):
        found.append(Problem(entry.path, None, f"plan_id is {written}; its folder's name is used", "info"))
    return tuple(found)
