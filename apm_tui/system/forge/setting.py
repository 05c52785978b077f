"""Which forge a folder belongs to. It is kept in the user's folder, where no clone can set it."""

from pathlib import Path

from apm_tui.core.text import digest
from apm_tui.system.folders import user_config


def setting_path(root: Path) -> Path:
    return user_config() / "forges" / f"{digest(str(root))}.json"
