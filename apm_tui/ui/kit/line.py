"""One line of the terminal, as styled text."""

from collections.abc import Iterable
from itertools import chain

from rich.segment import Segment


class Line(tuple[Segment, ...]):
    """Textual's Strip would do, but the first screen is drawn before Textual is loaded."""

    __slots__ = ()

    @classmethod
    def join(cls, parts: Iterable["Line"]) -> "Line":
        return cls(chain.from_iterable(parts))

    @property
    def text(self) -> str:
        return "".join([segment.text for segment in self])

    @property
    def width(self) -> int:
        return Segment.get_line_length(list(self))

    def crop(self, start: int, end: int | None = None) -> "Line":
        """The cells from `start` to `end`. Half of a wide character becomes a space."""
        width = self.width
        end = width if end is None else min(end, width)
        if start >= end:
            return Line()
        return self if end - start == width else Line(list(Segment.divide(self, (start, end)))[1])
