"""What the journal records."""

from typing import Literal, NamedTuple

from apm_tui.core.model import Verdict
from apm_tui.core.work import Mark

Act = Verdict | Literal["command", "requeue"]
# sent: seen leaving the agent's input box. pasted: in the box, not confirmed. copied: read back from a
# clipboard. shown: printed, or offered to a clipboard that cannot confirm. posted: on the forge.
# by-hand: the user says so. failed: nothing left us. unknown: begun, with no outcome on record.
Result = Literal["sent", "pasted", "copied", "shown", "posted", "by-hand", "failed", "unknown"]


class Delivery(NamedTuple):
    result: Result
    detail: str = ""  # where it went, or why it went no further


class Decision(NamedTuple):
    at: float
    act: Act
    message: str  # a message's id, or a command's
    revision: str = ""
    title: str = ""
    tasks: tuple[str, ...] = ()
    modified: float = 0.0  # the message file's time when it was decided
    note: str = ""
    override: str = ""  # the user's reason for passing failed checks
    to: str = ""
    text: str = ""
    marks: tuple[Mark, ...] = ()
    delivery: Delivery = Delivery("unknown")
    id: int = 0

    @property
    def may_have_arrived(self) -> bool:
        return self.delivery.result in ("sent", "pasted", "posted", "by-hand", "unknown")
