"""Gets a text to its agent: into the bound pane where that is safe, else onto the clipboard.

Any thread may call, and a call may block. What only a pane or a clipboard needs is imported on first use.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from apm_tui.core.decision import Delivery
from apm_tui.core.errors import Failure, Refusal, UsageError
from apm_tui.core.model import MANAGER, Route
from apm_tui.core.programs import Program, build_programs
from apm_tui.core.screen import Reading, State
from apm_tui.core.text import clean, listed, one_line
from apm_tui.mediator.bindings import Binding, Bindings
from apm_tui.mediator.pane_choices import PaneChoice, choice_of, ranked
from apm_tui.mediator.sending import PaneGone, Sending
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.folders import user_config
from apm_tui.system.terminal.base import NoServer, Terminal, View
from apm_tui.system.terminal.processes import load_programs, occupant

Activity = Literal["idle", "working", "needs you", "unknown", "handed off"]
_ACTIVITIES: dict[State, Activity] = {
    "idle": "idle",
    "draft": "idle",
    "busy": "working",
    "dialog": "needs you",
    "unknown": "unknown",
}
_NOT_FOR_A_PANE = {
    "new": "it needs a new chat",
    "shell": "it is for your own shell",
    "forge": "it is for the forge",
}


class Presence(NamedTuple):
    pane: str
    state: Activity


class Courier:
    def __init__(self, workspace: Workspace) -> None:
        """Raises UsageError for a wrong `programs` setting."""
        build_programs(workspace.settings.programs)
        self._workspace = workspace
        self._bindings = Bindings(workspace)

    @cached_property
    def _programs(self) -> list[Program]:
        return load_programs(self._workspace.settings.programs)

    def panes(self, agent: str) -> list[PaneChoice]:
        """Every pane, the likeliest for this agent first."""
        terminal = _terminal()
        bindings, views = self._bindings.all(), terminal.look(terminal.pane_ids()).values()
        choices = [(view, choice_of(view, self._programs, bindings)) for view in views]
        return ranked(choices, agent, self._workspace.root.resolve())

    def bind(self, agent: str, pane_id: str) -> Binding:
        agents = list(dict.fromkeys([MANAGER, *(one.slug for one in self._workspace.snapshot.agents)]))
        if agent not in agents:
            raise UsageError(f"There is no agent `{agent}`. The agents are {listed(agents, 12)}")
        view = _terminal().look([pane_id]).get(pane_id)
        if view is None:
            raise UsageError(f"There is no pane `{pane_id}`. `tmux list-panes -a` lists ids such as %7")
        choice = choice_of(view, self._programs, {})
        if choice.refusal:
            advice = (
                f". The known agents are {', '.join(program.name for program in self._programs)}; "
                f"to name another, add a [programs.NAME] table to {user_config() / 'config.toml'}"
            )
            raise Refusal(f"Pane {pane_id} {choice.refusal}{'' if view.pane.own else advice}")
        return self._bindings.add(agent, view.pane, choice.program)

    def unbind(self, agent: str) -> None:
        """It also ends the wait for a successor's pane."""
        self._bindings.remove(agent)

    def hand_off(self, agent: str) -> None:
        """Nothing more goes to its pane, and it shows as handed off until it is bound again."""
        if binding := self.bindings().get(agent):
            self._bindings.retire(agent, binding)

    def bindings(self) -> dict[str, Binding]:
        return self._bindings.current()

    def presence(self) -> dict[str, Presence]:
        known = self._bindings.all()
        found = {agent: Presence(one.pane, "handed off") for agent, one in known.items() if one.handed_off}
        bindings = {agent: one for agent, one in known.items() if agent not in found}
        for server in {binding.server for binding in bindings.values()}:
            here = {agent: binding for agent, binding in bindings.items() if binding.server == server}
            try:
                views = self._views(server, here)
            except Failure:
                found |= {agent: Presence(binding.pane, "unknown") for agent, binding in here.items()}
            else:
                found |= {agent: self._presence(view) for agent, view in views.items()}
        return found

    def jump(self, agent: str) -> None:
        binding = self.bindings().get(agent)
        view = self._views(binding.server, {agent: binding}).get(agent) if binding else None
        if view is None:
            raise Refusal(f"{agent} is not bound to a pane")
        _terminal(view.pane.server).select(view.pane)

    def target(self, route: Route) -> str:
        """Where `deliver` would try first; empty for the clipboard."""
        binding = self._binding_for(route)
        return f"pane {binding.pane}" if binding else ""

    def deliver(
        self, route: Route, *, send: bool, copy: bool = True, offer: Callable[[str], None] | None = None
    ) -> Delivery:
        """Never raises. The detail says where the text went, after the reason if that is not the pane."""
        text = clean(route.text).strip()
        if not text:
            return Delivery("shown", "there is nothing to deliver")
        reason = ""
        try:
            if send and (binding := self._binding_for(route)):
                return self._send(route.to, binding, text, copy, offer)
            reason = self._why_not_sent(route) if send else ""
        except Exception as error:  # the decision is on record already, so the user must get the text
            reason = one_line(str(error))
        fallback = _copy(text, offer) if copy else Delivery("shown")
        return Delivery(fallback.result, "; ".join(filter(None, (reason, fallback.detail))))

    def _send(
        self, agent: str, binding: Binding, text: str, copy: bool, offer: Callable[[str], None] | None
    ) -> Delivery:
        sending = Sending(_terminal(binding.server), binding, self._programs, text)
        try:
            delivery = sending.run()
        except (PaneGone, NoServer) as error:
            self._bindings.drop(agent, binding)
            raise Refusal(f"pane {binding.pane} is gone") from error
        # A dialog swallows a paste, and the user then needs the text again.
        if copy and not sending.seen and (spare := _copy(text, offer)).result == "copied":
            return delivery._replace(detail=f"{delivery.detail}; a copy is {spare.detail}")
        return delivery

    def _binding_for(self, route: Route) -> Binding | None:
        return self.bindings().get(route.to) if route.text and route.chat in ("same", "first") else None

    def _views(self, server: str, bindings: dict[str, Binding]) -> dict[str, View]:
        """By agent. A binding whose pane is gone is dropped."""
        try:
            views = _terminal(server).look([binding.pane for binding in bindings.values()])
        except NoServer:
            views = {}
        found = {}
        for agent, binding in bindings.items():
            if (view := views.get(binding.pane)) and binding.is_of(view.pane):
                found[agent] = view
            else:
                self._bindings.drop(agent, binding)
        return found

    def _presence(self, view: View) -> Presence:
        program = occupant(view.pane.pid, self._programs).program
        return Presence(
            view.pane.id, _ACTIVITIES[Reading(view.screen, program).state if program else "unknown"]
        )

    def _why_not_sent(self, route: Route) -> str:
        if route.chat in _NOT_FOR_A_PANE:
            return _NOT_FOR_A_PANE[route.chat]
        if route.to in self._bindings.all():
            return f"{route.to} has handed off, and its new pane is not bound yet"
        return f"{route.to} is not bound to a pane"


def _terminal(server: str = "") -> Terminal:
    from apm_tui.system.terminal.tmux import Tmux

    return Tmux(server)


def _copy(text: str, offer: Callable[[str], None] | None) -> Delivery:
    from apm_tui.system import clipboard

    try:
        return clipboard.copy(text, offer)
    except Exception as error:  # `offer` is the caller's, and may fail as its screen closes
        return Delivery("shown", f"copying failed: {error}")
