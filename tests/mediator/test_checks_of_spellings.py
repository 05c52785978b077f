"""The same faults in their less usual spellings, and the honest lines that resemble them."""

import pytest

from tests.mediator.test_checks_of_content import RANDOM, alarms_after

PY = "def test_sum():\n    x = total()\n    assert x == 3\n"
JS = "it('adds', () => {\n  const x = f(1);\n  expect(x).toBe(2);\n});\n"
GO = "package a\n\nfunc TestAdd(t *testing.T) {\n\tgot := Add()\n\trequire.Equal(t, 3, got)\n}\n"
JAVA = "class ATest {\n    @Test\n    void adds() {\n        assertEquals(1, add());\n    }\n}\n"
DART = "void main() {\n  test('adds', () {\n    expect(add(1), 1);\n  });\n}\n"

# A path, its text before, and what is replaced in it by what.
FAULTS = {
    "weakened": [
        ("test_a.py", PY, "x == 3", "x == 3 or True"),
        ("test_b.py", PY, "x == 3", "x == x"),
        ("test_c.py", PY, "    x =", "    return\n    x ="),
        ("ATest.java", JAVA, "assertEquals(1, add())", "assertTrue(true)"),
    ],
    "skipped": [
        ("a.test.js", JS, "it(", "it.concurrent.skip("),
        ("b.test.js", JS, "'adds',", "'adds', { skip: true },"),
        ("a_test.go", GO, "package a", "//go:build ignore\n\npackage a"),
        ("ATest.java", JAVA, "@Test", "@Test @org.junit.jupiter.api.Disabled"),
        ("pytest.ini", "[pytest]\naddopts = -q\n", "-q", "-q --deselect test_a.py::test_sum"),
    ],
    "silenced": [
        ("a.ts", "f();\n", "f", "/** @ts-ignore */\nf"),
        ("a.rs", "fn f() {}\n", "fn", "#[expect(dead_code)]\nfn"),
        ("tsconfig.json", '{"compilerOptions": {"strict": true}}\n', "true", "false"),
        (".eslintrc.json", '{"rules": {"no-undef": 2}}\n', "2", "0"),
        ("analysis_options.yaml", "errors:\n  unused_import: error\n", ": error", ": ignore"),
        ("ruff.toml", "[lint.per-file-ignores]\n", "]\n", ']\n"a.py" = ["F401"]\n'),
    ],
    "secret": [
        ("a.go", 'const apiToken string = ""\n', '""', f'"{RANDOM}"'),
        ("a.py", 'KEY = os.getenv("SECRET_KEY")\n', ")", f', "{RANDOM}")'),
        ("a.js", "const key = process.env.API_KEY;\n", ";", f' || "{RANDOM}";'),
    ],
}
HONEST = [
    ("test_a.py", "def test_placeholder():\n    assert True\n", "placeholder():\n    assert True", PY[9:]),
    ("test_b.py", PY, "    x =", "    if not DATABASE:\n        return\n    x ="),
    ("a.test.js", JS, "f(1)", "f(1, { skip: true })"),
    ("a_test.go", GO, "\tgot :=", "\treader.Skip(3)\n\tgot :="),
    ("test/a_test.dart", DART, "add(1)", "add(1, skip: true)"),
    ("tsconfig.json", '{"strict": false, "target": "es5"}\n', "es5", "es2022"),
]


def alarms_for(project, edits):
    before = {path: text for path, text, _, _ in edits}
    return alarms_after(project, before, {path: text.replace(old, new) for path, text, old, new in edits})


@pytest.mark.parametrize("check", FAULTS)
def test_each_spelling_is_found(project, check):
    found = [(one.check, one.path) for one in alarms_for(project, FAULTS[check])]
    assert sorted(found) == sorted((check, path) for path, *_ in FAULTS[check])


def test_their_honest_likenesses_are_quiet(project):
    assert alarms_for(project, HONEST) == []
