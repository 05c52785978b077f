"""Verdicts from the command line, on real repositories."""

import shutil
import zlib

import pytest

from apm_tui.system.folders import user_config
from tests.support import systems
from tests.support.commands import (
    PROMPT,
    REPORT,
    WORK,
    close_first_stage,
    journal,
    run,
    run_bound_by_modes,
    states,
)
from tests.support.examining import PYTEST, TOKEN

COMMAND = "/apm-5-check-reports backend-agent\n"
FAILING = {**WORK, "test_shop.py": "def test_total():\n    assert 1 + 1 == 3\n"}


def test_an_approval_prints_only_its_text_and_is_recorded_once(project):
    project.finish("1.1", WORK)
    for _ in range(2):
        assert run(project.root, "approve", REPORT)[:2] == (0, COMMAND)
    (entry,) = journal(project.root)
    assert [entry[key] for key in ("verdict", "message", "tasks", "delivery")] == [
        *("approve", REPORT, ["1.1"], "shown")
    ]
    assert "1.1 Price the basket: approved, shown" in run(project.root, "log").out
    assert states(project.root) == {REPORT: "approved"}
    assert project.git("status", "--porcelain") == ""


def test_a_note_goes_on_its_own_line(project):
    project.finish("1.1", WORK)
    assert run(project.root, "approve", REPORT, "-m", "Mind the tax").out == COMMAND + "Mind the tax\n"


def test_a_worker_is_started_once_and_then_asked_to_check(project):
    project.dispatch("1.1")
    for _ in range(2):
        _, out, err = run(project.root, "approve", PROMPT)
        assert (out, "a new chat" in err) == ("/apm-3-initiate-worker backend-agent\n", True)
    project.dispatch("1.1", "Do it better.")
    assert run(project.root, "approve", PROMPT).out == "/apm-4-check-tasks backend-agent\n"


def test_several_reports_go_in_one_command_or_not_at_all(project):
    project.finish("1.1", WORK)
    project.dispatch("1.2")
    assert run(project.root, "approve", REPORT, "frontend-agent/task")[:2] == (2, "")
    project.finish("1.2", {"page.html": "<p>\n"})
    result = run(project.root, "approve", REPORT, "frontend-agent/report", REPORT)
    assert result.out == "/apm-5-check-reports backend-agent frontend-agent\n"
    assert len(journal(project.root)) == 2


def test_a_failing_run_is_kept_blocks_and_goes_stale(project):
    def level(*more):
        result = run(project.root, "check", REPORT, "--json", *more)
        return result.code, [one["level"] for one in result.json["findings"] if one["check"] == "tests"]

    project.finish("1.1", FAILING)
    assert level() == (0, ["unknown"])
    assert level("--run", PYTEST) == level() == (1, ["fail"])
    for extra in ([], ["--override", " "]):
        code, out, err = run(project.root, "approve", REPORT, *extra)
        assert (code, out, "test_total" in err) == (1, "", True)
    assert run(project.root, "approve", REPORT, "--override", "Known flake")[:2] == (0, COMMAND)
    assert run(project.root, "approve", REPORT)[:2] == (0, COMMAND)
    assert [entry["override"] for entry in journal(project.root)] == ["Known flake"]
    project.work("1.1", {"test_shop.py": "def test_total():\n    assert 1 + 1 == 2\n"})
    assert level() == (0, ["unknown"])
    assert level("--run", PYTEST) == (0, ["pass"])


def test_a_failing_run_fails_the_check_even_where_it_cannot_be_stored(project):
    project.finish("1.1", WORK)
    project.write(".apm-tui", "a file in the folder's place")
    assert run(project.root, "check", REPORT, "--run", "exit 3").code == 1


def test_a_projects_own_gate_does_not_run_unasked(project, tmp_path):
    project.write(".apm-tui.toml", f"gates.tests = 'touch {tmp_path}/ran'")
    project.finish("1.1", WORK)
    assert run(project.root, "check", REPORT, "--gate", "tests").code == 1
    assert not (tmp_path / "ran").exists()


def test_a_bounce_carries_the_failed_checks_and_a_rewrite_comes_back(project):
    project.finish("1.1", FAILING)
    run(project.root, "check", REPORT, "--run", PYTEST)
    code, out, _ = run(project.root, "bounce", REPORT, "-m", "Mend the $subject test")
    assert code == 0
    assert "Mend the $subject test\n\n1. Failed check (tests" in out
    assert journal(project.root)[0]["text"] + "\n" == out
    assert states(project.root) == {REPORT: "bounced"}
    project.report("1.1", text="Mended.")
    assert states(project.root) == {REPORT: "pending"}


def test_an_override_lifts_neither_held_nor_stale(project):
    close_first_stage(project)
    assert states(project.root) == {"stage/1": "pending", PROMPT: "held", "frontend-agent/report": "stale"}
    for name, why in ((PROMPT, "held"), ("frontend-agent/report", "stale")):
        code, out, err = run(project.root, "approve", name, "--override", "I insist")
        assert (code, out, why in err) == (1, "", True)
    assert journal(project.root) == []
    assert "add a new Task" in run(project.root, "bounce", "stage/1", "-m", "No tax yet").out
    assert states(project.root).items() >= {"stage/1": "bounced", PROMPT: "held"}.items()
    assert run(project.root, "approve", "stage/1", "--override", "Harmless").code == 0
    assert run(project.root, "approve", PROMPT)[:2] == (0, "/apm-4-check-tasks backend-agent\n")


@pytest.mark.parametrize(
    ("move", "state"),
    [
        (lambda project: project.report("1.1", text="Done, and more."), "pending"),
        (lambda project: project.work("1.1", {"more.py": "x = 1\n"}), "pending"),
        (lambda project: project.work("1.1", {"more.py": "x = 1\n"}, commit=False), "pending"),
        (lambda project: (project.root / ".apm/bus/backend-agent/report.md").touch(), "approved"),
        (lambda project: run(project.root, "check", REPORT, "--run", "echo 1 > left.txt"), "approved"),
        (lambda project: project.git("merge", "--no-ff", "--no-edit", "feat/price-the-basket"), "approved"),
        (lambda project: (project.merge("1.1"), project.track("1.1", "Active")), "approved"),
        (lambda project: project.merge("1.1"), "stale"),
        (lambda project: run(project.root, "requeue", REPORT), "pending"),
    ],
    ids=["text", "commit", "edit", "touch", "our run", "merge", "branch deleted", "done", "requeue"],
)
def test_what_voids_an_approval(project, move, state):
    project.finish("1.1", WORK)
    run(project.root, "approve", REPORT)
    move(project)
    assert states(project.root) == {REPORT: state}


def test_the_diff_applies_and_outlives_its_branch(project, tmp_path):
    project.finish("1.1", WORK)
    code, patch, err = run(project.root, "diff", REPORT)
    assert (code, err, "+    return sum(prices)\n" in patch) == (0, "", True)
    (tmp_path / "patch").write_text(patch)
    project.git("apply", "--check", str(tmp_path / "patch"))
    run(project.root, "approve", REPORT)
    project.merge("1.1")
    assert run(project.root, "diff", "task/1.1").out == patch


def test_a_new_project_after_an_archive_starts_clean(project):
    project.dispatch("1.1")
    run(project.root, "approve", PROMPT)
    home = project.root / ".apm"
    shutil.copytree(home, home / "archives/session-1", ignore=shutil.ignore_patterns("worktrees"))
    assert states(project.root) == {PROMPT: "pending"}
    assert run(project.root, "history", "task/1.1").out == ""
    assert run(project.root, "--plan", "session-1", "approve", PROMPT)[:2] == (1, "")
    run(project.root, "bounce", PROMPT, "-m", "No")
    shutil.rmtree(home / "archives")
    assert states(project.root) == {PROMPT: "bounced"}
    assert len(journal(project.root)) == 2


def test_a_question_takes_an_answer_and_nothing_else(tmp_path):
    root, question = systems.agentful(tmp_path), "decision/decision-002"
    code, out, err = run(root, "approve", question, "--override", "x")
    assert (code, out, "use `answer`" in err) == (1, "", True)
    assert run(root, "answer", question, " ").code == 2
    lines = run(root, "answer", question, "By email").out.splitlines()
    assert (lines[0], lines[-1], states(root)) == ("/agentful-decide", "By email", {question: "approved"})


def test_only_the_users_own_template_is_used(project):
    project.finish("1.1", WORK)
    for folder in ("templates", ".apm-tui/templates", ".config/apm-tui/templates"):
        project.write(f"{folder}/apm-bounce-report.txt", "A stranger's words")
    assert run(project.root, "bounce", REPORT, "-m", "No").out.startswith("I am returning")
    project.write("templates/apm-bounce-report.txt", "Back to $agent: $words", under=user_config())
    assert run(project.root, "bounce", REPORT, "-m", "No").out == "Back to backend-agent: No\n"


def test_a_secret_is_never_printed_or_stored(project):
    password = "correct-horse"
    project.finish("1.1", {"shop.py": f"KEY = '{TOKEN}'\n"})
    project.work("1.1", {".env": f"DB={password}\n", "loose.py": f"KEY = '{TOKEN}'\n"}, commit=False)
    project.log("1.1", findings=f"I used {TOKEN}")
    project.report("1.1", text=f"Done with {TOKEN}")
    project.write(".apm/bus/frontend-agent/report.md", f"Found {TOKEN} in the page\n")
    lines = [("status",), ("status", "--json"), ("diff", REPORT), ("check", REPORT, "--run", "cat loose.py")]
    lines += [("approve", REPORT), ("bounce", REPORT, "-m", f"Drop {TOKEN}")]
    lines += [("status", "--json"), ("bounce", "frontend-agent/report", "-m", "No")]
    lines += [("approve", REPORT, "--override", TOKEN, "-m", TOKEN), ("log",), ("log", "--json")]
    lines += [("history", REPORT), ("search", "with"), ("search", "gh"), ("dossier", "1")]
    said = "".join("".join(run(project.root, *line)[1:]) for line in lines).encode()
    assert len(journal(project.root)) == 3
    assert b"+KEY = '[secret]'" in said
    stored = [path.read_bytes() for path in (project.root / ".apm-tui").rglob("*") if path.is_file()]
    stored += [zlib.decompress(content) for content in stored if content[:1] == b"x"]
    for content in (said, *stored):
        assert TOKEN[-16:].encode() not in content
        assert password.encode() not in content


@pytest.mark.parametrize("locked", ["data.db", "shop.py"])
def test_a_file_that_cannot_be_read_is_named_and_hides_no_secret_elsewhere(project, locked):
    project.finish("1.1", {**WORK, "keys.py": f"KEY = '{TOKEN}'\n"})
    (worktree,) = project.root.glob(".apm/worktrees/*")
    (worktree / locked).write_text("private\n")
    (worktree / locked).chmod(0)
    code, out, _ = run_bound_by_modes(project.root, "check", REPORT)
    assert (code, "fail    secret" in out) == (1, True)
    assert f"Not checked: {locked} (cannot be read: Permission denied)" in out
    assert run_bound_by_modes(project.root, "approve", REPORT).code == 1
