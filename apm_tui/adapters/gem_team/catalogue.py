"""The plans of a project, and the files beside them."""

import os
import re
import time
from typing import NamedTuple

from apm_tui.adapters.gem_team.detect import PLAN_FOLDERS, PLAN_NAMES
from apm_tui.adapters.gem_team.glance import Glance, glance
from apm_tui.adapters.loose import folded
from apm_tui.core.model import Choice, Document
from apm_tui.system.files import Files

_TEXT_FILES = (".md", ".yaml", ".yml", ".json", ".txt", ".log")


class Entry(NamedTuple):
    id: str  # its folder's name, which is how the orchestrator finds it
    path: str
    glance: Glance | None  # None when the file does not read
    made: tuple[str, float]

    @property
    def unfinished(self) -> bool:
        return not (self.glance and self.glance.finished)

    @property
    def choice(self) -> Choice:
        if not (seen := self.glance):
            return Choice(self.id, f"{self.id} · unreadable")
        state = "needs you" if seen.asks else "finished" if seen.finished else "unfinished"
        return Choice(self.id, f"{self.id} · {seen.done}/{len(seen.statuses)} done · {state}")


def plan_paths(files: Files) -> dict[str, str]:
    paths: dict[str, str] = {}
    for folder in PLAN_FOLDERS:
        for entry in files.listing(folder):
            for name in PLAN_NAMES:
                if os.path.lexists(f"{entry.path}/{name}"):
                    paths.setdefault(entry.name, f"{folder}/{entry.name}/{name}")
    return paths


def catalogue(files: Files) -> list[Entry]:
    """Newest first."""
    entries = []
    for name, path in plan_paths(files).items():
        parsed = files.parsed(path, glance)
        seen, modified = (parsed.value, parsed.modified) if parsed else (None, 0.0)
        # A clone gives every file the same time, so a written date comes first.
        day = _date(seen.created if seen else "") or _date(name)
        made = day or time.strftime("%Y%m%d", time.gmtime(max(modified, 0)))
        entries.append(Entry(name, path, seen, (made, modified)))
    return sorted(entries, key=lambda entry: (entry.made, entry.id), reverse=True)


def documents(files: Files, plan: Entry | None) -> tuple[Document, ...]:
    found = [
        Document(f"docs/{entry.name}", "Product requirements", "Product", scope=True)
        for entry in files.listing("docs")
        if entry.name.lower() == "prd.yaml"
    ]
    if not plan:
        return tuple(found)
    home = plan.path.rpartition("/")[0]
    for folder, group in ((home, "Research"), (f"{home}/logs", "Logs"), (f"{home}/evidence", "Evidence")):
        found += [
            Document(f"{folder}/{entry.name}", entry.name, group)
            for entry in files.listing(folder)
            if entry.name.lower().endswith(_TEXT_FILES) and f"{folder}/{entry.name}" != plan.path
        ]
    return (Document(plan.path, "Plan", "Plan", scope=True), *found)


def _date(text: str) -> str:
    """As digits that sort, with the time of day where there is one."""
    match = re.search(r"(20\d\d)[-_./]?([01]\d)[-_./]?([0-3]\d)(?:[T ](\d\d):(\d\d))?", folded(text))
    return "".join(match.groups("")) if match else ""
