"""`.apm/` proves nothing here: gem-team's belongs to a package manager of the same name."""

import os
from pathlib import Path

from apm_tui.system.files import names_in

PLAN_FOLDERS = ("docs/plan", "doc/plan", "docs/.tmp")
PLAN_NAMES = ("plan.yaml", "plan.yml")
_AGENT_FOLDERS = (".github/agents", ".claude/agents", ".apm/agents")


def detect(root: Path) -> bool:
    if any(
        os.path.lexists(os.path.join(root, folder, plan, name))
        for folder in PLAN_FOLDERS
        for plan in names_in(root / folder)
        for name in PLAN_NAMES
    ):
        return True
    # An install in the home folder serves every project and is none itself.
    return root != Path.home().resolve() and (
        os.path.exists(root / ".gem-team.yaml")
        or any(name.startswith("gem-orchestrator") for at in _AGENT_FOLDERS for name in names_in(root / at))
    )
