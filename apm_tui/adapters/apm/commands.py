"""APM's commands as Routes: the text, and the conversation that it belongs in."""

from collections.abc import Iterator, Sequence

from apm_tui.adapters.apm.install import AUTO, ENTRY, Install
from apm_tui.adapters.apm.names import is_plain_word, slug
from apm_tui.core.model import MANAGER, Command, Route
from apm_tui.system.templates import render

PLANNER, SUMMARIZER = "planner", "summarizer"
ARCHIVE = Route("shell", "apm archive", "shell")
# What the entry skill is asked, where a purpose has no command of its own.
_REQUESTS = {
    "initiate-planner": "start as the Planner",
    "initiate-manager": "start as the Manager",
    "initiate-worker": "start as the Worker",
    "handoff-manager": "hand off as the Manager",
    "handoff-worker": "hand off as this Worker",
    "summarize-session": "summarize the session",
    "recover": "recover as",
}


def argument(agent: str) -> str:
    """A folder's name as one plain word, so that it is never an option or a second command."""
    return agent if is_plain_word(agent) else slug(agent) or "unnamed"


class Commands:
    def __init__(self, install: Install) -> None:
        self._install = install

    def plan(self) -> Route:
        return Route(PLANNER, self._text("initiate-planner"), "new")

    def start(self, agent: str, *, first: bool = False) -> Route:
        text = self._text("initiate-manager") if agent == MANAGER else self._text("initiate-worker", agent)
        return Route(agent, text, "first" if first else "new")

    def tasks(self, agent: str) -> Route:
        return Route(agent, self._text("check-tasks", agent))

    def reports(self, *agents: str) -> Route:
        return Route(MANAGER, self._text("check-reports", *agents))

    def summarize(self) -> Route:
        return Route(SUMMARIZER, self._text("summarize-session"), "new")

    def palette(self, workers: Sequence[str]) -> tuple[Command, ...]:
        return (
            Command("plan", "Start the Planner", self.plan()),
            Command("manager", "Start a Manager", self.start(MANAGER), MANAGER),
            *self._upkeep(MANAGER, "the Manager", "handoff-manager"),
            *(one for worker in workers if self._install.system != AUTO for one in self._of_worker(worker)),
            Command("summarize", "Summarise the session", self.summarize()),
            Command("archive", "Archive the project", ARCHIVE),
        )

    def _of_worker(self, agent: str) -> Iterator[Command]:
        yield Command(f"start/{agent}", f"Start {agent}", self.start(agent), agent)
        yield Command(f"tasks/{agent}", f"Have {agent} check its Tasks", self.tasks(agent), agent)
        yield Command(
            f"reports/{agent}", f"Have the Manager check {agent}'s report", self.reports(agent), agent
        )
        yield from self._upkeep(agent, agent, "handoff-worker")

    def _upkeep(self, agent: str, name: str, handoff: str) -> Iterator[Command]:
        yield Command(f"handoff/{agent}", f"Ask {name} to hand off", Route(agent, self._text(handoff)), agent)
        yield Command(
            f"recover/{agent}", f"Recover {name}", Route(agent, self._text("recover", agent)), agent
        )

    def _text(self, purpose: str, *agents: str) -> str:
        arguments = [argument(agent) for agent in agents]
        if name := self._install.names.get(purpose):
            return " ".join([self._install.prefix + name, *arguments])
        if purpose in _REQUESTS:
            return " ".join([self._install.prefix + ENTRY, _REQUESTS[purpose], *arguments])
        return render(f"apm-{purpose}", agents=", ".join(arguments))
