"""Work that has no worktree: on a branch in the main directory, on the base, or shared by subagents."""

import shutil

import pytest

from tests.support import systems
from tests.support.examining import REPORT, Desk
from tests.support.project import branch_of
from tests.support.works import git, start_repository, write

BRANCH = branch_of("1.1")


def finish_here(project, branch=BRANCH):
    if branch:
        project.git("checkout", "-qb", branch)
    project.track("1.1", "Active", branch)
    for name in ("a.py", "b.py"):
        project.write(name, "x = 1\n")
        project.commit(f"Add {name}")
    project.log("1.1", outputs=["a.py"])
    project.report("1.1")


def paths(evidence):
    return [file.path for file in evidence.diff.files]


def test_an_untracked_install_rules_and_caches_raise_no_alarm_and_void_nothing(project):
    finish_here(project)
    for path in (".claude/commands/apm-1-initiate-planner.md", "CLAUDE.md", "__pycache__/a.pyc"):
        project.write(path, "x\n")
    desk = Desk(project.root)
    before = desk.examine()
    assert paths(before) == ["CLAUDE.md", "__pycache__/a.pyc", "a.py", "b.py"]
    assert not desk.alarms()
    project.git("checkout", "-q", "main")
    assert not desk.mediator.works.changed_since(before.subject, before.work.marks)


def test_work_committed_on_the_base_before_we_looked_raises_no_alarm(project):
    finish_here(project, branch="")
    assert not Desk(project.root).alarms()


@pytest.mark.parametrize("how", [["--ff-only"], ["--no-ff", "-m", "Bring it in"]])
def test_a_merge_that_we_never_saw_and_that_names_nothing_can_be_opened(project, how):
    finish_here(project)
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", *how, BRANCH)
    project.git("branch", "-qd", BRANCH)
    desk = Desk(project.root)
    assert paths(desk.examine(REPORT)) == ["a.py", "b.py"]
    project.track("1.1", "Done")
    assert paths(desk.examine("stage/1")) == ["a.py", "b.py"]


@pytest.mark.parametrize(
    ("build", "subject"),
    [
        (systems.gem_team, "decision/match"),
        (systems.gem_team, "task/page"),
        (systems.gem_team, "stage/2"),
        (systems.gem_team, f"decision/{systems.GEM_NEW_PLAN}"),
        (systems.agentful, "decision/decision-002"),
    ],
)
def test_subagents_share_the_main_directory_and_the_diff_says_so(tmp_path, build, subject):
    root = build(tmp_path / "garden")
    if systems.GEM_NEW_PLAN in subject:
        shutil.rmtree(root / "docs/plan" / systems.GEM_PLAN)
    start_repository(root)
    write(
        root,
        {"new.py": "x = 1\n", ".agentful/notes.md": "state\n"}
        if build is systems.agentful
        else {"new.py": ""},
    )
    desk = Desk(root)
    assert paths(desk.examine(subject)) == ["new.py"]
    assert desk.found("work", subject)[0].text.startswith("Not one Task's alone")
    assert desk.run("test -f new.py && touch ran", subject).status == "passed"
    assert "ran" in git(root, "status", "--short")
    assert [one.level for one in desk.found("tests", subject) + desk.found("runs", subject)] == [
        "pass",
        "info",
    ]
    assert not desk.alarms(subject)
