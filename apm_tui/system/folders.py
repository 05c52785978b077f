"""Where our own files live. Only the user's folders can grant anything."""

import os
from pathlib import Path

OUR_FOLDER = ".apm-tui"


def user_config() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "apm-tui"


def user_state() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "apm-tui"


def shipped(name: str) -> Path:
    """The `styles` or `templates` folder that came with the program."""
    return Path(__file__).parent.parent / name
