import os

import pytest

from apm_tui.adapters.apm.adapter import ApmAdapter
from apm_tui.system.settings import Settings

PLAN = """\
---
title: Ferry
---
## Stage 1: Timetable
### Task 1.1: Sailings - Data Agent
* **Validation:** Tests pass.
* **Dependencies:** None
### Task 1.2: Board - Web Agent
* **Validation:** Tests pass.
* **Dependencies:** Task 1.1
## Stage 2: Tickets
### Task 2.1: Fares - Data Agent
* **Validation:** Tests pass.
* **Dependencies:** Task 1.1
"""


class Ferry:
    """A workspace with a small Plan, no git, and files that all have one time unless told otherwise."""

    def __init__(self, root):
        self.root = root
        self.write("plan.md", PLAN)

    def write(self, path, text, later=0):
        file = self.root / ".apm" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        os.utime(file, (1_700_000_000 + later,) * 2)

    def track(self, *rows, above="", column="Agent", front="---\ntitle: Ferry\n---\n"):
        table = "".join(f"| {row} |\n" for row in rows)
        self.write(
            "tracker.md", f"{front}{above}\n\n| Task | Status | {column} | Branch |\n|-|-|-|-|\n{table}"
        )

    def send(self, kind, task, more="", body="Text.", agent="data-agent", later=0):
        self.write(f"bus/{agent}/{kind}.md", f"---\ntask: {task}\n{more}\n---\n{body}\n", later)

    def log(self, task, status="Success", more="", later=0, suffix=""):
        stage, number = task.split(".")
        path = f"memory/stage-0{stage}/task-0{stage}-0{number}{suffix}.log.md"
        self.write(path, f"---\nstatus: {status}\n{more}\n---\nDid it.\n", later)

    def adapter(self, plan="", **settings):
        return ApmAdapter(self.root, Settings(**settings), plan)

    def read(self, **settings):
        return self.adapter(**settings).read()

    def message(self, identifier, **settings):
        return next(one for one in self.read(**settings).messages if one.id == identifier)

    def task(self, identifier):
        return next(one for one in self.read().tasks if one.id == identifier)

    def problems(self):
        return [(one.path, one.line, one.text) for one in self.read().problems]


@pytest.fixture
def ferry(tmp_path):
    return Ferry(tmp_path / "ferry")
