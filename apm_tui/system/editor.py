"""The user's editor, opened on a line of a file."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from apm_tui.core.errors import Refusal

_AT_LINE = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), ("--goto", "{path}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), ("{path}:{line}",)),
    **dict.fromkeys(
        ("idea", "pycharm", "webstorm", "goland", "kate", "mate"), ("--line", "{line}", "{path}")
    ),
    **dict.fromkeys(("notepad", "open", "xdg-open"), ("{path}",)),
    "notepad++": ("-n{line}", "{path}"),
}
_USUAL = ("+{line}", "{path}")
_SPECIAL_TO_CMD = set('&|<>^%!"()\r\n')


def editor_command(directory: Path, name: str, line: int) -> list[str]:
    """The path is absolute, so that no file name reads as an option."""
    path = (directory / name).resolve()
    if not path.is_relative_to(directory.resolve()):
        raise Refusal(f"{name} is a link that leads out of the work")
    if not path.is_file():
        raise Refusal(f"{name} is not a file in {directory}")
    program, *options = _editor()
    found = shutil.which(os.path.expanduser(program))
    if not found:
        raise Refusal(f"Your editor, {program}, was not found")
    # Windows runs these through cmd.exe, whatever we ask.
    if found.lower().endswith((".cmd", ".bat")) and not _SPECIAL_TO_CMD.isdisjoint(str(path)):
        raise Refusal(f"{program} is a batch file, which would read {name} as a command")
    words = _AT_LINE.get(Path(program).stem.lower(), _USUAL)
    return [found, *options, *(word.format(path=path, line=line) for word in words)]


def run_editor(command: list[str]) -> str:
    """Gives what went wrong, if anything. It does not raise, since the terminal is on loan."""
    try:
        code = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"Your editor did not start: {error}"
    return f"Your editor ended with code {code}" if code else ""


def _editor() -> list[str]:
    setting = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip()
    if not setting:
        raise Refusal("Set $EDITOR to open files from here")
    if os.path.isfile(setting):
        return [setting]
    try:
        return [word.strip('"') for word in shlex.split(setting, posix=os.name != "nt")]
    except ValueError as error:
        raise Refusal(f"$EDITOR cannot be read: {error}") from error
