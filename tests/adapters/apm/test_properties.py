from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apm_tui.adapters.apm.dependencies import Dependencies
from apm_tui.adapters.apm.frontmatter import split
from apm_tui.adapters.apm.letter import parse_letter
from apm_tui.adapters.apm.names import inside, ref
from apm_tui.adapters.apm.plan import parse_plan
from apm_tui.adapters.apm.task_log import parse_log
from apm_tui.adapters.apm.tracker import parse_tracker
from apm_tui.system.files import Unreadable

PIECES = [
    *(
        "\n",
        "\n",
        "\n",
        " ",
        "\t",
        "|",
        "---\n",
        "```",
        "**",
        "`",
        "(",
        ")",
        "[",
        ":",
        " - ",
        "- ",
        "~~",
        "<!--",
    ),
    *(
        "# ",
        "## Output\n",
        "### Task 1.1: ",
        "## Stage 1",
        "**Stage 2:** ",
        "1.2",
        "01",
        "–",
        "Done",
        "²",
        "阶段",
    ),
    *(
        "| Task | Status | Agent |\n",
        "|-|-|\n",
        "tasks:\n",
        "task: ",
        "stage: ",
        "log_path: ",
        "Dependencies: ",
    ),
]
drifted = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
task_ids = st.builds("{}.{}{}".format, st.integers(0, 30), st.integers(1, 120), st.sampled_from(["", "a"]))
id_lists = st.lists(task_ids, min_size=1, max_size=6, unique=True)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(plan=drifted, tracker=drifted, message=drifted)
def test_any_workspace_reads_into_a_consistent_snapshot(ferry, plan, tracker, message):
    for path in ("plan.md", "spec.md", "memory/index.md", "metadata.json"):
        ferry.write(path, plan)
    ferry.write("tracker.md", tracker)
    for kind in ("task", "report", "handoff"):
        ferry.write(f"bus/data-agent/{kind}.md", message)
    snapshot = ferry.read()
    assert len({task.id for task in snapshot.tasks}) == len(snapshot.tasks)
    assert {task.stage for task in snapshot.tasks} <= {stage.id for stage in snapshot.stages}


@given(drifted)
def test_a_body_and_a_logs_outputs_come_from_the_text(text):
    # Fixed spaces become plain ones, and colour codes are dropped.
    text = text.replace("\xa0", " ").replace("\u202f", " ").replace("\x1b", "")
    with suppress(Unreadable):
        assert set(split(text).body.split("\n")) <= {"", *text.split("\n")}
        assert all(path in text for path in parse_log(text).log.outputs)


@given(id_lists, st.sampled_from(["##", "###", "####"]), st.sampled_from([":", " -", " —"]))
def test_a_plan_keeps_its_ids_as_text(ids, level, mark):
    text = "".join(f"{level} Task {task}{mark} Work - Data Agent\n" for task in ids)
    assert [(task.id, task.title) for task in parse_plan(text).tasks] == [(task, "Work") for task in ids]


@given(id_lists, st.permutations(["Task", "Status", "Agent", "Branch", "Remark"]))
def test_a_trackers_columns_may_stand_in_any_order(ids, columns):
    cells = {"Status": "Done", "Agent": "data-agent", "Branch": "feat/a", "Remark": "Active once"}
    rows = [columns, ["---"] * 5, *([cells.get(column, task) for column in columns] for task in ids)]
    tracker = parse_tracker("".join(f"| {' | '.join(row)} |\n" for row in rows))
    assert [(row.id, row.status, row.agents) for row in tracker.rows.values()] == [
        (task, "done", ("data-agent",)) for task in ids
    ]


@given(id_lists, st.sampled_from([", ", "; ", " and ", "\n- "]), st.sampled_from(["{}", "**Task {}** (1.1)"]))
def test_a_list_of_dependencies_reads_back(ids, joint, form):
    stages = {task: task.partition(".")[0] for task in ids}
    assert Dependencies(stages, dict.fromkeys(stages, ())).of(
        "99.1", joint.join(map(form.format, ids))
    ) == tuple(ids)


@given(id_lists)
def test_a_batch_reads_back(ids):
    items = "".join("  - stage: {}\n    task: {}\n".format(*task.split(".")) for task in ids)
    assert [item.task for item in parse_letter(f"---\ntasks:\n{items}---\n").items] == ids


@given(st.lists(st.sampled_from(["..", "/", "\\", ".apm", "memory", "a", "-", " ", "~"])).map("".join))
def test_paths_stay_inside_and_refs_are_never_options(text):
    path = inside(text, ".apm")
    assert not path.startswith("/")
    assert ".." not in path.split("/")
    assert not ref(text).startswith("-")
