"""Agent programs: the patterns that describe one, and how to tell it from a process's arguments."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from apm_tui.core.errors import UsageError

EVERY_PROGRAM = "all"

Patterns = tuple[re.Pattern[str], ...]
Tables = Mapping[str, Mapping[str, Sequence[str]]]

_SHELLS = ("sh", "ash", "bash", "csh", "dash", "elvish", "fish", "ksh", "nu", "pwsh", "tcsh", "xonsh", "zsh")
_INTERPRETERS = ("bun", "deno", "node", "nodejs", "perl", "pypy", "python", "ruby", "tsx")
_CODE_OPTIONS = ("-c", "-lc", "-ic", "-e", "--eval", "-p", "--print")
_VALUE_OPTIONS = ("-W", "-X", "-r", "--require", "--import", "--loader", "--rcfile")
_EXTENSIONS = (".exe", ".js", ".mjs", ".cjs", ".py")


class Program(NamedTuple):
    """programs.toml says what each kind of pattern means."""

    name: str
    bracketed_paste: bool = False
    process: Patterns = ()
    prompt: Patterns = ()
    hint: Patterns = ()
    placeholder: Patterns = ()
    history: Patterns = ()
    busy: Patterns = ()
    busy_title: Patterns = ()
    dialog: Patterns = ()
    dialog_title: Patterns = ()


_KEYS = ("paste", *Program._fields[2:])


def build_programs(*sources: Tables) -> list[Program]:
    """Later sources add patterns and programs to earlier ones."""
    merged: dict[str, dict[str, Patterns]] = {}
    for source in sources:
        for name, table in source.items():
            patterns = merged.setdefault(name, {"process": (re.compile(re.escape(name)),)})
            for key, texts in table.items():
                patterns[key] = patterns.get(key, ()) + _compiled(f"programs.{name}.{key}", key, texts)
    shared = merged.pop(EVERY_PROGRAM, {}) | {"process": ()}
    programs = []
    for name, patterns in merged.items():
        paste, *rest = (patterns.get(key, ()) + shared.get(key, ()) for key in _KEYS)
        programs.append(Program(name, bool(paste), *rest))
    return programs


def _compiled(setting: str, key: str, texts: Sequence[str]) -> Patterns:
    if key not in _KEYS:
        raise UsageError(f"`{setting}` is not a setting; a program's keys are {', '.join(_KEYS)}")
    if key == "paste" and list(texts) != ["bracketed"]:
        raise UsageError(f'`{setting}` must be "bracketed"')
    patterns = []
    for text in texts:
        try:
            patterns.append(re.compile(text))
        except (re.error, OverflowError, RecursionError) as error:
            raise UsageError(f"`{setting}`: `{text}` is not a regular expression ({error})") from error
        if patterns[-1].match(""):
            raise UsageError(f"`{setting}`: `{text}` matches empty text, so it would match anything")
    return tuple(patterns)


def command_name(arguments: Sequence[str]) -> str:
    """`-zsh` and `/usr/bin/python3.12` are `zsh` and `python`."""
    name = arguments[0].rpartition("/")[2].strip() if arguments else ""
    return name.lstrip("-").rstrip("0123456789.").lower()


def is_shell(arguments: Sequence[str]) -> bool:
    return command_name(arguments) in _SHELLS


def recognise(arguments: Sequence[str], programs: Iterable[Program]) -> Program | None:
    """Only the executable or the script that it runs counts: `vim claude` is an editor."""
    paths = [] if is_shell(arguments) else list(arguments[:1])
    if command_name(arguments) in _SHELLS + _INTERPRETERS:
        paths.append(_script(arguments[1:]))
    endings = [ending for path in paths for ending in _endings(path.strip())]
    for program in programs:
        if any(pattern.fullmatch(ending) for pattern in program.process for ending in endings):
            return program
    return None


def _script(arguments: Sequence[str]) -> str:
    words = iter(arguments)
    for word in words:
        if word in _CODE_OPTIONS:
            break
        if word in _VALUE_OPTIONS:
            next(words, None)
        elif not word.startswith("-") and word != "run":
            return word
    return ""


def _endings(path: str) -> list[str]:
    bare = path.rpartition(".")[0] if path.endswith(_EXTENSIONS) else path
    folders = (path.split("/"), bare.split("/"))
    return ["/".join(parts[start:]) for parts in folders for start in range(len(parts))]
