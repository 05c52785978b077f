import pytest

from apm_tui.adapters.registry import open_adapter, systems_in
from apm_tui.core.errors import UsageError
from tests.support.systems import FROST_ALERTS, GEM_NEW_PLAN, GEM_PLAN, SEED_SWAP, gem_team, write


def plan(root, text, name="p"):
    return write(root, {f"docs/plan/{name}/plan.yaml": text})


def read(root, text):
    return open_adapter(plan(root, text)).read()


def with_statuses(status, *tasks):
    listed = "".join(f"  - id: T{place}\n    status: {one}\n" for place, one in enumerate(tasks, 1))
    return f"status: {status}\ntasks:\n{listed}"


def test_waves_are_stages_and_a_task_waits_for_the_wave_before(tmp_path):
    snapshot = open_adapter(gem_team(tmp_path)).read()
    assert (snapshot.plan, snapshot.title) == (GEM_PLAN, "Let plot holders swap spare seeds")
    assert [(stage.id, stage.complete) for stage in snapshot.stages] == [
        ("1", True),
        ("2", False),
        ("3", False),
    ]
    assert [task.status for task in snapshot.tasks] == ["done", "failed", "active", "waiting"]
    assert "- No packet is promised twice" in snapshot.tasks[1].brief
    assert {fact.name: fact.value for fact in snapshot.facts} == {
        "Plan status": "in_progress",
        "Revision": "2",
        "Replans": "1: Matching needed a Task of its own",
        "Retries": "match (3 of 3)",
        "Other plans that need you": GEM_NEW_PLAN,
    }
    assert snapshot.next_step.route.text == f"continue plan {GEM_PLAN}"


def test_a_failed_task_is_answered_with_a_failure_class(tmp_path):
    adapter = open_adapter(gem_team(tmp_path))
    (asked,) = adapter.read().messages
    assert (asked.id, asked.verdicts) == ("decision/match", ("answer",))
    assert adapter.word("answer", asked, asked.options[4]).text == (
        f"continue plan {GEM_PLAN}\nMy answer about task match:\nneeds_replan: send it back to the planner"
    )
    plan(tmp_path, SEED_SWAP.replace("status: in_progress", "status: completed"), GEM_PLAN)
    assert adapter.read().messages[0].revision == asked.revision
    plan(tmp_path, SEED_SWAP.replace("status: failed", "status: blocked"), GEM_PLAN)
    assert adapter.read().messages[0].revision != asked.revision


def test_an_old_plan_waits_for_approval_and_takes_its_waves_from_dependencies(tmp_path):
    adapter = open_adapter(gem_team(tmp_path), plan=GEM_NEW_PLAN)
    snapshot = adapter.read()
    assert [(task.stage, task.deps, task.status) for task in snapshot.tasks] == [
        ("1", (), "ready"),
        ("2", ("T1",), "waiting"),
    ]
    (asked,) = snapshot.messages
    assert "Is 2 degrees the right threshold?" in asked.body
    assert asked.route.text == f"continue plan {GEM_NEW_PLAN}\nI approve the plan. Go ahead."
    assert "do not approve the plan" in adapter.word("bounce", asked, "Use 3 degrees").text
    plan(tmp_path, FROST_ALERTS.replace("One warning", "Two warnings"), GEM_NEW_PLAN)
    assert adapter.read().messages[0].revision != asked.revision


def test_a_task_that_needs_approval_gives_its_reason_and_its_branch(tmp_path):
    text = "tasks:\n- id: ship\n  status: needs_approval\n  approval_reason: It is live\n  branch: go\n"
    (asked,) = read(tmp_path, text).messages
    assert "It is live" in asked.body
    assert asked.route.text == "continue plan p\nI approve task ship. Go ahead."
    assert asked.work.branch == "go"


@pytest.mark.parametrize(
    ("text", "completed", "asks", "problem"),
    [
        (with_statuses("pending", "pending"), False, 0, ""),
        (with_statuses("pending_approval", "completed", "pending"), False, 0, "work has begun on 1 Task"),
        (with_statuses("pending_approval", "completed", "Done"), True, 0, "no Task is left"),
        (with_statuses("completed", "completed", "failed"), False, 1, "1 failed"),
        (with_statuses("completed", "pending", "pending"), False, 0, "2 pending"),
        (with_statuses("completed", "completed", "archived"), True, 0, ""),
        (with_statuses("completed", "", ""), False, 0, ""),
        (with_statuses("active", "not completed", "Needs Revision"), False, 1, "`not completed` is unknown"),
        ("status: completed\n", False, 0, "lists no Tasks"),
    ],
)
def test_the_tasks_decide_and_a_plan_status_that_disagrees_is_shown(tmp_path, text, completed, asks, problem):
    snapshot = read(tmp_path, text)
    assert (snapshot.completed, len(snapshot.messages)) == (completed, asks)
    assert [problem in one.text for one in snapshot.problems] == ([True] if problem else [])


def test_the_newest_unfinished_plan_opens_and_stays_when_it_finishes(tmp_path):
    plan(tmp_path, with_statuses("completed", "completed"), "20260301-newest")
    plan(tmp_path, "created_at: 2026-02-01\n" + with_statuses("active", "pending"), "undated")
    write(tmp_path, {"docs/.tmp/20260101-oldest/plan.yaml": with_statuses("active", "pending")})
    adapter = open_adapter(tmp_path)
    snapshot = adapter.read()
    assert [choice.id for choice in snapshot.plans] == ["20260301-newest", "undated", "20260101-oldest"]
    assert snapshot.plan == "undated"
    plan(tmp_path, "created_at: 2026-02-01\n" + with_statuses("completed", "completed"), "undated")
    assert adapter.read().plan == "undated"
    plan(tmp_path, with_statuses("pending", "pending"), "20260401-next")
    assert adapter.read().plan == "20260401-next"
    with pytest.raises(UsageError, match="20260401-next"):
        open_adapter(tmp_path, plan="nope")


def test_its_package_manager_folder_is_not_apm_and_both_can_coexist(tmp_path, project):
    root = write(tmp_path / "kit", {"apm.yml": "", ".apm/agents/gem-orchestrator.agent.md": ""})
    assert systems_in(root) == ["gem-team"]
    assert open_adapter(root).read().problems == ()
    assert systems_in(write(tmp_path / "other", {"apm.yml": "", ".apm/agents/chef.agent.md": ""})) == []
    assert systems_in(gem_team(project.root)) == ["apm", "gem-team"]


def test_an_install_in_the_home_folder_is_no_workspace(private_home):
    write(private_home, {".claude/agents/gem-orchestrator.md": "", ".claude/commands/agentful-start.md": ""})
    assert systems_in(private_home) == []


def test_a_plan_caught_half_written_keeps_its_last_good_view(tmp_path):
    adapter = open_adapter(gem_team(tmp_path))
    before = adapter.read()
    plan(tmp_path, "", GEM_PLAN)
    after = adapter.read()
    assert after.tasks == before.tasks
    assert after.messages[0].unreadable
    assert after.problems[0].text == "is empty"


def test_faults_among_the_tasks_are_named(tmp_path):
    text = "tasks:\n- {id: a, depends_on: [b, z]}\n- {id: b, depends_on: a}\n- {id: b}\n"
    snapshot = read(tmp_path, text)
    assert sorted(task.id for task in snapshot.tasks) == ["a", "b", "b~2"]
    said = " ".join(problem.text for problem in snapshot.problems)
    assert all(words in said for words in ("listed again", "depends on z", "cycle"))


@pytest.mark.parametrize(
    "text",
    [
        "tasks:\n  '1.10': {status: completed, wave: 0}\n",
        "plan:\n  tasks:\n    - id: 1.10\n      Status: COMPLETED\n      wave: 0\n",
        "waves:\n  - wave: 0\n    tasks:\n      - {id: 1.10, status: done}\n",
        "```yaml\ntasks:\n- wave: wave 0\n  id: 1.10\n  status: ✅ completed (twice)\n```\n",
    ],
)
def test_other_shapes_of_the_same_plan(tmp_path, text):
    snapshot = read(tmp_path, text)
    assert [(task.id, task.stage, task.status) for task in snapshot.tasks] == [("1.10", "0", "done")]
    assert "1/1 done" in snapshot.plans[0].label
