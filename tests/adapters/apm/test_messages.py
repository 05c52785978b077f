import pytest

from apm_tui.core.model import Message, Route

REPORT, PROMPT = "data-agent/report", "data-agent/task"


@pytest.mark.parametrize(
    "text",
    [
        "---\nstage: 2\ntask: 1\nstatus: Success\n---\nAfter Task 1.1.",
        "---\nstage: Stage 02\ntask: 01\nstatus: success\n---\n",
        '---\ntask_id: "T2.1 — Fares"\nstatus: ✅ Completed\n---\n',
        "---\nstatus: Success\nlog_path: .apm/memory/stage-02/task-02-01.log.md\n---\n",
        "---\netapa: 2\ntarea: 1\nestado: Éxito\n---\n",
        "# Data Agent — Task 2.1 Report\n\n**Status:** Done\n\nTask 1.2 can follow.",
        "# Report: 2.1 Fares\n\n## Status\n\nSuccess",
        "# Report\n- **Task:** 2.1\n- **Result:** Success",
        "# Report\n| | |\n|-|-|\n| **Task** | 2.1 |\n| Status | Success |",
        "# Report\n**Task:** 2.1\n**Result:** 12 fares\n**Status:** Success",
        "---\ntask: 02-01\nstatus: Success\n---\n",
        "---\nstage: 2\ntask: 1-retry\nstatus: Success\n---\n",
        "## Task Report: T2.1\n\n### Status\nSuccess",
        "**Task 2.1 — Status: Success**\n\nFares work.",
        "# Task 2.1 Report (Success)",
        "# Report Bus\n**Task:** 2.1\n**Status:** Done. Awaiting the next task.",
        "# Notes\n\n---\n\n## task: 2.1\nstatus: Success\n",
        "Task 2.1 is finished.\n\nStatus: Success",
    ],
)
def test_one_report_in_many_hands(ferry, text):
    ferry.write("bus/data-agent/report.md", text)
    report = ferry.message(REPORT)
    assert (report.tasks, report.stage, report.title) == (("2.1",), "2", "Fares")
    assert (report.outcome, report.stale) == ("success", "")
    assert report.route == Route("manager", "/apm-5-check-reports data-agent")


def test_a_batch_has_its_worst_outcome_and_no_claim_for_what_never_started(ferry):
    statuses = {"1.1": "Success", "1.2": "Failed", "2.1": "Not started"}
    items = "".join(f"  - task: {task}\n    status: {status}\n" for task, status in statuses.items())
    ferry.write("bus/data-agent/report.md", f"---\ntasks:\n{items}---\n")
    report = ferry.message(REPORT)
    assert (report.tasks, report.outcome) == (("1.1", "1.2", "2.1"), "failed")
    assert report.outcomes == (("1.1", "success"), ("1.2", "failed"))


def test_a_batch_without_frontmatter_is_read_from_its_headings(ferry):
    body = "# Batch Report\n### Task 1.1 - A\n**Status:** Success\n### Task 1.2 - B\n**Status:** Partial\n"
    ferry.write("bus/data-agent/report.md", body)
    assert ferry.message(REPORT).outcomes == (("1.1", "success"), ("1.2", "partial"))


def test_an_unknown_status_invents_no_outcome(ferry):
    ferry.send("report", "1.1", "status: pr_open")
    assert ferry.message(REPORT).outcome is None


def test_a_prompt_is_not_about_its_dependencies(ferry):
    ferry.write("bus/data-agent/task.md", "# Task 2.1 - Fares\n## Context from Dependencies\n### Task 1.1\n")
    assert ferry.message(PROMPT).tasks == ("2.1",)


@pytest.mark.parametrize(
    "text",
    [
        "No active task.",
        "_(empty)_",
        "<!-- cleared -->",
        "# Task Bus — Data Agent",
        "# Task Bus\n\nTask 1.1 is merged. No open assignment; 2.1 comes next.",
        "# Idle\n\nTask 2.1 will follow.",
        "---\nstatus: idle\n---\nNext is Task 2.1.",
        "Awaiting the next assignment.",
        "（暂无任务）",
        "# Task Bus\n\n**Stage:** Hold, since **2.1** needs **1.2**.\n**Worker:** Data Agent",
        "# Task Bus\n\n**Status:** No Stage 2 tasks remaining.\n\n## Last\n- Task 1.1",
        "# Task Bus\n\n_No pending task._",
        "# Task Bus\n\n__Stage:__ Nothing to do for now.",
        "# Task Bus\n\n**Stage:** 2; yours is **Task 2.1** (not yet dispatched).",
        "# Task Bus\n\n**Task:** 2.1\n**Status:** Do not start until 1.2 is in.",
        "# Task Bus\n\n**Task:** none\n\nTask 1.1 went well.",
        "---\ntask: 2.1\nstatus: awaiting_dispatch\n---\n",
    ],
)
def test_an_idle_notice_is_stale_and_dispatches_nothing(ferry, text):
    ferry.write("bus/data-agent/task.md", text)
    assert (ferry.message(PROMPT).stale, ferry.message(PROMPT).tasks) == ("it is only an idle notice", ())


@pytest.mark.parametrize("kind", ["task", "report", "handoff"])
@pytest.mark.parametrize(
    "text",
    [
        "The labels are translated. No further work is needed.",
        "Idle connections must close after a minute.",
        "# Handoff\n\n## State\nOne Worker is busy. No report is waiting.",
        "# Manager Handoff\n\nNo tasks are active.",
        "# Task Bus\n\n## Objective\nShow 'No tasks.' when the list is empty.",
        "# Task Bus\n\nYour next task is to find why receipts are not sent. Do not start the server.",
        "# Task Bus\n\n**Task:** 2.1\n\nAdd the fares. Nothing to do in the API.",
    ],
)
def test_a_real_message_with_idle_words_is_not_lost(ferry, kind, text):
    ferry.write(f"bus/data-agent/{kind}.md", text)
    assert ferry.message(f"data-agent/{kind}").stale == ""


def test_a_blank_file_is_no_message(ferry):
    ferry.write("bus/data-agent/task.md", "\n \n")
    assert ferry.read().messages == ()


def test_messages_for_finished_work_are_stale_but_a_reopened_task_is_not(ferry):
    ferry.send("report", "1.1")
    ferry.send("task", "1.3", agent="web-agent")
    ferry.track("1.3 | Active | web-agent |", above="**Stage 1:** Complete")
    assert [one.stale for one in ferry.read().messages] == ["Stage 1 is complete", ""]


@pytest.mark.parametrize(
    ("task", "body", "status", "later", "stale"),
    [
        ("1.1", "# Sailings", "Success", 0, [PROMPT]),
        ("1.1", "# Sailings", "Success", 0.01, [PROMPT]),
        ("1.1", "# Sailings", "Partial", -60, [PROMPT]),
        ("1.1", "# Sailings", "Success", 60, [REPORT]),
        ("1.1", "# APM Follow-Up Task: Sailings", "Partial", 0, [REPORT]),
        ("1.1", "# APM Follow-Up Task: Sailings", "Partial", -60, [PROMPT]),
        ("2.1", "# Fares", "Success", 60, [REPORT]),
        ("2.1", "# Fares", "Success", 0, []),
        ("2.1", "# Fares", "Success", 0.01, []),
    ],
)
def test_a_prompt_beside_a_report(ferry, task, body, status, later, stale):
    ferry.send("report", "1.1", f"status: {status}")
    ferry.send("task", task, body=body, later=later)
    assert [one.id for one in ferry.read().messages if one.stale] == stale


def test_only_a_log_newer_than_the_prompt_is_a_sign_of_work(ferry):
    ferry.log("1.1", "Partial")
    ferry.send("task", "1.1")
    assert ferry.message(PROMPT).working == ""
    ferry.log("1.1", later=5)
    assert "Task 1.1" in ferry.message(PROMPT).working


def test_a_worker_is_started_until_its_work_shows_that_it_ran(ferry):
    check = Route("data-agent", "/apm-4-check-tasks data-agent")
    ferry.send("task", "2.1")
    prompt = ferry.message(PROMPT)
    assert prompt.route == Route("data-agent", "/apm-3-initiate-worker data-agent", "first")
    assert prompt.later_route == check
    ferry.log("1.1")
    assert (ferry.message(PROMPT).route, ferry.message(PROMPT).later_route) == (check, None)


def test_a_handoff_outranks_the_prompt_but_a_delivery_note_does_not(ferry):
    ferry.log("1.1")
    ferry.send("task", "2.1")
    ferry.write("bus/data-agent/handoff.md", "You take over from me.")
    assert ferry.message(PROMPT).route == Route("data-agent", "/apm-3-initiate-worker data-agent", "new")
    ferry.send("handoff", "1.1", "status: pr_open")
    assert ferry.message(PROMPT).route.chat == "same"


def test_an_outside_agent_is_told_in_words(ferry):
    ferry.write("bus/translator/task.md", "Translate the labels.")
    assert ferry.message("translator/task").route.text.startswith("Please read .apm/bus/translator/task.md")
    assert [agent.slug for agent in ferry.read().agents] == [
        "manager",
        "data-agent",
        "web-agent",
        "translator",
    ]


@pytest.mark.parametrize(("folder", "word"), [("Data Agent", "data-agent"), ("--all; x", "all-x")])
def test_a_folders_name_is_one_plain_word_in_a_command(ferry, folder, word):
    ferry.send("report", "1.1", agent=folder)
    assert ferry.message(f"{folder}/report").route.text == f"/apm-5-check-reports {word}"
    assert "one plain word" in ferry.problems()[0][2]


def test_a_prompt_in_the_wrong_bus_is_a_problem(ferry):
    ferry.send("task", "1.2", "agent: Web Agent")
    assert ferry.message(PROMPT).addressee == "web-agent"
    assert ferry.problems()[0][0] == ".apm/bus/data-agent/task.md"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("memory/a.log.md", [".apm/memory/a.log.md"]),
        ("C:\\work\\ferry\\.apm\\memory\\a.log.md", [".apm/memory/a.log.md"]),
        ("../../../.apm/memory/a.log.md", [".apm/memory/a.log.md"]),
        (".apm/../../secret.md", []),
        ("/somewhere/secret.md", []),
        (".apm/link/secret.md", []),
    ],
)
def test_a_log_path_never_leads_out(ferry, tmp_path, written, kept):
    (ferry.root / ".apm/link").symlink_to(tmp_path)
    ferry.send("report", "1.1", f"log_path: {written}")
    assert [path for _, path in ferry.message(REPORT).log_paths] == kept


def test_a_log_behind_a_link_that_leads_out_is_a_problem(ferry, tmp_path):
    (tmp_path / "secret.md").write_text("private")
    (ferry.root / ".apm/a.log.md").symlink_to(tmp_path / "secret.md")
    ferry.send("report", "1.1", "log_path: .apm/a.log.md")
    assert (".apm/a.log.md", None, "leads out of the workspace, so it is not followed") in ferry.problems()


def test_only_the_head_of_an_endless_output_section_is_searched(ferry):
    ferry.write("a.log.md", "## Output\n- `first.py`\n" + "pasted\n" * 5000 + "- `last.py`\n")
    assert ferry.adapter().task_log("1.1", ".apm/a.log.md").outputs == ("first.py",)


def test_a_prompt_says_where_the_work_is_when_the_tracker_does_not(ferry):
    body = "## Workspace\nFrom base branch `main`, branch `feat/a` in `/home/me/ferry/.apm/worktrees/feat-a`."
    ferry.send("task", "1.1", body=body)
    assert ferry.task("1.1").work[:2] == ("feat/a", ".apm/worktrees/feat-a")


def test_a_message_that_stops_reading_keeps_its_last_text(ferry):
    adapter = ferry.adapter()
    ferry.send("report", "1.1", body="Good.")
    adapter.read()
    ferry.write("bus/data-agent/report.md", b"\0\0")
    snapshot = adapter.read()
    assert (snapshot.messages[0].body, snapshot.messages[0].unreadable) == ("Good.", True)
    assert snapshot.problems[0].level == "fail"


@pytest.mark.parametrize(
    ("kind", "to", "said"),
    [
        (
            "report",
            "data-agent",
            ["Task 1.1 (Sailings)", "same branch", "Task Log", "bus/data-agent/report.md"],
        ),
        ("task", "manager", ["Task 1.1 (Sailings)", "bus/data-agent/task.md"]),
        ("handoff", "data-agent", ["bus/data-agent/handoff.md"]),
    ],
)
def test_a_bounce_stands_alone_in_the_senders_chat(ferry, kind, to, said):
    ferry.send(kind, "1.1")
    route = ferry.adapter().word("bounce", ferry.message(f"data-agent/{kind}"), "It costs $path.")
    assert (route.to, route.chat) == (to, "same")
    assert all(part in route.text for part in [*said, "It costs $path."])


def test_bouncing_a_closure_asks_for_a_new_task(ferry):
    closure = Message("stage/1", "closure", None, "manager", Route("manager", ""), "r", stage="1")
    route = ferry.adapter().word("bounce", closure, "No night boats.")
    assert route.to == "manager"
    assert all(part in route.text for part in ("Stage 1", "No night boats.", "new Task"))


def test_a_note_has_its_own_line_and_reports_go_together(ferry):
    ferry.send("report", "1.1")
    ferry.send("report", "1.2", agent="web-agent")
    adapter = ferry.adapter()
    reports = adapter.read().messages
    assert (
        adapter.word("approve", reports[0], "Look twice.").text
        == "/apm-5-check-reports data-agent\nLook twice."
    )
    assert adapter.word_together(reports).text == "/apm-5-check-reports data-agent web-agent"
    assert adapter.word_together([reports[0], reports[1]._replace(kind="task")]) is None


@pytest.mark.parametrize(
    "body",
    [
        "# Batch Report\n| Task | Status |\n|-|-|\n| 1.1 | Success |\n| 1.2 | Failed |",
        "# Batch Report\n- **Task 1.1** (sailings): Success\n- **Task 1.2** - Failed. No data.",
        "# Report for Tasks 1.1 + 1.2\n## 1.1 Sailings — ✅ Success\n## 1.2 Board — Failed",
        "---\ntasks: [1.1, 1.2]\n---\n- 1.1: Success\n- 1.2: Failed\n- 2.1: Ready",
    ],
)
def test_a_batchs_outcomes_may_be_a_table_or_a_list(ferry, body):
    ferry.write("bus/data-agent/report.md", body)
    assert ferry.message(REPORT).outcomes == (("1.1", "success"), ("1.2", "failed"))


def test_a_prompt_for_other_work_hides_no_report_that_the_tracker_awaits(ferry):
    ferry.track("1.1 | Active | data-agent |")
    ferry.send("report", "1.1", "status: Success")
    ferry.send("task", "2.1", later=60)
    assert ferry.message(REPORT).stale == ""


def test_a_stage_that_closed_on_a_partial_task_has_handled_its_report(ferry):
    ferry.track("1.1 | Partial (accepted) | data-agent |", above="**Stage 1:** Complete")
    ferry.send("report", "1.1", "status: Partial")
    assert ferry.message(REPORT).stale == "Stage 1 is complete"


def test_a_prompt_that_was_marked_done_in_place_is_stale(ferry):
    ferry.write("bus/data-agent/task.md", "title: Mend the fares\nstatus: completed\n\nGoal\n- Mend them.")
    assert ferry.message(PROMPT).stale == "it is marked as done"
