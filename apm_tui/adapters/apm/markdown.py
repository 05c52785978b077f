"""Markdown by the line, which forgives more than a parser does and is far quicker."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apm_tui.adapters.apm.vocabulary import LONGEST_LABEL, role

_FIELD = re.compile(rf"[ \t>]{{0,16}}(?:[-*+•][ \t]{{1,4}})?([^:：|]{{1,{LONGEST_LABEL}}})[:：](?:\*\*|__)?")
# Code is matched so that it is passed over; `snake_case` and `__init__.py` are no emphasis either.
_UNDERSCORED = r"`[^`]*`|(?<![\w\\/])(__?)([^\s_][^_]*)(?<![\s\\])\1(?!\.?\w)"
_BULLETS = ("- ", "* ", "+ ", "• ", "-\t", "*\t", "+\t")
_OPENING, _CLOSING = "(（[【", ")）]】"


class Section(NamedTuple):
    title: str
    level: int
    start: int  # the heading's place among the lines
    end: int


def heading(line: str) -> tuple[int, str]:
    """A heading's level and text; level 0 for any other line."""
    line = line.strip()
    text = line.lstrip("#")
    level = len(line) - len(text)
    return (level, text.strip().removesuffix(" " + "#" * level)) if 0 < level <= 6 else (0, "")


def sections(lines: Sequence[str]) -> list[Section]:
    """Each heading, reaching to the next one of its level or above."""
    found: list[Section] = []
    still_open: list[int] = []
    for place, line in enumerate(lines):
        level, text = heading(line) if "#" in line[:4] else (0, "")
        if level:
            while still_open and found[still_open[-1]].level >= level:
                closed = still_open.pop()
                found[closed] = found[closed]._replace(end=place)
            still_open.append(len(found))
            found.append(Section(plain(text), level, place, len(lines)))
    return found


def plain(text: str) -> str:
    """Without emphasis, code marks and link targets."""
    if "](" in text:
        text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    if "_" in text:
        text = re.sub(_UNDERSCORED, lambda found: found[2] or found[0], text)
    if "\\" in text:
        text = re.sub(r"\\([-_*.|#&\[\]()])", r"\1", text)
    text = text.replace("**", "").replace("`", "").replace("~~", "").strip("* \t")
    return text.strip("_") if text.startswith("_") and text.endswith("_") else text


def unstruck(text: str) -> str:
    return re.sub("~~[^~]*~~", "", text) if "~~" in text else text


def undecorated(text: str) -> str:
    """From the first letter or digit on: without bullet, check box or emoji."""
    if text[:1].isalnum():
        return text
    text = text.replace("[x]", "", 1).replace("[X]", "", 1)
    return text[next((place for place, one in enumerate(text) if one.isalnum()), len(text)) :]


def is_bullet(line: str) -> bool:
    return line.lstrip().startswith(_BULLETS)


def without_comments(text: str) -> str:
    """Without what stands in brackets. A bracket that is never closed runs to the end."""
    if not any(bracket in text for bracket in _OPENING):
        return text
    kept, depth = [], 0
    for piece in re.split(r"([()（）\[\]【】])", text):
        if piece and piece in _OPENING:
            depth += 1
        elif piece and piece in _CLOSING:
            depth = max(0, depth - 1)
        elif not depth:
            kept.append(piece)
    return "".join(kept)


def field(line: str) -> tuple[str, str]:
    """The label and value of a line like `* **Output:** a page`."""
    found = _FIELD.match(line)
    return (found[1], line[found.end() :].strip()) if found else ("", "")


def fields(line: str) -> Iterator[tuple[str, str]]:
    """The role and value of each known field on a line: a two-cell row, or several between bars or dots."""
    for part in _field_parts(line) if "|" in line or "·" in line else (line,):
        if (found := _FIELD.match(part)) and (known := role(found[1])):
            yield known, part[found.end() :].strip()


def _field_parts(line: str) -> list[str]:
    if line.startswith("|") and line.count("|") == 3:
        line = line.strip("| ").replace("|", ":")
    return re.split(r"[|·] (?=\*\*)", line) if "| **" in line or "· **" in line else [line]


def first_fields(lines: Sequence[str]) -> dict[str, str]:
    return dict(reversed([pair for line in lines for pair in fields(line)]))


def continuation(lines: Sequence[str], place: int, indent: int, *, listing: bool) -> str:
    """The lines that go on with the field at `place`: wrapped text, or a list where it has no value."""
    more: list[str] = []
    for following in range(place + 1, len(lines)):
        line = lines[following].strip()
        if not line:
            if more or not listing:
                break
            continue
        label = field(line)[0]
        known = role(label)
        if known == "dependencies" or line[0] == "#":
            break
        depth = lines[following].index(line[0])
        if depth < indent:
            break
        if depth == indent:
            is_field = known not in ("", "task") or (label.startswith("**") and "." not in label)
            if is_field or (is_bullet(line) and not listing) or re.match(r"[0-9]+[.)]\s|---|[|>]", line):
                break
        more.append(line)
    return "\n".join(more)


def code_spans(text: str) -> list[str]:
    return text.split("`")[1:-1:2]
