"""What is timed in our dashboard. Each sample has a process of its own."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from statistics import quantiles
from tempfile import mkdtemp
from time import perf_counter, sleep

from apm_tui.demo import papers
from benchmarks.lab import Lab, program, restored
from benchmarks.seeds import ARRIVAL_TITLE, FIRST_LINE, FIRST_TITLE, LAST_LINE, SECOND_TITLE, Size
from benchmarks.terminal import Shown, Terminal

Step = tuple[str, Shown]  # keys, and what they bring on screen

OPEN_DIFF: Step = ("d", FIRST_LINE)
DIFF_END: Step = ("G", LAST_LINE)
BACK: Step = (
    "\x1b[27u",
    lambda screen: FIRST_LINE not in screen,
)  # Escape, in the spelling that needs no wait
_KEY_ROUNDS = 5


def start(lab: Lab, size: Size) -> float:
    with lab.dashboard(size) as terminal:
        return terminal.launch(FIRST_TITLE)


def last_step(lab: Lab, size: Size, steps: Sequence[Step]) -> float:
    with lab.inbox(size) as terminal:
        return walk(terminal, steps)


def walk(terminal: Terminal, steps: Sequence[Step]) -> float:
    """The time of the last step."""
    for step in steps[:-1]:
        terminal.press(*step)
        terminal.rest()
    return terminal.press(*steps[-1])


def arrival(lab: Lab, size: Size) -> float:
    """A prompt is written to an empty bus file."""
    seeded = lab.seeded(size)
    file = seeded.root / f".apm/bus/{seeded.arriving.agent}/task.md"
    prompt = papers.prompt(seeded.arriving, [])
    with restored(file), lab.inbox(size) as terminal:
        return terminal.time(lambda: file.write_text(prompt), ARRIVAL_TITLE)


def rewrite(lab: Lab, size: Size, path: str) -> float:
    """The Plan or the Tracker is saved with another title, which the header shows."""
    seeded = lab.seeded(size)
    file = seeded.root / path
    with restored(file) as text, lab.inbox(size) as terminal:
        changed = text.replace(seeded.story.title, "Renamed beacon").replace(FIRST_TITLE, "Renamed beacon")
        return terminal.time(lambda: file.write_text(changed), "Renamed beacon")


def memory_with_diff(lab: Lab, size: Size) -> float:
    with lab.inbox(size) as terminal:
        walk(terminal, (OPEN_DIFF, DIFF_END))
        terminal.rest()
        return terminal.mebibytes()


def idle_percent(terminal: Terminal, seconds: float) -> float:
    sleep(5)
    began, used = perf_counter(), terminal.cpu_seconds()
    sleep(seconds)
    return 100 * (terminal.cpu_seconds() - used) / (perf_counter() - began)


def key_latency(lab: Lab, size: Size, *, testing: bool) -> float:
    """The 95th percentile over a round of keys, each until its own content is painted."""
    keys: tuple[Step, ...] = (
        ("j", f"Finished {SECOND_TITLE.lower()}"),
        ("k", f"Finished {FIRST_TITLE.lower()}"),
        *VIEWS.values(),
        ("1", f"Finished {FIRST_TITLE.lower()}"),
        OPEN_DIFF,
        (" ", _past_first_page),
        DIFF_END,
        ("g", FIRST_LINE),
        ("\x1b[27u", f"Finished {FIRST_TITLE.lower()}"),
    )
    with lab.endless_tests() if testing else nullcontext(), lab.inbox(size) as terminal:
        if testing:
            terminal.press("t", "tick")
        return quantiles([terminal.press(*key) for key in keys * _KEY_ROUNDS], n=20, method="inclusive")[-1]


def _past_first_page(screen: str) -> bool:
    return bool(re.search(r"# row 5\d\b", screen))


VIEWS: dict[str, Step] = {
    "Graph": ("2", ARRIVAL_TITLE),
    "Stages": ("3", "Milestone"),
    "Memory": ("4", "Index"),
    "Journal": ("5", "approved"),
}
APPROVE: tuple[Step, ...] = (("a", "/apm-5-check-reports"), ("\r", "approved"))
SEARCH: tuple[Step, ...] = (("/", "Search"), ("beacon", ARRIVAL_TITLE))
DOSSIER: tuple[Step, ...] = (VIEWS["Stages"], ("g", "1.1"))
HELP: Step = ("?", "Review and decide")
PALETTE: Step = (":", "Read the diff")


def checks(lab: Lab, size: Size) -> float:
    with lab.dashboard(size) as terminal:
        return terminal.launch("1 commit")


def demo(lab: Lab) -> float:
    with lab.terminal(lab.folder, program("apm-tui"), "demo", "--dir", mkdtemp(dir=lab.folder)) as terminal:
        return terminal.launch("Write the menu")
