"""kugetsu's state machine, which is written in labels."""

from typing import NamedTuple

from apm_tui.adapters.loose import word
from apm_tui.core.model import TaskStatus
from apm_tui.system.forge.issues import Issue


class State(NamedTuple):
    id: str
    name: str
    status: TaskStatus


AWAITING = State("awaiting", "Awaiting approval", "waiting")
BLOCKED = State("blocked", "Blocked", "waiting")
WORKING = State("working", "In progress", "active")
QUEUE = State("queue", "Queue", "ready")
DONE = State("done", "Done", "done")
STATES = (AWAITING, BLOCKED, WORKING, QUEUE, DONE)

# The first that an issue has decides.
_LABELS = {
    "done": DONE,
    "need_user_approval": AWAITING,
    "needs_user_approval": AWAITING,
    "blocked": BLOCKED,
    "in_progress": WORKING,
    "wip": WORKING,
}


def label_state(label: str) -> State | None:
    return _LABELS.get(_plain(label))


def state_of(issue: Issue) -> tuple[State, str]:
    """The state, and the forge's word for it."""
    if not issue.open:
        return DONE, "closed"
    written = {_plain(label): label for label in issue.labels}
    return next(
        ((state, written[name]) for name, state in _LABELS.items() if name in written), (QUEUE, "queued")
    )


def asks(issue: Issue) -> bool:
    return not issue.pull and state_of(issue)[0] in (AWAITING, BLOCKED)


def under_way(issue: Issue) -> bool:
    return not issue.pull and state_of(issue)[0] not in (QUEUE, DONE)


def _plain(label: str) -> str:
    """Without the scope of `Status/Blocked` or `status: blocked`."""
    name = word(label.replace(":", " "))
    return name.removeprefix("status_").removeprefix("state_")
