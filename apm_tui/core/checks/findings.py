"""How findings are put in order and made safe to show."""

from collections import Counter
from collections.abc import Sequence

from apm_tui.core.secrets import redact
from apm_tui.core.text import one_line
from apm_tui.core.work import Finding

MOST_OF_A_KIND = 20
_QUOTE_LENGTH = 200
_WORST_FIRST = ("fail", "warn", "unknown", "info", "pass")


def presentable(findings: Sequence[Finding], secret_paths: frozenset[str]) -> tuple[Finding, ...]:
    """Worst first, without secrets, and with a flood of one kind cut to a count."""
    seen: Counter[tuple[str, str]] = Counter()
    shown = []
    for finding in dict.fromkeys(findings):
        seen[finding.check, finding.level] += 1
        if seen[finding.check, finding.level] <= MOST_OF_A_KIND:
            quote = "" if finding.path in secret_paths else redact(finding.quote).strip()[:_QUOTE_LENGTH]
            shown.append(finding._replace(text=one_line(redact(finding.text)), quote=quote))
    last_of_kind = {(one.check, one.level): one for one in shown}
    for (check, level), last in last_of_kind.items():
        if (rest := seen[check, level] - MOST_OF_A_KIND) > 0:
            shown.append(Finding(check, level, f"{rest:,} more like these", place=last.place))
    return tuple(sorted(shown, key=lambda finding: _WORST_FIRST.index(finding.level)))
