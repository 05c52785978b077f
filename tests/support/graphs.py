"""Boards for the Graph, made without files."""

import random

from apm_tui.core.board import Board, Record, Signs
from apm_tui.core.model import Snapshot, Stage, Task

AGENTS = ("backend-agent", "frontend-agent", "qa-agent", "docs-agent")
VERBS = ("Build", "Design", "Test", "Document", "Migrate", "Harden")
NOUNS = ("login API", "user model", "checkout flow", "search index", "payment webhooks", "admin dashboard")


def task(name, needs="", agent="backend-agent", status="waiting", title="", **more):
    return Task(
        name, name.split(".")[0], title or f"Work {name}", agent, tuple(needs.split()), status, **more
    )


def board_of(*tasks, **more):
    names = dict.fromkeys(task.stage for task in tasks)
    unfinished = {task.stage for task in tasks if task.status != "done"}
    stages = tuple(Stage(name, f"Part {name}", name not in unfinished) for name in names)
    return Board(Snapshot("test", stages=stages, tasks=tasks, **more), Record(), Signs())


def planned(stages, each, done=0, seed=1):
    """Tasks that each need up to three recent ones."""
    chance, tasks = random.Random(seed), []
    for place in range(stages * each):
        recent = tasks[-8:]
        needs = chance.sample(recent, min(len(recent), chance.choice((0, 1, 1, 1, 2, 2, 3))))
        ready = all(need.status == "done" for need in needs)
        status = "done" if place < done else chance.choice(("active", "ready")) if ready else "waiting"
        name, title = (
            f"{place // each + 1}.{place % each + 1}",
            f"{chance.choice(VERBS)} {chance.choice(NOUNS)}",
        )
        tasks.append(task(name, " ".join(need.id for need in needs), chance.choice(AGENTS), status, title))
    return tasks
