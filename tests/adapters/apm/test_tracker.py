import pytest

from apm_tui.adapters.apm.names import ref
from apm_tui.adapters.apm.statuses import task_status
from apm_tui.adapters.apm.tracker import parse_tracker

HEADER = "| Task | Status | Agent | Branch |\n|---|---|---|---|\n"
ROW = "| 2.1 | Active | data-agent | feat/fares |"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        ROW,
        f"| Task | Status | Agent | Branch |\n{ROW}",
        f"{HEADER}\n\n| | | | |\n  {ROW}",
        f"{HEADER}| 1.1 | Done | | |\n\n**Stage 2:**\n\n{ROW}",
        "Task | Status | Agent | Branch\n--- | --- | --- | ---\n2.1 | Active | data-agent | feat/fares",
        "| BRANCH | Worker | **Task ID** | Current status |\n|:-:|-|\n"
        "| `feat/fares` | Data Agent | T2.1 | Active",
        HEADER + "|\t**Task 2.1** Fares\t|\t🔄 **ACTIVE**\t|\t`data-agent` (2)\t|\tfeat/fares (pushed)\t|",
        HEADER + "| [2.1](memory/a.log.md) | ~~Ready~~ Active | data-agent | feat/fares |",
        HEADER + "| 2.1 | Active: `a | b` or |c| | data-agent | feat/fares |",
        "| 任务名称 | 任务编号 | 负责 Agent | 当前状态 | 工作分支 |\n|-|\n"
        "| Fares | 2.1 | data-agent | Active | feat/fares |",
        HEADER + "| 2.1 | Active | data-agent → to be confirmed | feat/fares |",
        HEADER + "| 2.0–2.2 | Active | data-agent | feat/fares |",
        "| Task | Agent | Status | Branch | Next |\n|-|-|-|-|-|\n"
        "| 2.1 | data-agent | Active | feat/fares | a | b |",
        "| # | Task | Status | Agent | Branch |\n|-|-|-|-|-|\n| 7 | 2.1 | Active | data-agent | feat/fares |",
        "| Stage | Task | Status | Agent | Branch |\n|-|\n| 2 | 01 | Active | data-agent | feat/fares |",
        "| Agent | Task | Status | Branch |\n|-|-|-|-|\n| data-agent | 2.1 | Active | feat/fares |",
        "| Tarea | Estado | Agente | Rama |\n|-|-|-|-|\n| 2.1 | En curso | data-agent | feat/fares |",
        "| タスク | 状態 | 担当 | ブランチ |\n|-|-|-|-|\n| 2.1 | 進行中 | data-agent | feat/fares |",
        f"| Tehtävä | Tila | Tekijä | Haara |\n|-|-|-|-|\n{ROW}",
        f"| Tehtävä | Tila | Agent | Haara |\n|-|-|-|-|\n{ROW}",
        f"{HEADER}{ROW}\n| 2.1+ | Done | x | |\n| 2.1 (retry) | Done | x | |",
        f"{HEADER}{ROW}\n## Working Notes\n| Task | Status |\n|-|-|\n| 2.1 | Done |",
        f"## Working Notes\n- A note.\n\n**Stage 2:**\n\n{HEADER}{ROW}",
    ],
)
def test_one_row_in_many_hands(text):
    row = parse_tracker(text).rows["2.1"]
    assert (row.stage, row.status, row.agents, row.work.branch) == (
        "2",
        "active",
        ("data-agent",),
        "feat/fares",
    )


def test_other_tables_hold_no_tasks():
    tracker = parse_tracker(
        "| Thread | Status | Owner |\n|-|-|-|\n| T1.1 audit | Done | User |\n\n"
        "| Stage | Tasks | Status |\n|-|-|-|\n| 1 | 1.1–1.3 | Active |\n\n"
        "| Agent | Instance | Task | Status |\n|-|-|-|-|\n| data-agent | 2 | 1.1 | Active |\n"
    )
    assert tracker.rows == {}
    assert tracker.workers["data-agent"].instance == 2


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("done", "Done*|✅ **COMPLETE** (was Active)|Merged|Reviewed-Success"),
        (
            "done",
            "Concluída|Erledigt|已完成合并|完了|✅",
        ),
        ("active", "Dispatched 3 May|Partial|In-Progress|Em andamento|En cours|进行中|completed-partial"),
        ("waiting", "Waiting: 1.1 Done|Blocked|Aguardando 1.1|等待：1.1"),
        ("ready", "Ready (held)|Listo"),
        ("planned", "Pending|Not Started|Queued|未着手"),
        ("done", "完了しました|完了済み|完了 問題ない|已完成后端|完成度100%|완료됨|Done 95% coverage"),
        ("active", "完成了一部分|已完成一半|完成度60%|Completed 60%|Merged partially"),
        ("unknown", "完了していない|完了できず|完了せず|完了待ち|完了予定|完成中|完成后合并|成功せず"),
        ("unknown", "완료되지 않음|완료 예정"),
        ("unknown", "Paused|Deferred|Not done|Undone|2/3 done|Reviewed|未完成|"),
        ("failed", "Failed"),
    ],
)
def test_a_status_is_read_by_its_meaning(status, words):
    assert {word: task_status(word) for word in words.split("|")} == dict.fromkeys(words.split("|"), status)


@pytest.mark.parametrize(
    "line",
    [
        "**Stage 1:** Complete",
        "**Stage 01**: ✅ **COMPLETED** — see 1.2",
        "**Stage 1: Complete**",
        "- Stage 1: Done",
        "**Stage 1 — Timetable (round 2):** Complete (merged)",
        "**Stage 1: Timetable** — Complete. All merged",
        "**Stage 1:** Timetable — Complete",
        "### Stage 1: Timetable (Complete)",
        "### Stage 1 - Timetable ✅",
        "### Stage 1: Timetable\n\n**Status:** Complete",
        "**Stage 1:**\nComplete.",
        "### Stage 1 Timetable — Complete",
        "### Notes\nA note.\n\n**Stage 1:** Complete\n\nMore.\n## Tasks",
        "**Stages 0–2:** Complete",
        "**Etapa 1:** Concluída",
        "**Phase 1 :** Terminée",
        "**阶段 1：** 已完成",
        "**ステージ1:** 完了",
        "| Stage | Name | Status |\n|-|-|-|\n| 1 | Timetable | ✅ Complete |\n\n**Stage 1:**",
    ],
)
def test_lines_that_close_a_stage(ferry, line):
    ferry.track(above=line)
    assert next(stage for stage in ferry.read().stages if stage.id == "1").complete
    assert ferry.task("1.2").status == "done"


@pytest.mark.parametrize(
    "line",
    [
        "**Stage 1:**",
        "**Stage 1:** Not complete",
        "**Stage 1:** In Progress (1.1 done)",
        "**Stage 1:** timetable (1.1: done)",
        "**Stage 1:** 1/2 complete",
        '**Stage 1:** (reopened: "Complete" was wrong)',
        "**Stage 1:** ~~Complete~~ Reopened",
        "**Stage 1:** Complete the timetable",
        "**Stage 1 review:** done",
        "**Fase 1:** Concluída\n\n**Stage 1:**",
        "## Notes\n- **Stage 1:** complete by Friday\n## Tasks",
        "```\n**Stage 1:** Complete\n```",
        "| Stage | Status |\n|-|-|\n| 1 | Complete |\n\n**Stage 1:** In Progress",
    ],
)
def test_lines_that_close_nothing(ferry, line):
    ferry.track(above=line)
    assert [task.status for task in ferry.read().tasks] == ["planned"] * 3


@pytest.mark.parametrize(
    "cell",
    ["—", "merged → main", "deleted (was fix/a)", "feat/a or its own", "n/a", "--output=x", "a..b", "$(x)"],
)
def test_prose_is_no_branch(cell):
    assert ref(cell) == ""


@pytest.mark.parametrize(
    ("front", "completed"),
    [
        ("", True),
        ("---\ntitle: Ferry\n---\n", False),
        ("---\ncompleted_at: null\n---\n", False),
        ("---\ncompleted_at: 2026-05-01\n---\n", True),
    ],
)
def test_only_a_tracker_without_frontmatter_is_completed_by_its_stages(ferry, front, completed):
    ferry.track(above="**Stage 1:** Complete\n**Stage 2:** Complete", front=front)
    assert ferry.read().completed is completed


def test_the_tracker_and_the_plan_disagree(ferry):
    ferry.track("1.1 | Ready | web-agent |", "1.2 | Done | web |", "1.3 | Active | data-agent |")
    assert [problem[1:] for problem in ferry.problems()] == [
        (8, "Task 1.1 is web-agent's here, but data-agent's in the Plan"),
        (9, "Task 1.2 is done ahead of its dependency 1.1"),
        (10, "Task 1.3 is not in the Plan"),
        (9, "Task 1.2 has the status Done but no Task Log"),
        (10, "Task 1.3 has the status Active but no prompt or report on the bus"),
    ]
    assert not ferry.task("1.3").in_plan


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("The base branch is `trunk`.", [("", "trunk")]),
        ("- **Base branch:** develop", [("", "develop")]),
        (
            "| Repository | Base Branch |\n|-|-|\n| `api/` | main |\n| web | dev |",
            [("api/", "main"), ("web", "dev")],
        ),
        ("The base branch is not chosen yet.", []),
    ],
)
def test_the_spec_gives_the_base_branch_where_the_tracker_does_not(ferry, spec, expected):
    ferry.write("spec.md", spec)
    assert list(ferry.read().repositories) == expected


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("Done (Partial, accepted by the User)", "done"),
        ("Complete — partial coverage", "done"),
        ("Reviewed — Partial", "active"),
        (":white_check_mark: Done", "done"),
        ("Pending review", "active"),
        ("Ready to merge", "active"),
    ],
)
def test_a_remark_or_an_emojis_name_does_not_change_a_status(cell, status):
    assert task_status(cell) == status


@pytest.mark.parametrize(
    ("lines", "closed"),
    [
        ("**Stage 2:** Complete after two follow-ups", True),
        ("### Phase 1\n**Stage 2:** Complete\n### Phase 2\n**Stage 2:**", False),
        ("### Phase 1\n**Stage 2:** Complete\n### Phase 2\n**Stage 3:**", True),
        (f"**Stage 2:**\n## Notes\n- **Stage 2:** complete rewrite agreed\n\n{HEADER}", False),
        ("**Stage 2:** Tickets (was: Complete)", False),
        ("**Stage 2:** Tickets (done: 2.1; open: 2.2)", False),
        ("**Stage 2:** Tickets (Complete 3/5)", False),
        ("**Stage 2:** Tickets (Complete 5/5)", True),
        ("**Stage 2 (Phase 1):** Complete\n\n**Stage 2 (Phase 2):**", False),
        ("**Stage 2 (Phase 2):**\n\n**Stage 2 (Phase 1):** Complete", False),
        ("**Stage 2 (Phase 1):** Complete\n\n**Stage 3 (Phase 2):**", True),
    ],
)
def test_a_stage_is_closed_only_by_its_own_present_status(lines, closed):
    assert bool(parse_tracker(lines).stages["2"].complete) is closed


@pytest.mark.parametrize(
    "other",
    [
        "| Thread | Status | Owner |\n|-|-|-|\n| T2.1 | Done | Manager |",
        "| Worker | Task | Status |\n|-|-|-|\n| data-agent | 2.1 | Idle |",
    ],
)
def test_a_table_of_threads_or_workers_overwrites_no_task(other):
    assert parse_tracker(f"{HEADER}{ROW}\n\n{other}").rows["2.1"].status == "active"


@pytest.mark.parametrize(
    ("written", "completed"),
    [
        ("2026-09-12T16:40:00Z", True),
        ("September 12, 2026", True),
        ("pending", False),
        ("YYYY-MM-DD", False),
        ("(set when Stage 3 closes)", False),
    ],
)
def test_only_a_time_completes_the_project(written, completed):
    assert bool(parse_tracker(f"---\ncompleted_at: {written}\n---\n").completed_at) is completed


def test_a_worker_keeps_its_name_where_the_tracker_shortens_it(ferry):
    ferry.track("1.1 | Active | Data |")
    assert ferry.task("1.1").agent == "data-agent"


@pytest.mark.parametrize("history_first", [False, True])
def test_history_overrules_nothing_but_fills_gaps(history_first):
    now = f"## Task Tracking\n**Stage 2:** (open again)\n{HEADER}{ROW}\n"
    past = (
        f"## History\n**Stage 1:** Complete\n**Stage 2:** Complete\n{HEADER}| 2.1 | Done | data-agent | |\n"
    )
    tracker = parse_tracker(past + now if history_first else now + past)
    assert (tracker.rows["2.1"].status, tracker.contradicted) == ("active", ())
    assert [stage for stage, line in tracker.stages.items() if line.complete] == ["1"]
