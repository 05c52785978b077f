import pytest

from apm_tui.adapters.apm import dependencies, ids
from apm_tui.adapters.apm.dependencies import Dependencies
from apm_tui.adapters.apm.plan import parse_plan


@pytest.mark.parametrize(
    "text",
    [
        "## Stage 2: Pay\n### Task 2.1: Fares - Data Agent\n* **Dependencies:** Task 1.1",
        "# Stage 02 — Pay\n## Task 2.1 — Fares — Data Agent\n- **Dependencies**: Task 1.1",
        "## 🚀 STAGE 2 - Pay\n#### **Task 2.1:** Fares – Data Agent ✅\n+ Depends on: Task 1.1",
        "## Stage 2: Pay\n### T2.1 Fares (Data Agent)\n**Dependencies:**\n\n- Task 1.1\n\n1. See 1.2",
        "## Stage 2: Pay\n### 2.1. Fares - Data Agent (added later)\n#### Dependencies\nTask 1.1",
        "## Stage 2: Pay\n### Task 1: Fares - Data Agent\n*\t**Dependencies:**\tTask 1.1",
        "## Stage 2: Pay\n### Task 2.1: Fares\n- **Agent:** `data-agent`\n- **Dependencies:** Task 1.1",
        "## Stage 2: Pay\n### Task 2.1: Fares\n**Worker:** Data Agent | **Dependencies:** Task 1.1",
        "## Stage 2: Pay\n### Task 2.1: Fares\n| | |\n|-|-|\n| Agent | Data Agent |\n| Deps | Task 1.1 |",
        "**Stage 2: Pay**\n\n**Task 2.1: Fares - Data Agent**\n- Dependencies: Task 1.1",
        "## Stage 2: Pay\n- **Task 2.1:** Fares - Data Agent\n  - Dependencies: Task 1.1",
        "## Stage 2: Pay\nID | Title | Worker | Deps\n--|--|--|--\n**2.1** | Fares | Data Agent | Task 1.1",
        "## Stage 2: Pay\n### Task 2.1: Fares - Data Agent\n### Dependencies\nTask 1.1",
        "| Task | Description |\n|-|-|\n| 7.1 | An idea |\n"
        "## Stage 2: Pay\n### Task 2.1: Fares - Data Agent\n"
        "  - Dependencies:\n    - Task 1.1\n- **Task 2.2:** is later",
        "## Stage 2: Pay\n\x1b[1;31m### Task 2.1: Fares - Data Agent\x1b[0m\n* Dependencies: Task 1.1",
        "## Phase 2: Pay\n### Task 2.1: Fares - Data Agent\n* **Dependencies:** Task 1.1",
        "## Etapa 2: Pay\n### Tarea 2.1: Fares - Data Agent\n* **Dependencias:** Task 1.1",
        "## Estágio 2: Pay\n### Tarefa 2.1: Fares - Data Agent\n* **Dependências:** Task 1.1",
        "## Stufe 2: Pay\n### Aufgabe 2.1: Fares - Data Agent\n* **Abhängigkeiten:** Task 1.1",
        "## Étape 2 : Pay\n### Tâche 2.1 : Fares - Data Agent\n* **Dépendances :** Task 1.1",
        "## 第二阶段：Pay\n### 任务2.1：Fares - Data Agent\n* **依赖：** Task 1.1",
        "## 阶段\xa02：Pay\n### 任务\xa02.1：Fares\xa0- Data Agent\n* **前置依赖：** Task 1.1",
        "## Stage 2: Pay\n| Steps | Deps | Objective | Worker | Task |\n|-|\n"
        "| Add | Task 1.1 | Fares | Data Agent | 2.1 |",
        "## ステージ2：Pay\n### タスク 2.1：Fares - Data Agent\n* **依存関係：** Task 1.1",
    ],
)
def test_one_task_in_many_hands(text):
    plan = parse_plan(text)
    [task] = plan.tasks
    assert plan.stages == {"2": "Pay"}
    assert (task.id, task.stage, task.title, task.agents) == ("2.1", "2", "Fares", ("data-agent",))
    assert task.dependencies.removeprefix("- ") == "Task 1.1"


@pytest.mark.parametrize(
    ("heading", "title", "agents"),
    [
        ("Fares - day and night - Data Agent", "Fares - day and night", ("data-agent",)),
        ("Fares - Stats & Maps Agent", "Fares", ("stats-maps-agent",)),
        ("Fares - Data Agent + Web Agent", "Fares", ("data-agent", "web-agent")),
        ("Fares - Data Agent - DONE", "Fares", ("data-agent",)),
        ("票价（v2）- Data Agent", "票价（v2）", ("data-agent",)),
        (
            "_Fares_ in `_LINK_` and __init__.py - __Data Agent__",
            "Fares in _LINK_ and __init__.py",
            ("data-agent",),
        ),
        ("Fares - Rules", "Fares", ("rules",)),
        ("Fares - day and night", "Fares - day and night", ()),
        ("Fares - Night Boats\n- **Agent:** data-agent", "Fares - Night Boats", ("data-agent",)),
    ],
)
def test_the_worker_comes_off_the_heading(heading, title, agents):
    [task] = parse_plan(f"### Task 1.1: {heading}").tasks
    assert (task.title, task.agents) == (title, agents)


def test_examples_comments_and_prose_define_nothing():
    plan = parse_plan(
        "## 1.1 Overview\nTask 7.1 is an idea.\n- Task 7.2 too\n## Stage 1: A\n### Task 1.1: Real\n"
        "```md\n### Task 1.8: Example\n```\n<!--\n### Task 1.9: Hidden\n-->\n- Task 1.7 follows\n"
        "#### Task 1.1 notes\nMore.\n## Stage 1 risks\n"
    )
    assert [(task.id, task.title) for task in plan.tasks] == [("1.1", "Real")]
    assert "### Task 1.8: Example" in plan.tasks[0].brief
    assert plan.stages == {"1": "A"}


def test_a_fence_that_never_closes_hides_no_task():
    assert [task.id for task in parse_plan("### Task 1.1: A\n```\n### Task 1.2: B").tasks] == ["1.1", "1.2"]


def test_workers_named_by_code_are_mapped():
    plan = parse_plan(
        "| ID | Agent |\n|-|-|\n| W1 | Data Agent |\n## Stage 1\n| Task | Worker |\n|-|-|\n| 1.1 Fares | W1 |"
    )
    assert [(task.title, task.agents) for task in plan.tasks] == [("Fares", ("data-agent",))]


def test_a_withdrawn_task_is_never_done(ferry):
    ferry.write(
        "plan.md",
        "## Stage 1: A\n- **Task 1.1** (removed duplicates) is done.\n- **Task 1.2** is withdrawn.\n"
        "### Task 1.3: Wine list (withdrawn)\n### Task 1.4: Cancelled sailings\n",
    )
    ferry.track(above="**Stage 1:** Complete")
    assert {task.id: task.status for task in ferry.read().tasks} == {
        "1.1": "done",
        "1.3": "unknown",
        "1.4": "done",
    }


STAGES = {task: task[0] for task in ("1.1", "1.2", "1.3", "1.10", "2.1", "2.2", "2.3", "3.1")}
AGENTS = {task: ("api-agent" if task in ("1.1", "1.3") else "web-agent",) for task in STAGES}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("None (but see Task 1.1)", ""),
        ("— Task 1.1 is unrelated", ""),
        ("N/A", ""),
        ("Keine", ""),
        ("Task 1.1 by Data Agent, **Task 1.10 by Web Agent**", "1.1 1.10"),
        ("Task 1.1 (Same-Agent); Task 2.1 by web-agent (Cross-Agent)", "1.1 2.1"),
        ("- Task 1.1: the schema\n- **Task 1.2**", "1.1 1.2"),
        ("[Task 1.1](#task-11), `T1.2` and 01.03.", "1.1 1.2 1.3"),
        ("[1.1, 1.2]", "1.1 1.2"),
        ("The schema (Task 1.2)", "1.2"),
        ("Task 1.1 (not Task 1.2 (or 1.3))", "1.1"),
        ("Tasks 1.2–2.1", "1.2 1.3 1.10 2.1"),
        ("Task 1.1 through Task 1.3", "1.1 1.2 1.3"),
        ("T1.1-T1.3", "1.1 1.2 1.3"),
        ("Tasks 1.1/1.3", "1.1 1.3"),
        ("All Stage 1 Tasks", "1.1 1.2 1.3 1.10"),
        ("Stage 1 complete, Task 2.1", "1.1 1.2 1.3 1.10 2.1"),
        ("Stages 1-2", "1.1 1.2 1.3 1.10 2.1 2.2"),
        ("All previous Tasks in this Stage", "2.1 2.2"),
        ("Task 1.2 from Stage 1", "1.2"),
        ("Task 1.1. Unblocks Task 3.1. Can run in parallel with Task 2.2", "1.1"),
        ("Task 1.1, Python 3.1, docs/1.2/a.md, v1.3, a 2.5 GB disk", "1.1"),
        ("Task 1.1 by Feeds Agent, needed before the rest, Task 1.2", "1.1 1.2"),
        ("Task 1.9, 1.8", "1.9 1.8"),
        ("任务1.1、任务1.2（接口）", "1.1 1.2"),
        ("Task 2.3", "2.3"),
        ("Stage 1's API Tasks", "1.1 1.3"),
        ("All Web Agent Tasks in Stage 1, Task 2.1", "1.2 1.10 2.1"),
        ("Stage 1's database Tasks", "1.1 1.2 1.3 1.10"),
        ("Task 2.1 — reuses the Stage 1 harness", "2.1"),
        ("Task 2.1 and Stage 1", "1.1 1.2 1.3 1.10 2.1"),
        ("Task 2.1. Needed by all of Stage 3", "2.1"),
        ("Task 2.1, Phase 1 complete", "2.1"),
        ("Task 2.1, with Tailwind 3.1 installed", "2.1"),
        ("Task 1.1; the lab's 3.1 sheet", "1.1"),
        ("Task 2.1, Stage 1 concluído", "1.1 1.2 1.3 1.10 2.1"),
        ("Requires 1.1. Also 1.2", "1.1 1.2"),
        ("__Task 1.1__ and _Task 1.2_", "1.1 1.2"),
    ],
)
def test_what_a_dependencies_field_names(field, expected):
    assert sorted(Dependencies(STAGES, AGENTS).of("2.3", field)) == sorted(expected.split())


def test_whole_stages_are_bounded_and_say_so(ferry, monkeypatch):
    monkeypatch.setattr(dependencies, "MAX_IMPLIED", 3)
    tasks = "".join(f"### Task {task}: A - Data Agent\n* Dependencies: Stage 1\n" for task in STAGES)
    ferry.write("plan.md", tasks)
    assert any("the rest are left out" in text for _, _, text in ferry.problems())


def test_a_plan_past_the_limit_is_a_problem_and_the_bus_still_shows(ferry, monkeypatch):
    monkeypatch.setattr(ids, "MAX_TASKS", 2)
    ferry.send("report", "1.1")
    assert ferry.problems() == [(".apm/plan.md", 12, "lists more than 2 Tasks, which is the limit")]
    assert ferry.message("data-agent/report").tasks == ("1.1",)
    assert ferry.read().next_step.route is None


def test_a_written_plan_with_no_task_is_not_taken_for_a_missing_one(ferry):
    ferry.write("plan.md", "First the boats, then the tickets.\n" * 100)
    assert "no Task that we can read" in ferry.problems()[0][2]
    assert ferry.read().next_step.route is None


def test_the_plans_faults_have_their_lines(ferry):
    ferry.write(
        "plan.md",
        "---\ntitle: Ferry\n---\n"
        "### Task 1.1: A - Data Agent\n* Validation: x\n* Dependencies: Task 1.2, Task 1.7\n"
        "### Task 1.2: B - Data Agent\n* Validation: x\n* Dependencies: Task 1.1, Task 2.1\n"
        "### Task 2.1: C\n",
    )
    assert [problem[1:] for problem in ferry.problems()] == [
        (4, "Tasks 1.1, 1.2 depend on each other in a cycle"),
        (4, "Task 1.1 depends on 1.7, which does not exist"),
        (7, "Task 1.2 depends on 2.1, in a later Stage"),
        (10, "Task 2.1 has no Worker"),
        (10, "Task 2.1 has no validation"),
    ]


@pytest.mark.parametrize("header", ["Worker | Name", "Worker | Agent"])
def test_a_code_in_the_worker_column_is_mapped_too(header):
    plan = parse_plan(f"| {header} |\n|-|-|\n| W1 | Data Agent |\n## Stage 1\n### Task 1.1: Fares - W1")
    assert plan.tasks[0].agents == ("data-agent",)


def test_remarks_among_task_headings_define_nothing():
    plan = parse_plan(
        "## Stage 1: A\n- **Task 1.1** is done.\n- **Task 1.8** waits for next year.\n"
        "**Tasks 1.5–1.7** were merged into one.\n### Tasks 1.5-1.7 in hindsight\n### Task 1.2: B\n"
    )
    assert [task.id for task in plan.tasks] == ["1.1", "1.2"]


def test_a_withdrawn_stage_does_not_keep_the_project_open(ferry):
    ferry.write("plan.md", "## Stage 1: A\n### Task 1.1: A\n## Stage 2: B (withdrawn)\n")
    ferry.track(above="**Stage 1:** Complete", front="")
    assert ([stage.id for stage in ferry.read().stages], ferry.read().completed) == (["1"], True)


def test_a_phase_is_waited_for_where_the_plan_has_no_stages(ferry):
    ferry.write(
        "plan.md", "## Phase 1\n### Task 1.1: A\n## Phase 2\n### Task 2.1: B\n- Dependencies: Phase 1"
    )
    assert ferry.task("2.1").deps == ("1.1",)
