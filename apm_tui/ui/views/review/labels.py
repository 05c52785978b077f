"""How files and comments are put into words."""

from collections.abc import Sequence

from rich.cells import cell_len

from apm_tui.core.diff import FileDiff
from apm_tui.core.text import indent_of
from apm_tui.mediator.review import Pin
from apm_tui.ui.kit.paint import GAP, Row, Span, shortened, width_of, wrap
from apm_tui.ui.views.review.code import visible
from apm_tui.ui.views.review.outline import Section

_STATUS: dict[str, Span] = {
    "added": ("A ", "good bold"),
    "deleted": ("D ", "bad bold"),
    "modified": ("M ", "warn bold"),
    "renamed": ("R ", "info bold"),
}
_FATES: dict[str, Span] = {
    "changed": ("● changed", "good"),
    "gone": ("− gone", "info"),
    "restored": ("+ restored", "good"),
    "untouched": ("! untouched", "warn"),
    "unknown": ("? cannot tell", "special"),
}
_QUOTED = 3
_WIDEST_CARD = 88


def counts(added: int, removed: int) -> list[Span]:
    return [*[(f" +{added:,}", "good")] * bool(added), *[(f" -{removed:,}", "bad")] * bool(removed)]


def file_row(section: Section, width: int, lead: Row = (), tail: Row = ()) -> Row:
    """Status, path, comments and counts. A long path gives up its start."""
    file = section.file
    idle = file.status == "modified" and not file.added + file.removed and file.old_blob == file.new_blob
    status = ("✓ ", "good") if section.viewed else ("· ", "muted") if idle else _STATUS[file.status]
    right = [*tail, *[(f" ✎{len(section.pins)}", "accent")] * bool(section.pins)]
    right += [*counts(file.added, file.removed), (" ", "")]
    path = "".join(text for text, _ in visible([(file.path, "")]))
    room = max(4, width - width_of([*lead, status, *right]) - 1)
    if cell_len(path) > room:
        end = next(path[at:] for at in range(len(path) + 1) if cell_len(path[at:]) < room)
        path = "…" + end[max(0, end.find("/")) :]
    folder, slash, name = path.rpartition("/")
    name_role = "muted" if section.viewed else "bold" if lead else ""
    return [*lead, status, (folder + slash, "muted"), (name, name_role), GAP, *right]


def header(section: Section, width: int, cursor: Span) -> Row:
    tail = [(" viewed", "good")] * section.viewed + [(" generated", "muted")] * section.file.generated
    return file_row(section, width, [cursor, ("▸ " if section.folded else "▾ ", "muted")], tail)


def notes(file: FileDiff) -> list[str]:
    said = [f"Renamed from {file.old_path}"] * (file.status == "renamed") + [file.note] * bool(file.note)
    if said or file.hunks:
        return [note[0].upper() + note[1:] for note in said]
    return ["An empty file" if file.status != "modified" else "No lines to show"]


def card(pin: Pin, width: int, *, placed: bool) -> list[Row]:
    """A comment in a frame. It quotes its code where that is not the line just above."""
    comment = pin.comment
    width = max(12, min(width, _WIDEST_CARD))
    frame = "muted" if comment.sent else "accent"
    lines = f"line {pin.line}" if pin.line == pin.end_line else f"lines {pin.line}–{pin.end_line}"
    title: list[Span] = [
        ("Sent" if comment.sent else "Draft", f"{frame} bold"),
        (f" on {'old ' * (pin.side == 'old')}{lines} ", "muted"),
    ]
    if comment.sent or pin.fate != "untouched":
        title += [(_FATES[pin.fate][0], f"{_FATES[pin.fate][1]} bold"), (" ", "")]
    body = [row for text in comment.text.split("\n") for row in wrap([(text, "")], width - 4)]
    in_view = (pin.fate, pin.side) in (("untouched", comment.side), ("gone", "old"), ("restored", "new"))
    if comment.quote and not (placed and in_view):
        body = [*_quoted(comment.quote.split("\n"), width - 4), *body]
    return [
        [("╭─ ", frame), *title, ("─" * (width - 4 - width_of(title)) + "╮", frame)],
        *([("│ ", frame), *row, (" " * (width - 3 - width_of(row)) + "│", frame)] for row in body),
        [("╰" + "─" * (width - 2) + "╯", frame)],
    ]


def _quoted(quote: Sequence[str], width: int) -> list[Row]:
    """Indented as the code was, as far as that leaves room to read it."""
    lines = [text.expandtabs(4).rstrip() for text in quote[:_QUOTED]]
    excess = max(0, min(map(indent_of, filter(None, lines)), default=0) - width // 4)
    if len(quote) > _QUOTED:
        lines[-1] += " …"
    return [
        [("was " if at == 0 else "    ", "faint"), (shortened(text[excess:], width - 4), "muted italic")]
        for at, text in enumerate(lines)
    ]
