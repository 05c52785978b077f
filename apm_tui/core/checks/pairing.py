"""Which test after a change continues which test before it."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from operator import attrgetter

from apm_tui.core.checks.suites import Case

_ALIKE = 0.5
_TABLE_BONUS = 1.25  # a table names its values once, so it shares fewer words with each test that it replaces
_MOST_COMPARISONS = 200_000


class Pairing:
    """Each step moves what it can match from `gone` and `arrived` into `pairs`."""

    def __init__(self, gone: list[Case], arrived: list[Case]) -> None:
        self.gone = gone
        self.arrived = arrived
        self.pairs: list[tuple[Case, Case]] = []

    def include(self, other: "Pairing") -> None:
        self.gone += other.gone
        self.arrived += other.arrived
        self.pairs += other.pairs

    def match_names(self) -> None:
        """Namesakes are told apart by their bodies."""
        self._match(attrgetter("name", "body"))
        self._match(attrgetter("name"))

    def match_likeness(self) -> None:
        """Renamed, rewritten or folded into a table. The last step: it leaves `arrived` as it is."""
        bodies = {case.body for case in self.arrived}
        gone = [case for case in self.gone if case.body not in bodies]
        if len(gone) * len(self.arrived) > _MOST_COMPARISONS:
            self.gone = gone[len(self.arrived) :]
            return
        heirs = {case: _vocabulary(case) for case in self.arrived}
        self.gone = []
        for case in gone:
            words = _vocabulary(case)
            scores = {heir: _likeness(words, theirs, heir.covers_many) for heir, theirs in heirs.items()}
            heir = max(scores, key=scores.__getitem__, default=None)
            if heir is None or scores[heir] < _ALIKE:
                self.gone.append(case)
            elif not heir.covers_many:
                self.pairs.append((case, heir))
                del heirs[heir]

    def _match(self, key: Callable[[Case], Hashable]) -> None:
        waiting = defaultdict(list)
        for case in reversed(self.arrived):
            waiting[key(case)].append(case)
        left = []
        for case in self.gone:
            if namesakes := waiting[key(case)]:
                self.pairs.append((case, namesakes.pop()))
            else:
                left.append(case)
        self.gone = left
        self.arrived = [case for cases in waiting.values() for case in reversed(cases)]


def _vocabulary(case: Case) -> set[str]:
    text = " ".join([case.name, *case.body])
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W\d_]+", text)} - {"test"}


def _likeness(old: set[str], new: set[str], covers_many: bool) -> float:
    shared = len(old & new)
    if covers_many:
        return _TABLE_BONUS * shared / max(len(old), 1)
    return 2 * shared / max(len(old) + len(new), 1)
