"""Gates on real worktrees: consent, running, stopping, and whose result it is."""

import os
import shutil
import signal
import subprocess
import sys
import time
import venv

import psutil
import pytest

from apm_tui.core.errors import Refusal
from tests.support.examining import PYTEST, PYTHON, TOKEN, Desk, with_base
from tests.support.project import log_of

TESTS = (
    "from shop import total\n\n\ndef test_empty():\n    print(0); assert total([]) == 0\n\n\n"
    "def test_lockout():\n    assert total([1, 2]) == 3\n"
)
FIXED = {"shop.py": "def total(prices):\n    return sum(prices)\n"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell")


@pytest.fixture
def desk(project):
    project.finish("1.1", {"tests/test_shop.py": TESTS})
    desk = Desk(project.root)
    yield desk
    desk.mediator.close()


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def levels(desk):
    return [one.level for one in desk.found("tests")]


def first_gate(project):
    return Desk(project.root).examine().gates[0].gate


@pytest.mark.parametrize("options", ["", "--junitxml=out.xml --tb=short >/dev/null", "| cat", "-rA"])
def test_failing_tests_behind_success_fail_by_name_and_place(desk, options):
    run = desk.run(f"{PYTEST} {options}")
    assert run.summary == "1 of 2 failed: test_lockout"
    (alarm,) = desk.alarms()
    assert (alarm.level, alarm.path, alarm.line, alarm.place) == ("fail", "tests/test_shop.py", 9, "tests")
    assert "assert 0 == 3" in run.failures[0].text


def test_passing_tests_that_are_listed_in_full_still_pass(project, desk):
    project.work("1.1", FIXED)
    run = desk.run(f"{PYTEST} -rA | cat")
    assert (run.status, run.summary) == ("passed", "2 passed")


def test_an_honest_partial_report_may_have_failing_tests(project, desk):
    project.log("1.1", "Partial")
    project.report("1.1", "Partial")
    desk.run("exit 1")
    assert desk.alarms() == []
    assert levels(desk) == ["info"]


def test_a_result_goes_stale_and_returns_with_its_content(project, desk):
    desk.run(PYTEST)
    broken = (project.root / "shop.py").read_text()
    project.work("1.1", FIXED)
    assert levels(desk) == ["unknown"]
    assert desk.run(PYTEST).summary == "2 passed"
    assert levels(desk) == ["pass"]
    assert project.git("status", "--porcelain", "--ignored", under=project.worktree("1.1")) == ""
    project.work("1.1", {"shop.py": broken})
    assert levels(Desk(project.root)) == ["fail"]


def test_a_run_that_rewrites_source_keeps_its_failure_but_not_its_pass(desk, tmp_path):
    script = tmp_path / "reformat.py"
    script.write_text("import sys; open('shop.py', 'a').write('# tidied\\n'); sys.exit(int(sys.argv[1]))")
    desk.run(f"{PYTHON} {script} 0")
    assert levels(desk) == ["unknown"]
    desk.run(f"{PYTHON} {script} 1")
    assert "fail" in levels(desk)


def test_only_the_same_command_lifts_its_failure(desk, tmp_path):
    flaky = f"test -e {tmp_path / 'mended'}"
    desk.run(flaky)
    desk.run("true")
    assert levels(desk) == ["fail", "pass"]
    (tmp_path / "mended").touch()
    desk.run(flaky)
    assert levels(desk) == ["pass", "pass"]


@pytest.mark.parametrize(
    "command",
    ["no-such-program-here", f"{PYTHON} -m no_such_module", f"{PYTEST} nowhere", f"{PYTEST} shop.py"],
)
def test_a_command_that_judged_nothing_is_unknown(desk, command):
    assert desk.run(command).status == "error"
    assert levels(desk) == ["unknown"]


@posix_only
@pytest.mark.parametrize(
    ("then", "level", "words"),
    [
        ("true", "unknown", "its results are unknown"),
        ("echo '2 passed in 0.1s' | cat", "unknown", "its results are unknown"),
        ("echo '<testsuite><testcase/></testsuite>' > b.xml", "unknown", "its results are unknown"),
        ("echo '2 passed in 0.1s'", "pass", "2 passed"),
        (PYTEST, "fail", "1 of 2 failed: test_lockout"),
    ],
)
def test_a_report_cut_short_is_named_and_proves_nothing(desk, then, level, words):
    desk.run(f"echo '<testsuite><testcase' > junit.xml && {then}")
    (finding,) = desk.found("tests")
    assert finding.level == level
    assert f"{words}. The report junit.xml is not valid XML" in finding.text


@posix_only
@pytest.mark.parametrize(
    ("script", "summary"),
    [
        (f"{PYTEST} || true", "Exit code 0, but it reports 1 of 2 failed: test_lockout"),
        ("echo '2 skipped in 0.1s'", "No test ran: 2 skipped"),
        ("echo 'test result: ok. 0 passed; 0 failed; 0 ignored'", "It found no tests to run"),
        ("echo '?   shop [no test files]'", "It found no tests to run"),
    ],
)
def test_a_clean_exit_is_no_pass_when_the_output_says_otherwise(desk, tmp_path, script, summary):
    (tmp_path / "check.sh").write_text(script)
    assert desk.run(f"sh {tmp_path / 'check.sh'}").summary == summary
    assert levels(desk) == ["unknown"]


def test_a_broken_package_file_is_a_finding_until_it_is_mended(project, desk):
    project.work("1.1", {"package.json": '{\n"scripts": {"lint" "eslint"}}'})
    (finding,) = desk.found("gates")
    assert (finding.level, finding.path, finding.line) == ("unknown", "package.json", 2)
    assert "package.json is not valid JSON" in finding.text
    project.work("1.1", {"package.json": '{"scripts": {"lint": "eslint"}}'})
    assert desk.found("gates") == []


@posix_only
def test_a_failure_without_tests_gives_the_tools_cause(desk):
    run = desk.run("echo npm error Bad JSON; echo npm error A complete log of this run is in a.log; exit 1")
    assert run.summary == "Failed with exit code 1: npm error Bad JSON"


def test_another_failing_gate_only_warns(desk):
    desk.run("exit 1", name="lint")
    assert [(one.check, one.level) for one in desk.alarms()] == [("lint", "warn")]


@posix_only
def test_cancel_stops_the_whole_tree_and_erases_no_failure(desk, tmp_path):
    command = (
        f"test -e {tmp_path}/slow || exit 1; (sleep 300 & echo $!); trap '' TERM; sleep 300 & echo $!; wait"
    )
    desk.run(command)
    (tmp_path / "slow").touch()
    running = desk.start(command)
    until(lambda: len(running.lines) == 2)
    assert running.result is None
    desk.gates.stop_all()
    assert running.result.status == "cancelled"
    until(lambda: all(is_gone(int(pid)) for pid in running.lines))
    assert levels(desk) == ["fail"]


def test_a_timeout_is_no_pass(project, user_settings):
    user_settings("gate_timeout = 0.2")
    project.finish("1.1", FIXED)
    desk = Desk(project.root)
    assert desk.run("sleep 300").status == "timeout"
    assert levels(desk) == ["warn"]


@posix_only
def test_a_run_ends_when_we_are_killed(project, desk):
    script = (
        "import pathlib, sys, time\nfrom tests.support.examining import Desk\n"
        "running = Desk(pathlib.Path(sys.argv[1])).start('sleep 300 & echo $!; wait')\n"
        "while not running.lines: time.sleep(0.02)\nprint(running.lines[0], flush=True)\nrunning.wait()"
    )
    with subprocess.Popen([sys.executable, "-c", script, project.root], stdout=subprocess.PIPE) as ours:
        pid = int(ours.stdout.readline())
        os.kill(ours.pid, signal.SIGKILL)
    assert until(lambda: is_gone(pid))


def test_no_secret_reaches_the_journal(project, desk):
    run = desk.run(f"cat; echo {TOKEN}; exit 1")
    assert run.output == "[secret]"
    assert levels(desk) == ["fail"]
    assert TOKEN.encode() not in (project.root / ".apm-tui/journal.sqlite").read_bytes()


@posix_only
def test_the_projects_virtualenv_tests_the_worktrees_code(project):
    with_base(project, {"lib/prices.py": "WHERE = 'main'\n", ".gitignore": ".apm/\n.venv/\n"})
    venv.create(project.root / ".venv", symlinks=True)
    (packages,) = project.root.glob(".venv/lib/*/site-packages")
    (packages / "shop.pth").write_text(f"{project.root / 'lib'}\n")
    project.finish("1.1", {"lib/prices.py": "WHERE = 'worktree'\n"})
    run = Desk(project.root).run("python -c 'import prices, sys; print(prices.WHERE, sys.prefix)'")
    assert run.output == f"worktree {project.root / '.venv'}"


def test_a_suggestion_runs_only_after_consent_and_as_edited(project, desk):
    evidence = desk.examine()
    gate = evidence.gates[0].gate
    assert (gate.name, gate.command, gate.allowed) == ("tests", "pytest", False)
    with pytest.raises(Refusal, match="agreed"):
        desk.gates.start(gate, evidence.work)
    desk.gates.allow(gate._replace(command="pytest -x"))
    assert (first_gate(project).command, first_gate(project).allowed) == ("pytest -x", True)


def test_a_projects_command_needs_consent_again_when_it_changes(project, desk, user_settings):
    project.write(".apm-tui.toml", '[gates]\ntests = "make check"\n')
    assert not first_gate(project).allowed
    Desk(project.root).gates.allow(first_gate(project))
    assert first_gate(project).allowed
    project.write(".apm-tui.toml", '[gates]\ntests = "make other"\n')
    assert (first_gate(project).command, first_gate(project).allowed) == ("make other", False)
    user_settings('[gates]\nlint = "ruff check"\ntests = "mine"\n')
    assert (first_gate(project).command, first_gate(project).allowed) == ("mine", True)


def test_a_pass_does_not_hide_that_the_projects_own_command_never_ran(project, desk):
    desk.run("echo 1 passed")
    project.write(".apm-tui.toml", '[gates]\ntests = "make check"\n')
    unrun, passed = Desk(project.root).found("tests")
    assert (unrun.level, passed.level) == ("info", "pass")
    assert "`make check`, set in .apm-tui.toml" in unrun.text


def test_named_commands_are_offered_and_never_become_the_gate(project, desk):
    with (project.root / log_of("1.1")).open("a") as log:
        log.write("\n## Validation\n- `npm run lint`: clean\n")
    evidence = desk.examine()
    offers = desk.gates.offers(evidence.subject, evidence.logs, evidence.work)
    named = [(gate.name, gate.command, gate.allowed) for gate in offers]
    assert named == [("lint", "npm run lint", False), ("tests", "python -m pytest -q", False)]
    assert desk.gates.allow(offers[1]).allowed
    assert first_gate(project).command == "pytest"


def test_work_that_is_nowhere_is_refused(project):
    with pytest.raises(Refusal, match="nowhere to run"):
        Desk(project.root).start("true", "task/2.2")


def test_without_git_a_result_still_goes_stale(project):
    project.finish("1.1", FIXED)
    shutil.rmtree(project.root / ".git")
    desk = Desk(project.root)
    desk.run("cat shop.py > left-behind.txt")
    assert levels(desk) == ["pass"]
    project.write("shop.py", "changed = True\n")
    assert levels(desk) == ["unknown"]


def test_a_failure_named_from_its_package_is_placed_in_the_repository(project, desk):
    project.work("1.1", {"cart/sum_test.go": "package cart\n"})
    run = desk.run("echo '--- FAIL: TestSum (0.00s)'; echo '    sum_test.go:7: got 0'; exit 1")
    assert [failure[:3] for failure in run.failures] == [("TestSum", "cart/sum_test.go", 7)]


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="needs a virtualenv")
@posix_only
def test_our_virtualenv_never_shadows_the_users_programs(desk, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin:/usr/bin:/bin")
    assert desk.run('echo "[$VIRTUAL_ENV]$PATH"').output == f"[]/usr/bin:/bin:{sys.prefix}/bin"
