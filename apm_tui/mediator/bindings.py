"""Which pane each agent lives in. Kept in the user's own folder, since a binding lets us type there."""

import threading
from contextlib import suppress
from typing import NamedTuple

from apm_tui.core.errors import Refusal
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.terminal.base import Pane
from apm_tui.system.terminal.processes import is_running


class Binding(NamedTuple):
    pane: str
    server: str
    server_pid: int
    pane_pid: int
    program: str
    archives: list[str]  # those that there were when it was made

    def is_of(self, pane: Pane) -> bool:
        return (self.pane, self.server_pid, self.pane_pid) == (pane.id, pane.server_pid, pane.pid)


class Bindings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shelf = workspace.private_shelf("bindings")
        self._lock = threading.RLock()

    def current(self) -> dict[str, Binding]:
        """Drops those of an earlier project, and those whose pane's process or server has ended."""
        archives = set(self._workspace.snapshot.archives)
        kept = {}
        for agent, stored in self._shelf.all().items():
            binding = Binding(**stored)
            alive = is_running(binding.server_pid) and is_running(binding.pane_pid)
            if alive and archives <= set(binding.archives):
                kept[agent] = binding
            else:
                self.drop(agent, binding)
        return kept

    def add(self, agent: str, pane: Pane, program: str) -> Binding:
        """Takes the pane from any agent that had it."""
        archives = list(self._workspace.snapshot.archives)
        binding = Binding(pane.id, pane.server, pane.server_pid, pane.pid, program, archives)
        with self._lock:
            for other, held in self.current().items():
                if held.is_of(pane):
                    self._shelf.delete(other)
            self._shelf.put(agent, binding._asdict())
        return binding

    def remove(self, agent: str) -> None:
        with self._lock:
            if self._shelf.get(agent):
                self._shelf.delete(agent)

    def drop(self, agent: str, binding: Binding) -> None:
        """Forget a binding that is over, unless the agent has been bound again meanwhile."""
        with self._lock, suppress(Refusal):
            if self._shelf.get(agent) == binding._asdict():
                self._shelf.delete(agent)
