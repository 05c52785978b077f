"""What the graph shows of one Board: its outline, and the states that change more often than that."""

from collections.abc import Sequence
from itertools import pairwise

from apm_tui.core.board import Board
from apm_tui.core.graph import longest_chain
from apm_tui.core.graph_outline import Outline, shape_of
from apm_tui.core.text import plural
from apm_tui.ui.kit.marks import NEEDS_YOU, STATUS
from apm_tui.ui.kit.paint import Span

CYCLE: Span = ("↺", "bad")
UNKNOWN: Span = ("?", "bad")
_URGENCY = [NEEDS_YOU, *(STATUS[status] for status in ("failed", "active", "ready"))]


class Scene:
    def __init__(self, board: Board, before: "Scene | None" = None) -> None:
        self.board, self.tasks = board, board.tasks
        self.stage_word = board.snapshot.stage_word
        kept = before.outline if before and before.outline.shape == shape_of(self.tasks) else None
        self.outline: Outline = kept or Outline(self.tasks)
        self.remaining: list[str] = [name for name in self.outline.order if self.tasks[name].status != "done"]
        same = before if before and kept and before.remaining == self.remaining else None
        chain = same.chain if same else longest_chain(self.remaining, self.outline.deps)
        self.chain: list[str] = chain if len(chain) > 1 else []
        self.chain_before = {name: need for need, name in pairwise(self.chain)}
        self.statuses = {task.status for task in self.tasks.values()}

    def mark(self, name: str) -> Span:
        if name not in self.tasks:
            return UNKNOWN
        item = self.board.item_about(name)
        return NEEDS_YOU if item and item.state == "pending" else STATUS[self.tasks[name].status]

    def all_done(self, names: Sequence[str]) -> bool:
        return all(name in self.tasks and self.tasks[name].status == "done" for name in names)

    def name_of(self, names: Sequence[str]) -> str:
        """The ids of one or two Tasks, or a few words for more."""
        if len(names) <= 2:
            return " ".join(names)
        stage = self.outline.whole_stage(names)
        return plural(len(names), "Task") if stage is None else f"{self.stage_word} {stage}"

    def most_urgent(self, names: Sequence[str]) -> str:
        def rank(name: str) -> int:
            mark = self.mark(name)
            return _URGENCY.index(mark) if mark in _URGENCY else len(_URGENCY) + (mark == STATUS["done"])

        return min(names, key=rank)

    def opening(self) -> str:
        """The Task to select first: the current Stage's most urgent."""
        stage = self.board.current_stage()
        names = [task.id for task in self.tasks.values() if stage and task.stage == stage.id]
        return self.most_urgent(names or list(self.tasks))
