"""Rich's Markdown, made to keep every word that an agent wrote and to wear the palette."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import BlockQuote, CodeBlock, Heading, HorizontalRule, ListItem, Markdown
from rich.segment import Segment
from rich.text import Text
from rich.theme import Theme

from apm_tui.core.text import CONTROLS
from apm_tui.ui.kit.paint import Palette, Row, Span, wrap
from apm_tui.ui.kit.strip import Strip

DEEPEST = 20
_ROLES = {
    "h1": "accent bold underline",
    "h2": "accent bold",
    "h3": "special bold",
    "h4": "bold",
    "h5": "muted bold",
    "h6": "muted italic",
    "code": "info",
    "code_block": "bar",
    "block_quote": "muted italic",
    "hr": "frame",
    "item.bullet": "accent",
    "link": "accent underline",
    "link_url": "muted",
}
_INLINE_ROLES = {"strong": "bold", "em": "italic", "s": "strike", "a": _ROLES["link"]}


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """An address is only ever read, so it is not percent-encoded."""
        return url


# Each rule that is off would swallow text: <Name>, `[a]: b`, or the `---` under a line of frontmatter.
_PARSER = _Parser("commonmark", {"html": False, "maxNesting": DEEPEST}).enable("strikethrough")
_PARSER.disable(["autolink", "code", "image", "lheading", "reference"])


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "default"
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain.rstrip(), "markdown.code")


class _Rule(HorizontalRule):
    new_line = True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text("─" * options.max_width, "markdown.hr")


class _Quote(BlockQuote):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inner = options.update(width=options.max_width - 2)
        for line in console.render_lines(self.elements, inner, style=self.style):
            yield from (Segment("▎ ", console.get_style("markdown.hr")), *line, Segment.line())


class _Item(ListItem):
    marker = "•"

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> "_Item":
        item = cls()
        # The author's own number, since text elsewhere refers to it; a plus may mean "added".
        item.marker = "•" if token.markup in "-*" else token.info + token.markup
        return item

    def render_bullet(self, console: Console, options: ConsoleOptions) -> RenderResult:
        marker, style = f"{self.marker} ", console.get_style("markdown.item.bullet")
        inner = options.update(width=options.max_width - len(marker))
        for line in console.render_lines(self.elements, inner, style=self.style) or [[]]:
            yield from (Segment(marker, style), *line, Segment.line())
            marker = " " * len(marker)

    def render_number(
        self, console: Console, options: ConsoleOptions, number: int, last_number: int
    ) -> RenderResult:
        return self.render_bullet(console, options)


class _Prose(Markdown):
    elements = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "hr": _Rule,
        "blockquote_open": _Quote,
        "list_item_open": _Item,
    }

    def __init__(self, tokens: list[Token]) -> None:
        # Rich's own constructor builds a new parser each time, which costs more than drawing a block.
        self.parsed = tokens
        self.style, self.justify, self.hyperlinks = "none", None, False
        self.code_theme = self.inline_code_theme = ""
        self.inline_code_lexer = None


def draw_prose(text: str, width: int, palette: Palette) -> list[Strip]:
    tokens = _parse(text)
    if not tokens or _too_deep(tokens, width):
        return [palette.line(row, width) for line in text.split("\n") for row in wrap([(line, "")], width)]
    console = _console(palette)
    lines = console.render_lines(_Prose(tokens), console.options.update(width=width), style=palette.style(""))
    strips = [Strip(line) for line in lines]
    return strips if strips and strips[0].text.strip() else strips[1:]


def inline(text: str) -> Row:
    """The spans of one line, such as a table's cell."""
    spans: list[Span] = []
    roles: list[str] = []
    address = ""
    for token in _kept(_PARSER.parseInline(text)[0]):
        if token.nesting > 0:
            roles.append(_INLINE_ROLES[token.tag])
            address = str(token.attrs.get("href", address))
        elif token.nesting < 0:
            roles.pop()
            spans += [(f" ({address})", _ROLES["link_url"])] if token.tag == "a" else []
        else:
            spans.append((token.content, " ".join([*roles, _ROLES["code"]] if token.tag else roles)))
    return spans


@lru_cache(maxsize=2)
def _console(palette: Palette) -> Console:
    theme = Theme({f"markdown.{name}": palette.style(roles) for name, roles in _ROLES.items()})
    return Console(theme=theme, width=80, height=25, legacy_windows=False)


def _parse(text: str) -> list[Token]:
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.children:
            token.children = _kept(token)
    return tokens


def _kept(line: Token) -> list[Token]:
    """Its tokens, with line breaks kept, and `__init__`, `2*3*4` and `src/**/*.py` left as written."""
    kept: list[Token] = []
    literal: list[bool] = []
    for token in line.children or ():
        if token.tag in ("strong", "em"):
            if token.nesting > 0:
                before = kept[-1].content[-1:] if kept else ""
                literal.append(
                    token.markup == "__" or before == "/" or (before.isascii() and before.isalnum())
                )
            if literal[-1] if token.nesting > 0 else literal.pop():
                token = Token("text", "", 0, content=token.markup)
        elif token.type == "softbreak":
            token.type = "hardbreak"
        token.content = CONTROLS.sub("", token.content)
        kept.append(token)
    return kept


def _too_deep(tokens: list[Token], width: int) -> bool:
    """Whether nesting would make the parser drop text, or leave it no room."""
    margin = 0
    margins: list[int] = []
    for token in tokens:
        if token.tag in ("li", "blockquote"):
            if token.nesting > 0:
                margins.append(len(token.info) + 2)
            else:
                margins.pop()
            margin = max(margin, sum(margins))
    return margin > width * 2 // 3 or max(token.level for token in tokens) >= DEEPEST - 1
