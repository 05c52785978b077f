"""What we keep of a forge's issues. Times are the server's, in seconds."""

from typing import Literal, NamedTuple


class Event(NamedTuple):
    """A comment, or a label being added."""

    kind: Literal["comment", "label"]
    id: int
    author: str
    at: float
    text: str  # the comment, or the label's name


class Issue(NamedTuple):
    """Pull requests are numbered and listed among the issues."""

    number: int
    title: str
    body: str
    open: bool
    labels: tuple[str, ...]
    author: str
    assignee: str
    comments: int
    updated: float
    pull: Literal["", "open", "merged", "closed"]
    thread: tuple[Event, ...] | None = None  # oldest first; None where it was not fetched
