"""What is timed in our dashboard. Each sample has a process of its own."""

from collections.abc import Sequence
from contextlib import nullcontext
from statistics import quantiles
from tempfile import mkdtemp
from time import perf_counter, sleep

from apm_tui.demo import papers
from benchmarks.lab import Lab, program, restored
from benchmarks.seeds import ARRIVAL_TITLE, FIRST_TITLE, Size
from benchmarks.steps import DIFF_END, OPEN_DIFF, ROUND_OF_KEYS, RUN_TESTS, Step
from benchmarks.terminal import AT_ONCE, Shown, Terminal

_KEY_ROUNDS = 5


def start(lab: Lab, size: Size, shown: Shown = FIRST_TITLE) -> float:
    with lab.dashboard(size) as terminal:
        return terminal.launch(shown)


def diff_at_once(lab: Lab, size: Size) -> float:
    """`d` as soon as the Inbox shows, before the work has been read ahead."""
    with lab.dashboard(size) as terminal:
        terminal.send("\n")
        terminal.wait_for(FIRST_TITLE, quiet=AT_ONCE)
        return terminal.press(*OPEN_DIFF)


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
    with lab.endless_tests() if testing else nullcontext(), lab.inbox(size) as terminal:
        if testing:
            terminal.press(*RUN_TESTS)
        times = [terminal.press(*key) for key in ROUND_OF_KEYS * _KEY_ROUNDS]
    return quantiles(times, n=20, method="inclusive")[-1]


def demo(lab: Lab) -> float:
    with lab.terminal(lab.folder, program("apm-tui"), "demo", "--dir", mkdtemp(dir=lab.folder)) as terminal:
        return terminal.launch("Write the menu")
