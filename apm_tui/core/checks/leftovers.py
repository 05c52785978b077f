"""What must never be merged: secrets and conflict markers."""

import re
from collections.abc import Iterator, Sequence

from apm_tui.core.checks.env_files import passwords_added
from apm_tui.core.checks.paths import is_borrowed, is_fixture, is_prose, is_test
from apm_tui.core.checks.source import STRING, Change
from apm_tui.core.patch import BINARY
from apm_tui.core.secrets import PRIVATE_KEY, Secret, find_secrets, is_env_file, is_secret_file, is_template
from apm_tui.core.work import Finding

_OFTEN_TRACKED = (".envrc", ".flaskenv")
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
        is_own = not (is_fixture(change.path) or is_borrowed(change.path))
        if is_own and _is_secret_as_a_whole(change):
            yield change.path, None, "a secrets file"
            continue
        kinds = dict(_keys_added(change))
        if is_own and is_env_file(change.path):
            kinds = dict.fromkeys(passwords_added(change), "a password") | kinds
        yield from ((change.path, line, kind) for line, kind in sorted(kinds.items()))


def _keys_added(change: Change) -> Iterator[tuple[int, str]]:
    found = [secret for secret in find_secrets(change.added) if _is_real(secret, change)]
    if not found:
        return
    before = {change.removed[one.start : one.end] for one in find_secrets(change.removed)}
    index = place = 0
    for secret in found:
        index += change.added.count("\n", place, secret.start)
        place = secret.start
        if change.added[secret.start : secret.end] not in before:
            yield change.added_numbers[index], secret.kind


def conflict_markers(changes: Sequence[Change]) -> Iterator[Finding]:
    for change in changes:
        if line := _first_marker(change):
            yield change.finding("markers", "fail", "Conflict marker", line)


def _first_marker(change: Change) -> int | None:
    # Seven `>` are also a deep quotation in prose.
    markers = ["<" * 7] if is_prose(change.path) else ["<" * 7, ">" * 7]
    if is_fixture(change.path) or not any(marker in change.added for marker in markers):
        return None
    shown = _shown_as_example(change)
    found = change.added_matches(rf"(?m)^(?:{'|'.join(markers)})(?= |\r?$)")
    return next((line for line, _, _ in found if line not in shown), None)


def _is_secret_as_a_whole(change: Change) -> bool:
    """A new one, or new content in a file of keys. A tracked `.env` holds plain settings too."""
    file = change.file
    if not is_secret_file(file.path) or file.path.endswith(_OFTEN_TRACKED):
        return False
    if file.status == "added" or not is_secret_file(file.old_path):
        return True
    is_rewritten = file.status == "modified" and bool(file.added or BINARY in file.note)
    return is_rewritten and not is_env_file(file.path)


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
