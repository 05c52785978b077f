"""`.agentful/` is git-ignored, so a fresh clone shows only the start command."""

import os
from pathlib import Path

STATE = ".agentful/state.json"
COMPLETION = ".agentful/completion.json"
DECISIONS = ".agentful/decisions.json"


def detect(root: Path) -> bool:
    if any(os.path.lexists(root / path) for path in (STATE, COMPLETION, DECISIONS)):
        return True
    # An install in the home folder serves every project and is none itself.
    return os.path.exists(root / ".claude/commands/agentful-start.md") and root != Path.home().resolve()
