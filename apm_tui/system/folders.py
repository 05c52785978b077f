"""Where our own files live. Only the user's folders can grant anything."""

import os
from pathlib import Path

OUR_FOLDER = ".apm-tui"


def user_config() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config")


def user_state() -> Path:
    return _user_folder("XDG_STATE_HOME", ".local/state")


def _user_folder(variable: str, usual: str) -> Path:
    """A relative path would lie in whichever project is open, so it is ignored, as XDG asks."""
    named = os.environ.get(variable, "")
    return (Path(named) if os.path.isabs(named) else Path.home() / usual) / "apm-tui"


def shipped(name: str) -> Path:
    """The `styles` or `templates` folder that came with the program."""
    return Path(__file__).parent.parent / name
