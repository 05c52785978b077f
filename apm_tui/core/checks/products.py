"""Telling what a test run makes from what an author writes, by a file's name and the command."""

import re
from collections.abc import Collection

from apm_tui.core.checks.paths import is_fixture, suffix
from apm_tui.core.checks.source import language_of
from apm_tui.core.patch import is_generated
from apm_tui.core.secrets import is_secret_file

_TOOL_FOLDER = (
    r"(?:^|/)(?:__pycache__|node_modules|htmlcov|lcov-report|test-results|playwright-report|[^/]+\.egg-info"
    r"|\.(?:\w*_?cache|venv|tox|nox|hypothesis|nyc_output|gradle|dart_tool|next|turbo|vite|svelte-kit))/"
)
_TOOL_FILE = (
    r"(?:^|/)(?:\.coverage(?:\..*)?|\.eslintcache|\.DS_Store|lcov\.info"
    r"|(?:coverage(?:-final)?|junit|TEST-[^/]+)\.(?:xml|json))$"
    r"|\.(?:pyc|log|lcov|tsbuildinfo|profraw|gcda|tmp|pid)$"
)
# Deeper down, a project may keep code under these names.
_OUTPUT_FOLDER = r"^(?:build|dist|target|coverage|venv)/|^(?:out|reports?|logs?|te?mp)/.*\.(?:json|xml|html)$"
_OUTPUT_NAME = r"(?i)(?:^|[\W_])(?:reports?|results?|out(?:put)?|coverage|cache|marker|ran)(?:[\W_]|$)"
_WRITTEN_SUFFIXES = (
    "md mdx rst adoc html css scss less sql prisma graphql proto json jsonc yaml yml toml ini cfg conf "
    "properties xml gradle tf mod svg astro ex exs erl scala lua r pl hs clj zig ps1 bat ipynb j2"
)
_WRITTEN_NAME = r"(?i)^(?:(?:docker|make|gem|just|proc)file|requirements.*|cmakelists.txt|\..*(?:rc|ignore))$"
_WRITES_TO = r"""(?:>|\b(?:tee|rm)(?: -\w+)* |\b(?:open|Path)\()\s*["']?"""


def is_product(path: str) -> bool:
    """A cache, a report or a log, which nobody writes by hand."""
    return not is_fixture(path) and bool(re.search(_TOOL_FOLDER, path) or re.search(_TOOL_FILE, path))


def is_incidental(path: str) -> bool:
    """A file that often lies uncommitted beside a Task's work. The Planner writes the Rules files."""
    return is_product(path) or path in ("CLAUDE.md", "AGENTS.md", "GEMINI.md")


def made_by_run(
    command: str, *, new: Collection[str], edited: Collection[str], committed: bool, habitual: Collection[str]
) -> set[str]:
    """Which of the files that changed during a run are its own. The rest stay the agent's.

    `committed`: the branch moved meanwhile. `habitual`: what this command's last run changed too.
    """
    sure = {path for path in new if is_product(path) or _is_named(path, command, "")}
    sure |= {path for path in edited if is_product(path) or _is_named(path, command, _WRITES_TO)}
    likely = {path for path in new if not _looks_written(path)}
    likely |= {path for path in (*new, *edited) if is_generated(path)}
    likely |= {path for path in (*new, *edited) if path in habitual and not language_of(path)}
    agent_at_work = committed or any(map(_looks_written, {*new, *edited} - sure - likely))
    return sure if agent_at_work else sure | likely


def _looks_written(path: str) -> bool:
    name = path.rpartition("/")[2]
    if is_secret_file(path) or is_fixture(path):
        return True
    if re.search(_OUTPUT_FOLDER, path):
        return False
    if suffix(path) in ("json", "xml", "html") and re.search(_OUTPUT_NAME, name) and "/" not in path:
        return False
    known = language_of(path) or suffix(path) in _WRITTEN_SUFFIXES.split()
    return bool(known or re.search(_WRITTEN_NAME, name))


def _is_named(path: str, command: str, lead: str) -> bool:
    return path in command and bool(
        re.search(rf"{lead}(?<![\w./-])(?:\./)?{re.escape(path)}(?![\w./-])", command)
    )
