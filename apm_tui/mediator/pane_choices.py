"""The panes that an agent could be bound to, the likeliest first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.programs import Program
from apm_tui.core.text import clean, one_line
from apm_tui.core.wording import short_slug
from apm_tui.mediator.bindings import Binding
from apm_tui.mediator.sending import why_no_agent
from apm_tui.system.terminal.base import View
from apm_tui.system.terminal.processes import occupant

_PREVIEW_LINES = 12
_SEARCHED_LINES = 200


class PaneChoice(NamedTuple):
    id: str
    label: str
    program: str
    preview: list[str]
    refusal: str  # why it cannot be bound
    bound_to: str
    left_by: str  # the agent that handed off from it


def choice_of(view: View, programs: Sequence[Program], bindings: Mapping[str, Binding]) -> PaneChoice:
    pane, inside = view.pane, occupant(view.pane.pid, programs)
    return PaneChoice(
        id=pane.id,
        label=one_line(pane.label),
        program=inside.program.name if inside.program else "",
        preview=[clean(line) for line in view.screen.last_lines(_PREVIEW_LINES)],
        refusal=why_no_agent(pane, inside),
        bound_to=next(
            (agent for agent, one in bindings.items() if one.is_of(pane) and not one.handed_off), ""
        ),
        left_by=next((agent for agent, one in bindings.items() if one.has_left(pane)), ""),
    )


def ranked(panes: Iterable[tuple[View, PaneChoice]], agent: str, root: Path) -> list[PaneChoice]:
    """An outgoing pane looks the likeliest, so it is put back. A new chat may open there all the same."""

    def rank(pair: tuple[View, PaneChoice]) -> tuple[int, ...]:
        view, choice = pair
        free = (not choice.refusal, choice.bound_to in ("", agent), not choice.left_by)
        return *free, *_likeness(view, agent, root), choice.bound_to == agent

    return [choice for _, choice in sorted(panes, key=rank, reverse=True)]


def _likeness(view: View, agent: str, root: Path) -> tuple[bool, bool, bool, int]:
    """Every agent's screen names the others, so the command that began the chat counts for more."""
    name = r"[\s_-]*".join(map(re.escape, re.split("[-_ ]", short_slug(agent))))
    named = re.compile(rf"(?<![a-z0-9]){name}(?![a-z0-9])", re.IGNORECASE)
    shown = "\n".join(view.screen.last_lines(_SEARCHED_LINES))
    began = re.search(rf"initiate-(worker\s+)?{named.pattern}", shown, re.IGNORECASE)
    here = bool(view.pane.directory) and Path(view.pane.directory).is_relative_to(root)
    titled = named.search(f"{view.pane.label} {view.pane.window} {view.screen.title}")
    return here, bool(titled), bool(began), len(named.findall(shown))
