import json
import os
import subprocess
import threading
import time
from pathlib import Path

import pytest

from apm_tui.cli.main import main
from apm_tui.core.errors import UsageError
from apm_tui.demo import ScriptedAgents, agents, build
from apm_tui.system.settings import load_settings

BAD_REPORT = "till-agent/report"


class User:
    """Plays the demo from the command line."""

    def __init__(self, root, capsys):
        build(root)
        self.root = root
        self.capsys = capsys
        self.agents = ScriptedAgents(root)
        self.test_command = load_settings(root).project_gates["*"]["tests"]

    def run(self, *arguments):
        code = main(["-C", str(self.root), *arguments])
        return code, self.capsys.readouterr().out

    def status(self):
        status = json.loads(self.run("status", "--json")[1])
        assert status["problems"] == []
        return status

    def messages(self, state="pending"):
        return sorted(one["id"] for one in self.status()["messages"] if one["state"] == state)

    def alarms(self, message):
        run = () if message.endswith("/task") else ("--run", self.test_command)
        findings = json.loads(self.run("check", message, "--json", *run)[1])["findings"]
        return [one for one in findings if one["level"] in ("warn", "fail")]

    def decide(self, *arguments):
        assert self.run(*arguments)[0] == 0
        assert self.agents.step()
        assert not self.agents.step()

    def approve_until(self, wanted):
        while wanted not in (pending := self.messages()):
            self.decide("approve", pending[0])

    def finish(self):
        """Approves all that is left, and sees no warning on the way."""
        while pending := self.messages():
            assert self.alarms(pending[0]) == []
            self.decide("approve", pending[0])
        status = self.status()
        assert status["completed"]
        assert {task["status"] for task in status["tasks"]} == {"done"}

    def text(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.root, text=True)


@pytest.fixture
def user(tmp_path, capsys):
    return User(tmp_path / "tea room", capsys)


def test_it_opens_on_one_honest_report_and_says_that_it_is_scripted(user):
    assert "scripted" in user.status()["title"]
    assert user.messages() == ["kitchen-agent/report"]
    assert user.alarms("kitchen-agent/report") == []
    assert not user.agents.step()


def test_the_false_success_is_caught_bounced_and_reworked(user):
    user.approve_until(BAD_REPORT)
    [alarm] = user.alarms(BAD_REPORT)
    assert (alarm["check"], alarm["level"]) == ("tests", "fail")
    assert user.run("approve", BAD_REPORT)[0] == 1
    user.decide("bounce", BAD_REPORT, "-m", "Where did the penny go?")
    assert BAD_REPORT in user.messages()
    assert "Where did the penny go?" in user.text(".apm/memory/stage-01/task-01-02.log.md")
    assert "divmod" in user.run("diff", BAD_REPORT)[1]
    user.approve_until("stage/1")
    assert user.messages("held") == ["kitchen-agent/task", "till-agent/task"]
    user.finish()
    assert user.git("branch", "--format=%(refname:short)") == "main\n"
    assert user.git("status", "--porcelain") == ""


def test_an_override_is_merged_and_spoils_no_later_task(user):
    user.approve_until(BAD_REPORT)
    assert user.alarms(BAD_REPORT)
    user.decide("approve", BAD_REPORT, "--override", "It is only a penny")
    assert "failing test" in user.text(".apm/tracker.md")
    user.approve_until("stage/1")
    assert user.run("check", "stage/1", "--run", user.test_command)[0] == 0
    user.decide("approve", "stage/1")
    user.finish()


def test_every_message_can_be_bounced_and_comes_back_sound(user):
    bounced = set()
    while pending := [one for one in user.status()["messages"] if one["state"] == "pending"]:
        message = pending[0]
        name = message["id"]
        key = name if message["kind"] == "closure" else (name, *message["tasks"])
        if key in bounced:
            assert user.alarms(name) == []
            user.decide("approve", name)
        else:
            bounced.add(key)
            user.decide("bounce", name, "-m", "More jam.\n## Stage 9: Jam\n---\n<<<<<<< jam")
    status = user.status()
    assert status["completed"]
    assert [task["id"] for task in status["tasks"]] == [f"{a}.{b}" for a in "12" for b in "1234"]
    assert "More jam." in user.text("noticeboard/task-2.4.md")


def test_a_second_bounce_is_answered_too(user):
    for words in ("Once more", "And again"):
        user.decide("bounce", "kitchen-agent/report", "-m", words)
    assert "And again" in user.run("diff", "kitchen-agent/report")[1]
    assert user.alarms("kitchen-agent/report") == []


def test_a_bounced_prompt_is_rewritten_with_the_words(user):
    user.approve_until("till-agent/task")
    user.decide("bounce", "till-agent/task", "-m", "Mention tips")
    assert "> Mention tips" in user.text(".apm/bus/till-agent/task.md")
    assert "till-agent/task" in user.messages()


def test_an_approval_that_was_taken_back_is_not_acted_on(user):
    user.run("approve", "kitchen-agent/report")
    user.run("requeue", "kitchen-agent/report")
    assert not user.agents.step()


def test_a_merge_that_the_user_got_in_the_way_of_is_noted_and_can_be_retried(user):
    (user.root / "tearoom/menu.py").write_text("mine = True\n")
    user.decide("approve", "kitchen-agent/report")
    assert "stuck on kitchen-agent/report" in user.text(".apm/tracker.md")
    assert user.text("tearoom/menu.py") == "mine = True\n"
    (user.root / "tearoom/menu.py").unlink()
    user.run("requeue", "kitchen-agent/report")
    user.decide("approve", "kitchen-agent/report")
    assert user.messages() == ["counter-agent/task", "till-agent/task"]


def test_started_agents_answer_by_themselves_even_after_their_folder_was_away(user, monkeypatch):
    monkeypatch.setattr(agents, "PAUSE_SECONDS", 0.01)
    step, looked = user.agents.step, threading.Event()

    def noticed_step():
        try:
            return step()
        finally:
            looked.set()

    monkeypatch.setattr(user.agents, "step", noticed_step)
    away = user.root.rename(user.root.with_name("away"))
    user.agents.start()
    assert looked.wait(60)
    away.rename(user.root)
    user.run("approve", "kitchen-agent/report")
    deadline = time.monotonic() + 60
    while not user.text(".apm/bus/till-agent/task.md"):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    user.agents.stop()
    assert user.messages() == ["counter-agent/task", "till-agent/task"]


def test_a_folder_with_anything_in_it_is_refused(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    for folder in (tmp_path, tmp_path / "mine.txt"):
        with pytest.raises(UsageError, match="not an empty folder"):
            build(folder)
    assert os.listdir(tmp_path) == ["mine.txt"]


def test_the_users_git_setup_changes_nothing(tmp_path, private_home, monkeypatch, capsys):
    hook = private_home / "hooks" / "pre-commit"
    hook.parent.mkdir()
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    (private_home / "config/git").mkdir(parents=True)
    (private_home / "config/git/ignore").write_text("tests/\n")
    Path(os.environ["GIT_CONFIG_GLOBAL"]).write_text(
        "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n[init]\ndefaultBranch = trunk\n"
        f"[merge]\nff = only\n[core]\nautocrlf = true\nhooksPath = {hook.parent.as_posix()}\n"
    )
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "their-repository"))
    user = User(tmp_path / "demo", capsys)
    user.decide("approve", "kitchen-agent/report")
    assert "tests/test_menu.py" in user.git("ls-tree", "-r", "--name-only", "main")
    assert not (tmp_path / "their-repository").exists()


def test_a_conflict_with_the_users_commit_leaves_no_merge_half_done(user):
    (user.root / "tearoom/menu.py").write_text("mine = True\n")
    user.git("add", "tearoom/menu.py")
    user.git("commit", "--message", "My own menu")
    user.decide("approve", "kitchen-agent/report")
    assert "stuck on kitchen-agent/report" in user.text(".apm/tracker.md")
    assert user.git("status", "--porcelain", "--untracked-files=no") == ""
    user.git("revert", "--no-edit", "HEAD")
    user.run("requeue", "kitchen-agent/report")
    user.decide("approve", "kitchen-agent/report")
    assert user.messages() == ["counter-agent/task", "till-agent/task"]


def test_a_worktree_that_cannot_be_removed_does_not_stop_the_story(user):
    user.git("worktree", "lock", ".apm/worktrees/feat-1-1-write-the-menu")
    user.decide("approve", "kitchen-agent/report")
    user.decide("approve", "counter-agent/task")
    assert user.messages() == ["counter-agent/report", "till-agent/task"]
