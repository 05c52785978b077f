"""What is written on a Task's card, a tag and a Stage's heading."""

from apm_tui.core.graph_layout import Box
from apm_tui.core.graph_outline import Node
from apm_tui.core.model import Task
from apm_tui.core.text import listed
from apm_tui.core.wording import is_numbered, short_slug
from apm_tui.ui.kit.marks import NEEDS_YOU, STATUS, progress, spaced
from apm_tui.ui.kit.paint import GAP, Row, Span, fit, width_of, wrap
from apm_tui.ui.views.graph.scene import CYCLE, UNKNOWN, Scene

LONGEST_TITLE = 200
LONGEST_TAG = 24
ONWARD: Span = ("↓", "muted")


def wanted_width(scene: Scene, node: Node) -> int:
    if node.kind != "task":
        return min(LONGEST_TAG, width_of([(scene.name_of(node.ids), "")]) + 4)
    task = scene.tasks[node.ids[0]]
    return 2 + max(width_of([(f"· {task.id} {_agent(task)} ↓", "")]), width_of(_title(task, "")))


def card(scene: Scene, node: Node, box: Box, selected: str) -> list[Row]:
    """Its lines, each as wide as its box."""
    name, room = node.ids[0], box.width - 2
    if node.kind == "task":
        task, mark = scene.tasks[name], scene.mark(name)
        lines = wrap(_title(task, "muted" if task.status == "done" and name != selected else ""), room)
        last = box.height - 2
        rows = [_top_line(scene, task), *lines[:last], _joined(lines[last:])]
        edge = ("▎", mark[1])
        under = "selected" if name == selected else "bar"
    else:
        mark = _tag_mark(scene, node)
        rows = [[spaced(mark), (scene.name_of(node.ids), "muted" if node.kind == "elsewhere" else "bad")]]
        edge, under = (" ", ""), "bar"
    rows += [()] * (box.height - len(rows))
    framed = [[edge, *fit(row, room), ("▕", "frame")] for row in rows]
    painted: list[Row] = [[(text, f"{under} {roles}") for text, roles in row] for row in framed]
    if under == "selected":
        painted[0] = [(f" {''.join(text for text, _ in framed[0][1:-1])} ", "chip")]
    return painted


def heading(scene: Scene, place: int, selected: str, width: int, *, unfolded: bool) -> Row:
    """A folded Stage still shows each Task's mark, and picks out those tied to the selected one."""
    outline = scene.outline
    section = outline.sections[place]
    stage = scene.board.stages.get(section.stage)
    here = outline.section_of[selected] == place
    named = not stage or is_numbered(stage) or stage.name in ("", stage.id)
    left: list[Span] = [
        ("▾ " if unfolded else "▸ ", "accent" if here else "faint"),
        (f"{scene.stage_word} {section.stage} " * named, "accent bold" if here else "bold"),
        (f"({section.part}/{section.parts}) " if section.parts > 1 else "", "muted"),
        (
            stage.name[:LONGEST_TITLE] if stage and stage.name != section.stage else "",
            "" if unfolded else "muted",
        ),
    ]
    done = sum(scene.tasks[name].status == "done" for name in section.tasks)
    count = (f"{done}/{len(section.tasks)}".rjust(6), "muted")
    if unfolded:
        right = [*progress(done, len(section.tasks), min(12, width // 6)), count]
    else:
        right = [scene.mark(name) for name in section.tasks] + [count]
        if ties := _ties(scene, selected, section.tasks):
            words = f"{selected} {ties}  "
            right.insert(0, (words if width_of([*right, (words, "")]) < width - 22 else "• ", "accent"))
    return [*left, GAP, *right]


def _ties(scene: Scene, selected: str, names: tuple[str, ...]) -> str:
    """Such as `needs 1.1, blocks 1.4`."""
    ties = {"needs": scene.outline.deps[selected], "blocks": scene.outline.dependents[selected]}
    among = {verb: [name for name in names if name in tied] for verb, tied in ties.items()}
    return ", ".join(f"{verb} {listed(tied, 2)}" for verb, tied in among.items() if tied)


def _agent(task: Task) -> str:
    return short_slug(task.agent or "")


def _title(task: Task, role: str) -> Row:
    return [(task.title[:LONGEST_TITLE], role)]


def _joined(lines: list[Row]) -> Row:
    """Wrapped lines as one again, to be cut with an ellipsis."""
    row: list[Span] = []
    for line in lines[:2]:
        row += [(" ", "")] * bool(row and not row[-1][0].isspace() and row[-1][0].isascii()) + list(line)
    return row


def _top_line(scene: Scene, task: Task) -> Row:
    outline, mark = scene.outline, scene.mark(task.id)
    note = (task.label, "special") if task.status == "unknown" and task.label else (_agent(task), "muted")
    row = [spaced(mark), (task.id, "warn bold" if mark == NEEDS_YOU else "bold"), (" ", ""), note]
    home = outline.section_of[task.id]
    if any(outline.section_of[name] != home for name in outline.dependents[task.id]):
        row += [GAP, ONWARD]
    return row


def _tag_mark(scene: Scene, node: Node) -> Span:
    if node.kind != "elsewhere":
        return CYCLE if node.kind == "cycle" else UNKNOWN
    if len(node.ids) == 1:
        return scene.mark(node.ids[0])
    return STATUS["done" if scene.all_done(node.ids) else "waiting"]
