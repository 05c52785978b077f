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
    suggestions, unread = suggest(tmp_path, tmp_path)
    assert {name: one.command for name, one in suggestions.items()} == expected
    assert unread == []


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("package.json", b'{"scripts": {', "is not valid JSON"),
        ("package.json", b"[]", "is not a JSON object"),
        ("package.json", b'{"scripts": ["test"]}', "`scripts`"),
        ("package.json", b"[" * 100, "more than 64 deep"),
        ("pyproject.toml", b"[tool.pytest\n", "is not valid TOML"),
        ("Makefile", b"test:\0", "is not text"),
        pytest.param("Makefile", b"test: " + b"a" * 200_000, "the limit is", id="a long line"),
        ("setup.cfg", b"\0", "is not text"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "go.mod").touch()
    suggestions, (problem,) = suggest(tmp_path, tmp_path)
    assert problem.path == name
    assert cause in problem.text
    assert suggestions["lint"].command == "go vet ./..."


def test_a_stray_byte_in_a_comment_costs_nothing(tmp_path):
    (tmp_path / "Makefile").write_bytes(b"# caf\xe9\ntest:\n")
    suggestions, unread = suggest(tmp_path, tmp_path)
    assert (suggestions["tests"].command, unread) == ("make test", [])
