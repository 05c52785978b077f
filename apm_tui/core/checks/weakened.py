"""Tests that a change deletes or strips of their assertions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from apm_tui.core.checks.pairing import Pairing
from apm_tui.core.checks.paths import is_test
from apm_tui.core.checks.source import Change
from apm_tui.core.checks.suites import Case, cases_in, is_empty_assertion, may_hold_tests
from apm_tui.core.model import Level
from apm_tui.core.text import listed, plural
from apm_tui.core.work import Finding

_WORD = re.compile(r"\w+")
_DEFINED = re.compile(
    r"(?m)(?:\b(?:def|class|function|fn|struct|enum|interface)|^func(?: \([^()\n]{1,80}\))?"
    r"|^(?:export )?(?:const|let|type)|^\s{0,8}public [\w<>\[\] ]{1,60}?) (\w+)(?=[ (:<])"
)
_TOUCHES_TESTS = re.compile(r"(?i)test|assert|expect|verify|should|raises|require|check|\bx?it\b|\bt\.|fact")


class _Edit:
    """What the whole diff took away and brought, since a test or its subject may have moved anywhere."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self._changes = [change for change in changes if change.language]

    @cached_property
    def added_lines(self) -> set[str]:
        return {line.strip() for change in self._changes for line in change.added.split("\n")}

    @cached_property
    def retired(self) -> set[str]:
        """Names and modules of the product that are gone."""
        product = [change for change in self._changes if not is_test(change.path)]
        names = {name for one in product for name in _DEFINED.findall(one.removed)}
        names |= {_stem(one.path) for one in product if one.file.status == "deleted"}
        return names - self.introduced if names else names

    @cached_property
    def introduced(self) -> set[str]:
        return {name for change in self._changes for name in _DEFINED.findall(change.added)}

    def is_about_retired(self, case: Case, lines: Sequence[str]) -> bool:
        names = self.retired - {case.name}
        subject = re.sub(r"^test_|_test$|Tests?$", "", _stem(case.path))
        return subject in names or not names.isdisjoint(_words(lines))


def tests_weakened(changes: Sequence[Change]) -> Iterator[Finding]:
    pairing = _paired([change for change in changes if may_hold_tests(change)])
    edit = _Edit(changes)
    yield from _deleted(pairing.gone, edit)
    for old, now in pairing.pairs:
        yield from _stripped(old, now, edit)


def _paired(suites: Sequence[Change]) -> Pairing:
    """Within each file first, then across files for the tests that are still missing."""
    whole = Pairing([], [])
    for change in filter(_may_lose_tests, suites):
        in_file = Pairing(cases_in(change.old, change.path), _cases_now(change))
        in_file.match_names()
        whole.include(in_file)
    if whole.gone:
        for change in suites:
            if change.added and not _may_lose_tests(change):
                added = set(change.added_numbers)
                whole.arrived += [case for case in _cases_now(change) if case.line in added]
        whole.match_names()
        whole.match_likeness()
    return whole


def _may_lose_tests(change: Change) -> bool:
    if change.file.status == "added":
        return False
    commented_out = "/*" in change.added or (change.language == "python" and '"""' in change.added)
    cut_short = "return" in change.added
    return (
        commented_out or cut_short or _left_the_suite(change) or bool(_TOUCHES_TESTS.search(change.removed))
    )


def _left_the_suite(change: Change) -> bool:
    return is_test(change.file.old_path) and not is_test(change.path) and change.language != "rust"


def _cases_now(change: Change) -> list[Case]:
    return [] if _left_the_suite(change) else cases_in(change.new, change.path)


def _deleted(gone: list[Case], edit: _Edit) -> Iterator[Finding]:
    groups: dict[tuple[str, bool], list[Case]] = defaultdict(list)
    for case in filterfalse(_is_placeholder, gone):
        groups[case.path, edit.is_about_retired(case, case.body)].append(case)
    for (path, with_its_code), cases in groups.items():
        level: Level = "info" if with_its_code else "warn"
        why = " with the code under test" if with_its_code else ""
        names = listed([case.name for case in cases])
        text = f"{plural(len(cases), 'test')} deleted{why}: {names} in {path}"
        yield Finding("weakened", level, text, path, cases[0].line, cases[0].quote, "diff")


def _stripped(old: Case, new: Case, edit: _Edit) -> Iterator[Finding]:
    if len(new.assertions) >= len(old.assertions):
        return
    kept, before = set(new.body), set(old.body)
    lost = [line for line in old.assertions if line not in kept and line not in edit.added_lines]
    gained = [line for line in new.body if line not in before and not _does_nothing(line)]
    if not lost or edit.is_about_retired(old, lost) or not edit.introduced.isdisjoint(_called(gained)):
        return
    if not new.assertions:
        what = "no longer asserts anything"
    elif not gained:
        what = f"lost {len(lost)} of its {len(old.assertions)} assertions"
    else:
        return
    yield Finding(
        "weakened", "warn", f"{new.name} {what}, in {new.path}", new.path, new.line, lost[0], "diff"
    )


def _is_placeholder(case: Case) -> bool:
    return all(_does_nothing(line) or not line.strip("}); ") for line in case.body)


def _does_nothing(line: str) -> bool:
    return line in ("pass", "...", "return", "return;") or is_empty_assertion(line)


def _called(lines: Sequence[str]) -> set[str]:
    """Helpers that may have taken the assertions over."""
    return set(re.findall(r"(?m)^(?:await |self\.)?(\w+)!?\(", "\n".join(lines)))


def _words(lines: Sequence[str]) -> set[str]:
    return set(_WORD.findall("\n".join(lines)))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
