"""Whether a folder is an APM workspace. Another tool keeps a `.apm/` too, so the names inside decide."""

from pathlib import Path

from apm_tui.system.files import names_in

HOME = ".apm"


def detect(root: Path) -> bool:
    names = _lower_names(root / HOME)
    return not names.isdisjoint(("tracker.md", "plan.md", "bus", "archives")) or is_v05(root / HOME)


def is_v05(home: Path) -> bool:
    names = _lower_names(home)
    if "tracker.md" in names or "plan.md" in names:
        return False
    return "implementation_plan.md" in names or "memory_root.md" in _lower_names(home / "Memory")


def _lower_names(folder: Path) -> set[str]:
    return {name.lower() for name in names_in(folder)}
