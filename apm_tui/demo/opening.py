"""Sets the scene: a planned project with its first report waiting."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from apm_tui.core.errors import UsageError
from apm_tui.core.model import MANAGER
from apm_tui.demo import papers
from apm_tui.demo.desk import Desk
from apm_tui.demo.story import Change, Edit, Progress, Story
from apm_tui.demo.team import Team
from apm_tui.system.settings import PROJECT_FILE


def build(folder: Path) -> None:
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} is not an empty folder. The demo needs a new or an empty one")
        folder.mkdir(parents=True, exist_ok=True)
        team = Team(Desk(folder.resolve()), Progress())
        team.desk.write(PROJECT_FILE, _settings())
        found(team.desk, team.story)
        team.dispatch()
        team.work(team.story.tasks[team.progress.dispatched[0]])
        team.progress.save(folder)
    except OSError as error:
        raise UsageError(f"The demo cannot be made in {folder}: {error.strerror}") from error


def found(desk: Desk, story: Story) -> None:
    """The repository and the workspace, as a Planner leaves them."""
    files = {**story.files, "CLAUDE.md": papers.rules(story)}
    desk.git(MANAGER, "init", "--quiet", "--template=", "--initial-branch=main")
    desk.commit(MANAGER, Change("Start the project", "", tuple(Edit(*file) for file in files.items())))
    desk.write(".apm/metadata.json", json.dumps({"releaseVersion": "v1.0.0", "assistants": ["claude"]}))
    desk.write(".apm/spec.md", papers.spec(story))
    desk.write(".apm/plan.md", papers.plan(story))
    desk.write(f".apm/bus/{MANAGER}/handoff.md", "")
    for slug in story.workers:
        for box in ("task", "report", "handoff"):
            desk.write(f".apm/bus/{slug}/{box}.md", "")


def _settings() -> str:
    """The Python that runs us is the only one that is sure to be there."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"[gates]\ntests = {json.dumps(join([sys.executable, '-m', 'unittest']), ensure_ascii=False)}\n"
