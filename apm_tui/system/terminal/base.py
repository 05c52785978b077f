"""What delivery needs of a terminal. Another terminal is one more subclass."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.screen import Screen


class NoServer(Refusal):
    """The terminal is not running, so its panes are gone."""


class NoAnswer(Failure):
    """The terminal was asked, and whether it acted is not known."""


class Pane(NamedTuple):
    id: str
    server: str  # the address that leads back to it
    server_pid: int
    pid: int  # of its first process; with `server_pid`, it tells this pane from a later one of the same id
    tty: str
    label: str
    window: str
    directory: str
    obstacle: str  # why it can take no input now, to follow "pane %4"
    own: bool
    bracketed_paste: bool | None  # whether its program asked for it, where the terminal tells


class View(NamedTuple):
    pane: Pane
    screen: Screen


class Terminal(ABC):
    """A Refusal from any method means that nothing was done."""

    @abstractmethod
    def pane_ids(self) -> list[str]: ...

    @abstractmethod
    def look(self, pane_ids: Sequence[str]) -> dict[str, View]:
        """Those of these panes that exist, as they are now."""

    @abstractmethod
    def paste(self, pane: Pane, text: str) -> None:
        """As one paste, with line ends unchanged. Refuses if the pane has met an obstacle meanwhile."""

    @abstractmethod
    def press_enter(self, pane: Pane) -> None:
        """Refuses as `paste` does."""

    @abstractmethod
    def select(self, pane: Pane) -> None:
        """Bring the pane before the user."""
