"""Which pane each agent lives in. Kept in the user's own folder, since a binding lets us type there."""

import threading
from collections.abc import Sequence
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
    handoff: str = ""  # the revision of the agent's Handoff Prompt then; empty if it had none
    outgoing: Sequence[int] = ()  # the processes of the panes that this agent has handed off from

    @property
    def handed_off(self) -> bool:
        """It takes no text any more, and is kept to say that the successor has no pane yet."""
        return self.pane_pid in self.outgoing

    def is_of(self, pane: Pane) -> bool:
        return (self.pane, self.server_pid, self.pane_pid) == (pane.id, pane.server_pid, pane.pid)

    def has_left(self, pane: Pane) -> bool:
        return pane.server_pid == self.server_pid and pane.pid in self.outgoing


class Bindings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shelf = workspace.private_shelf("bindings")
        self._lock = threading.RLock()

    def current(self) -> dict[str, Binding]:
        """Those that may be typed into."""
        return {agent: binding for agent, binding in self.all().items() if not binding.handed_off}

    def all(self) -> dict[str, Binding]:
        """Drops those of an earlier project, and those whose pane's process or server has ended."""
        archives = set(self._workspace.snapshot.archives)
        kept = {}
        for agent, stored in self._shelf.all().items():
            binding = Binding(**stored)
            if self._handoff_of(agent) not in ("", binding.handoff):
                binding = self.retire(agent, binding)
            alive = is_running(binding.server_pid) and (binding.handed_off or is_running(binding.pane_pid))
            if alive and archives <= set(binding.archives):
                kept[agent] = binding
            else:
                self.drop(agent, binding)
        return kept

    def add(self, agent: str, pane: Pane, program: str) -> Binding:
        """Takes the pane from any agent that had it."""
        with self._lock:
            known = self.all()
            for other, held in known.items():
                if held.is_of(pane) and not held.handed_off:
                    self._shelf.delete(other)
            left = known[agent].outgoing if agent in known else ()
            binding = Binding(
                *(pane.id, pane.server, pane.server_pid, pane.pid, program),
                archives=list(self._workspace.snapshot.archives),
                handoff=self._handoff_of(agent),
                outgoing=[pid for pid in left if pid != pane.pid and is_running(pid)],
            )
            self._shelf.put(agent, binding._asdict())
        return binding

    def retire(self, agent: str, binding: Binding) -> Binding:
        """Its agent hands off."""
        if binding.handed_off:
            return binding
        retired = binding._replace(outgoing=[*binding.outgoing, binding.pane_pid])
        with self._lock, suppress(Refusal):
            if self._is_stored(agent, binding):
                self._shelf.put(agent, retired._asdict())
        return retired

    def remove(self, agent: str) -> None:
        with self._lock:
            if self._shelf.get(agent):
                self._shelf.delete(agent)

    def drop(self, agent: str, binding: Binding) -> None:
        """Forget a binding that is over."""
        with self._lock, suppress(Refusal):
            if self._is_stored(agent, binding):
                self._shelf.delete(agent)

    def _is_stored(self, agent: str, binding: Binding) -> bool:
        """The agent may have been bound again meanwhile."""
        stored = self._shelf.get(agent)
        return bool(stored) and Binding(**stored) == binding

    def _handoff_of(self, agent: str) -> str:
        handoffs = (
            one for one in self._workspace.snapshot.messages if one.kind == "handoff" and not one.stale
        )
        return next((one.revision for one in handoffs if one.agent == agent), "")
