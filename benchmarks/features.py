"""Every other feature, small and large, through the dashboard and the command line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import commands, dashboard, steps, systems
from benchmarks.lab import Lab, program
from benchmarks.sampling import Case, Row
from benchmarks.seeds import FIRST_TITLE, PLAN, REPORT, TRACKER, Size
from benchmarks.steps import DIFF_END, OPEN_DIFF, Step

TASKS = (40, 109, 1000, 10_000)
Sizes = dict[str, Size]
_DIFFS = {f"{lines:,} lines": Size(diff_lines=lines) for lines in (200, 20_000, 200_000)}
_TRACKERS = {"2 KB": Size(), "250 KB": Size(tracker_bytes=250_000)}
_JOURNALS = {f"{count:,} entries": Size(decisions=count) for count in (100, 10_000, 100_000)}


def rows(lab: Lab, tasks: Sequence[int]) -> list[Row]:
    plans = {f"{count:,} Tasks": Size(count) for count in tasks}
    groups = (_files, _views, _review, _decisions, _commands, _systems)
    return [row for group in groups for row in group(lab, plans)]


def _row(name: str, title: str, sizes: Sizes, take: Callable[[Size], float]) -> Row:
    return Row(name, title, [Case(label, partial(take, size)) for label, size in sizes.items()])


def _keys(lab: Lab, name: str, title: str, sizes: Sizes, *walk: Step) -> Row:
    return _row(name, title, sizes, partial(dashboard.last_step, lab, steps=walk))


def _files(lab: Lab, plans: Sizes) -> list[Row]:
    """The dashboard opens a workspace, follows its changes and leaves it."""
    start = partial(dashboard.start, lab)
    rewrite = partial(dashboard.rewrite, lab)
    return [
        _row("ui-start", "Start", plans, start),
        _row("ui-start-tracker", "Start, by Tracker", _TRACKERS, start),
        _row("ui-start-journal", "Start, by journal", _JOURNALS, start),
        Row("ui-demo", "`demo`", [Case("6 Tasks", partial(dashboard.demo, lab))]),
        _row("ui-arrival", "A message arrives", plans, partial(dashboard.arrival, lab)),
        _row("ui-plan", "The Plan is rewritten", plans, partial(rewrite, path=PLAN)),
        _row("ui-tracker", "The Tracker is rewritten", _TRACKERS, partial(rewrite, path=TRACKER)),
        _row("ui-switch", "Switch from agentful to gem-team", plans, partial(dashboard.switch, lab)),
        _row("ui-quit", "`q` to the end of the process", plans, partial(dashboard.leave, lab)),
    ]


def _views(lab: Lab, plans: Sizes) -> list[Row]:
    keys = partial(_keys, lab)
    return [
        *(keys(f"ui-{name.lower()}", f"{name} view", plans, step) for name, step in steps.VIEWS.items()),
        keys("ui-long-journal", "Journal view, by journal", _JOURNALS, steps.VIEWS["Journal"]),
        keys("ui-graph-edge", "Graph: follow an edge", plans, *steps.FOLLOW_EDGE),
        keys("ui-graph-stage", "Graph: next Stage", plans, *steps.NEXT_STAGE),
        keys("ui-dossier", "A Stage's dossier", plans, steps.DOSSIER),
        keys("ui-export", "Export a dossier", plans, *steps.EXPORT),
        keys("ui-search", "Search", plans, *steps.SEARCH),
        keys("ui-search-journal", "Search, by journal", _JOURNALS, *steps.SEARCH),
        keys("ui-problems", "Problems", plans, steps.PROBLEMS),
        keys("ui-help", "Help", plans, steps.HELP),
        keys("ui-palette", "Command palette", plans, steps.PALETTE),
    ]


def _review(lab: Lab, plans: Sizes) -> list[Row]:
    keys = partial(_keys, lab)
    checked = partial(dashboard.start, lab, shown=steps.CHECKED)
    diff_at_once = partial(dashboard.diff_at_once, lab)
    return [
        _row("ui-checks", "Start to the checks' findings", _DIFFS, checked),
        keys("ui-task-tab", "Task tab", plans, steps.TASK_TAB),
        keys("ui-log-tab", "Log tab", plans, *steps.LOG_TAB),
        keys("ui-history-tab", "History tab, by journal", _JOURNALS, *steps.HISTORY_TAB),
        keys("ui-zoom", "Zoom", _smallest(plans), steps.ZOOM),
        keys("ui-diff", "`d` to the first lines", _DIFFS, OPEN_DIFF),
        _row("ui-diff-at-once", "The same, right after the start", _DIFFS, diff_at_once),
        keys("ui-diff-end", "`G` to the last line", _DIFFS, OPEN_DIFF, DIFF_END),
        *(
            keys(f"ui-diff-{name.replace(' ', '-')}", f"In the diff: {name}", _DIFFS, OPEN_DIFF, *walk)
            for name, walk in steps.IN_DIFF.items()
        ),
        _row("ui-tests", "`t` to the tests' first output", _DIFFS, partial(dashboard.run_tests, lab)),
        keys("ui-gates", "Gate picker", plans, steps.GATES),
    ]


def _decisions(lab: Lab, plans: Sizes) -> list[Row]:
    keys = partial(_keys, lab)
    return [
        keys("ui-propose", "`a` to the confirm bar", plans, steps.APPROVE[0]),
        keys("ui-approve", "`enter` to the approval", plans, *steps.APPROVE),
        _row("ui-send", "The same, sent to a pane", plans, partial(dashboard.send, lab)),
        keys("ui-bounce", "`enter` to the bounce", plans, *steps.BOUNCE),
        keys("ui-mark-sent", "Mark as sent", plans, *steps.MARK_SENT),
        keys("ui-requeue", "Requeue", plans, *steps.REQUEUE),
        _row("ui-panes", "Pane picker", _smallest(plans), partial(dashboard.panes, lab)),
        keys("ui-handoff", "Ask for a handoff", _smallest(plans), *steps.HANDOFF),
    ]


def _commands(lab: Lab, plans: Sizes) -> list[Row]:
    def command(name: str, sizes: Sizes, *arguments: str, after: Sequence[str] = ()) -> Row:
        take = partial(commands.run, lab, arguments=arguments, after=after)
        return _row(f"cli-{name}", f"`{' '.join(arguments).replace(REPORT, 'ID')}`", sizes, take)

    small = _smallest(plans)
    return [
        command("version", small, "--version"),
        command("help", small, "--help"),
        command("completion", small, "completion", "bash"),
        command("status", plans, "status"),
        command("status-line", plans, "status", "--line"),
        command("status-json", plans, "status", "--json"),
        command("status-tracker", _TRACKERS, "status", "--json"),
        command("status-journal", _JOURNALS, "status", "--json"),
        command("diff", _DIFFS, "diff", REPORT),
        command("diff-raw", _DIFFS, "diff", REPORT, "--raw"),
        command("check", plans, "check", REPORT),
        command("check-diff", _DIFFS, "check", REPORT),
        command("check-run", _DIFFS, "check", REPORT, "--run", "true"),
        command("approve", plans, "approve", REPORT),
        command("approve-journal", _JOURNALS, "approve", REPORT),
        _row("cli-approve-send", "`approve ID --send`", plans, partial(commands.send, lab)),
        command("bounce", plans, "bounce", REPORT, "-m", "Again"),
        command("requeue", plans, "requeue", REPORT, after=("approve", REPORT)),
        _row("cli-bind", "`bind SLUG PANE`", plans, partial(commands.bind, lab)),
        _row("cli-unbind", "`unbind SLUG`", plans, partial(commands.unbind, lab)),
        command("log", _JOURNALS, "log"),
        command("log-json", _JOURNALS, "log", "--json"),
        command("history", _JOURNALS, "history", "task/1.1"),
        command("search", plans, "search", "lantern"),
        command("search-journal", _JOURNALS, "search", "lantern"),
        command("dossier", plans, "dossier", "stage/1"),
        Row("cli-forge", "`forge SERVER OWNER/REPO`", [Case("new folder", partial(commands.forge, lab))]),
    ]


def _systems(lab: Lab, plans: Sizes) -> list[Row]:
    def variant(name: str, title: str, sizes: Sizes) -> list[Row]:
        status = partial(commands.run, lab, arguments=("status", "--json"))
        return [
            _row(f"{name}-start", f"{title}: start", sizes, partial(dashboard.start, lab)),
            _row(f"{name}-status", f"{title}: `status --json`", sizes, status),
        ]

    def other(system: str, name: str, title: str, take: Callable[[Path], float]) -> Row:
        def sample(size: Size) -> float:
            with systems.workspace(lab, system, size.tasks) as root:
                return take(root)

        return _row(f"{system}-{name}", f"{system}: {title}", plans, sample)

    def start(root: Path) -> float:
        with lab.terminal(root, program("apm-tui")) as terminal:
            return terminal.launch(FIRST_TITLE)

    def status(root: Path) -> float:
        return lab.command(root, "status", "--json")

    def answer(root: Path) -> float:
        return lab.command(root, "answer", "decision/d1", "Yes")

    auto, semi = _of_system(plans, "apm-auto"), _of_system(plans, "apm-semi")
    return [
        *variant("apm-auto", "APM Auto", auto),
        _keys(lab, "apm-auto-answer", "APM Auto: `enter` to the answer", auto, *steps.ANSWER),
        *variant("apm-semi", "APM Semi", semi),
        _keys(lab, "apm-semi-own", "APM Semi: `u` on a Task", semi, steps.OWN_TASK),
        *(other(system, "start", "start", start) for system in systems.NAMES),
        *(other(system, "status", "`status --json`", status) for system in systems.NAMES),
        other("agentful", "answer", "`answer ID Yes`", answer),
    ]


def _of_system(sizes: Sizes, system: str) -> Sizes:
    return {label: size._replace(system=system) for label, size in sizes.items()}


def _smallest(sizes: Sizes) -> Sizes:
    return dict([next(iter(sizes.items()))])
