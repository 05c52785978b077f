"""What a view is, and what it may ask of the app around it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from apm_tui.core.model import Level
from apm_tui.core.work import Subject, Work
from apm_tui.ui.kit.page import Page
from apm_tui.ui.kit.paint import Row

if TYPE_CHECKING:
    from apm_tui.core.board import Board
    from apm_tui.mediator.mediator import Mediator

T = TypeVar("T")


class Panel(NamedTuple):
    """One framed pane of a view."""

    page: Page
    title: Row = ()  # may hold a GAP
    size: int | None = None  # columns, or rows of content when stacked; None takes what is left
    focused: bool = False
    on_title: Callable[[int], None] | None = None  # a click on the title, by span number


class Option(NamedTuple):
    key: str
    row: Row
    preview: Sequence[Row] = ()


class Shell(Protocol):
    """Actions run one after another, so keys typed ahead wait for an action's awaits."""

    mediator: "Mediator"
    board: "Board"

    def redraw(self) -> None:
        """Happens by itself after each action and each new Board."""

    def say(self, text: str, level: Level = "info") -> None: ...

    def key(self, action: str) -> str:
        """The key that an action has now, for use in a sentence."""

    def later(self, name: str, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run `job` on a thread without holding up keys. Only the latest job of a name counts."""

    async def wait_for(self, job: Callable[[], T], doing: str) -> T:
        """Run `job` on a thread as part of an action. A Failure ends the action and is shown."""

    async def ask(self, prompt: str, text: str = "", draft: str = "") -> str | None:
        """The user's words, or None if they cancelled. They come back until `draft` is forgotten."""

    async def forget_draft(self, draft: str) -> None: ...

    async def pick(self, title: str, options: Sequence[Option]) -> str | None:
        """The chosen option's key, or None."""

    def push(self, view: "View") -> None:
        """Show a view over the current one, until `back`."""

    def pop(self) -> None: ...

    def known_work(self, subject_id: str) -> Work | None:
        """The work as it was last seen, which opens at once and can be looked at again afterwards."""

    def open_subject(self, subject_id: str) -> None:
        """Show the evidence for a message, `task/<id>` or `stage/<id>`."""

    def suspend(self) -> AbstractContextManager[None]:
        """Hand the terminal to another program."""


class View(ABC):
    """Action `x` in ui/actions.py calls `do_x`, plain or async: the view's, else the app's."""

    scope = ""  # its own keys in the action table

    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    @abstractmethod
    def panels(self, width: int, height: int) -> Sequence[Panel]:
        """One to three, for this much room. Called on each redraw, so keep it light."""

    @abstractmethod
    def main_page(self) -> Page:
        """What the movement keys act on."""

    def detail_page(self) -> Page:
        """What J and K scroll."""
        return self.main_page()

    def stacked(self, width: int) -> bool:
        """Whether the panels lie above one another."""
        return width < 100

    def update(self) -> None:  # noqa: B027
        """Take in `shell.board`. Called before the first draw, and when it changed while in view."""

    def moved(self) -> None:  # noqa: B027
        """A movement key or a click may have changed the selection."""

    def decided(self) -> None:  # noqa: B027
        """The user has just decided on a message from here."""

    def clicked(self, page: Page) -> None:
        self.moved()

    def work_on_screen(self) -> str | None:
        """The content of the work that the user is looking at, which an approval must still match."""
        return None

    def hides_new_message(self) -> bool:
        """Whether the subject's message was written while this view, which does not show it, was open."""
        return False

    def own_work(self) -> Sequence[tuple[Subject, Work]]:
        """What it has read for itself, so that it gets a new Board when that is edited."""
        return ()

    def subject_id(self) -> str | None:
        """What d, t, a and b act on."""
        return None

    def agent(self) -> str | None:
        """The agent under the cursor, where the cursor is on one."""
        return None

    def show_gates(self) -> bool:
        """Bring the gates' output into view. False if this view has no place for it."""
        return False

    def hints(self) -> Sequence[str]:
        """Action ids for the footer, the most useful first."""
        return ()
