"""Whether a folder is an APM workspace. Another tool keeps a `.apm/` too, so the names inside decide."""

import os
from pathlib import Path

HOME = ".apm"


def detect(root: Path) -> bool:
    names = names_in(root / HOME)
    return not names.isdisjoint(("tracker.md", "plan.md", "bus", "archives")) or is_v05(root / HOME)


def is_v05(home: Path) -> bool:
    names = names_in(home)
    if "tracker.md" in names or "plan.md" in names:
        return False
    return "implementation_plan.md" in names or "memory_root.md" in names_in(home / "Memory")


def names_in(folder: Path) -> set[str]:
    try:
        return {name.lower() for name in os.listdir(folder)}
    except OSError:
        return set()
