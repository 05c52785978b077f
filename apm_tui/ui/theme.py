"""A palette as a Textual theme, for the one widget of Textual's that we use: the text box."""

from textual.theme import Theme

from apm_tui.ui.kit.paint import Palette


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
