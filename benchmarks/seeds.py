"""Seeded workspaces, written by the demo's code, and the words by which a screen is recognised."""

import random
import shutil
from pathlib import Path
from typing import NamedTuple

from apm_tui.adapters.registry import open_adapter
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.model import MANAGER
from apm_tui.demo import papers
from apm_tui.demo.desk import Desk
from apm_tui.demo.opening import found
from apm_tui.demo.story import Act, Change, Edit, Part, Progress, Story
from apm_tui.mediator.workspace import Workspace

PLAN, TRACKER = ".apm/plan.md", ".apm/tracker.md"
WORKERS = tuple(f"{name}-agent" for name in ("api", "billing", "data", "docs", "search", "web"))
REPORT = f"{WORKERS[0]}/report"
FIRST_TITLE = "Amber lantern"  # of the Task whose report is first in the Inbox
SECOND_TITLE = "Bronze compass"
ARRIVAL_TITLE = "Beacon arrives"  # of a Task whose Worker is idle
NEW_TITLE = "Renamed beacon"  # in no seeded file
FIRST_LINE, LAST_LINE = "first_changed_line", "last_changed_line"
_VERBS = ("Add", "Cache", "Validate", "Migrate", "Document", "Retry", "Index", "Export")
_NOUNS = ("invoice", "session", "order", "refund", "coupon", "report", "account", "parcel", "price", "stock")
_FILLER = (*_NOUNS, "the", "each", "with", "keeps", "before", "returns", "when", "and", "checks", "its")


class Size(NamedTuple):
    """What a seeded APM workspace holds."""

    tasks: int = 40
    diff_lines: int = 200
    tracker_bytes: int = 0
    decisions: int = 0  # by default, two for each Task that is done
    system: str = "apm"  # or apm-auto, or apm-semi


class Seeded(NamedTuple):
    root: Path
    story: Story
    progress: Progress
    reported: Part
    arriving: Part


def apm(root: Path, size: Size) -> Seeded:
    """Four fifths done, with two reports and two prompts waiting, each on a branch in a worktree."""
    chance = random.Random(size.tasks)
    story, now = _story(size, chance)
    tasks = story.tasks_of(now)
    done = [task for task in story.tasks.values() if int(task.stage) < int(now)]
    progress = Progress(
        dispatched=[task.id for task in (*done, *tasks[:4])],
        done=[task.id for task in done],
        closed=[stage.id for stage in story.stages if int(stage.id) < int(now)],
        working_notes=[_prose(chance, 30) for _ in range(5 + size.tracker_bytes // 200)],
    )
    root.mkdir(parents=True)
    desk = Desk(root)
    found(desk, story)
    desk.write(TRACKER, papers.tracker(story, progress))
    desk.write(".apm/memory/index.md", papers.index(story, progress))
    for task in (*done, *tasks[:2]):
        desk.write(task.log, papers.log(task, [task.work], []))
    for place, task in enumerate(tasks[:4]):
        desk.git(MANAGER, "worktree", "add", "--quiet", "-b", task.branch, task.worktree, "main")
        if place < 2:
            desk.commit(task.agent, task.work, under=task.worktree)
            desk.write(f".apm/bus/{task.agent}/report.md", papers.report(task, [task.work]))
        else:
            desk.write(f".apm/bus/{task.agent}/task.md", papers.prompt(task, []))
    if size.system == "apm-auto":
        _make_auto(desk, tasks[0])
    elif size.system == "apm-semi":
        _make_semi(desk, tasks[3])
    _journal(root, done, size.decisions or 2 * len(done))
    return Seeded(root, story, progress, tasks[0], tasks[4])


def backlog(root: Path, story: Story, progress: Progress) -> None:
    """The same Tasks as a Backlog.md project, with its remote and branch look-ups off."""
    root.mkdir(parents=True)
    desk = Desk(root)
    desk.write(
        "backlog/config.yml",
        'project_name: "Seeded"\ndefault_status: "To Do"\nstatuses: ["To Do", "In Progress", "Done"]\n'
        "remote_operations: false\ncheck_active_branches: false\nauto_commit: false\n",
    )
    numbers = {task: number for number, task in enumerate(story.tasks, 1)}
    done, dispatched = set(progress.done), set(progress.dispatched)
    for task in story.tasks.values():
        status = "Done" if task.id in done else "In Progress" if task.id in dispatched else "To Do"
        needs = ", ".join(f"TASK-{numbers[dep]}" for dep in task.deps)
        desk.write(
            f"backlog/tasks/task-{numbers[task.id]} - {task.title.replace(' ', '-')}.md",
            f"---\nid: TASK-{numbers[task.id]}\ntitle: {task.title}\nstatus: {status}\nassignee: []\n"
            f"created_date: '2026-01-05'\nlabels: []\ndependencies: [{needs}]\n---\n\n"
            f"## Description\n\n{task.objective}\n\n## Acceptance Criteria\n\n- [ ] #1 {task.validation}\n",
        )
    desk.git(MANAGER, "init", "--quiet", "--template=", "--initial-branch=main")
    desk.commit(MANAGER, Change("Plan the work", ""))


def _make_auto(desk: Desk, unfinished: Part) -> None:
    """Nothing is on the bus. What waits is a Task whose log says Partial."""
    _replace(desk, TRACKER, "| Status | Agent |", "| Status | Domain |")
    _replace(desk, unfinished.log, "status: Success", "status: Partial")
    for worker in WORKERS:
        shutil.rmtree(desk.root / ".apm/bus" / worker)


def _make_semi(desk: Desk, own: Part) -> None:
    """One Task is the user's, and so has no prompt."""
    _replace(desk, TRACKER, "| Status | Agent |", "| Status | Owner |")
    _replace(desk, TRACKER, f"| {own.id} | Active | {own.agent} |", f"| {own.id} | Active | User |")
    desk.write(f".apm/bus/{own.agent}/task.md", "")


def _replace(desk: Desk, path: str, old: str, new: str) -> None:
    desk.write(path, (desk.root / path).read_text(encoding="utf-8").replace(old, new))


def _story(size: Size, chance: random.Random) -> tuple[Story, str]:
    per_stage = 10 if size.tasks < 500 else 25
    count = -(-size.tasks // per_stage)
    now = str(max(1, count * 4 // 5))
    stages = [Act(str(n), f"Milestone {n}", _prose(chance, 60)) for n in range(1, count + 1)]
    ids = [f"{place // per_stage + 1}.{place % per_stage + 1}" for place in range(size.tasks)]
    titles = {f"{now}.1": FIRST_TITLE, f"{now}.2": SECOND_TITLE, f"{now}.5": ARRIVAL_TITLE}
    tasks = {}
    for place, task in enumerate(ids):
        number = place % per_stage
        # The first Tasks of a Stage need only the Stage before, so that several are in flight at once.
        last = place if number > 4 else place - number
        earlier = ids[max(0, last - per_stage) : last]
        title = titles.get(task) or f"{chance.choice(_VERBS)} {' '.join(chance.sample(_NOUNS, 2))}"
        edits = _code(task, size.diff_lines if title == FIRST_TITLE else 10, chance)
        tasks[task] = Part(
            task,
            title,
            WORKERS[number % len(WORKERS)],
            objective=_prose(chance, 70),
            validation=_prose(chance, 35),
            work=Change(title, f"Finished {title.lower()}. {_prose(chance, 90)}", edits),
            deps=tuple(chance.sample(earlier, min(len(earlier), chance.randint(1, 3)))),
        )
    files = {".gitignore": ".apm/\n__pycache__/\n"}
    files |= {f"lib/{noun}_{n}.py": f"LIMIT = {n}\n" for noun in _NOUNS for n in range(20)}
    workers = {slug: _prose(chance, 6) for slug in WORKERS}
    return Story("Seeded Shop", _prose(chance, 900), "- Keep it tidy.", workers, files, stages, tasks), now


def _code(task: str, count: int, chance: random.Random) -> tuple[Edit, ...]:
    lines = [
        f"{chance.choice(_NOUNS)}_{n} = compute({n}, name='{chance.choice(_NOUNS)}')  # row {n}\n"
        for n in range(count)
    ]
    lines[0], lines[-1] = f"{FIRST_LINE} = 1\n", f"{LAST_LINE} = 1\n"
    per_file = max(100, count // 10)  # more files would fill lazygit's first screen with their names
    return tuple(
        Edit(f"src/task_{task.replace('.', '_')}/part_{at:06}.py", "".join(lines[at : at + per_file]))
        for at in range(0, count, per_file)
    )


def _prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_FILLER, k=words)).capitalize() + "."


def _journal(root: Path, done: list[Part], count: int) -> None:
    workspace = Workspace(open_adapter(root))
    workspace.read()
    decisions, after = [], []
    latest: dict[str, int] = {}
    for number in range(count):
        task = done[number // 2 % len(done)]
        box, to = ("report", MANAGER) if number % 2 else ("task", task.agent)
        message = f"{task.agent}/{box}"
        at = 1.7e9 + number * 60
        decisions.append(
            Decision(at, "approve", message, str(number), task.title, (task.id,), to=to, text=box)
        )
        after.append(latest.get(message, 0))
        latest[message] = number + 1
    workspace.decisions.record_delivery(workspace.decisions.record(decisions, after), Delivery("copied"))
