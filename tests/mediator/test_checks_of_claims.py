"""Reports, prompts and closures against the files and the repository."""

import shutil

import pytest

from apm_tui.core.checks.claims import outputs_delivered
from apm_tui.core.decision import Decision
from tests.support.examining import REPORT, TOKEN, Desk
from tests.support.project import branch_of, log_of

WORK = {"shop.py": "def total(prices):\n    return sum(prices)\n"}
PROMPT = "backend-agent/task"


def only_alarm(project, subject=REPORT):
    (alarm,) = Desk(project.root).alarms(subject)
    return alarm


def test_honest_work_is_verified_and_untested_work_is_unknown(project):
    project.finish("1.1", WORK)
    levels = {one.check: one.level for one in Desk(project.root).examine().findings}
    passed = dict.fromkeys(["log", "work", "outputs", "merge", "content"], "pass")
    assert levels == passed | {"tests": "unknown"}


def test_examining_writes_nothing(project):
    project.finish("1.1", WORK)
    desk = Desk(project.root)
    before = set(project.root.rglob("*"))
    desk.examine()
    assert set(project.root.rglob("*")) == before


def test_a_missing_log(project):
    project.finish("1.1", WORK)
    (project.root / log_of("1.1")).unlink()
    assert log_of("1.1") in only_alarm(project).text


def test_a_log_that_disagrees_says_both(project):
    project.finish("1.1", WORK)
    project.log("1.1", "Partial")
    alarm = only_alarm(project)
    assert alarm.text == "Report says Success, log says Partial (Task 1.1)"
    assert (alarm.place, alarm.path) == ("log", log_of("1.1"))


def test_flagged_findings(project):
    project.finish("1.1", WORK)
    project.log("1.1", findings="There is no rate limit.")
    assert only_alarm(project).text == "Task 1.1 flags: There is no rate limit."


@pytest.mark.parametrize(("path", "words"), [("api/limits.py", "not in the work"), ("old.py", "not changed")])
def test_an_output_that_the_work_lacks(project, path, words):
    project.write("old.py", "")
    project.commit("Add a file")
    project.finish("1.1", WORK)
    project.log("1.1", outputs=["shop.py", path])
    alarm = only_alarm(project)
    assert (alarm.check, alarm.quote) == ("outputs", f"- `{path}`")
    assert words in alarm.text


def test_outputs_may_be_written_in_many_ways(project):
    project.finish("1.1", {"src/cart/sum.py": "", "src/[id]/page.tsx": "x\n", ".gitignore": "dist/\n"})
    project.work("1.1", {"dist/app.js": ""}, commit=False)
    project.log("1.1", outputs=["sum.py", "./src/cart/sum.py", "dist/app.js", "src/[id]/page.tsx"])
    desk = Desk(project.root)
    assert desk.alarms() == []
    evidence = desk.examine()
    ways = (
        "src/cart/",
        "src/cart",
        "src/**/*.py",
        "src\\cart\\sum.py:12",
        "src/cart/{sum,tax}.py",
        "/api/sum",
    )
    logs = [evidence.logs[0]._replace(outputs=ways)]
    findings = outputs_delivered(logs, evidence.diff, lambda _: set(), lambda _: set())
    assert [one.level for one in findings] == ["pass"]


def test_success_with_no_work(project):
    project.dispatch("1.1")
    project.log("1.1", outputs=["shop.py"])
    project.report("1.1")
    (finding,) = Desk(project.root).found("work")
    assert finding.level == "warn"
    assert branch_of("1.1") in finding.text


@pytest.mark.parametrize("status", ["Success", "Failed"])
def test_a_task_that_claims_no_files_needs_none(project, status):
    project.dispatch("1.1")
    project.log("1.1", status)
    project.report("1.1", status)
    assert Desk(project.root).alarms() == []


def test_no_git_is_unknown(project):
    project.finish("1.1", WORK)
    shutil.rmtree(project.root / ".git")
    desk = Desk(project.root)
    assert desk.alarms() == []
    assert [one.level for one in desk.found("work")] == ["unknown"]


def test_uncommitted_work_is_named(project):
    project.finish("1.1", WORK)
    project.work("1.1", {"draft.py": "x = 1\n"}, commit=False)
    assert only_alarm(project).text == "1 file left uncommitted: draft.py"


def test_a_branch_that_will_not_merge(project):
    project.finish("1.1", WORK)
    project.write("shop.py", "def total(prices):\n    return 1\n")
    project.commit("Move the base")
    assert only_alarm(project).text == "Will not merge into main: conflicts in shop.py"


def test_two_workers_in_one_file(project):
    project.finish("1.1", WORK)
    project.dispatch("1.2")
    project.work("1.2", {"page.py": "x = 1\n"})
    assert Desk(project.root).alarms() == []
    project.work("1.2", {"shop.py": "PAGE = 1\n"})
    assert only_alarm(project).text == "Also changed by frontend-agent (Task 1.2): shop.py"
    assert only_alarm(project, "frontend-agent/task").check == "overlap"


def test_a_prompt_is_not_judged_by_the_work_that_it_is_meant_to_mend(project):
    project.finish("1.1", {".env": "A=1\n"})
    project.dispatch("1.1", "Take the file out.")
    desk = Desk(project.root)
    assert {(one.check, one.level) for one in desk.examine(PROMPT).findings} == {
        ("bus", "pass"),
        ("plan", "pass"),
    }
    assert desk.examine(PROMPT).secret_paths == {".env"}
    assert [one.check for one in desk.alarms("task/1.1")] == ["secret"]


def test_a_prompt_in_the_wrong_bus(project):
    project.dispatch("1.1", agent="frontend-agent")
    alarm = only_alarm(project, PROMPT)
    assert alarm.level == "fail"
    assert alarm.text == "Meant for frontend-agent, but in the bus of backend-agent"


def test_a_prompt_outside_the_plan(project):
    project.write(
        ".apm/bus/backend-agent/task.md", "---\nstage: 1\ntask: 9\nagent: backend-agent\n---\n# More\n"
    )
    assert only_alarm(project, PROMPT).text == "Task 1.9 is not in the Plan"


def test_a_prompt_ahead_of_its_dependencies(project):
    project.dispatch("2.1")
    assert "1.1 (Ready)" in only_alarm(project, PROMPT).text
    project.track("1.1", "Done")
    assert Desk(project.root).alarms(PROMPT) == []


def close_stage(project, approved, page="x = 1\n"):
    for task, files in {"1.1": WORK, "1.2": {"page.py": page}}.items():
        project.finish(task, files)
        if task in approved:
            decision = Decision(0, "approve", f"{task}/report", tasks=(task,))
            project.workspace().decisions.record([decision], [0])
        project.merge(task)
    project.close_stage("1")
    return Desk(project.root)


def test_a_reviewed_stage_is_quiet_until_its_tests_fail(project):
    desk = close_stage(project, ["1.1", "1.2"])
    assert desk.alarms("stage/1") == []
    desk.run("exit 1", "stage/1")
    assert [(one.check, one.level) for one in desk.alarms("stage/1")] == [("tests", "fail")]


def test_a_stage_names_what_was_merged_unreviewed_and_the_secret_in_it(project):
    alarms = close_stage(project, ["1.1"], page=f"KEY = '{TOKEN}'\n").alarms("stage/1")
    assert [one.text for one in alarms] == [
        "Adds a GitHub token: page.py:1",
        "Merged without your approval: 1.2",
    ]


def test_a_stage_from_before_the_journal_is_unknown(project):
    desk = close_stage(project, [])
    assert desk.alarms("stage/1") == []
    assert [one.level for one in desk.found("review", "stage/1")] == ["unknown"]


def test_a_task_called_done_whose_branch_is_not_merged(project):
    project.finish("1.1", WORK)
    project.track("1.1", "Done", branch_of("1.1"))
    assert only_alarm(project, "stage/1").text == "Done, but not merged: 1.1"


def test_a_secret_that_a_later_commit_removed_is_named_with_its_commit(project):
    project.dispatch("1.1")
    project.work("1.1", {"pay.py": f'KEY = "{TOKEN}"\n'})
    commit = project.git("rev-parse", "--short=7", branch_of("1.1"))
    project.finish("1.1", {"pay.py": "KEY = None\n"})
    alarm = only_alarm(project)
    assert alarm.level == "warn"
    assert alarm.text == f"Commit {commit} holds a GitHub token: pay.py. A merge would publish it"
