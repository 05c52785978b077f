"""One line of the terminal, as styled text."""

from collections.abc import Iterable
from itertools import chain

from rich.segment import Segment


class Strip(tuple[Segment, ...]):
    """Textual's own would do, but the first screen is drawn before Textual is loaded."""

    __slots__ = ()

    @classmethod
    def join(cls, parts: Iterable["Strip"]) -> "Strip":
        return cls(chain.from_iterable(parts))

    @property
    def text(self) -> str:
        return "".join([segment.text for segment in self])

    @property
    def width(self) -> int:
        return Segment.get_line_length(list(self))

    def crop(self, start: int, end: int | None = None) -> "Strip":
        """The cells from `start` to `end`. Half of a wide character becomes a space."""
        width = self.width
        end = width if end is None else min(end, width)
        if start >= end:
            return Strip()
        return self if end - start == width else Strip(list(Segment.divide(self, (start, end)))[1])
