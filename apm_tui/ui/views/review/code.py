"""One line of code as spans: syntax, changed words, search matches, and nothing hidden."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from rich.cells import cell_len

from apm_tui.core.words import Stretch, changed_words
from apm_tui.ui.kit.paint import Row, Span
from apm_tui.ui.views.review.outline import Lines

PART = 1000  # characters of a line that are drawn at once
_TAB = 4


def code(lines: Lines, at: int, syntax: Row | None, search: re.Pattern[str] | None, part: int = 0) -> Row:
    text, sign = lines.hunk.rows[at][1:], lines.signs[at]
    other = lines.partner(at)
    marks: list[tuple[Stretch, str]] = []
    if other is not None:
        was = lines.hunk.rows[other][1:]
        words = changed_words(was, text)[1] if sign == "+" else changed_words(text, was)[0]
        marks += [(stretch, "added-word" if sign == "+" else "removed-word") for stretch in words]
    start = part * PART if part * PART < len(text) else 0
    stop = min(len(text), start + PART)
    if search:
        marks += [(match.span(), "match") for match in search.finditer(text, max(0, start - 200), stop + 200)]
    spans = visible(_marked(text, syntax or [(text, "")], marks, start, stop))
    return [("…", "warn"), *spans] if start else spans


def visible(spans: Row) -> Row:
    """Tabs reach their stops, and what a terminal would obey or hide is spelled out."""
    if all(text.isprintable() for text, _ in spans):
        return spans
    shown: list[Span] = []
    column = 0
    for text, roles in spans:
        for piece in re.findall(r"[ -~]+|[^\x00-\x7f]+|[\x00-\x7f]", text):
            for one in [piece] if piece.isprintable() else piece:
                shown.append((" " * (_TAB - column % _TAB), roles) if one == "\t" else _stand_in(one, roles))
                column += cell_len(shown[-1][0])
    return shown


def _stand_in(text: str, roles: str) -> Span:
    if text.isprintable() or unicodedata.category(text) == "Zs":
        return text, roles
    number = ord(text)
    name = f"^{chr(number ^ 64)}" if number < 128 else f"<U+{number:04X}>"
    return name, "warn reverse"


def _marked(text: str, syntax: Row, marks: Sequence[tuple[Stretch, str]], start: int, stop: int) -> Row:
    """A mark replaces the syntax role, whose colour may not be legible on it."""
    if not marks and stop - start == len(text):
        return syntax
    roles = [role for piece, role in syntax for _ in piece[:stop]] if start == 0 else [""] * (stop - start)
    roles = roles[: stop - start]
    for (first, last), role in marks:
        first, last = max(first, start) - start, min(last, stop) - start
        if first < last:
            roles[first:last] = [role] * (last - first)
    edges = [0, *(at for at in range(1, len(roles)) if roles[at] != roles[at - 1]), len(roles)]
    return [(text[start + a : start + b], roles[a]) for a, b in pairwise(edges) if a < b]
