"""Lines that name a Stage: `**Stage 2:** Complete`, `## Stage 2: Checkout`, `第二阶段`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from apm_tui.adapters.apm.ids import THROUGH, mentions, unpadded
from apm_tui.adapters.apm.markdown import plain, undecorated, unstruck
from apm_tui.adapters.apm.statuses import is_only_a_status, meaning
from apm_tui.adapters.apm.vocabulary import PHASE_WORDS, STAGE_WORDS, narrow, opening_word, words

STAGE_ID = r"[0-9]{1,5}(?:\.[0-9]{1,2})?(?:[A-Za-z](?![A-Za-z]))?(?![0-9])"
_ID = re.compile(STAGE_ID)
_GAPS = (" ", "\t", "\xa0", "\u3000", "_", "-")
_ROUND = rf"(?i) ?\((?:{'|'.join(PHASE_WORDS)}|round|plan|session|cycle) ([0-9]{{1,3}})\)"
_NUMERALS = "一二三四五六七八九十"
# After these, `Complete` is an order or a condition.
_NOT_YET = ("the", "a", "an", "when", "once", "if", "only", "criteria")
_MOST_IN_A_RANGE = 200


class StageLabel(NamedTuple):
    ids: tuple[str, ...]  # several in `Stages 1-3`
    rest: str
    is_phase: bool

    @property
    def name(self) -> str:
        return plain(self.rest).lstrip(":：.-–— \t")

    @property
    def round(self) -> int:
        """Which Plan `Stage 1 (Phase 2)` belongs to, where a second one numbers its Stages afresh."""
        found = re.match(_ROUND, self.rest) if "(" in self.rest[:2] else None
        return int(found[1]) if found else 0


class StageLine(NamedTuple):
    complete: bool | None  # None where the line gives no status
    text: str
    line: int


def current_lines(rounds: Mapping[int, Mapping[str, StageLine]]) -> dict[str, StageLine]:
    """The latest Plan's Stage lines. An earlier Plan's count too, unless its numbers were used again."""
    stages: dict[str, StageLine] = {}
    for number in sorted(filter(None, rounds), reverse=True):
        if not stages.keys().isdisjoint(rounds[number]):
            break
        stages |= rounds[number]
    for stage, said in rounds.get(0, {}).items():
        if stage not in stages or (said.complete is not None and said.line > stages[stage].line):
            stages[stage] = said
    return stages


def stage_label(line: str) -> StageLabel | None:
    text = undecorated(line)
    if "阶段" in text[:6]:
        text = re.sub(rf"^(?:第 ?(\d+|[{_NUMERALS}]) ?阶段|阶段 ?([{_NUMERALS}]))", _in_digits, text)
    word = opening_word(text, STAGE_WORDS + PHASE_WORDS)
    found = _ID.match(narrow(text), len(word) + text.startswith(_GAPS, len(word))) if word else None
    if not found:
        return None
    ids, rest = stage_list(found[0], text[found.end() :])
    return StageLabel(ids, rest, is_phase=word in PHASE_WORDS)


def stage_list(first: str, rest: str) -> tuple[tuple[str, ...], str]:
    """The Stages of `1-3` or `1, 2 and 3`, given the first, and the text after them."""
    ids = [unpadded(first)]
    more = rf"(?:({THROUGH})|,? (?:and|&|y|e|und|et) |, ?| ?[+&] ?)([0-9]{{1,3}})(?![\w/%-]|\.[0-9])"
    while _may_go_on(rest) and len(ids) < _MOST_IN_A_RANGE and (found := re.match(more, narrow(rest[:40]))):
        after = rest[found.end() :]
        # `Stage 1 - 3 new pages` is a name.
        if found[1] and (not ids[-1].isdigit() or (found[1][0] == " " and after[1:2].isalpha())):
            break
        start = int(ids[-1]) + 1 if found[1] else int(found[2])
        ids += map(str, range(start, int(found[2]) + 1))
        rest = after
    return tuple(ids), rest


def stage_number(text: str) -> str:
    """The Stage of a cell or key: `2`, `02`, `Stage 2` or `2 - Checkout`."""
    text = narrow(plain(text))
    if label := stage_label(text):
        return label.ids[0]
    found = _ID.match(text.removeprefix("S"))
    return unpadded(found[0]) if found else ""


def says_complete(text: str) -> bool | None:
    """Whether a status closes a Stage; None where it is no status at all."""
    said = meaning(text)
    if said in ("complete", "closed"):
        second = text[:80].lower().split()[1:2]
        return not (second and second[0] in _NOT_YET)
    return False if said else None


def label_status(rest: str) -> bool | None:
    """The same for all that follows a Stage's number, where a name may come before the status."""
    rest = unstruck(rest[:400])
    if rest in (":**", ":** Complete"):  # as the template has it, which needs none of the patterns below
        return says_complete(rest)
    end = re.search(r"[:：]?\*\*[:：]?" if rest.count("**") % 2 else "[:：]", rest)
    if end and words(after := rest[end.end() :]) and (said := says_complete(after)) is not None:
        return said
    # Neither `(was: Complete)` nor `(done: 2.1)` is the Stage's status now.
    rest = re.sub(r"(?i)\b(?:was|previously|formerly)\b[^()]*|\w+(?=: (?:tasks? |T)?[0-9]+\.[0-9])", "", rest)
    for part in re.split(r"\*\*| - |[–—:：()（）\[\]|,;]|(?=✅)", rest):
        if mentions(part) or re.search(r"(?<![0-9/])([0-9]+) ?/ ?(?!\1\b)[0-9]+\b(?!/)", part):
            break
        if is_only_a_status(part) or part.strip() == "✅":
            return says_complete(part)
    return None


def _may_go_on(rest: str) -> bool:
    return rest[:1] not in ":*" and any(map(str.isdigit, rest[: len(" through 2")]))


def _in_digits(found: re.Match[str]) -> str:
    number = found[1] or found[2]
    return f"Stage {number if number.isdigit() else _NUMERALS.index(number) + 1} "
