"""Our parsers, each as a function of bytes that must never raise, with a sound input to start from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from apm_tui.adapters.registry import open_adapter
from apm_tui.core.board import Board, Record, Signs
from apm_tui.core.patch import parse_patch
from apm_tui.core.secrets import redact
from apm_tui.demo import build
from apm_tui.system.gates.junit import read_junit
from apm_tui.system.gates.reports import read_output
from apm_tui.ui.kit.markdown import MarkdownPage
from apm_tui.ui.kit.paint import Palette
from benchmarks import systems

_PATCH = "diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@ def a\n one\n-two\n+2\n"
_MARKDOWN = (
    "# A\n\n- **b** `c` [d](e)\n  1. f\n\n> g\n\n| h | i |\n|---|--:|\n| j | k |\n\n```py\nl = 1\n```\n"
)
_OUTPUT = "FAILED tests/test_a.py::test_b - assert 1\n== 1 failed, 2 passed in 0.1s ==\nRan 3 tests in 0.1s\n"
_JUNIT = '<testsuite><testcase name="a" file="a.py" line="1"><failure message="b"/></testcase></testsuite>'


class Target(NamedTuple):
    feed: Callable[[bytes], object]
    seed: bytes


def _in_workspace(make: Callable[[Path], None], path: str, root: Path) -> Target:
    """The bytes become one file of a sound workspace, which is then read whole."""
    make(root)
    file = root / path
    adapter = open_adapter(root)

    def feed(data: bytes) -> None:
        file.write_bytes(data)
        snapshot = adapter.read()
        Board(snapshot, Record(), Signs())
        for task in snapshot.tasks:
            for log in task.logs:
                adapter.task_log(task.id, log)

    return Target(feed, file.read_bytes() or (root / _REPORT).read_bytes())


def _text(parse: Callable[[str], object], seed: str, _: Path) -> Target:
    return Target(lambda data: parse(data.decode(errors="replace")), seed.encode())


def _junit(file: Path) -> Target:
    return Target(lambda data: (file.write_bytes(data), read_junit([str(file)])), _JUNIT.encode())


def _render(text: str) -> None:
    page = MarkdownPage(text)
    for lines in (0, len(text)):
        page.scroll(lines)
        page.lines(40, 20, _PALETTE)


_PALETTE = Palette("dark")
_REPORT = ".apm/bus/kitchen-agent/report.md"
_apm = partial(_in_workspace, build)
_agentful = partial(_in_workspace, partial(systems.agentful, count=3))
TARGETS: dict[str, Callable[[Path], Target]] = {
    "plan": partial(_apm, ".apm/plan.md"),
    "tracker": partial(_apm, ".apm/tracker.md"),
    "report": partial(_apm, _REPORT),
    "prompt": partial(_apm, ".apm/bus/till-agent/task.md"),
    "log": partial(_apm, ".apm/memory/stage-01/task-01-01.log.md"),
    "index": partial(_apm, ".apm/memory/index.md"),
    "metadata": partial(_apm, ".apm/metadata.json"),
    "gem-team": partial(_in_workspace, partial(systems.gem_team, count=3), "docs/plan/seeded/plan.yaml"),
    "agentful-state": partial(_agentful, ".agentful/state.json"),
    "agentful-completion": partial(_agentful, ".agentful/completion.json"),
    "agentful-decisions": partial(_agentful, ".agentful/decisions.json"),
    "patch": partial(_text, lambda text: [file.hunks for file in parse_patch(text).files], _PATCH),
    "markdown": partial(_text, _render, _MARKDOWN),
    "secrets": partial(_text, redact, 'password = "correct-horse-9"\n'),
    "test-output": partial(_text, lambda text: read_output(text.splitlines()), _OUTPUT),
    "junit": _junit,
}
