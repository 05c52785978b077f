"""kugetsu leaves no file in a project: a folder is one when the user has named its forge."""

import os
from pathlib import Path

from apm_tui.system.forge.setting import setting_path


def detect(root: Path) -> bool:
    return os.path.exists(setting_path(root))
