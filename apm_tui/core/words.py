"""Which added line stands for which removed one, and the words that differ between them."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from apm_tui.core.text import shared_ends

Stretch = tuple[int, int]

MOST_TO_PAIR = 12  # lines a side; longer runs pair in order
_MOST_WORDS = 120  # past it, everything between a shared start and end is marked
_LONGEST = 4000
_ALIKE = 0.4
_WORDS = r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|[ \t]+|."


def pair_up(removed: Sequence[str], added: Sequence[str]) -> dict[int, int]:
    """Removed lines to the added lines most like them, keeping their order."""
    if len(removed) == len(added):
        return {at: at for at in range(len(added))}
    olds, news = ([set(re.findall(r"\w+", text[:400])) for text in side] for side in (removed, added))
    scored = [
        (-len(old & new) / len(old | new), a, b)
        for a, old in enumerate(olds)
        for b, new in enumerate(news)
        if old & new
    ]
    pairs: dict[int, int] = {}
    for _, a, b in sorted(scored):
        if all((a - c) * (b - d) > 0 for c, d in pairs.items()):
            pairs[a] = b
    return pairs


@lru_cache(maxsize=256)
def changed_words(old: str, new: str) -> tuple[list[Stretch], list[Stretch]]:
    """Nothing where the lines have too little in common for marks to help."""
    if max(len(old), len(new)) > _LONGEST:
        return [], []
    olds, news = re.findall(_WORDS, old), re.findall(_WORDS, new)
    head, tail = shared_ends(olds, news)
    middle = olds[head : len(olds) - tail], news[head : len(news) - tail]
    edits = [(0, len(middle[0]), 0, len(middle[1]))]
    if 1 < min(map(len, middle)) <= max(map(len, middle)) <= _MOST_WORDS:
        codes = SequenceMatcher(None, *middle, autojunk=False).get_opcodes()
        edits = [(a, b, c, d) for tag, a, b, c, d in codes if tag != "equal"]
    gone = _stretches(olds, [(head + a, head + b) for a, b, _, _ in edits])
    come = _stretches(news, [(head + c, head + d) for _, _, c, d in edits])
    changed = sum(len(text[a:b].strip()) for text, side in ((old, gone), (new, come)) for a, b in side)
    return (gone, come) if changed <= (1 - _ALIKE) * (len(old.strip()) + len(new.strip())) else ([], [])


def _stretches(words: list[str], edits: list[Stretch]) -> list[Stretch]:
    """Word ranges as character ranges. Two that only a space or a dot parts read better as one."""
    stretches: list[Stretch] = []
    for first, last in edits:
        if first < last:
            start, end = sum(map(len, words[:first])), sum(map(len, words[:last]))
            if stretches and start - stretches[-1][1] <= 1:
                start = stretches.pop()[0]
            stretches.append((start, end))
    return stretches
