"""Where lines of one version of a file are in another, and what became of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from apm_tui.core.text import shared_ends

Fate = Literal["untouched", "changed", "gone", "restored", "unknown"]

_MOST_PAIRS = 250_000  # of lines to compare; past it, a stretch counts as rewritten
_TELLING = 12  # characters that make a line recognisable after a move
_ALIKE = 0.5


class Spot(NamedTuple):
    line: int
    end_line: int
    fate: Fate


def follow(before: Sequence[str], after: Sequence[str], line: int, end_line: int) -> Spot:
    """Lines that are gone give the place where they were."""
    start, end = line - 1, end_line
    block = before[start:end]
    if sum(len(text.strip()) for text in block) >= _TELLING and len(_starts(before, block)) == 1:
        starts = _starts(after, block)
        if len(starts) == 1:
            return Spot(starts[0] + 1, starts[0] + len(block), "untouched")
    kept: list[int] = []
    heirs: list[int] = []
    place = 0
    for tag, old, new in _edits(before, after, start, end):
        ours = range(max(old.start, start), min(old.stop, end))
        if not ours:
            continue
        place = new.start
        if tag == "equal":
            kept += [new.start + number - old.start for number in ours]
        elif new:
            heirs += _heirs(before, after, ours, old, new)
    found = kept + heirs
    if not found:
        nearest = max(1, min(place, len(after)))
        return Spot(nearest, nearest, "gone")
    whole = len(kept) == len(block) == max(found) - min(found) + 1
    return Spot(min(found) + 1, max(found) + 1, "untouched" if whole else "changed")


def find_quote(lines: Sequence[str], quote: Sequence[str], near: int) -> int | None:
    """The line nearest to `near` at which the quote stands."""
    return min((start + 1 for start in _starts(lines, quote)), key=lambda at: abs(at - near), default=None)


def _starts(lines: Sequence[str], block: Sequence[str]) -> list[int]:
    if not block:
        return []
    size = len(block)
    return [at for at, text in enumerate(lines) if text == block[0] and lines[at : at + size] == block]


def _edits(
    before: Sequence[str], after: Sequence[str], start: int, end: int
) -> list[tuple[str, range, range]]:
    """The edits between the nearest landmarks around a range. Matching whole files can take minutes."""
    in_before, in_after = Counter(before), Counter(after)
    landmarks = {text: at for at, text in enumerate(after) if in_after[text] == 1 == in_before[text]}

    def first(places: Iterable[int], past: int) -> tuple[int, int] | None:
        pairs = ((at, landmarks.get(before[at], -1)) for at in places)
        return next((pair for pair in pairs if pair[1] > past), None)

    above = first(range(min(start, len(before)) - 1, -1, -1), -1) or (-1, -1)
    below = first(range(end, len(before)), above[1]) or (len(before), len(after))
    old, new = range(above[0] + 1, below[0]), range(above[1] + 1, below[1])
    head, tail = shared_ends(before[old.start : old.stop], after[new.start : new.stop])
    edits = [("equal", old[:head], new[:head]), ("equal", old[len(old) - tail :], new[len(new) - tail :])]
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS:
        return [*edits, ("replace", old, new)]
    matcher = SequenceMatcher(None, before[old.start : old.stop], after[new.start : new.stop], autojunk=False)
    return edits + [(tag, old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes()]


def _heirs(before: Sequence[str], after: Sequence[str], ours: range, old: range, new: range) -> Sequence[int]:
    """Which of the lines that replaced a stretch stand for our part of it."""
    if len(ours) == len(old):
        return new
    heirs = []
    for number in {ours[0], ours[-1]}:
        level = min(number - old.start, len(new) - 1)
        text = before[number].strip()[:200]
        likeness, heir = max(
            (SequenceMatcher(None, text, after[at].strip()[:200]).ratio(), at)
            for at in new[max(0, level - 20) : level + 21]
        )
        if likeness >= _ALIKE:
            heirs.append(heir)
        elif len(new) >= len(old):
            heirs.append(new[level])
    return heirs
