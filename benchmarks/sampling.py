"""Takes samples in turn, so that a machine's slow minute falls on every program alike."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Literal, NamedTuple

from benchmarks.lab import Missing
from benchmarks.terminal import NotShown

Unit = Literal["B", "MiB", "%"]


@dataclass
class Case:
    label: str
    take: Callable[[], float]
    samples: list[float] = field(default_factory=list)
    skipped: str = ""
    failed: bool = False

    def sample(self) -> None:
        if self.skipped or self.failed:
            return
        try:
            self.samples.append(self.take())
        except Missing as missing:
            self.skipped = str(missing)
        except NotShown as fault:
            self.failed = True
            print(f"{self.label}: {fault}", file=sys.stderr)

    def value(self, unit: Unit, b: float) -> float:
        return median(self.samples) / (b if unit == "B" else 1)

    def cell(self, unit: Unit, b: float) -> str:
        if self.skipped or self.failed:
            return f"skipped ({self.skipped})" if self.skipped else "failed"
        value = self.value(unit, b)
        if unit == "B":
            return f"{value:.2f} B ({value * b * 1000:,.0f} ms)"
        return f"{value:.0f} MiB" if unit == "MiB" else f"{value:.2f}%"


class Row(NamedTuple):
    id: str
    title: str
    cases: Sequence[Case]  # in the goal table, ours and then the peers; in the feature table, by size
    goal: float | None = None
    unit: Unit = "B"
    once: bool = False  # one sample is already many measurements


def run(rows: Sequence[Row], unit: Case, repeats: int) -> None:
    """The first round only warms the caches."""
    for turn in range(repeats + 1):
        for row in rows:
            if row.once and turn != repeats:
                continue
            print(f"{f'round {turn}' if turn else 'warm-up'}: {row.id}", file=sys.stderr)
            for case in (unit, *row.cases):
                case.sample()
                if not turn:
                    case.samples.clear()


def goal_table(rows: Iterable[Row], b: float) -> str:
    lines = []
    for row in rows:
        ours, *peers = row.cases
        others = "; ".join(f"{peer.label} {peer.cell(row.unit, b)}" for peer in peers)
        lines.append((row.title, ours.cell(row.unit, b), others, *_goal_cells(row, b)))
    return table(("Measure", "apm-tui", "Peers", "Goal", "Met"), lines)


def _goal_cells(row: Row, b: float) -> tuple[str, str]:
    if row.goal is None:
        return "", ""
    ours = row.cases[0]
    met = bool(ours.samples) and not ours.failed and ours.value(row.unit, b) <= row.goal
    return f"{row.goal:g} {row.unit}".replace(" %", "%"), "yes" if met else "no"


def feature_table(rows: Iterable[Row], b: float) -> str:
    lines = []
    for row in rows:
        cells = [f"{case.label}: {case.cell(row.unit, b)}" for case in row.cases]
        lines.append((row.title, cells[0], "; ".join(cells[1:-1]), cells[-1] if cells[1:] else ""))
    return table(("Feature", "Small", "Between", "Large"), lines)


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))
