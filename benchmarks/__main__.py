"""python -m benchmarks: every measure, as Markdown tables. docs/speed.md has the method."""

import sys
from argparse import ArgumentParser
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from apm_tui.core.text import plural
from benchmarks import features, goals, peers, sampling
from benchmarks.lab import Lab
from benchmarks.sampling import Case


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description="Time apm-tui beside its peers.")
    parser.add_argument(
        "measures", nargs="*", help="`goals`, `features`, or ids and patterns such as 'start-*'"
    )
    parser.add_argument("--repeats", type=int, default=5, help="samples behind each median (default 5)")
    parser.add_argument(
        "--tasks",
        type=int,
        nargs="+",
        choices=features.TASKS,
        default=features.TASKS,
        help="the features' sizes",
    )
    # Longer than the dashboard's longest pause between two looks at git, or it could miss them all.
    parser.add_argument("--idle-seconds", type=float, default=130, help="of idle CPU (default 130)")
    parser.add_argument("--list", action="store_true", help="name the measures")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    # The thread that stamps output must never wait long for the main one.
    sys.setswitchinterval(0.0002)
    with TemporaryDirectory(prefix="apm-tui-benchmarks-") as folder:
        lab = Lab(Path(folder))
        groups = {
            "goals": goals.rows(lab, options.idle_seconds),
            "features": features.rows(lab, options.tasks),
        }
        patterns = options.measures or ["*"]
        headlines, others = (
            [row for row in rows if any(one == group or fnmatch(row.id, one) for one in patterns)]
            for group, rows in groups.items()
        )
        rows = [*headlines, *others]
        if not rows:
            parser.error("no measure matches; --list names them")
        if options.list:
            print("\n".join(f"{row.id:24}{row.title}" for row in rows))
            return 0
        unit = Case("bare Textual app", partial(peers.bare_start, lab))
        sampling.run(rows, unit, options.repeats)
    if unit.failed:
        return 1
    b = median(unit.samples)
    print(f"B = {b * 1000:.0f} ms. Medians of {plural(options.repeats, 'sample')}.")
    for chosen, table in ((headlines, sampling.goal_table), (others, sampling.feature_table)):
        if chosen:
            print(f"\n{table(chosen, b)}")
    return int(any(case.failed for row in rows for case in row.cases))


if __name__ == "__main__":
    sys.exit(main())
