"""Commands that a project's files point to. None runs until the user agrees."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.model import Problem
from apm_tui.system.files import Files, Unreadable
from apm_tui.system.gates.environment import project_virtualenv
from apm_tui.system.json_text import load_json
from apm_tui.system.toml_text import load_toml

_SCRIPT_NAMES = {
    "tests": ("test", "tests", "test:unit"),
    "types": ("typecheck", "type-check", "types", "check-types"),
    "lint": ("lint",),
    "coverage": ("coverage", "test:coverage"),
    "dead code": ("knip", "deadcode"),
    "security": ("audit", "security"),
}
GATE_NAMES = tuple(_SCRIPT_NAMES)
_PYTHON_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
_PYTHON_TOOLS = (
    ("types", "mypy", "mypy ."),
    ("types", "pyright", "pyright"),
    ("lint", "ruff", "ruff check ."),
    ("lint", "flake8", "flake8"),
    ("coverage", "pytest-cov", "pytest --cov"),
    ("dead code", "vulture", "vulture ."),
    ("security", "bandit", "bandit -r ."),
    ("security", "pip-audit", "pip-audit"),
)
_BY_FILE = {
    "Cargo.toml": {"tests": "cargo test", "types": "cargo check", "lint": "cargo clippy"},
    "go.mod": {"tests": "go test ./...", "lint": "go vet ./...", "coverage": "go test -cover ./..."},
    "gradlew": {"tests": "./gradlew test"},
    "pom.xml": {"tests": "mvn -B test"},
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_TESTS_TO_SAMPLE = 5


class Suggestion(NamedTuple):
    name: str
    command: str
    file: str


def suggest(checkout: Path, main: Path) -> tuple[dict[str, Suggestion], list[Problem]]:
    """By gate name, with the files that could not be read.

    What a project defines for itself comes before a language's usual command.
    """
    files = Files(checkout)
    names = {entry.name for entry in files.listing(".")}
    has_virtualenv = project_virtualenv(checkout, main) is not None
    found: dict[str, Suggestion] = {}
    for suggestion in (
        *_make(files, names),
        *_node(files, names),
        *_python(files, names, has_virtualenv),
        *_usual(files, names),
    ):
        found.setdefault(suggestion.name, suggestion)
    return found, [problem for problem in files.take_problems() if problem.level == "fail"]


def _make(files: Files, names: set[str]) -> Iterator[Suggestion]:
    for file in sorted(names & {"Makefile", "makefile", "GNUmakefile"}):
        targets = re.findall(r"(?m)^([\w-]++) *+:(?!=)", files.text(file) or "")
        for gate, wanted in _SCRIPT_NAMES.items():
            yield from (Suggestion(gate, f"make {target}", file) for target in wanted if target in targets)


def _node(files: Files, names: set[str]) -> Iterator[Suggestion]:
    package = files.parsed("package.json", _scripts)
    scripts = package.value if package else {}
    manager = next((tool for lock, tool in _NODE_LOCKS.items() if lock in names), "npm")
    for gate, wanted in _SCRIPT_NAMES.items():
        for script in wanted:
            if script in scripts and "no test specified" not in str(scripts[script]):
                verb = "" if script == "test" and manager != "bun" else "run "
                yield Suggestion(gate, f"{manager} {verb}{script}", "package.json")
    if "tsconfig.json" in names:
        yield Suggestion("types", "tsc --noEmit", "tsconfig.json")


def _scripts(text: str) -> dict[str, object]:
    package = load_json(text)
    if not isinstance(package, dict):
        raise Unreadable("is not a JSON object")
    scripts = package.get("scripts") or {}
    if not isinstance(scripts, dict):
        raise Unreadable("has `scripts` that are not a JSON object")
    return scripts


def _python(files: Files, names: set[str], has_virtualenv: bool) -> Iterator[Suggestion]:
    settings = {name: files.text(name) or "" for name in _PYTHON_SETTINGS if name in names}
    files.parsed("pyproject.toml", load_toml)  # for its Problem: a search of the text finds tools even so
    runner = next((f"{tool} run " for tool in ("uv", "poetry") if f"{tool}.lock" in names), "")
    prefix = "" if has_virtualenv else runner

    def mention(tool: str) -> str:
        own = names & {f"{tool}.ini", f".{tool}.ini", f"{tool}.toml", f".{tool}.toml", f".{tool}"}
        return min(own or {name for name, text in settings.items() if tool in text}, default="")

    tests = _python_tests(files)
    if file := mention("pytest") or ("conftest.py" if "conftest.py" in names else ""):
        yield Suggestion("tests", f"{prefix}pytest", file)
    elif tests and all("TestCase" in (files.text(test) or "") for test in tests):
        python = "python" if has_virtualenv or prefix or sys.platform == "win32" else "python3"
        folder = tests[0].rpartition("/")[0]
        arguments = f"discover -s {folder}" if folder else "discover"
        arguments = "manage.py test" if "manage.py" in names else f"-m unittest {arguments}"
        yield Suggestion("tests", f"{prefix}{python} {arguments}", tests[0])
    elif tests:
        yield Suggestion("tests", f"{prefix}pytest", tests[0])
    for gate, tool, command in _PYTHON_TOOLS:
        if file := mention(tool):
            yield Suggestion(gate, prefix + command, file)


def _python_tests(files: Files) -> list[str]:
    paths = (folder + entry.name for folder in ("tests/", "test/", "") for entry in files.listing(folder))
    return [path for path in paths if re.search(r"(?:(?:^|/)test_\w*|_test)\.py$", path)][:_TESTS_TO_SAMPLE]


def _usual(files: Files, names: set[str]) -> Iterator[Suggestion]:
    for file, commands in _BY_FILE.items():
        if file in names:
            yield from (Suggestion(gate, command, file) for gate, command in commands.items())
    if "pubspec.yaml" in names:
        tool = "flutter" if "sdk: flutter" in (files.text("pubspec.yaml") or "") else "dart"
        yield Suggestion("tests", f"{tool} test", "pubspec.yaml")
        yield Suggestion("lint", f"{tool} analyze", "pubspec.yaml")
