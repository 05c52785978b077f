"""The Graph: walk the Tasks along their dependencies, and open any of them."""

from collections.abc import Sequence

from apm_tui.core.text import plural
from apm_tui.ui.kit.page import Page, TextPage
from apm_tui.ui.kit.paint import GAP, Row
from apm_tui.ui.kit.view import Panel, Shell, View
from apm_tui.ui.views.graph.detail import details, title
from apm_tui.ui.views.graph.page import GraphPage
from apm_tui.ui.views.graph.scene import Scene

RIGHTWARD_FROM = 80  # columns
FRAME = 3  # columns that a pane keeps for itself


class GraphView(View):
    scope = "graph"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._graph: GraphPage | None = None
        self._words = TextPage()
        self._came_from = ""

    def update(self) -> None:
        if not self.shell.board.tasks:
            self._graph = None
        elif self._graph:
            self._graph.set_scene(Scene(self.shell.board, self._graph.scene))
        else:
            self._graph = GraphPage(Scene(self.shell.board))

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        graph = self._graph
        if not graph:
            self._words.rows = self._why_empty()
            return [Panel(self._words, [("Graph", "bold")], focused=True)]
        graph.downward = width < RIGHTWARD_FROM
        self._words.rows = details(graph.scene, graph.selected, width - FRAME, 4 if height > 26 else 3)
        return [
            Panel(graph, _summary(graph.scene), focused=True),
            Panel(self._words, title(graph.scene, graph.selected), len(self._words.rows)),
        ]

    def stacked(self, width: int) -> bool:
        return True

    def main_page(self) -> Page:
        return self._graph or self._words

    def subject_id(self) -> str | None:
        if not self._graph:
            return None
        item = self.shell.board.item_about(self._graph.selected)
        return item.message.id if item else f"task/{self._graph.selected}"

    def hints(self) -> Sequence[str]:
        if not self._graph:
            return ()
        item = self.shell.board.item_about(self._graph.selected)
        deciding = ("diff", "approve") if item and item.state == "pending" else ()
        return ("open", *deciding, "to_dependency", "to_dependent", "next_stage")

    def do_open(self) -> None:
        if self._graph:
            self.shell.open_subject(f"task/{self._graph.selected}")

    def do_to_dependency(self) -> None:
        if graph := self._graph:
            self._follow(graph, graph.scene.outline.deps[graph.selected], "needs")

    def do_to_dependent(self) -> None:
        if graph := self._graph:
            self._follow(graph, graph.scene.outline.dependents[graph.selected], "blocks")

    def do_next_stage(self) -> None:
        self._step(1)

    def do_previous_stage(self) -> None:
        self._step(-1)

    def _step(self, step: int) -> None:
        if (graph := self._graph) and 0 <= graph.section + step < len(graph.scene.outline.sections):
            graph.enter(graph.section + step)

    def _follow(self, graph: GraphPage, names: Sequence[str], verb: str) -> None:
        """Back the way we came, else to the nearest section, along the longest chain if it goes there."""
        scene, here, section = graph.scene, graph.selected, graph.section
        known = [name for name in names if name in scene.tasks and name != here]
        if not known:
            self.shell.say(f"{here} {verb} no other Task here")
            return

        def rank(name: str) -> tuple[bool, int, bool]:
            chained = scene.chain_before.get(name) == here or scene.chain_before.get(here) == name
            return name != self._came_from, abs(scene.outline.section_of[name] - section), not chained

        graph.select(min(known, key=rank))
        self._came_from = here

    def _why_empty(self) -> list[Row]:
        board = self.shell.board
        unread = board.unreadable
        rows: list[Row] = [[("There are no Tasks to draw.", "bold")], []]
        if not unread:
            return [
                *rows,
                [(board.snapshot.next_step.text or "They appear once the work is planned.", "muted")],
            ]
        rows += [[("✗ ", "bad"), (f"{problem.path}: {problem.text}", "")] for problem in unread[:3]]
        return [*rows, [], [(f"{self.shell.key('problems')} lists the Problems.", "muted")]]


def _summary(scene: Scene) -> Row:
    total = len(scene.tasks)
    chain = [GAP, (f"longest chain: {len(scene.chain):,}", "special")] if scene.chain else []
    return [
        ("Graph", "bold"),
        (f"  {total - len(scene.remaining):,} of {plural(total, 'Task')} done", "muted"),
        *chain,
    ]
