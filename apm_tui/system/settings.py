"""The user's and the project's TOML settings."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from apm_tui.core.errors import UsageError
from apm_tui.core.model import Problem
from apm_tui.system.files import Files
from apm_tui.system.folders import user_config
from apm_tui.system.toml_text import load_toml

PROJECT_FILE = ".apm-tui.toml"
# A project's file may be a stranger's, so it holds nothing that acts without the user's consent.
_PROJECT_SETTINGS = ("system", "prefix", "gates", "repositories")

Table = Mapping[str, Any]


class Settings(NamedTuple):
    system: str = ""
    prefix: str = ""
    theme: str = "dark"
    gate_timeout: float = 600
    run_on_arrival: bool = False
    bell: bool = False
    terminal_title: bool = True
    desktop_notifications: bool = False
    silent_minutes: float = 30
    keys: Mapping[str, list[str]] = {}
    programs: Mapping[str, Mapping[str, list[str]]] = {}
    gates: Mapping[str, Mapping[str, str]] = {}  # repository, then gate name, then command
    project_gates: Mapping[str, Mapping[str, str]] = {}  # the same, but each needs consent
    problems: tuple[Problem, ...] = ()


class _Rule:
    def __init__(self, accepts: Callable[[Any], bool], expected: str, inside: "_Rule | None" = None) -> None:
        self.accepts = accepts
        self.expected = expected
        self.inside = inside  # for each value of a table


def _one_of(*choices: str) -> _Rule:
    return _Rule(lambda value: value in choices, "one of " + ", ".join(f'"{one}"' for one in choices))


def _table_of(rule: _Rule) -> _Rule:
    return _Rule(lambda value: isinstance(value, dict), "a table", rule)


_TEXT = _Rule(lambda value: isinstance(value, str), "text")
_FLAG = _Rule(lambda value: isinstance(value, bool), "true or false")
_NUMBER = _Rule(lambda value: type(value) in (int, float) and 0 < value < 1e9, "a number above 0")
_TEXTS = _Rule(
    lambda value: all(map(_TEXT.accepts, value if isinstance(value, list) else [value])),
    "text or a list of texts",
)
_RULES = {
    "prefix": _one_of("/", "$", "@"),
    "theme": _one_of("dark", "light"),
    "gate_timeout": _NUMBER,
    "run_on_arrival": _FLAG,
    "bell": _FLAG,
    "terminal_title": _FLAG,
    "desktop_notifications": _FLAG,
    "silent_minutes": _NUMBER,
    "keys": _table_of(_TEXTS),
    "programs": _table_of(_table_of(_TEXTS)),
    "gates": _table_of(_TEXT),
    "repositories": _table_of(_table_of(_TEXT)),
}


def load_settings(root: Path, systems: Sequence[str] = ()) -> Settings:
    """A wrong user file stops us. A wrong project file is a Problem, since a clone may bring one."""
    rules = _RULES | {"system": _one_of(*systems) if systems else _TEXT}
    files = Files(root)
    parsed = files.parsed(PROJECT_FILE, load_toml)
    problems = files.take_problems()
    project: dict[str, Any] = {}
    for name, value in (parsed.value if parsed else {}).items():
        if fault := _fault(name, value, rules, in_project=True):
            problems.append(Problem(PROJECT_FILE, None, fault))
        else:
            project[name] = value
    project_gates = _take_gates(project)
    user = _user_settings(root, rules)
    gates = _take_gates(user)
    keys = _as_lists(user.pop("keys", {}))
    programs = {name: _as_lists(program) for name, program in user.pop("programs", {}).items()}
    return Settings(
        **project | user,
        keys=keys,
        programs=programs,
        gates=gates,
        project_gates=project_gates,
        problems=tuple(problems),
    )


def _user_settings(root: Path, rules: Mapping[str, _Rule]) -> dict[str, Any]:
    path = (user_config() / "config.toml").resolve()
    files = Files(path.parent)
    parsed = files.parsed(path.name, load_toml)
    for problem in files.take_problems():
        raise UsageError(f"{path} {problem.text}")
    settings = dict(parsed.value) if parsed else {}
    workspaces = settings.pop("workspaces", {})
    if not isinstance(workspaces, dict):
        raise UsageError(f"{path}: `workspaces` must hold one table per folder")
    _require_right(path, settings, rules, "")
    for folder, table in workspaces.items():
        place, name = os.path.expanduser(folder), f'workspaces."{folder}"'
        # A relative path would name whichever project happens to be open.
        if not isinstance(table, dict) or not os.path.isabs(place):
            raise UsageError(f"{path}: `{name}` must be a table, named by a folder's full path")
        _require_right(path, table, rules, f" in [{name}]")
        if os.path.realpath(place) == os.path.realpath(root):
            settings = _merged(settings, table)
    return settings


def _require_right(path: Path, table: Table, rules: Mapping[str, _Rule], where: str) -> None:
    for name, value in table.items():
        if fault := _fault(name, value, rules, in_project=False):
            raise UsageError(f"{path}{where}: {fault}")


def _merged(under: Table, over: Table) -> dict[str, Any]:
    return {**under} | {
        name: _merged(under.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in over.items()
    }


def _fault(name: str, value: object, rules: Mapping[str, _Rule], *, in_project: bool) -> str:
    if name not in rules and name != "workspaces":
        from difflib import get_close_matches

        near = get_close_matches(name, rules, 1)
        return f"`{name}` is not a setting" + (f"; did you mean `{near[0]}`?" if near else "")
    if in_project and name not in _PROJECT_SETTINGS:
        return f"`{name}` is ignored: only your own config.toml can set it"
    return _breach(name, value, rules[name]) if name in rules else f"`{name}` cannot be nested"


def _breach(name: str, value: Any, rule: _Rule) -> str:
    if not rule.accepts(value):
        return f"`{name}` must be {rule.expected}"
    if not rule.inside:
        return ""
    breaches = (_breach(f"{name}.{key}", inner, rule.inside) for key, inner in value.items())
    return next(filter(None, breaches), "")


def _take_gates(settings: dict[str, Any]) -> dict[str, dict[str, str]]:
    """`gates` holds for every repository and is filed under "*"; `repositories` names folders."""
    return {"*": settings.pop("gates", {}), **settings.pop("repositories", {})}


def _as_lists(table: Table) -> dict[str, list[str]]:
    return {name: [value] if isinstance(value, str) else value for name, value in table.items()}
