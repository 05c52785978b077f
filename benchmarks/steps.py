"""The dashboard's keys, and the words that show that each has done its work."""

from benchmarks.seeds import ARRIVAL_TITLE, FIRST_LINE, FIRST_TITLE, LAST_LINE, SECOND_TITLE
from benchmarks.terminal import Shown

Step = tuple[str, Shown]
Walk = tuple[Step, ...]  # only its last step is timed


def _all(*words: str) -> Shown:
    return lambda screen: all(word in screen for word in words)


def _gone(words: str) -> Shown:
    return lambda screen: words not in screen


# The Inbox
_FIRST_REPORT = f"Finished {FIRST_TITLE.lower()}"
CHECKED = "Agrees"  # the finding on the Task Log
NEXT_REPORT: Step = ("j", f"Finished {SECOND_TITLE.lower()}")
TASK_TAB: Step = ("[", "• Objective:")
LOG_TAB: Walk = (TASK_TAB, ("[", "Success ·"))
HISTORY_TAB: Walk = (("]", "runs the tests"), ("]", "Task Log written"))
ZOOM: Step = ("+", _gone("Needs you"))
RUN_TESTS: Step = ("t", "tick 1")
GATES: Step = ("T", "Run a gate")

# The diff. The Inbox may show it too, so its lines alone prove nothing.
OPEN_DIFF: Step = ("d", _all("Whole diff", FIRST_LINE))
DIFF_END: Step = ("G", LAST_LINE)
BACK: Step = ("\x1b[27u", "Needs you")  # Escape, in the spelling that needs no wait
IN_DIFF: dict[str, Walk] = {
    "next file": (("]", "file 2/"),),
    "file picker": (("f", "Go to a file"),),
    "fold": (("z", "▸ A"),),
    "viewed": (("x", "file 2/"),),
    "side by side": (("s", _gone("╭ Files")),),  # the list of files makes room
    "whitespace": (("w", _all("whitespace hidden", FIRST_LINE)),),
    "next commit": ((".", _all("Commit 1/1", FIRST_LINE)),),
    "search": (("/", "Search the diff"), ("last_\r", LAST_LINE)),
    "comment": (("c", "Comment on"), ("Why?\r", "Draft saved")),
}

# Decisions and agents
APPROVE: Walk = (
    ("a", _all("/apm-5-check-reports", "enter copy")),
    ("\r", lambda screen: "Approved" in screen and "enter copy" not in screen),
)
SEND: Walk = (("a", "enter send"), ("\r", "sent (pane"))
BOUNCE: Walk = (("b", "should change?"), ("Again\r", "enter copy"), ("\r", "Bounced"))
ANSWER: Walk = (("w", "Your answer"), ("Go on\r", "enter copy"), ("\r", "Answered"))
MARK_SENT: Walk = (("m", "by hand?"), ("\r", "Recorded"))
REQUEUE: Walk = (*MARK_SENT, ("z", "Back in the queue"))
PANES: Walk = (("p", "Bind which agent?"), ("\r", "claude"))
HANDOFF: Walk = (("H", "hand off?"), ("\r", "handoff-manager"))
OWN_TASK: Step = ("u", "Your part in this Task")

# The other views
VIEWS: dict[str, Step] = {
    "Graph": ("2", _all("longest chain", FIRST_TITLE)),
    "Stages": ("3", _all("Milestone", "Dossier")),
    "Memory": ("4", "APM Spec"),
    "Journal": ("5", "approved, copied"),
}
_LEFT_THE_STAGE = _gone("a approve")  # only the Stage that the graph opens on has anything to approve
FOLLOW_EDGE: Walk = (VIEWS["Graph"], ("h", _LEFT_THE_STAGE))
NEXT_STAGE: Walk = (VIEWS["Graph"], ("]", _LEFT_THE_STAGE))
DOSSIER: Step = ("3", "1 attempt")
EXPORT: Walk = (DOSSIER, ("x", "Saved"))
SEARCH: Walk = (("/", "Find in"), ("beacon", ARRIVAL_TITLE))
SWITCH: Walk = (("P", "System: gem-team"), ("gem\r", "Seeded Shop"))
PROBLEMS: Step = ("!", "Problems")
HELP: Step = ("?", "Review and decide")
PALETTE: Step = (":", "Start the Planner")

ROUND_OF_KEYS: tuple[Step, ...] = (
    NEXT_REPORT,
    ("k", _FIRST_REPORT),
    *VIEWS.values(),
    ("1", _FIRST_REPORT),
    OPEN_DIFF,
    (" ", "# row 50"),
    DIFF_END,
    ("g", FIRST_LINE),
    BACK,
)
