"""Textual's side of our looks: its themes, and a last guard on what reaches the terminal."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from apm_tui.core.text import CONTROLS
from apm_tui.ui.kit.paint import Palette


class StripControls(LineFilter):
    """Our own rows are clean already; this covers Textual's widgets and any slip of ours."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        if all(segment.text.isprintable() for segment in segments):
            return segments
        return [Segment(CONTROLS.sub("", text), style) for text, style, _ in segments]


def theme_for(palette: Palette) -> Theme:
    def colour(role: str, background: bool = False) -> str | None:
        style = palette.style(role)
        chosen = style.bgcolor if background else style.color
        return chosen.name if chosen else None

    return Theme(
        f"apm-{palette.name}",
        primary=colour("accent") or "white",
        foreground=colour("text"),
        background=colour("text", background=True),
        surface=colour("selected", background=True),
        dark=palette.name != "light",
        variables={"input-cursor-text-style": "reverse"} if palette.name == "plain" else {},
    )
