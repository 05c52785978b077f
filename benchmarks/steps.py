"""The dashboard's keys, and the words that show that each has done its work."""

from benchmarks.seeds import ARRIVAL_TITLE, FIRST_LINE, FIRST_TITLE, LAST_LINE, SECOND_TITLE
from benchmarks.terminal import Shown

Step = tuple[str, Shown]


def _all(*words: str) -> Shown:
    return lambda screen: all(word in screen for word in words)


_FIRST_REPORT = f"Finished {FIRST_TITLE.lower()}"
CHECKED = "Agrees"  # the finding on the Task Log
# The Inbox may show the diff too, so its lines alone prove nothing.
OPEN_DIFF: Step = ("d", _all("Whole diff", FIRST_LINE))
DIFF_END: Step = ("G", LAST_LINE)
BACK: Step = ("\x1b[27u", "Needs you")  # Escape, in the spelling that needs no wait
RUN_TESTS: Step = ("t", "tick 1")
VIEWS: dict[str, Step] = {
    "Graph": ("2", _all("longest chain", FIRST_TITLE)),
    "Stages": ("3", _all("Milestone", "Dossier")),
    "Memory": ("4", "APM Spec"),
    "Journal": ("5", "approved, copied"),
}
APPROVE: tuple[Step, ...] = (
    ("a", _all("/apm-5-check-reports", "enter copy")),
    ("\r", lambda screen: "Approved" in screen and "enter copy" not in screen),
)
SEARCH: tuple[Step, ...] = (("/", "Find in"), ("beacon", ARRIVAL_TITLE))
DOSSIER: Step = ("3", "1 attempt")
HELP: Step = ("?", "Review and decide")
PALETTE: Step = (":", "Start the Planner")
ROUND_OF_KEYS: tuple[Step, ...] = (
    ("j", f"Finished {SECOND_TITLE.lower()}"),
    ("k", _FIRST_REPORT),
    *VIEWS.values(),
    ("1", _FIRST_REPORT),
    OPEN_DIFF,
    (" ", "# row 50"),
    DIFF_END,
    ("g", FIRST_LINE),
    BACK,
)
