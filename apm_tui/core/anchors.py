"""Where lines of one version of a file are in another, and what became of them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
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
    ours = range(line - 1, min(end_line, len(before)))
    block = before[ours.start : ours.stop]
    if sum(len(text.strip()) for text in block) >= _TELLING and len(_starts(before, block)) == 1:
        starts = _starts(after, block)
        if len(starts) == 1:
            return Spot(starts[0] + 1, starts[0] + len(block), "untouched")
    found, place = _descendants(_unspaced(before), _unspaced(after), ours)
    if not found:
        nearest = max(1, min(place, len(after)))
        return Spot(nearest, nearest, "gone")
    first, last = min(found), max(found)
    return Spot(first + 1, last + 1, "untouched" if after[first : last + 1] == block else "changed")


def find_quote(lines: Sequence[str], quote: Sequence[str], near: int) -> int | None:
    """The line nearest to `near` at which the quote stands."""
    return min((start + 1 for start in _starts(lines, quote)), key=lambda at: abs(at - near), default=None)


def _starts(lines: Sequence[str], block: Sequence[str]) -> list[int]:
    if not block:
        return []
    size = len(block)
    return [at for at, text in enumerate(lines) if text == block[0] and lines[at : at + size] == block]


def _unspaced(lines: Sequence[str]) -> list[str]:
    """A line that was only indented or spaced anew is still that line."""
    return ["".join(text.split()) for text in lines]


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _descendants(before: Sequence[str], after: Sequence[str], ours: range) -> tuple[list[int], int]:
    """The lines that stand for ours now, and the place that ours had."""
    landmarks = _landmarks(before, after)
    kept: list[int] = []
    heirs: list[int] = []
    place = 0
    for tag, old, new in _edits(before, after, ours, _in_order(landmarks)):
        shared = range(max(old.start, ours.start), min(old.stop, ours.stop))
        if not shared:
            continue
        place = new.start
        if tag == "equal":
            kept += [new.start + number - old.start for number in shared]
        elif new:
            heirs += _heirs(before, after, shared, old, new)
    # A blank line or a brace that stayed behind says nothing of where the code went.
    if any(_has_words(after[at]) for at in kept):
        return kept + heirs, place
    return _moved(before, after, ours, landmarks) or kept + heirs, place


def _moved(before: Sequence[str], after: Sequence[str], ours: range, landmarks: dict[int, int]) -> list[int]:
    """Our lines elsewhere in the file. A twin that was there all along is not one of them."""
    block = before[ours.start : ours.stop]
    if not any(map(_has_words, block)):
        return []
    if (starts := _starts(after, block)) and len(starts) >= len(_starts(before, block)):
        start = min(starts, key=lambda at: abs(at - ours.start))
        return [*range(start, start + len(block))]
    found = sorted(landmarks[at] for at in ours if at in landmarks and _has_words(before[at]))
    # Where they were scattered, the comment goes with most of them.
    return [at for at in found if abs(at - found[len(found) // 2]) <= 2 * len(block)]


def _landmarks(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The lines that stand once in each version, from their old place to their new one."""
    in_before, in_after = Counter(before), Counter(after)
    places = {text: at for at, text in enumerate(after) if in_after[text] == 1 == in_before[text]}
    return {at: places[text] for at, text in enumerate(before) if text in places}


def _in_order(landmarks: dict[int, int]) -> list[tuple[int, int]]:
    """The most that kept their order. The others moved, and would mislead about their neighbours."""
    ends: list[int] = []  # for each length, the last landmark of the run that ends lowest
    previous: dict[int, int | None] = {}
    for old, new in landmarks.items():
        length = bisect_left(ends, new, key=landmarks.__getitem__)
        previous[old] = ends[length - 1] if length else None
        ends[length : length + 1] = [old]
    run, last = [], ends[-1] if ends else None
    while last is not None:
        run.append((last, landmarks[last]))
        last = previous[last]
    return run[::-1]


def _edits(
    before: Sequence[str], after: Sequence[str], ours: range, landmarks: Sequence[tuple[int, int]]
) -> list[tuple[str, range, range]]:
    """The edits that touch a range, from landmark to landmark. Matching whole files can take minutes."""
    edits = []
    for above, below in pairwise([(-1, -1), *landmarks, (len(before), len(after))]):
        if above[0] < ours.stop and below[0] > ours.start:
            if above[0] in ours:
                edits.append(("equal", range(above[0], above[0] + 1), range(above[1], above[1] + 1)))
            edits += _between(before, after, range(above[0] + 1, below[0]), range(above[1] + 1, below[1]))
    return edits


def _between(
    before: Sequence[str], after: Sequence[str], old: range, new: range
) -> list[tuple[str, range, range]]:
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
        text = before[number][:200]
        likeness, heir = max(
            (SequenceMatcher(None, text, after[at][:200]).ratio(), at)
            for at in new[max(0, level - 20) : level + 21]
        )
        if likeness >= _ALIKE:
            heirs.append(heir)
        elif len(new) >= len(old):
            heirs.append(new[level])
    return heirs
