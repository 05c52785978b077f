"""Commands suggested from a project's files."""

import pytest

from apm_tui.system.gates.suggestions import suggest


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"README.md": ""}, {}),
        (
            {"pyproject.toml": "[tool.pytest]\n[tool.ruff]\n[tool.mypy]", "uv.lock": ""},
            {"tests": "uv run pytest", "types": "uv run mypy .", "lint": "uv run ruff check ."},
        ),
        (
            {"tests/test_a.py": "class A(unittest.TestCase): ...", ".venv/pyvenv.cfg": ""},
            {"tests": "python -m unittest discover -s tests"},
        ),
        (
            {"package.json": '\ufeff{"scripts": {"test": "vitest", "lint": "eslint"}}', "pnpm-lock.yaml": ""},
            {"tests": "pnpm test", "lint": "pnpm run lint"},
        ),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, {}),
        ({"package.json": "[1"}, {}),
        (
            {"Cargo.toml": "", "Makefile": "lint := 1\ntest: build\n\tcargo test\n"},
            {"tests": "make test", "types": "cargo check", "lint": "cargo clippy"},
        ),
        (
            {"go.mod": ""},
            {"tests": "go test ./...", "lint": "go vet ./...", "coverage": "go test -cover ./..."},
        ),
    ],
)
def test_suggestions(tmp_path, files, expected):
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    assert {name: one.command for name, one in suggest(tmp_path, tmp_path).items()} == expected
