"""Which system a folder holds. Detection only looks at names, so an unused adapter is never loaded."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from apm_tui.adapters.base import Adapter
from apm_tui.core.errors import UsageError
from apm_tui.system.settings import load_settings


class System(NamedTuple):
    """A package with `detect(root)` in its `detect` module and an Adapter in its `adapter` module."""

    names: tuple[str, ...]
    package: str
    adapter: str

    def found_in(self, root: Path) -> bool:
        detect: Callable[[Path], bool] = import_module(f"apm_tui.adapters.{self.package}.detect").detect
        return detect(root)

    def load(self) -> type[Adapter]:
        loaded: type[Adapter] = getattr(
            import_module(f"apm_tui.adapters.{self.package}.adapter"), self.adapter
        )
        return loaded


SYSTEMS = (
    System(("apm", "apm-auto", "apm-semi"), "apm", "ApmAdapter"),
    System(("gem-team",), "gem_team", "GemTeamAdapter"),
    System(("agentful",), "agentful", "AgentfulAdapter"),
    System(("kugetsu",), "kugetsu", "KugetsuAdapter"),
)
SYSTEM_NAMES = tuple(name for system in SYSTEMS for name in system.names)
# A worktree or an archive holds a stale copy of the workspace around it.
_COPIES = {(".apm", "worktrees"), (".apm", "archives")}


def systems_in(root: Path) -> list[str]:
    return [system.names[0] for system in SYSTEMS if system.found_in(root)]


def open_adapter(start: Path, system: str = "", plan: str = "") -> Adapter:
    """The adapter of the nearest workspace at or above `start`."""
    if not os.path.isdir(start):
        raise UsageError(f"{start} is not a folder")
    start = start.resolve()
    for root in _candidates(start):
        if found := _first_system(root, system):
            settings = load_settings(root, SYSTEM_NAMES)
            preferred = _first_system(root, settings.system) if settings.system and not system else None
            return (preferred or found).load()(root, settings, plan)
    raise UsageError(
        f"No {system or 'APM, gem-team, agentful or kugetsu'} workspace in {start} or any folder above it. "
        "Run apm-tui inside a project, point at one with -C DIR, or try `apm-tui demo`"
    )


def _first_system(root: Path, name: str) -> System | None:
    return next((one for one in SYSTEMS if (not name or name in one.names) and one.found_in(root)), None)


def _candidates(start: Path) -> list[Path]:
    parts = start.parts
    for place in range(len(parts) - 1):
        if parts[place : place + 2] in _COPIES:
            start = Path(*parts[:place])
            break
    return [start, *start.parents]
