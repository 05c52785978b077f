"""What a run comes to, from how it ended and what it reported."""

import re
from collections.abc import Sequence

from apm_tui.core.secrets import redact
from apm_tui.core.text import duration, listed, one_line
from apm_tui.core.work import Run
from apm_tui.system.gates.reports import Results
from apm_tui.system.gates.runner import MOST_OUTPUT_BYTES, Ending

_REASON_LENGTH = 300
_CLOSING_LINES = 30
_SHELL_FOUND_NOTHING = (126, 127, 9009)
# The tool itself was absent or misused, so nothing was judged.
_COULD_NOT_START = (
    r"^\S*python[\w.]*: No module named|Missing script|no such command"
    r"|No rule to make target .(?!.*needed by)"
    r"|^ERROR: file or directory not found|error: unrecognized arguments|: (?:command )?not found$"
    r"|is not recognized as an internal|Failed to spawn|Command \".*\" not found|Could not read package\.json"
)
_ERROR = r"(?i)\berror\b(?! A complete log)"  # npm ends by naming its log, after the cause
_RAN_NOTHING = (
    r"(?i)\bno tests? (?:ran|found|files found)|^Ran 0 tests|^[#ℹ] tests 0$"
    r"|^test result: ok\. 0 passed|^ *0 passing"
)


def judged(run: Run, ending: Ending, results: Results, lines: Sequence[str], timeout: float) -> Run:
    """The run with its status, summary and failures."""
    run = run._replace(status="error", failures=results.failures)
    if ending == "cancelled":
        return run._replace(status="cancelled", summary="Cancelled before it finished")
    if ending == "timeout":
        return run._replace(status="timeout", summary=f"Timed out after {duration(timeout)}")
    if ending == "flooded":
        return run._replace(summary=f"Stopped after {MOST_OUTPUT_BYTES >> 20} MiB of output")
    run = _by_exit_code(run, ending, results, lines) if ending else _after_clean_exit(run, results, lines)
    if results.unread:
        causes = listed([brief(cause) for cause in results.unread], 2)
        return run._replace(summary=f"{run.summary}. The report {causes}")
    return run


def brief(text: str) -> str:
    return one_line(redact(text))[:_REASON_LENGTH]


def _after_clean_exit(run: Run, results: Results, lines: Sequence[str]) -> Run:
    # `pytest | tee log` exits with 0 whatever pytest found.
    may_hide_failure = re.search("[|;\n]", run.command)
    if results.has_failures and may_hide_failure:
        return run._replace(status="failed", summary=results.summary)
    if results.has_failures:
        # A script may have dropped the exit code, or a retry may have passed.
        return run._replace(summary=f"Exit code 0, but it reports {results.summary}")
    if results.unread and (may_hide_failure or not results.passed):
        return run._replace(summary="Exit code 0, but its results are unknown")
    if results.skipped and not results.passed:
        return run._replace(summary=f"No test ran: {results.summary}")
    if _ran_nothing(results, lines):
        return run._replace(summary="It found no tests to run")
    return run._replace(status="passed", summary=results.summary or "Passed")


def _by_exit_code(run: Run, code: int, results: Results, lines: Sequence[str]) -> Run:
    if results.has_failures:
        return run._replace(status="failed", summary=results.summary)
    if _ran_nothing(results, lines):
        return run._replace(summary="It found no tests to run")
    obstacle = "" if results.passed else _last_line(lines, _COULD_NOT_START)
    if obstacle or code in _SHELL_FOUND_NOTHING:
        return run._replace(summary=f"It could not run: {obstacle or _last_line(lines, '.') or code}")
    said = _last_line(lines, _ERROR) or _last_line(lines, r"\w")
    return run._replace(status="failed", summary=f"Failed with exit code {code}" + (said and f": {said}"))


def _ran_nothing(results: Results, lines: Sequence[str]) -> bool:
    go_found_none = bool(lines) and all(line.endswith("[no test files]") for line in lines)
    return not results.passed and (go_found_none or bool(_last_line(lines, _RAN_NOTHING)))


def _last_line(lines: Sequence[str], pattern: str) -> str:
    return brief(next((line for line in reversed(lines[-_CLOSING_LINES:]) if re.search(pattern, line)), ""))
