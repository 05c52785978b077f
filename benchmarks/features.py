"""Every other feature, small and large, through the dashboard and the command line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import dashboard, steps, systems
from benchmarks.lab import Lab, program
from benchmarks.sampling import Case, Row
from benchmarks.seeds import FIRST_TITLE, REPORT, Size
from benchmarks.steps import DIFF_END, OPEN_DIFF, Step

TASKS = (40, 109, 1000, 10_000)
Sizes = dict[str, Size]
_DIFFS = {f"{lines:,} lines": Size(diff_lines=lines) for lines in (200, 20_000, 200_000)}
_TRACKERS = {"2 KB": Size(), "250 KB": Size(tracker_bytes=250_000)}
_JOURNALS = {f"{count:,} entries": Size(decisions=count) for count in (100, 10_000, 100_000)}


def rows(lab: Lab, tasks: Sequence[int]) -> list[Row]:
    plans = {f"{count:,} Tasks": Size(count) for count in tasks}
    return [*_dashboard(lab, plans), *_commands(lab, plans), *_systems(lab, plans)]


def _row(name: str, title: str, sizes: Sizes, take: Callable[[Size], float]) -> Row:
    return Row(name, title, [Case(label, partial(take, size)) for label, size in sizes.items()])


def _dashboard(lab: Lab, plans: Sizes) -> list[Row]:
    def keys(name: str, title: str, sizes: Sizes, *walk: Step) -> Row:
        return _row(f"ui-{name}", title, sizes, partial(dashboard.last_step, lab, steps=walk))

    def rewrite(path: str) -> Callable[[Size], float]:
        return partial(dashboard.rewrite, lab, path=path)

    start = partial(dashboard.start, lab)
    return [
        _row("ui-start", "Start", plans, start),
        _row("ui-start-tracker", "Start, by Tracker", _TRACKERS, start),
        _row("ui-start-journal", "Start, by journal", _JOURNALS, start),
        _row("ui-arrival", "A message arrives", plans, partial(dashboard.arrival, lab)),
        _row("ui-plan", "The Plan is rewritten", plans, rewrite(".apm/plan.md")),
        _row("ui-tracker", "The Tracker is rewritten", _TRACKERS, rewrite(".apm/tracker.md")),
        *(keys(name.lower(), f"{name} view", plans, step) for name, step in steps.VIEWS.items()),
        keys("long-journal", "Journal view, by journal", _JOURNALS, steps.VIEWS["Journal"]),
        keys("search", "Search", plans, *steps.SEARCH),
        keys("search-journal", "Search, by journal", _JOURNALS, *steps.SEARCH),
        _row("ui-checks", "Start to the checks' findings", _DIFFS, partial(start, shown=steps.CHECKED)),
        keys("dossier", "A Stage's dossier", plans, steps.DOSSIER),
        keys("diff", "`d` to the first lines", _DIFFS, OPEN_DIFF),
        _row(
            "ui-diff-at-once", "The same, right after the start", _DIFFS, partial(dashboard.diff_at_once, lab)
        ),
        keys("diff-end", "`G` to the last line", _DIFFS, OPEN_DIFF, DIFF_END),
        keys("propose", "`a` to the confirm bar", plans, steps.APPROVE[0]),
        keys("approve", "`enter` to the approval", plans, *steps.APPROVE),
        keys("help", "Help", plans, steps.HELP),
        keys("palette", "Command palette", plans, steps.PALETTE),
        Row("ui-demo", "`demo`", [Case("6 Tasks", partial(dashboard.demo, lab))]),
    ]


def _commands(lab: Lab, plans: Sizes) -> list[Row]:
    def command(name: str, sizes: Sizes, *arguments: str, after: Sequence[str] = ()) -> Row:
        def take(size: Size) -> float:
            root = lab.seeded(size).root
            if after:
                lab.command(root, *after)
            return lab.command(root, *arguments)

        return _row(f"cli-{name}", f"`{' '.join(arguments).replace(REPORT, 'ID')}`", sizes, take)

    smallest = dict([next(iter(plans.items()))])
    return [
        command("version", smallest, "--version"),
        command("help", smallest, "--help"),
        command("completion", smallest, "completion", "bash"),
        command("status", plans, "status"),
        command("status-line", plans, "status", "--line"),
        command("status-json", plans, "status", "--json"),
        command("status-tracker", _TRACKERS, "status", "--json"),
        command("status-journal", _JOURNALS, "status", "--json"),
        command("diff", _DIFFS, "diff", REPORT),
        command("check", plans, "check", REPORT),
        command("check-diff", _DIFFS, "check", REPORT),
        command("check-run", _DIFFS, "check", REPORT, "--run", "true"),
        command("approve", plans, "approve", REPORT),
        command("approve-journal", _JOURNALS, "approve", REPORT),
        command("bounce", plans, "bounce", REPORT, "-m", "Again"),
        command("requeue", plans, "requeue", REPORT, after=("approve", REPORT)),
        command("log", _JOURNALS, "log"),
        command("log-json", _JOURNALS, "log", "--json"),
        command("history", _JOURNALS, "history", "task/1.1"),
        command("search", plans, "search", "lantern"),
        command("search-journal", _JOURNALS, "search", "lantern"),
        command("dossier", plans, "dossier", "stage/1"),
    ]


def _systems(lab: Lab, plans: Sizes) -> list[Row]:
    def fresh() -> Path:
        return Path(mkdtemp(dir=lab.folder))

    def on_disk(system: str, take: Callable[[Path], float], size: Size) -> float:
        root = fresh()
        systems.ON_DISK[system](root, size.tasks)
        return take(root)

    def on_forge(take: Callable[[Path], float], size: Size) -> float:
        root = fresh()
        with systems.forge(size.tasks) as server:
            lab.command(root, "forge", server, f"seeded/{root.name}")
            return take(root)

    def status(root: Path) -> float:
        return lab.command(root, "status", "--json")

    def start(root: Path) -> float:
        with lab.terminal(root, program("apm-tui")) as terminal:
            return terminal.launch(FIRST_TITLE)

    def answer(root: Path) -> float:
        return lab.command(root, "answer", "decision/d1", "Yes")

    runs = {name: partial(on_disk, name) for name in systems.ON_DISK} | {"kugetsu": partial(on_forge)}
    return [
        *(_row(f"{name}-start", f"{name}: start", plans, partial(run, start)) for name, run in runs.items()),
        *(
            _row(f"{name}-status", f"{name}: `status --json`", plans, partial(run, status))
            for name, run in runs.items()
        ),
        _row("agentful-answer", "agentful: `answer ID Yes`", plans, partial(runs["agentful"], answer)),
    ]
