"""Commands that a Plan or a log names, as candidates for a gate."""

import re

_PROGRAMS = (
    r"(?:[A-Z_]+=\S+ +)*"
    r"(?:(?:pytest|tox|nox|mypy|pyright|ruff|flake8|tsc|eslint|vitest|jest|rspec|make)(?: |$)"
    r"|(?:python3?|uv|poetry|npm|npx|pnpm|yarn|bun|deno|node|cargo|go|just|mvn|gradle|dotnet|flutter|dart"
    r"|swift|bundle|bash|sh|cd) \S|\./[\w/-]+(?:\.sh)?(?: |$))"
)
_PURPOSES = {
    "tests": r"test|jest|rspec|\b[tn]ox\b",
    "types": r"mypy|pyright|\btsc\b|type-?check",
    "lint": r"lint|ruff|flake8|clippy|\bvet\b|analyze",
}


def commands_in(markdown: str) -> list[str]:
    return [span for span in re.findall(r"`([^`\n]{1,300})`", markdown) if re.match(_PROGRAMS, span)]


def purpose_of(command: str) -> str:
    return next((name for name, words in _PURPOSES.items() if re.search(words, command)), "validation")
