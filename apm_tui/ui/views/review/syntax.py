"""Syntax roles for the rows in view, a few dozen at a time."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from apm_tui.ui.kit.paint import Row, Span
from apm_tui.ui.views.review.outline import Lines

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_CHUNK = 24
_LOOK_BACK = 200  # rows searched for a string or comment that is still open
_LONGEST = 400  # some lexers take quadratic time over a line
_ROLES = {
    "Token.Comment": "muted italic",
    "Token.Comment.Preproc": "special",
    "Token.Comment.PreprocFile": "info",
    "Token.Generic.Heading": "accent bold",
    "Token.Generic.Subheading": "accent bold",
    "Token.Generic.Strong": "bold",
    "Token.Keyword": "special",
    "Token.Keyword.Constant": "warn",
    "Token.Keyword.Type": "accent",
    "Token.Literal.Number": "warn",
    "Token.Literal.String": "info",
    "Token.Literal.String.Escape": "warn",
    "Token.Literal.String.Interpol": "warn",
    "Token.Name.Attribute": "accent",
    "Token.Name.Builtin": "accent",
    "Token.Name.Builtin.Pseudo": "italic",
    "Token.Name.Class": "warn",
    "Token.Name.Decorator": "warn",
    "Token.Name.Exception": "warn",
    "Token.Name.Function": "accent",
    "Token.Name.Tag": "accent",
    "Token.Operator.Word": "special",
}
# Endings that several of Pygments' lexers claim.
_LIKELIEST = {"*.sql": "SQL", "*.m": "Objective-C", "*.pl": "Perl", "*.pm": "Perl", "*.gd": "GDScript"}


class Syntax:
    """A file is plain until `load` has fetched its lexer, which is too slow to do while painting."""

    def __init__(self) -> None:
        self.wanted: set[str] = set()
        self._lexers: dict[str, Lexer | None] = {}
        self._chunk = lru_cache(maxsize=64)(self._lex)

    def spans(self, path: str, lines: Lines, at: int) -> Row | None:
        if path not in self._lexers:
            self.wanted.add(path)
        lexer = self._lexers.get(path)
        absent = "+" if lines.signs[at] == "-" else "-"
        return self._chunk(lexer, lines, at - at % _CHUNK, absent).get(at) if lexer else None

    def load(self, paths: Iterable[str]) -> None:
        for path in paths:
            name = path.rpartition("/")[2]
            names = _names()
            language = names.get(name) or names.get("*." + name.rpartition(".")[2].lower())
            self._lexers[path] = _lexer(language) if language else None

    def _lex(self, lexer: "Lexer", lines: Lines, start: int, absent: str) -> dict[int, Row]:
        def side(first: int, last: int) -> dict[int, str]:
            rows = enumerate(lines.hunk.rows[first:last], first)
            return {at: row[1:] if len(row) <= _LONGEST else "" for at, row in rows if row[:1] != absent}

        texts = side(start, start + _CHUNK)
        above = list(side(max(0, start - _LOOK_BACK), start).values())
        from_top = start <= _LOOK_BACK and lines.hunk.new_start <= 1
        opener, closer = _open_at([*above, *texts.values()], len(above), from_top=from_top)
        rows: list[list[Span]] = [[]]
        for _, token, text in lexer.get_tokens_unprocessed("\n".join([opener, *texts.values(), closer, ""])):
            first, *others = text.split("\n")
            rows[-1].append((first, _role(token)))
            rows += [[(other, _role(token))] for other in others]
        # A lexer that drops or alters text must not change what the reviewer reads.
        lexed = zip(texts, rows[1:], strict=False)
        return {at: row for at, row in lexed if "".join(text for text, _ in row) == lines.hunk.rows[at][1:]}


def _open_at(texts: Sequence[str], start: int, *, from_top: bool) -> tuple[str, str]:
    """What opens a long string or comment that runs into `texts[start:]`, and what closes one left open."""
    quotes = [at for at, text in enumerate(texts) if text.count('"""') % 2]
    if quotes:
        inside = not from_top and _closes(texts, quotes[0])
        before = inside + sum(at < start for at in quotes)
        return '"""' * (before % 2), '"""' * ((inside + len(quotes)) % 2)
    starred = re.match(r"\s+\*(?:/|\s|$)", texts[start]) if start < len(texts) else None
    marks = [text.lstrip()[:2] for text in texts]
    commented = "/*" in marks or "*/" in marks
    return "/*" if starred and commented else "", "*/" if commented else ""


def _closes(texts: Sequence[str], at: int) -> bool:
    """Whether the first triple quote in sight looks like the end of a string."""
    before, _, after = (part.strip() for part in texts[at].partition('"""'))
    if after.strip("),"):
        return False
    lead = before or (texts[at - 1].rstrip() if at else "")
    return not re.search(r"[:=(,\[]\s*[rfb]{0,2}$", lead[-20:])


@cache
def _role(token: Any) -> str:
    return _ROLES.get(str(token)) or (_role(token.parent) if token.parent else "")


@cache
def _names() -> dict[str, str]:
    """Pygments' own lookup compiles a pattern for every language, and scans the installed packages."""
    from pygments.lexers import get_all_lexers

    languages = list(get_all_lexers(plugins=False))[::-1]
    return {pattern: name for name, _, patterns, _ in languages for pattern in patterns} | _LIKELIEST


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import find_lexer_class

    kind = find_lexer_class(language)
    return kind(startinline=True) if kind else None
