"""What APM's installer left: the variant, the names of the commands and their prefix."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from apm_tui.adapters.apm.names import slug
from apm_tui.adapters.apm.tracker import Tracker
from apm_tui.core.model import Fact
from apm_tui.system.files import Unreadable, names_in
from apm_tui.system.json_text import load_json

AUTO, SEMI = "apm-auto", "apm-semi"

_FOLDERS = {
    ".claude/commands": "claude",
    ".claude/skills": "claude",
    ".github/prompts": "copilot",
    ".cursor/commands": "cursor",
    ".opencode/commands": "opencode",
    ".gemini/commands": "gemini",
    ".agents/workflows": "antigravity",
    ".agents/skills": "agents",
}
# Each purpose's words in a numbered name, and its dotted name in forks; in the order of 1.0's numbers.
_PURPOSES = {
    "initiate-planner": "apm.plan",
    "initiate-manager": "apm.manage",
    "initiate-worker": "apm.work",
    "check-tasks": "apm.task",
    "check-reports": "apm.review",
    "handoff-manager": "apm.handoff.manager",
    "handoff-worker": "apm.handoff.worker",
    "summarize-session": "apm.summarize",
    "recover": "apm.recover",
}
_NOT_IN_AUTO = ("initiate-worker", "check-tasks", "check-reports", "handoff-worker")
_DOTTED = {name: purpose for purpose, name in _PURPOSES.items()}
ENTRY = "apm"


class Metadata(NamedTuple):
    repository: str = ""
    release: str = ""
    assistants: tuple[str, ...] = ()
    installed: tuple[str, ...] = ()


class Install(NamedTuple):
    system: str
    prefix: str
    names: dict[str, str]  # by purpose; one that is absent is asked for in words
    facts: tuple[Fact, ...] = ()


def parse_metadata(text: str) -> Metadata:
    loaded = load_json(text or "{}")
    if not isinstance(loaded, dict):
        raise Unreadable("is not a JSON object")
    installed = loaded.get("installedFiles")
    groups = installed.values() if isinstance(installed, dict) else [installed]
    return Metadata(
        str(loaded.get("repository", "")),
        str(loaded.get("releaseVersion", "")),
        tuple(map(slug, _texts(loaded.get("assistants")))),
        tuple(path for group in groups for path in _texts(group)),
    )


def find_install(root: Path, metadata: Metadata, tracker: Tracker, prefix: str) -> Install:
    names = _names(metadata.installed)
    assistants = list(metadata.assistants)
    if not names:
        for folder, assistant in _FOLDERS.items():
            # Unrelated tools ship a skill named `apm`, so only the installer's list vouches for it.
            found = {
                key: name for key, name in _names(sorted(names_in(root / folder))).items() if key != ENTRY
            }
            names = found | names
            if found and not metadata.assistants:
                assistants.append("codex" if assistant == "agents" and tracker.has_frontmatter else assistant)
    system = _system(metadata, tracker.agent_column, names)
    usual = [purpose for purpose in _PURPOSES if system != AUTO or purpose not in _NOT_IN_AUTO]
    if ENTRY not in names:
        missing = {purpose: f"apm-{number}-{purpose}" for number, purpose in enumerate(usual, 1)}
        names = {key: name for key, name in missing.items() if not (names and "check" in key)} | names
    newer = bool(metadata.release) and not metadata.release.lstrip("v").startswith("1.0")
    prefixes = {{"codex": "$", "opencode": "@" if newer else "/"}.get(one, "/") for one in assistants}
    if len(prefixes) == 1 and "agents" not in assistants:
        prefix = prefix or prefixes.pop()
    guess = Fact("Command prefix", "/ is assumed; set `prefix` to $ for Codex, or to @ for OpenCode")
    return Install(system, prefix or "/", names, (guess,) if assistants and not prefix else ())


def _system(metadata: Metadata, agent_column: str, names: dict[str, str]) -> str:
    repository = metadata.repository.lower().removesuffix(".git").rpartition("/")[2]
    if repository in (AUTO, SEMI):
        return repository
    if repository == "agentic-project-management":
        return "apm"
    if agent_column == "domain" or (
        not agent_column and names.get("handoff-manager", "").startswith("apm-3-")
    ):
        return "apm" if "initiate-worker" in names else AUTO
    return SEMI if agent_column == "owner" else "apm"


def _names(paths: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for path in paths:
        name = path.replace("\\", "/").removesuffix("/SKILL.md").rpartition("/")[2]
        name = name.removesuffix(".md").removesuffix(".toml").removesuffix(".prompt")
        numbered = re.fullmatch(r"apm-(?:[0-9]+-)?([a-z-]+)", name)
        purpose = numbered[1] if numbered else _DOTTED.get(name, name)
        if (purpose in _PURPOSES and purpose != name) or name == ENTRY:
            names.setdefault(purpose, name)
    return names


def _texts(value: object) -> tuple[str, ...]:
    return tuple(one for one in value if isinstance(one, str)) if isinstance(value, list) else ()
