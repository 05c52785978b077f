"""The one way that we run git to read the agents' repositories."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from apm_tui.core.errors import Failure

_TIMEOUT_SECONDS = 120
# These say where git and the user's own settings are. Any other could point git at something else.
_INHERITED = ("GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_GUARDS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
NO_USER_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    settings: Mapping[str, str] | None = None,
    accept: Collection[int] = (0,),
) -> bytes:
    """What git printed. Raises Failure, with git's reason, for an exit code that is not accepted."""
    import subprocess

    chosen = {**(settings or {}), **_SETTINGS}
    options = [word for name, value in chosen.items() for word in ("-c", f"{name}={value}")]
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _INHERITED
    }
    try:
        done = subprocess.run(
            ["git", *options, "-C", str(folder), *arguments],
            input=stdin,
            env={**inherited, **_GUARDS, **(variables or {})},
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except FileNotFoundError as error:
        raise Failure("git is not installed, or is not on the PATH") from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f"git {arguments[0]} did not finish in {_TIMEOUT_SECONDS} seconds") from error
    except (OSError, ValueError) as error:
        raise Failure(f"git could not be started: {error}") from error
    if done.returncode not in accept:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit {done.returncode}"]
        reason = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise Failure(f"git {arguments[0]} failed: {reason.removeprefix('fatal: ')}")
    return done.stdout


def tracks(folder: Path, path: str) -> bool:
    """Whether git tracks anything at this path, in any letter case. False where there is no git."""
    if not any((parent / ".git").exists() for parent in (folder, *folder.resolve().parents)):
        return False
    try:
        return bool(git(folder, "ls-files", "--", f":(icase,literal){path}"))
    except Failure:
        return False


def fields(output: bytes) -> list[str]:
    """The records of a command run with -z."""
    return os.fsdecode(output).split("\0")[:-1]


def records(items: Iterable[str], end: str = "\0") -> bytes:
    return os.fsencode("".join(item + end for item in items))
