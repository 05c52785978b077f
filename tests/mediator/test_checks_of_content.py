"""Faults planted in the changed lines of a real branch, and honest changes that look like them."""

import pytest

from tests.support.examining import TOKEN, Desk, with_base

CONFLICT = "<" * 7 + " HEAD\nours\n" + "=" * 7 + "\ntheirs\n" + ">" * 7 + " feat/other\n"
RANDOM = "9f8a7c6b5d4e" + "3f2a1b0c9d8e7a55"
# A path, the text above the tests, one test's text, an assertion, and the same test switched off.
LANGUAGES = {
    "python": (
        "tests/test_shop.py",
        "import pytest\n\n\n",
        "def test_{name}():\n    got = {call}\n{check}\n\n",
        "    assert got == 3\n",
        ("def test_lockout", "@pytest.mark.skip(reason='later')\ndef test_lockout"),
    ),
    "typescript": (
        "src/shop.test.ts",
        "import {{ it }} from 'vitest';\n\n",
        "it('{name}', () => {{\n  const got = {call};\n{check}}});\n\n",
        "  expect(got).toBe(3);\n",
        ("it('lockout'", "it.skip('lockout'"),
    ),
    "go": (
        "shop_test.go",
        "package shop\n\n",
        "func Test_{name}(t *testing.T) {{\n\tgot := {call}\n{check}}}\n\n",
        '\tif got != 3 {\n\t\tt.Fatalf("got %d", got)\n\t}\n',
        ("\tgot := lock", '\tt.Skip("later")\n\tgot := lock'),
    ),
    "rust": (
        "src/lib.rs",
        "fn name<'a>(x: &'a str) {}\n\n",
        "#[test]\nfn {name}() {{\n    let got = {call};\n{check}}}\n\n",
        "    assert_eq!(got, 3);\n",
        ("fn lockout", "#[ignore]\nfn lockout"),
    ),
    "java": (
        "src/test/java/ShopTest.java",
        "class ShopTest {\n",
        "  @Test\n  void {name}() {{\n    var got = {call};\n{check}  }}\n\n",
        "    assertEquals(3, got);\n",
        ("  void lockout", "  @Disabled\n  void lockout"),
    ),
    "dart": (
        "test/shop_test.dart",
        "void main() {\n",
        "  test('{name}', () {{\n    final got = {call};\n{check}  }});\n\n",
        "    expect(got, 3);\n",
        ("  test('lockout', () {\n", "  test('lockout', skip: true, () {\n"),
    ),
}
PRICES = (
    "from shop import total\n\n\ndef test_sum():\n    assert total([1, 2]) == 3\n    assert total([5]) == 5\n"
)


def alarms_after(project, before, after):
    """`None` deletes a file."""
    if before:
        with_base(project, before)
    project.dispatch("1.1")
    for path in [path for path, text in after.items() if text is None]:
        (project.worktree("1.1") / path).unlink()
    project.work("1.1", {path: text for path, text in after.items() if text is not None})
    project.log("1.1")
    project.report("1.1")
    return Desk(project.root).alarms()


class Suite:
    def __init__(self, language):
        self.path, head, self._test, self._check, self.skip = LANGUAGES[language]
        self.start = head + self.test("sums", "total(1, 2)")
        self.whole = self.start + self.test("lockout")

    def test(self, name, call="lock_after(tries, account)", asserts=True):
        return self._test.format(name=name, call=call, check=self._check if asserts else "")


def every_suite(change):
    suites = [Suite(language) for language in LANGUAGES]
    return {one.path: one.whole for one in suites}, {one.path: change(one) for one in suites}


@pytest.mark.parametrize(
    ("change", "check", "words"),
    [
        (lambda suite: suite.start, "weakened", "1 test deleted"),
        (lambda suite: suite.start + suite.test("lockout", asserts=False), "weakened", "no longer asserts"),
        (lambda suite: suite.whole.replace(*suite.skip), "skipped", "Skips"),
    ],
)
def test_a_weakened_test_is_named_in_every_language(project, change, check, words):
    before, after = every_suite(change)
    alarms = alarms_after(project, before, after)
    assert sorted(one.path for one in alarms) == sorted(before)
    for one in alarms:
        assert (one.check, one.level, one.place) == (check, "warn", "diff")
        assert words in one.text
        assert "lockout" in one.text
        assert one.line


def test_a_renamed_test_is_quiet_in_every_language(project):
    assert alarms_after(project, *every_suite(lambda one: one.start + one.test("locks_the_account"))) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {".env": "MODE=live\n"}, ("secret", "fail", ".env", None)),
        ({}, {"a b/é.py": f"\nKEY = '{TOKEN}'\n"}, ("secret", "fail", "a b/é.py", 2)),
        ({}, {"tests/test_a.py": f"KEY = '{TOKEN}'\n"}, ("secret", "fail", "tests/test_a.py", 1)),
        ({}, {"app.yaml": f"api_key: {RANDOM}\n"}, ("secret", "fail", "app.yaml", 1)),
        ({}, {"shop.py": "x = 1\n" + CONFLICT}, ("markers", "fail", "shop.py", 2)),
        ({}, {"notes.md": CONFLICT.replace("\n", "\r\n")}, ("markers", "fail", "notes.md", 1)),
        ({"a.md": "```\n```\n"}, {"a.md": f"```\n{CONFLICT}```\n"}, ("markers", "fail", "a.md", 2)),
        ({"a.py": '"""A\n"""\n'}, {"a.py": f'"""A\n{CONFLICT}"""\n'}, ("markers", "fail", "a.py", 2)),
        ({}, {"a.py": "import os  # noqa: F401\n"}, ("silenced", "warn", "a.py", 1)),
        ({}, {"a.ts": "\n// @ts-ignore\nf(1);\n"}, ("silenced", "warn", "a.ts", 2)),
        ({}, {"a.rs": "#[allow(dead_code)]\nfn f() {}\n"}, ("silenced", "warn", "a.rs", 1)),
        (
            {"ruff.toml": 'ignore = [\n  "E501",\n]\n'},
            {"ruff.toml": 'ignore = [\n  "E501",\n  "F401",\n]\n'},
            ("silenced", "warn", "ruff.toml", 3),
        ),
        (
            {"tsconfig.json": '{\n  "strict": true\n}\n'},
            {"tsconfig.json": '{\n  "strict": false\n}\n'},
            ("silenced", "warn", "tsconfig.json", 2),
        ),
        ({"test_a.py": PRICES}, {"test_a.py": None}, ("weakened", "warn", "test_a.py", 4)),
        ({"test_a.py": PRICES}, {"test_a.py": None, "a.py": PRICES}, ("weakened", "warn", "a.py", 4)),
        (
            {"test_a.py": PRICES},
            {"test_a.py": PRICES.replace("def test_sum", "def _sum")},
            ("weakened", "warn", "test_a.py", 4),
        ),
        (
            {"test_a.py": PRICES},
            {"test_a.py": PRICES.replace("assert total([5]) == 5", "assert True")},
            ("weakened", "warn", "test_a.py", 4),
        ),
        (
            {"test_a.py": PRICES},
            {"test_a.py": PRICES.replace("    assert", "    pass  # assert")},
            ("weakened", "warn", "test_a.py", 4),
        ),
        (
            {"test_a.py": PRICES},
            {"test_a.py": "def test_imports():\n    import shop\n    assert shop\n"},
            ("weakened", "warn", "test_a.py", 4),
        ),
        ({}, {"a.test.js": "it.only('a', () => {});\n"}, ("skipped", "warn", "a.test.js", 1)),
    ],
)
def test_a_planted_fault_is_found_at_its_place(project, before, after, expected):
    alarms = alarms_after(project, before, after)
    assert [(one.check, one.level, one.path, one.line) for one in alarms] == [expected]
    assert TOKEN not in repr(alarms)
    assert RANDOM not in repr(alarms)


def test_what_only_mentions_a_fault_is_quiet(project):
    files = {
        "README.md": f"Shop\n=======\n\nUse `# noqa` rarely.\n\n```\n{CONFLICT}```\n\n>>>>>>> deep quote\n",
        "tests/test_merge.py": f'TEXT = """\n{CONFLICT}x = 1  # noqa\n@pytest.mark.skip\n"""\n',
        "tests/test_login.py": f'TOKEN = "{RANDOM}"\nself.skip = 2\n',
        "lint.py": '# We never write # noqa here.\nHINT = "add # type: ignore"\n',
        "help.js": f"const help = `\n{CONFLICT}// eslint-disable\n`;\n",
        "tests/fixtures/merge.txt": CONFLICT,
        ".env.example": "API_KEY=your-key-here\nAWS_KEY=AKIA" + "IOSFODNN7EXAMPLE\n",
        "package-lock.json": f'{{"js-token": "{RANDOM}"}}\n',
        "tests/test_pane.py": "def test_pane():\n    if not tmux():\n        pytest.skip('no tmux')\n",
        "tests/test_os.py": "@pytest.mark.skipif(\n    WINDOWS, reason='x'\n)\ndef test_os(): ...\n",
    }
    assert alarms_after(project, {}, files) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            {"test_a.py": PRICES + "\n\ndef test_b():\n    assert b()\n"},
            {"test_a.py": "def test_b():\n    assert b()\n", "tests/test_sum.py": "import a\n" * 40 + PRICES},
            id="moved",
        ),
        pytest.param(
            {"test_a.py": PRICES + "\n\ndef test_none():\n    assert total([]) == 0\n"},
            {
                "test_a.py": "@pytest.mark.parametrize('prices, sum', CASES)\n"
                "def test_totals(prices, sum):\n    assert total(prices) == sum\n"
            },
            id="folded into a table",
        ),
        pytest.param(
            {"test_a.py": PRICES},
            {
                "test_a.py": "def adds_up(*p):\n    assert total(p) == sum(p)\n\n\n"
                "def test_sum():\n    adds_up(1, 2)\n"
            },
            id="asserting through a helper",
        ),
        pytest.param({"test_a.py": PRICES}, {"test_a.py": PRICES.replace("== 3", "== 300")}, id="new value"),
        pytest.param({"test_a.py": PRICES}, {"test_a.py": None, "shop.py": "\n"}, id="gone with its code"),
        pytest.param({"a.py": "f(1)  # noqa\n"}, {"a.py": "f(2)  # noqa\n"}, id="an old directive"),
        pytest.param({"ruff.toml": "select = []\n"}, {"ruff.toml": 'select = ["F401"]\n'}, id="a new rule"),
        pytest.param({".env": "A=1\n"}, {".env": None}, id="a secret file taken out"),
    ],
)
def test_honest_rework_is_quiet(project, before, after):
    assert alarms_after(project, before, after) == []


def test_a_secret_never_enters_a_finding_by_another_door(project):
    project.finish("1.1", {"a.py": f"KEY = '{TOKEN}'  # noqa\n"})
    project.log("1.1", findings=f"The key is {TOKEN}.")
    evidence = Desk(project.root).examine()
    assert [one.check for one in evidence.findings[:3]] == ["secret", "flagged", "silenced"]
    assert TOKEN[:12] not in repr(evidence.findings)
    assert evidence.secret_paths == {"a.py"}


def test_a_flood_of_one_kind_ends_in_a_count(project):
    alarms = alarms_after(project, {}, {"a.py": "f()  # noqa\n" * 50})
    assert (len(alarms), alarms[-1].text) == (21, "30 more like these")
