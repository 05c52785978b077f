"""Cleaning a command's output, and reading the failures in it."""

import pytest

from apm_tui.system.gates.junit import read_junit, xml_files
from apm_tui.system.gates.output import LONGEST_LINE, MOST_LINES, Output
from apm_tui.system.gates.reports import Results, read_output
from tests.support.examining import TOKEN

RUNNERS = {
    "unittest": """FAIL: test_lockout (test_a.Login.test_lockout)
Traceback (most recent call last):
  File "test_a.py", line 5, in test_lockout
AssertionError: 1 != 2
Ran 3 tests in 0.001s
FAILED (failures=1, skipped=1)""",
    "jest": """  ● login › test_lockout
    expect(received).toBe(expected)
      at run (node_modules/jest/run.js:1:1)
      at Object.toBe (a.test.js:5:12)
Tests:       1 failed, 1 passed, 2 total""",
    "vitest": """ FAIL  a.test.js > login > test_lockout
AssertionError: expected 1 to be 2
 ❯ a.test.js:5:12
 Test Files  1 failed (1)
      Tests  1 failed | 1 passed (2)""",
    "node tap": """    not ok 2 - test_lockout
      location: '/shop/a.test.js:5:1'
not ok 1 - login
  failureType: 'subtestsFailed'
# pass 1
# fail 1""",
    "node spec": """  ✖ test_lockout (1.2ms)
✖ login (3.1ms)
ℹ pass 1
ℹ fail 1
✖ failing tests:
✖ test_lockout (1.2ms)
      at TestContext.<anonymous> (/shop/a.test.js:5:9)""",
    "cargo": """---- test_lockout stdout ----
thread 'test_lockout' panicked at src/lib.rs:5:2:
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.07s""",
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_the_failing_test_is_found_by_name_and_line(runner):
    results = read_output(RUNNERS[runner].split("\n"))
    (failure,) = results.failures
    assert failure.name.endswith("test_lockout")
    assert failure.line == 5
    assert results.summary == f"1 of 2 failed: {failure.name}"


def test_warnings_and_log_lines_are_no_failures():
    lines = ["● Validation Warning:", "ERROR: retrying (2 of 3)", "Tests:       2 passed, 2 total"]
    assert read_output(lines).summary == "2 passed"


@pytest.mark.parametrize(
    "output",
    [
        "ERROR: timeout (retrying)\n..\nRan 2 tests in 0.001s\n\nOK",
        " ● Compiling /page\nTest Suites: 1 passed, 1 total\nTests:       2 passed, 2 total",
        "3 rows imported, 1 failed in 0.2s\n2 passed, 1 warning in 0.01s",
        "=== PASSES ===\n1 failed in 0.2s\n=== short test summary info ===\n2 passed in 0.01s",
        "successes:\n\n---- a stdout ----\npanicked\nsuccesses:\n    a\ntest result: ok. 2 passed; 0 failed",
    ],
)
def test_what_passing_tests_print_is_no_failure(output):
    assert read_output(output.split("\n")).summary == "2 passed"


@pytest.mark.parametrize(
    "output",
    [
        "● Test suite failed to run\nTest Suites: 1 failed, 1 passed, 2 total\nTests: 2 passed, 2 total",
        "Ran 1 test in 0.001s\nOK\n" + RUNNERS["unittest"],
        "--- FAIL: TestLogin (0.00s)\nRan 2 tests in 0.001s\nOK",
        "successes:\n---- a stdout ----\nfailures:\n" + RUNNERS["cargo"],
    ],
)
def test_a_pass_beside_a_failure_does_not_hide_it(output):
    assert len(read_output(output.split("\n")).failures) == 1


def test_go_names_the_subtest_and_invents_no_total():
    lines = [
        "--- FAIL: TestLogin (0.00s)",
        "    --- FAIL: TestLogin/lock (0.00s)",
        "        a_test.go:5: got 1",
    ]
    results = read_output(lines)
    assert (results.summary, results.failures[0].path) == ("1 failed: TestLogin/lock", "a_test.go")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xml", b"<testsuite><testcase", "is not valid XML"),
        ("a.xml", "<testsuites><testcase".encode("utf-16"), "is not valid XML"),
        ("junit.xml", b"", "is not valid XML"),
        ("named.xml", b"\x03\x00", "is not valid XML"),
        ("TEST-a.xml", b"<?xml version='1.0' encoding='none'?><testsuite/>", "is not valid XML"),
        pytest.param("a.xml", b"<testsuite>" + b"<a/>" * 500_000, "has 500,001 tags", id="many tags"),
        pytest.param("a.xml", b"<testsuite>" + b" " * 2**24, "is over the limit of 16 MiB", id="large"),
    ],
)
def test_a_report_that_cannot_be_read_is_named_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    (unread,) = read_junit([str(tmp_path / name)], "run --out named.xml").unread
    assert unread.startswith(f"{name} {cause}")


@pytest.mark.parametrize(("name", "data"), [("report.xml", b"<coverage><line"), ("layout.xml", b"\x03\x00")])
def test_xml_that_is_no_report_is_passed_over(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_junit([str(tmp_path / name)]) == Results()


def fed(*chunks):
    output = Output()
    for chunk in chunks:
        output.feed(chunk)
        yield output.lines


def test_colours_and_progress_are_cleaned_across_chunks():
    *_, lines = fed(b"\x1b[3", b"1mred\x1b[0m \xc3", b"\xa9\r", b"\n10%\r50%", b"\r100%\n\x1b]0;title\x07...")
    assert lines == ["red é", "100%", "..."]


def test_a_secret_never_shows_even_byte_by_byte():
    text = (
        f"use {TOKEN} now\n-----BEGIN PRIVATE" + f" KEY-----\n{TOKEN[4:]}\n-----END PRIVATE KEY-----\nnext\n"
    )
    screens = list(fed(*(bytes([byte]) for byte in text.encode())))
    assert not any(TOKEN[4:9] in line for lines in screens for line in lines)
    assert (screens[-1][0], screens[-1][-1]) == ("use [secret] now", "next")


def test_output_is_bounded():
    *_, lines = fed(b"line\n" * 2 * MOST_LINES, b"long " * 100_000, b"\n")
    assert (len(lines), len(lines[-1])) == (MOST_LINES, LONGEST_LINE)


def test_junit_behind_a_link_is_not_read(tmp_path):
    (tmp_path / "outside.xml").write_text("<testsuite><testcase/></testsuite>")
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/report.xml").symlink_to("../outside.xml")
    assert xml_files(tmp_path / "checkout", "make test") == {}
