"""The checks that read the changed lines, run together."""

from apm_tui.core.checks.leftovers import conflict_markers, secrets_added
from apm_tui.core.checks.passwords import passwords_written
from apm_tui.core.checks.silenced import rules_silenced
from apm_tui.core.checks.skipped import tests_skipped
from apm_tui.core.checks.source import ReadBlob, changes_of
from apm_tui.core.checks.swallowed import assertions_swallowed
from apm_tui.core.checks.weakened import tests_weakened
from apm_tui.core.diff import Diff
from apm_tui.core.patch import BINARY
from apm_tui.core.text import listed, plural
from apm_tui.core.work import Finding

_UNREAD = ("too large", "no copy", "cannot be read")


def scan_diff(diff: Diff, read: ReadBlob, *, whole_stage: bool = False) -> list[Finding]:
    """Over a whole Stage, only what must never be merged is looked for again."""
    if not diff.files:
        return []
    changes = changes_of(diff, read)
    findings = [*secrets_added(changes), *conflict_markers(changes)]
    findings += passwords_written(changes, {(one.path, one.line) for one in findings})
    absent = "secret or conflict marker"
    if not whole_stage:
        for check in (tests_weakened, assertions_swallowed, tests_skipped, rules_silenced):
            findings += check(changes)
        absent = "secret, conflict marker, weakened test or silenced rule"
    if unread := [file for file in diff.files if file.note.startswith(_UNREAD) and file.status != "deleted"]:
        text = f"Not checked: {listed([f'{file.path} ({file.note})' for file in unread], 3)}"
        findings.append(Finding("content", "unknown", text, unread[0].path, place="diff"))
    if all(finding.level == "info" for finding in findings):
        text = f"No {absent} found in {plural(sum(bool(file.hunks) for file in diff.files), 'file')}"
        if binaries := sum(BINARY in file.note and file.status != "deleted" for file in diff.files):
            text += f"; {plural(binaries, 'binary file')} not read"
        findings.append(Finding("content", "pass", text, place="diff"))
    return findings
