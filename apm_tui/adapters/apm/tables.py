"""Table rows, read by what their headers mean."""

import re
from collections.abc import Sequence

from apm_tui.adapters.apm.ids import leading_id
from apm_tui.adapters.apm.markdown import field, is_bullet, plain
from apm_tui.adapters.apm.names import ref
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import role, words

Row = dict[str, str]
FIRST = "first"  # the first cell, whatever its header
SECOND_AGENT = "second agent"  # as in `Worker | Role | Agent`


class Tables:
    """Fed a file's lines in order. A header holds until the next one, across blank lines and text."""

    def __init__(self, lines: Sequence[str], assumed: Sequence[str] = ()) -> None:
        self._lines = lines
        self._assumed = assumed
        self._take_header(assumed)

    def row(self, place: int) -> Row | None:
        """The cells by role; empty for a header or a rule, and None for a line that is no part of a table."""
        line = self._lines[place].strip()
        if "|" not in line:
            return None
        if _is_rule(line):
            return {}
        if line[0] != "|" and (is_bullet(line) or role(field(line)[0])):
            return None
        cells = _cells(line)
        if self._is_header(cells, place):
            roles = [_column_role(cell) for cell in cells]
            # Headers in a language that we lack still follow the template's order.
            as_assumed = len(roles) == len(self._assumed) and all(
                one in ("", assumed) for one, assumed in zip(roles, self._assumed, strict=True)
            )
            self._take_header([roles[0], *self._assumed[1:]] if as_assumed else roles)
            return {}
        if line[0] != "|" and len(cells) < max(2, self._width - 1):
            return None
        extra = len(cells) - self._width
        if extra <= 0 or not self._columns:
            return self._by_role(cells, self._width, 0)
        # Pipes inside one cell push the later cells right. The likeliest reading says which cell it was.
        splits = (self._width, *sorted(self._columns.values(), reverse=True))
        return max((self._by_role(cells, split, extra) for split in splits), key=_likelihood)

    def _is_header(self, cells: list[str], place: int) -> bool:
        if cells[0][:1].isdigit() or leading_id(plain(cells[0]))[0]:
            return False
        following = next(filter(str.strip, self._lines[place + 1 : place + 3]), "")
        return _is_rule(following) or len({role(cell) for cell in cells} - {""}) >= max(2, len(cells) / 2)

    def _take_header(self, roles: Sequence[str]) -> None:
        self._width = len(roles)
        self._columns = {name: place for place, name in reversed(list(enumerate(roles))) if name}
        if roles.count("agent") > 1:
            self._columns[SECOND_AGENT] = roles.index("agent", self._columns["agent"] + 1)

    def _by_role(self, cells: list[str], split: int, extra: int) -> Row:
        cells = cells + [""] * min(self._width - len(cells), 64)
        row = {
            name: cells[place + extra if place > split else place]
            for name, place in self._columns.items()
            if place < len(cells)
        }
        row[FIRST] = cells[0]
        return row


def agent_cell(row: Row) -> str:
    return row.get("agent") or row.get("owner") or row.get("alias") or row.get("domain") or ""


def _column_role(header: str) -> str:
    """`Current Status` and `Branch or PR` name their columns too, but `Current Tasks` defines none."""
    if known := role(header):
        return known
    # Chinese and Japanese join a header's words, and the last says what it is: `当前状态`.
    if not header.isascii() and (joined := role(plain(header)[-2:])) in ("id", "title", "status", "branch"):
        return joined
    named = (role(word) for word in words(header[:80]))
    found = next((one for one in named if one in ("status", "agent", "branch", "dependencies")), "")
    return "" if found == "branch" and "conven" in header.lower() else found


def _is_rule(line: str) -> bool:
    return "|" in line and not line.strip("|-:–—= \t") and ("--" in line or "|-" in line or ":-" in line)


def _cells(line: str) -> list[str]:
    line = line.removeprefix("|").removesuffix("|")
    cells = re.split(r"(?<!\\)\|", line) if "\\|" in line else line.split("|")
    return [cell.strip() for cell in cells]


def _likelihood(row: Row) -> int:
    agent, branch = agent_cell(row), row.get("branch", "")
    return (
        2 * bool(meaning(row.get("status", "")))
        + bool(re.fullmatch(r"[\w`*][\w`*&/ -]{1,40}", agent))
        + ("agent" in agent[:40].lower())
        + (not branch or bool(ref(branch)))
    )
