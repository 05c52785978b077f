"""The headline measures, each beside its peers and its goal."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from benchmarks import commands, dashboard, peers
from benchmarks.lab import Lab
from benchmarks.sampling import Case, Row
from benchmarks.seeds import Size
from benchmarks.steps import DIFF_END, OPEN_DIFF
from benchmarks.terminal import Terminal

Opened = Callable[[Lab, Size], AbstractContextManager[Terminal]]
_DIFF = Size(diff_lines=20_000)


def rows(lab: Lab, idle_seconds: float) -> list[Row]:
    def ours(take: Callable[..., float], *arguments: object, **options: object) -> Case:
        return Case("apm-tui", partial(take, lab, *arguments, **options))

    def inside(label: str, opened: Opened, size: Size, take: Callable[[Terminal], float]) -> Case:
        def sample() -> float:
            with opened(lab, size) as terminal:
                return take(terminal)

        return Case(label, sample)

    def lazygit(take: Callable[[Terminal], float]) -> Case:
        return inside("lazygit", peers.lazygit_home, _DIFF, take)

    def start(tasks: int, goal: float) -> Row:
        peer = Case("Backlog.md", partial(peers.backlog_start, lab, Size(tasks)))
        title = f"Start to a filled Inbox, {tasks:,} Tasks"
        return Row(f"start-{tasks}", title, [ours(dashboard.start, Size(tasks)), peer], goal)

    def first_key(tasks: int) -> Row:
        """It has no goal. It shows whether a screen that is filled early is ready too."""
        peer = Case("Backlog.md", partial(peers.backlog_first_key, lab, Size(tasks)))
        title = f"Start to the answer to a first key, {tasks:,} Tasks"
        return Row(f"first-key-{tasks}", title, [ours(dashboard.first_key, Size(tasks)), peer])

    def change(tasks: int, goal: float) -> Row:
        peer = Case("Backlog.md", partial(peers.backlog_change, lab, Size(tasks)))
        title = f"File change to screen, {tasks:,} Tasks"
        return Row(f"change-{tasks}", title, [ours(dashboard.arrival, Size(tasks)), peer], goal)

    def memory(tasks: int, goal: float) -> Row:
        cases = [
            ours(dashboard.memory_with_diff, _DIFF._replace(tasks=tasks)),
            inside("Backlog.md", peers.backlog_board, Size(tasks), Terminal.mebibytes),
            lazygit(peers.lazygit_memory),
        ]
        return Row(f"memory-{tasks}", f"Memory with that diff open, {tasks:,} Tasks", cases, goal, "MiB")

    def idle(tasks: int, *, with_peers: bool) -> Row:
        take = partial(dashboard.idle_percent, seconds=idle_seconds)
        cases = [inside("apm-tui", Lab.inbox, Size(tasks), take)]
        if with_peers:
            cases += [inside("Backlog.md", peers.backlog_board, Size(tasks), take), lazygit(take)]
        return Row(f"idle-{tasks}", f"Idle CPU with children, {tasks:,} Tasks", cases, 0.2, "%", once=True)

    return [
        start(40, 1.25),
        start(1000, 1.8),
        first_key(40),
        first_key(1000),
        change(40, 0.35),
        change(1000, 0.57),
        Row(
            "diff-open",
            "`d` to the first lines of a 20,000-line diff",
            [ours(dashboard.last_step, _DIFF, [OPEN_DIFF]), lazygit(peers.lazygit_open)],
            0.4,
        ),
        Row(
            "diff-end",
            "`G` to its end",
            [ours(dashboard.last_step, _DIFF, [OPEN_DIFF, DIFF_END]), lazygit(peers.lazygit_end)],
            0.2,
        ),
        memory(40, 65),
        memory(1000, 90),
        idle(40, with_peers=True),
        idle(1000, with_peers=False),
        idle(10_000, with_peers=False),
        Row(
            "keys",
            "Any key to paint, 95th percentile",
            [ours(dashboard.key_latency, _DIFF, testing=False)],
            0.13,
        ),
        Row(
            "keys-testing",
            "The same while tests run",
            [ours(dashboard.key_latency, _DIFF, testing=True)],
            0.13,
        ),
        Row(
            "status-40",
            "`status --json`, 40 Tasks",
            [ours(commands.run, Size(), ("status", "--json"))],
            0.55,
        ),
    ]
