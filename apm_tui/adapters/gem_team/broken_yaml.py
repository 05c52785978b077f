"""Reads by indentation alone what a YAML parser refuses: tabs, backticks, `: ` in unquoted text."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from apm_tui.core.text import indent_of
from apm_tui.system.files import MAX_NESTING, Unreadable
from apm_tui.system.yaml_text import TOO_DEEP, InvalidYaml, load_yaml

_DASH = re.compile(r"-(?:\s+|$)")
_KEY = re.compile(r"""(["']?)(\w[\w ./-]{0,80})\1:(?:\s+|$)""")
_FIELD = re.compile(r"[a-z][a-z_]*")
_PLAINLY_QUOTED = re.compile(r'"[^"\\]*"')
_BLOCK = re.compile(r"[|>][-+0-9]{0,2}\s*(?:#.*)?")


class _Node:
    """A key, or a dash when `key` is None, with the lines from `start` up to `end`."""

    def __init__(self, key: str | None, rest: str, column: int, start: int) -> None:
        self.key, self.rest, self.column = key, rest, column
        self.start = self.end = start
        self.under: list[_Node] = []
        # A list may stand at the column of its own key.
        self.depth = 2 * column + (key is None)


def read_by_lines(text: str) -> object:
    lines = [_untabbed(line) for line in text.split("\n")]
    root = _Node("", "", -1, -1)
    stack = [root]
    for node in _nodes(lines):
        if node.key and _slipped(node, stack):
            node.depth += 4
        while stack[-1].depth >= node.depth:
            stack.pop().end = node.start
        stack[-1].under.append(node)
        stack.append(node)
        if len(stack) > 2 * MAX_NESTING:
            raise Unreadable(TOO_DEEP, node.start + 1)
    for node in stack:
        node.end = len(lines)
    return dict(_pairs(root.under, lines))


def _slipped(node: _Node, stack: list[_Node]) -> bool:
    """A field at the column of its own dash, where no key can stand: one tab was meant as four spaces."""
    return any(dash.key is None and key.column < dash.column == node.column for key, dash in pairwise(stack))


def _untabbed(line: str) -> str:
    content = line.lstrip(" \t")
    return line[: len(line) - len(content)].replace("\t", "  ") + content.rstrip()


def _nodes(lines: list[str]) -> Iterator[_Node]:
    for number, line in enumerate(lines):
        column = indent_of(line)
        if dash := _DASH.match(line, column):
            yield _Node(None, line[dash.end() :], column, number)
            column = dash.end()
        if key := _KEY.match(line, column):
            yield _Node(key[2], line[key.end() :], column, number)


def _pairs(nodes: list[_Node], lines: list[str]) -> Iterator[tuple[str, object]]:
    for node in nodes:
        if node.key is None:
            continue
        # Fields indented under a finished value are its ragged neighbours.
        if node.under and _is_finished(node.rest) and _FIELD.fullmatch(node.under[0].key or ""):
            yield node.key, _scalar(node, lines[node.start + 1 : node.under[0].start])
            yield from _pairs(node.under, lines)
        else:
            yield node.key, _value(node, lines)


def _is_finished(rest: str) -> bool:
    if not rest or rest[0] in "#|>":
        return False
    if rest[0] in "\"'":
        return rest.replace('\\"', "").count(rest[0]) % 2 == 0
    return {"[": "]", "{": "}"}.get(rest[0], "") in rest


def _value(node: _Node, lines: list[str]) -> object:
    holds_key = node.under and node.under[0].start == node.start
    if not holds_key and not (node.under and node.rest[:1] in ("", "#")):
        return _scalar(node, lines[node.start + 1 : node.end])
    if node.under[0].key is not None:
        return dict(_pairs(node.under, lines))
    return [_value(inner, lines) for inner in node.under if inner.key is None]


def _scalar(node: _Node, following: list[str]) -> object:
    own = [line for line in following if line[: node.column + 1].strip() in ("", "]", "}")]
    if _BLOCK.fullmatch(node.rest):
        return textwrap.dedent("\n".join(own))
    parts = (line.strip() for line in (node.rest, *own))
    written = " ".join(part for part in parts if part and not part.startswith("# "))
    if not written.startswith(('"', "'", "[", "{")):
        return written.partition(" # ")[0].rstrip()
    if _PLAINLY_QUOTED.fullmatch(written):  # most are, and a parser for each would triple the time
        return written[1:-1]
    try:
        return load_yaml(written)
    except InvalidYaml:
        if written[0] == "[" and written[-1] == "]":
            return [item.strip(" \"'") for item in written[1:-1].split(",")]
        return written[1:-1] if written[0] == written[-1] else written
