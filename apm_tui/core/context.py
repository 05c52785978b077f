"""Hunks with more of their file around them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from apm_tui.core.diff import FileDiff, Hunk

Side = Literal["old", "new"]


def signs_of(hunk: Hunk) -> str:
    return "".join([row[:1] or " " for row in hunk.rows])


def extent(hunk: Hunk, side: Side = "new") -> range:
    """The line numbers that a hunk shows on one side."""
    start, absent = (hunk.new_start, "-") if side == "new" else (hunk.old_start, "+")
    return range(start, start + len(hunk.rows) - signs_of(hunk).count(absent))


def shown_lines(file: FileDiff, side: Side) -> list[str]:
    """One side of a file as far as its hunks tell; the lines between them are empty."""
    lines: list[str] = []
    for hunk in file.hunks:
        start, absent = (hunk.new_start, "-") if side == "new" else (hunk.old_start, "+")
        lines += [""] * (start - 1 - len(lines))
        lines += [row[1:] for row in hunk.rows if row[:1] != absent]
    return lines


def widen(file: FileDiff, lines: Sequence[str], wanted: Iterable[range]) -> FileDiff:
    """Show these numbers of the new version's `lines` too. Hunks that meet become one."""
    asked = sorted((max(1, want.start), min(len(lines) + 1, want.stop)) for want in wanted)
    hunks: list[Hunk] = []
    reached, drift = 1, 0  # the next new line, and how far old numbers are ahead of new ones

    def take(hunk: Hunk) -> None:
        if hunks and hunk.new_start == reached:
            hunks[-1].rows.extend(hunk.rows)
        else:
            hunks.append(hunk._replace(rows=list(hunk.rows)))

    for hunk in (*file.hunks, None):
        for first, last in asked:
            start, stop = max(first, reached), min(last, hunk.new_start) if hunk else last
            if start < stop:
                take(Hunk(start + drift, start, "", [" " + text for text in lines[start - 1 : stop - 1]]))
                reached = stop
        if hunk:
            take(hunk)
            reached = extent(hunk).stop
            drift = extent(hunk, "old").stop - reached
    return file._replace(hunks=tuple(hunks))
