"""The one way that we run git in the agents' repositories."""

import subprocess
from pathlib import Path


def tracks(folder: Path, path: str) -> bool:
    command = ["git", "-c", "core.fsmonitor=", "ls-files", "--", path]
    return bool(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
