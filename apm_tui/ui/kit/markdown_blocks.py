"""A Markdown document cut, in one pass, into pieces that are small enough to draw on demand."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from apm_tui.core.text import clean

MOST_CHARACTERS = 4000
MOST_LINES = 16
LONGEST_ROW = 20_000

_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) ")
_RULER = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")


class Block(NamedTuple):
    kind: Literal["prose", "code", "head", "row"]
    text: str
    indent: int = 0
    spaced: bool = False  # a blank line goes above it
    table: tuple[str, ...] = ()  # every line of the table that it is part of


def split(text: str) -> list[Block]:
    lines = clean(text).expandtabs(4).split("\n")
    blocks: list[Block] = []
    place, spaced, in_list = 0, False, False
    while place < len(lines):
        words, indent = lines[place].strip(), _indent(lines[place])
        if not words:
            place, spaced = place + 1, bool(blocks)
            continue
        in_list = in_list and indent > 0
        if fence := _FENCE.match(words):
            end = _fence_end(lines, place, fence[0])
            found = _pieces("code", lines[place + 1 : end] or [""], indent)
            end += 1
        elif _starts_table(lines, place):
            end = next((at for at in range(place, len(lines)) if "|" not in lines[at]), len(lines))
            found = _table(tuple(lines[place:end]), indent)
        elif indent >= 4 and not in_list and not _ITEM.match(words):
            end = next((at for at in range(place, len(lines)) if _indent(lines[at]) < 4), len(lines))
            found = _pieces("code", lines[place:end], 4)
        else:
            end = _prose_end(lines, place)
            found = _pieces("prose", lines[place:end], indent, most_lines=end - place)
            in_list = in_list or any(_ITEM.match(line.lstrip()) for line in lines[place:end])
        first = next(found)
        blocks.append(first._replace(spaced=True) if spaced else first)
        blocks.extend(found)
        place, spaced = end, False
    return blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _fence_end(lines: list[str], start: int, fence: str) -> int:
    deepest = _indent(lines[start]) + 3
    for place in range(start + 1, len(lines)):
        words = lines[place].strip()
        if words.startswith(fence) and not words.strip(fence[0]) and _indent(lines[place]) <= deepest:
            return place
    return len(lines)


def _starts_table(lines: list[str], place: int) -> bool:
    if "|" not in lines[place] or place + 1 == len(lines):
        return False
    return bool(_RULER.fullmatch(lines[place + 1]))


def _prose_end(lines: list[str], start: int) -> int:
    indent = _indent(lines[start])
    for place in range(start + 1, len(lines)):
        line, count = lines[place], place - start
        words = line.strip()
        if not words or _indent(line) < indent or _FENCE.match(words) or _starts_table(lines, place):
            return place
        if count >= 2 * MOST_LINES or (count >= MOST_LINES and _ITEM.match(line, indent)):
            return place
    return len(lines)


def _table(lines: tuple[str, ...], indent: int) -> Iterator[Block]:
    for place, line in enumerate(lines):
        if len(line) > LONGEST_ROW:
            yield from _pieces("prose", [line], indent)
        elif place != 1:
            yield Block("row" if place else "head", line, indent, False, lines)


def _pieces(
    kind: Literal["prose", "code"], lines: list[str], indent: int, most_lines: int = MOST_LINES
) -> Iterator[Block]:
    held: list[str] = []
    size = 0
    for line in lines:
        for part in _parts(line[min(indent, _indent(line)) :]):
            if held and (size + len(part) > MOST_CHARACTERS or len(held) >= most_lines):
                yield Block(kind, "\n".join(held), indent)
                held, size = [], 0
            held.append(part)
            size += len(part)
    yield Block(kind, "\n".join(held), indent)


def _parts(line: str) -> Iterator[str]:
    """An enormous line in several, cut between words where it has any."""
    start = 0
    while len(line) - start > MOST_CHARACTERS:
        limit = start + MOST_CHARACTERS
        end = line.rfind(" ", limit - 200, limit) + 1 or limit
        yield line[start:end]
        start = end
    yield line[start:]
