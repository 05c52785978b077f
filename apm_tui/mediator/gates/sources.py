"""Which command each gate has, where it came from, and whether the user agreed to it."""

from collections.abc import Mapping
from pathlib import Path

from apm_tui.core.checks.runs import SET_IN
from apm_tui.core.model import Problem
from apm_tui.core.work import Gate, Part
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.gates.suggestions import suggest
from apm_tui.system.settings import PROJECT_FILE


class GateSources:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._consent = workspace.private_shelf("gate-consent")

    def gates_of(self, part: Part) -> tuple[dict[str, Gate], list[Problem]]:
        """By name, with the project's files that could not be read. Each source overrides those before it."""
        repository = part.mark.repository
        main = self._workspace.root / repository
        suggestions, unread = suggest(part.directory or main, main)
        gates = {
            name: Gate(name, suggestion.command, repository, f"suggested by {suggestion.file}", False)
            for name, suggestion in suggestions.items()
        }
        asked = self._asked_by_project(repository)
        for name, command in asked.items():
            if command:
                gates[name] = Gate(name, command, repository, SET_IN + PROJECT_FILE, False)
        for consent in self._consent.all().values():
            name = consent["name"]
            if consent["repository"] == repository and asked.get(name) in (None, consent["project_command"]):
                gates[name] = Gate(name, consent["command"], repository, "agreed to by you", True)
        for name, command in _commands(self._workspace.settings.gates, repository).items():
            gates[name] = Gate(name, command, repository, f"{SET_IN}your config.toml", True)
        return (
            {name: gate for name, gate in gates.items() if gate.command.strip()},
            [problem._replace(path=Path(repository, problem.path).as_posix()) for problem in unread],
        )

    def remember_consent(self, gate: Gate) -> None:
        """It lapses when the project's settings ask for another command."""
        asked = self._asked_by_project(gate.repository).get(gate.name)
        consent = {"repository": gate.repository, "name": gate.name, "command": gate.command}
        self._consent.put(f"{gate.repository}:{gate.name}", consent | {"project_command": asked})

    def _asked_by_project(self, repository: str) -> dict[str, str]:
        return _commands(self._workspace.settings.project_gates, repository)


def _commands(table: Mapping[str, Mapping[str, str]], repository: str) -> dict[str, str]:
    own = (commands for folder, commands in table.items() if Path(folder) == Path(repository))
    return {**table.get("*", {}), **next(own, {})}
