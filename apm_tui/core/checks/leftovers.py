"""What must never be merged: secrets and conflict markers."""

import re
from collections.abc import Iterator, Sequence

from apm_tui.core.checks.paths import is_borrowed, is_fixture, is_prose, is_test
from apm_tui.core.checks.source import STRING, Change
from apm_tui.core.secrets import PRIVATE_KEY, Secret, find_secrets, is_secret_file, is_template
from apm_tui.core.work import Finding

_MARKER = r"(?m)^(?:<{7}|>{7})(?= |\r?$)"
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")


def secrets_added(changes: Sequence[Change]) -> Iterator[Finding]:
    for path, line, kind in _secrets(changes):
        where = f"{path}:{line}" if line else path
        yield Finding("secret", "fail", f"Adds {kind}: {where}", path, line, place="diff")


def secrets_committed(commit: str, changes: Sequence[Change]) -> Iterator[Finding]:
    """For one commit of a branch. A later one may remove the secret, but the history keeps it."""
    for path, _, kind in _secrets(changes):
        text = f"Commit {commit[:7]} holds {kind}: {path}. A merge would publish it"
        yield Finding("secret", "warn", text, path, place="diff")


def _secrets(changes: Sequence[Change]) -> Iterator[tuple[str, int | None, str]]:
    for change in changes:
        if _is_new_secret_file(change):
            yield change.path, None, "a secrets file"
            continue
        index = place = 0
        found = find_secrets(change.added)
        before = (
            {change.removed[one.start : one.end] for one in find_secrets(change.removed)} if found else ()
        )
        for secret in found:
            index += change.added.count("\n", place, secret.start)
            place = secret.start
            if _is_real(secret, change) and change.added[secret.start : secret.end] not in before:
                yield change.path, change.added_numbers[index], secret.kind


def conflict_markers(changes: Sequence[Change]) -> Iterator[Finding]:
    for change in changes:
        if ("<<<<<<<" in change.added or ">>>>>>>" in change.added) and not is_fixture(change.path):
            shown = _shown_as_example(change)
            # Seven `>` are also a deep quotation in prose.
            needed = "<" if is_prose(change.path) else ""
            for line, _, match in change.added_matches(_MARKER):
                if line not in shown and match[0].startswith(needed):
                    text = f"Conflict marker: {change.path}:{line}"
                    yield Finding(
                        "markers", "fail", text, change.path, line, change.new.lines[line - 1], "diff"
                    )
                    break


def _is_new_secret_file(change: Change) -> bool:
    file = change.file
    arrived = file.status == "added" or (file.status == "renamed" and not is_secret_file(file.old_path))
    return arrived and is_secret_file(file.path) and not (is_fixture(file.path) or is_borrowed(file.path))


def _is_real(secret: Secret, change: Change) -> bool:
    path = change.path
    if secret.certain:
        return True
    if is_test(path) or is_template(path) or not change.is_authored:
        return False
    return secret.kind == PRIVATE_KEY or not is_prose(path)


def _shown_as_example(change: Change) -> set[int]:
    """Lines inside a code fence or a string that this change wrote. A real conflict lands in an old one."""
    added = set(change.added_numbers)
    in_test = is_test(change.path)
    blocks = _fenced_lines(change.new.lines) if is_prose(change.path) else _string_lines(change.new.masked)
    return {line for line, opening in blocks if in_test or opening in added}


def _fenced_lines(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    fence, opening = "", 0
    for number, line in enumerate(lines, 1):
        mark = _FENCE.match(line)
        if mark and not fence:
            fence, opening = mark[1], number
        elif mark and mark[1].startswith(fence):
            fence = ""
        elif fence:
            yield number, opening


def _string_lines(masked: Sequence[str]) -> Iterator[tuple[int, int]]:
    opening = 0
    for number, line in enumerate(masked, 1):
        if line.startswith(STRING):
            yield number, opening
        if line.strip(STRING):
            opening = number
