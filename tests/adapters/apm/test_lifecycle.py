import json
import shutil

import pytest

from apm_tui.adapters.apm.detect import detect
from apm_tui.core.errors import UsageError
from apm_tui.core.model import Route
from apm_tui.core.work import Run


def test_a_clean_project_has_no_problems_at_any_step(project):
    assert project.workspace().snapshot.problems == ()
    project.finish("1.1", {"basket.py": "x = 1\n"})
    assert project.workspace().snapshot.problems == ()
    project.merge("1.1")
    project.dispatch("1.2")
    assert project.workspace().snapshot.problems == ()


def test_the_next_step_through_a_whole_life(ferry):
    def step():
        route = ferry.read().next_step.route
        return route and (route.text, route.chat)

    assert step() == ("/apm-2-initiate-manager", "first")
    ferry.track("1.1 | Ready | data-agent |")
    assert "dispatch" in step()[0]
    ferry.track("1.1 | Active | data-agent |")
    assert (step(), ferry.read().next_step.text) == (None, "At work: data-agent on 1.1.")
    ferry.track(above="**Stages 1-2:** Complete")
    assert step() == ("/apm-8-summarize-session", "new")
    ferry.write("session-summary.md", "All aboard.")
    assert step() == ("apm archive", "shell")
    archive(ferry)
    assert step() == ("/apm-1-initiate-planner", "new")


def archive(ferry):
    shutil.move(ferry.root / ".apm", ferry.root / "old")
    (ferry.root / ".apm/archives").mkdir(parents=True)
    shutil.move(ferry.root / "old", ferry.root / ".apm/archives/first")


def test_a_closure_hands_over_only_what_is_still_needed(ferry):
    ferry.track(above="**Stage 1:** Complete")
    first, last = ferry.read().stages
    assert "go on with Stage 2" in first.closure.text
    assert (last.closure.text, last.closure.chat, last.begun) == ("/apm-8-summarize-session", "new", False)
    ferry.send("task", "2.1")
    assert [ferry.read().stages[0].closure, ferry.read().stages[1].begun] == [Route("manager", ""), False]
    ferry.send("report", "2.1")
    assert ferry.read().stages[1].begun


def test_an_archive_is_never_live_and_opens_read_only(ferry):
    ferry.send("report", "1.1")
    archive(ferry)
    live, old = ferry.read(), ferry.read(plan="first")
    assert (live.tasks, live.messages, live.archives) == ((), (), ("first",))
    assert [choice.id for choice in live.plans] == ["", "first"]
    assert (old.plan, len(old.tasks), old.commands) == ("first", 3, ())
    assert old.read_only
    assert old.messages[0].stale
    with pytest.raises(UsageError, match="The archives are first"):
        ferry.adapter("../first")


def test_v05_is_recognised_and_its_archive_is_plain_markdown(ferry):
    (ferry.root / ".apm/plan.md").rename(ferry.root / ".apm/Implementation_Plan.md")
    snapshot = ferry.read()
    assert detect(ferry.root)
    assert snapshot.problems[0].level == "fail"
    assert all("1.0 or later" in text for text in (snapshot.read_only, snapshot.next_step.text))
    archive(ferry)
    adapter = ferry.adapter("first")
    assert "Sailings" in adapter.document(adapter.read().documents[0].path)


def test_another_tools_folder_is_no_workspace(tmp_path):
    (tmp_path / ".apm/prompts").mkdir(parents=True)
    assert not detect(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(ferry, encoding):
    clean = ferry.read()
    plan = ferry.root / ".apm/plan.md"
    text = plan.read_text().replace("\n", "\r\n")
    plan.unlink()
    ferry.write("PLAN.md", text.encode(encoding))
    ferry.write("Bus/data-agent/REPORT.MD", "---\r\ntask: 1.1\r\n---\r\n".encode(encoding))
    assert ferry.read().tasks == clean.tasks
    assert ferry.message("data-agent/report").tasks == ("1.1",)


def test_worktrees_and_archives_are_not_watched(ferry):
    assert [watch.path.name for watch in ferry.adapter().watches() if watch.recursive] == ["bus", "memory"]


def install(ferry, assistants=("claude",), names=(), release="v1.0.1", repository=""):
    files = {"any": [f".agents/skills/{name}/SKILL.md" for name in names]}
    told = {
        "assistants": assistants,
        "installedFiles": files,
        "releaseVersion": release,
        "repository": repository,
    }
    ferry.write("metadata.json", json.dumps(told))


def commands(ferry, **settings):
    return {command.id: command.route.text for command in ferry.read(**settings).commands}


def test_every_command_is_offered(ferry):
    offered = commands(ferry)
    assert {text.split()[0][5] for text in offered.values() if text[0] == "/"} == set("123456789")
    assert offered["recover/web-agent"] == "/apm-9-recover web-agent"
    assert offered["handoff/manager"] == "/apm-6-handoff-manager"


@pytest.mark.parametrize(
    ("installed", "text"),
    [
        ({"assistants": ["Codex"]}, "$apm-5-check-reports data-agent"),
        ({"assistants": ["opencode"], "release": "v1.1.0"}, "@apm-5-check-reports data-agent"),
        ({"assistants": ["codex", "claude"]}, "/apm-5-check-reports data-agent"),
        ({"names": ["apm-12-check-reports"]}, "/apm-12-check-reports data-agent"),
        ({"names": ["apm.review"]}, "/apm.review data-agent"),
        ({"names": ["apm"]}, "Please check the reports from data-agent, and no others."),
    ],
)
def test_commands_come_from_the_install(ferry, installed, text):
    install(ferry, **installed)
    assert commands(ferry)["reports/data-agent"] == text


def test_the_prefix_setting_wins_and_folders_stand_in_for_metadata(ferry):
    (ferry.root / ".github/prompts").mkdir(parents=True)
    (ferry.root / ".github/prompts/apm-0-initiate-planner.prompt.md").touch()
    assert commands(ferry, prefix="@")["plan"] == "@apm-0-initiate-planner"


def test_auto_asks_about_a_log_that_falls_short(ferry):
    ferry.track("1.1 | Done | data |", "1.2 | Active | web |", "2.1 | Active | data |", column="Domain")
    ferry.log("1.1", "Partial")
    ferry.log("1.2", "Failed")
    snapshot = ferry.read()
    [decision] = snapshot.messages
    assert (snapshot.system, snapshot.problems) == ("apm-auto", ())
    assert (decision.id, decision.verdicts) == ("decision/1.2", ("answer",))
    answer = ferry.adapter().word("answer", decision, "Try once more.")
    assert answer.to == "manager"
    assert all(part in answer.text for part in ("Task 1.2", "Try once more."))
    assert commands(ferry)["summarize"] == "/apm-4-summarize-session"


def test_semi_words_the_users_own_moves(ferry):
    ferry.track(
        "1.1 | Active | User |", "1.2 | Active | web-agent |", "2.1 | Ready | data-agent |", column="Owner"
    )
    ferry.log("1.2", more="agent: web-agent\ntakeover: true")
    adapter = ferry.adapter()
    snapshot = adapter.read()
    own, workers, free = snapshot.tasks
    assert (snapshot.system, own.agent) == ("apm-semi", "user")
    assert [fact[:2] for fact in snapshot.facts] == [("Your Tasks", "1.1"), ("Taken over", "1.2")]
    done, back = adapter.task_commands(
        own, [Run("tests", "pytest", "", "t", "failed", "1 of 3 failed", 0, 1)]
    )
    assert "tests (`pytest`): failed" in done.route.text
    assert back.id == "hand-back/1.1"
    assert "not validated" in adapter.task_commands(own, [])[0].route.text
    assert [(one.id, one.route.to) for one in adapter.task_commands(workers, [])] == [
        ("takeover/1.2", "web-agent")
    ]
    assert [one.id for one in adapter.task_commands(free, [])] == ["claim/2.1"]
