"""The words under the graph: the selected Task, and the legend."""

from collections.abc import Sequence

from apm_tui.core.graph import cycles
from apm_tui.core.model import TaskStatus
from apm_tui.core.text import listed
from apm_tui.core.wording import kind_of
from apm_tui.ui.kit.marks import NEEDS_YOU, STATUS, spaced
from apm_tui.ui.kit.paint import GAP, Row, Span, fit, width_of
from apm_tui.ui.views.graph.cards import LONGEST_TITLE, ONWARD
from apm_tui.ui.views.graph.scene import CYCLE, Scene

LONGEST_LOOP = 12
_STATES = {"pending": "waits for you", "working": "is being worked on"}
_LEGEND_ORDER: tuple[TaskStatus, ...] = ("active", "failed", "ready", "waiting", "done", "planned", "unknown")


def title(scene: Scene, name: str) -> Row:
    task = scene.tasks[name]
    return [spaced(scene.mark(name)), (f"{name} ", "bold"), (task.title[:LONGEST_TITLE], "bold")]


def details(scene: Scene, name: str, width: int, height: int) -> list[Row]:
    """One line each, so that the graph above never changes size. The legend is last."""
    needs, blocks = scene.outline.deps[name], scene.outline.dependents[name]
    if height > 3:
        ties = [_ties(scene, "needs  ", needs, width), _ties(scene, "blocks ", blocks, width)]
    else:
        first = _ties(scene, "needs ", needs, width // 2 if blocks else width - 17)
        ties = [[*first, *_ties(scene, "   blocks ", blocks, width - width_of(first))]]
    return [[*row, GAP] for row in (_state(scene, name, width), *ties, _legend(scene, width))]


def _state(scene: Scene, name: str, width: int) -> Row:
    task, item = scene.tasks[name], scene.board.item_about(name)
    notes: list[Span] = [(task.agent or "", "")]
    if item:
        kind, answered = kind_of(item.message), item.decision and item.decision.act == "answer"
        state = _STATES.get(
            item.state, f"is {'answered' if answered and item.state == 'approved' else item.state}"
        )
        notes.append((f"its {kind} {state}", "warn" if item.state == "pending" else "muted"))
    if knot := scene.outline.knots.get(name):
        notes.append((f"{CYCLE[0]} cycle: {_loop(scene, name, knot)}", "bad"))
    if unknown := [need for need in task.deps if need not in scene.tasks]:
        notes.append((f"there is no {listed(unknown)}", "bad"))
    # A status may be a whole sentence, which must not push out what waits or is wrong.
    status = [(task.label[:LONGEST_TITLE] or task.status, STATUS[task.status][1])]
    notes.insert(0, fit(status, min(width_of(status), max(16, width - width_of(notes) - 3 * len(notes))))[0])
    if name in scene.chain:
        notes.append((f"{scene.chain.index(name) + 1} of {len(scene.chain)} on the longest chain", "special"))
    return [span for note in notes if note[0] for span in ((" · ", "faint"), note)][1:]


def _loop(scene: Scene, name: str, knot: Sequence[str]) -> str:
    if len(knot) > LONGEST_LOOP:
        return f"{len(knot):,} Tasks need each other"
    loop = cycles({member: scene.outline.deps[member] for member in [name, *knot]})[0]
    return " needs ".join([*loop, name])


def _ties(scene: Scene, label: str, names: Sequence[str], width: int) -> Row:
    """With titles if they fit, else as many ids as do."""
    row: list[Span] = [(label, "muted")]
    if not names:
        return [*row, ("nothing", "faint")]
    if len(names) > 3 and scene.outline.whole_stage(names) is not None:
        return [*row, (f"all of {scene.name_of(names)}", "")]
    few = names[: width // 4]
    words = [f" {scene.tasks[name].title[:LONGEST_TITLE]}" if name in scene.tasks else "" for name in few]
    titled = width_of([(f"· {name}{text}  ", "") for name, text in zip(few, words, strict=True)])
    for place, name in enumerate(few):
        entry = [
            spaced(scene.mark(name)),
            (name, ""),
            (words[place] * (titled <= width - len(label)), "muted"),
        ]
        more = f"+{len(names) - place:,}"
        if place and width_of([*row, *entry]) + (len(more) + 2) * (place + 1 < len(names)) > width:
            return [*row, (more, "muted")]
        row += [*entry, ("  ", "")]
    return row[:-1]


def _legend(scene: Scene, width: int) -> Row:
    """What the graph has, the least obvious first, for as long as there is room."""
    entries = [
        (NEEDS_YOU, "needs you", scene.board.pending),
        (("╌╌", "muted"), "cross-agent", True),
        (("━━", "special"), "longest chain", scene.chain),
        (CYCLE, "cycle", scene.outline.knots),
        *((STATUS[status], status, status in scene.statuses) for status in _LEGEND_ORDER),
        (ONWARD, f"blocks another {scene.stage_word}", len(scene.outline.sections) > 1),
    ]
    row: list[Span] = []
    for mark, words, present in entries:
        entry = [spaced(mark), (words, "muted"), ("  ", "")]
        if present and width_of([*row, *entry]) <= width + 2:
            row += entry
    return row[:-1]
