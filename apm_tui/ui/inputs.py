"""What the user does, in the form that it takes in the dashboard's one queue."""

from collections.abc import Callable
from typing import NamedTuple


class Typed(NamedTuple):
    key: str  # as the action table spells it; empty for a paste
    text: str = ""  # what it would add to a text box


Input = Typed | Callable[[], object]  # a step is what a click or the wheel does
