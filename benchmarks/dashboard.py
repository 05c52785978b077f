"""What is timed in our dashboard. Each sample has a process of its own."""

from collections.abc import Sequence
from contextlib import nullcontext
from statistics import quantiles
from time import perf_counter, sleep

from apm_tui.core.model import MANAGER
from apm_tui.demo import papers
from benchmarks import agent, systems
from benchmarks.lab import Lab, program, restored
from benchmarks.seeds import ARRIVAL_TITLE, FIRST_TITLE, NEW_TITLE, Size
from benchmarks.steps import (
    DIFF_END,
    NEXT_REPORT,
    OPEN_DIFF,
    PANES,
    ROUND_OF_KEYS,
    RUN_TESTS,
    SEND,
    SWITCH,
    Step,
)
from benchmarks.terminal import AT_ONCE, Shown, Terminal

_KEY_ROUNDS = 5
_BEFORE_IDLE_SECONDS = 5  # for work that a start leaves on timers


def start(lab: Lab, size: Size, shown: Shown = FIRST_TITLE) -> float:
    with lab.dashboard(size) as terminal:
        return terminal.launch(shown)


def first_key(lab: Lab, size: Size) -> float:
    """From the launch until a key, typed as the Inbox shows, has its answer."""
    key, answer = NEXT_REPORT
    with lab.dashboard(size) as terminal:
        terminal.type_after(FIRST_TITLE, key)
        return terminal.launch(answer)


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


def run_tests(lab: Lab, size: Size) -> float:
    with lab.endless_tests():
        return last_step(lab, size, [RUN_TESTS])


def panes(lab: Lab, size: Size) -> float:
    with agent.pane(lab):
        return last_step(lab, size, PANES)


def send(lab: Lab, size: Size) -> float:
    with agent.pane(lab) as pane:
        lab.command(lab.seeded(size).root, "bind", MANAGER, pane)
        return last_step(lab, size, SEND)


def switch(lab: Lab, size: Size) -> float:
    root = lab.empty_folder()
    systems.agentful(root, Size().tasks)
    systems.gem_team(root, size.tasks)
    with lab.terminal(root, program("apm-tui"), "--system", "agentful") as terminal:
        terminal.launch(FIRST_TITLE)
        terminal.rest()
        return walk(terminal, SWITCH)


def leave(lab: Lab, size: Size) -> float:
    with lab.inbox(size) as terminal:
        return terminal.quit("q")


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
        changed = text.replace(seeded.story.title, NEW_TITLE).replace(FIRST_TITLE, NEW_TITLE)
        return terminal.time(lambda: file.write_text(changed), NEW_TITLE)


def memory_with_diff(lab: Lab, size: Size) -> float:
    with lab.inbox(size) as terminal:
        walk(terminal, (OPEN_DIFF, DIFF_END))
        terminal.rest()
        return terminal.mebibytes()


def idle_percent(terminal: Terminal, seconds: float) -> float:
    sleep(_BEFORE_IDLE_SECONDS)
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
    with lab.terminal(lab.empty_folder(), program("apm-tui"), "demo", "--dir", ".") as terminal:
        return terminal.launch("Write the menu")
