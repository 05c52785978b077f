"""The least that a Textual program can be. Its start is the unit B."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Bare(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("A bare screen")


if __name__ == "__main__":
    Bare().run()
