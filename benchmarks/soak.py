"""python -m benchmarks.soak: message after message through one dashboard, which must not grow."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import NamedTuple

from apm_tui.demo import papers
from apm_tui.system.folders import OUR_FOLDER
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.decisions import Decisions
from benchmarks.lab import Lab
from benchmarks.sampling import table
from benchmarks.seeds import FIRST_TITLE, Seeded, Size
from benchmarks.steps import APPROVE, OPEN_DIFF
from benchmarks.terminal import DEADLINE_SECONDS, NotShown, Terminal

_WARM_SHARE = 5  # caches fill in the first fifth of the cycles
_DIFF_EVERY = 10
_GROWTH_ALLOWED = 1.1


class Use(NamedTuple):
    mebibytes: float
    threads: int
    open_files: int
    children: int


def use_of(terminal: Terminal) -> Use:
    terminal.rest()
    process = terminal.process
    return Use(terminal.mebibytes(), process.num_threads(), process.num_fds(), len(terminal.family()) - 1)


def cycle(terminal: Terminal, seeded: Seeded, number: int) -> None:
    """A new report arrives and is approved from the keyboard. Some are read first, and cleared after."""
    task = seeded.reported
    file = seeded.root / f".apm/bus/{task.agent}/report.md"
    words = f"Cycle{number}."
    decisions = Decisions(Database(seeded.root / OUR_FOLDER / "journal.sqlite"))
    file.write_text(papers.report(task, [task.work._replace(summary=words)]))
    terminal.skim_for(words)
    thorough = number % _DIFF_EVERY == 0
    if thorough:
        terminal.send(OPEN_DIFF[0])
        terminal.skim_for("Whole diff")
    # The last cycle's notice may be painted again, so only the journal shows that this one is over.
    before = decisions.count()
    terminal.send("".join(keys for keys, _ in APPROVE))
    deadline = perf_counter() + DEADLINE_SECONDS
    while decisions.count() == before:
        if perf_counter() > deadline:
            raise NotShown(f"cycle {number} was not approved:\n{terminal.text()}")
        sleep(0.01)
    # An emptied file gets a quarter of a second to come back, which in every cycle would add 40 minutes.
    if thorough:
        file.write_text("")
        terminal.settle(0.3)


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--cycles", type=int, default=10_000)
    cycles = parser.parse_args().cycles
    warm_up = cycles // _WARM_SHARE
    with TemporaryDirectory(prefix="apm-tui-soak-") as folder:
        lab = Lab(Path(folder))
        seeded = lab.seeded(Size())
        for file in seeded.root.glob(".apm/bus/*/*.md"):
            if file.parent.name != seeded.reported.agent:
                file.write_text("")
        with lab.dashboard(Size()) as terminal:
            terminal.launch(FIRST_TITLE)
            for number in range(1, warm_up):
                cycle(terminal, seeded, number)
            before = use_of(terminal)
            for number in range(warm_up, cycles + 1):
                cycle(terminal, seeded, number)
                if number % 100 == 0:
                    print(f"{number:,} cycles: {terminal.mebibytes():.1f} MiB", file=sys.stderr)
            after = use_of(terminal)
    names = ("Memory, MiB", "Threads", "Open files", "Child processes")
    rows = [(name, f"{then:.4g}", f"{now:.4g}") for name, then, now in zip(names, before, after, strict=True)]
    print(table(("", f"After {warm_up:,}", f"After {cycles:,} cycles"), rows))
    return int(any(now > then * _GROWTH_ALLOWED for then, now in zip(before, after, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
