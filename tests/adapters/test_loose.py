"""What agentful and gem-team share: words that a model or a person may spell in many ways."""

import pytest

from apm_tui.adapters.registry import open_adapter
from tests.support.systems import write

COMPLETION = ".agentful/completion.json"
PLAN = "docs/plan/p/plan.yaml"


def wide(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})


def read(root, files):
    return open_adapter(write(root, files)).read()


@pytest.mark.parametrize(
    ("feature", "status", "label"),
    [
        ({"status": wide("complete")}, "done", wide("complete")),
        ({wide("Status"): "complete"}, "done", "complete"),
        ({"status": wide("inProgress(half)")}, "active", wide("inProgress(half)")),
        ({"score": wide("100%")}, "done", "100%"),
        ({"score": wide("0")}, "ready", "0%"),
        ({"score": 100.0}, "done", "100.0%"),
        ({"score": "62.5 %"}, "active", "62.5%"),
    ],
)
def test_a_feature_reads_the_same_in_full_width_and_keeps_its_own_word(tmp_path, feature, status, label):
    snapshot = read(tmp_path, {COMPLETION: {wide("features"): {"loans": feature}}})
    assert [(task.status, task.label) for task in snapshot.tasks] == [(status, label)]
    assert snapshot.problems == ()


def test_a_name_in_full_width_is_found_from_another_file(tmp_path):
    questions = [{"id": "d1", "question": "Fines?"}, {"id": "d2", "question": "Cards?", "blocking": ["2fa"]}]
    snapshot = read(
        tmp_path,
        {
            COMPLETION: {"features": {wide("2fa"): "pending"}},
            ".agentful/decisions.json": {wide("pending"): questions, "resolved": [{"id": wide("d1")}]},
        },
    )
    assert [(message.id, message.tasks) for message in snapshot.messages] == [("decision/d2", (wide("2fa"),))]


def test_a_spec_ticked_in_full_width_is_done(tmp_path):
    spec = (
        f"# Shed\n\n## {wide('Features')}\n\n### Loans\n\n- [{wide('x')}] Borrow\n- {wide('[x]')} Give back\n"
    )
    snapshot = read(tmp_path, {COMPLETION: {}, ".claude/product/index.md": spec})
    assert [(task.status, task.label) for task in snapshot.tasks] == [("done", "2/2 ticked")]


def test_a_plan_in_full_width_is_counted_alike_on_screen_and_in_the_picker(tmp_path):
    plan = (
        f"tasks:\n  - id: a\n    {wide('status')}: completed\n    wave: {wide('2')}\n"
        f"  - id: b\n    status: {wide('failed')}\n    wave: 3\n"
    )
    snapshot = read(tmp_path, {PLAN: plan})
    assert [(task.stage, task.status) for task in snapshot.tasks] == [("2", "done"), ("3", "failed")]
    assert [message.id for message in snapshot.messages] == ["decision/b"]
    assert "1/2 done" in snapshot.plans[0].label
    assert snapshot.problems == ()


STATUSES = {"a": "shipped", "b": "complete", "c": "shipped", "d": "skipped", "e": ""}


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (COMPLETION, {"features": STATUSES}),
        (
            PLAN,
            "tasks:\n" + "".join(f"  - id: {name}\n    status: {one}\n" for name, one in STATUSES.items()),
        ),
    ],
)
def test_an_unknown_status_is_one_problem_that_names_its_tasks(tmp_path, path, content):
    snapshot = read(tmp_path, {path: content})
    assert [task.id for task in snapshot.tasks if task.status == "done"] == ["b"]
    assert [(problem.path, problem.text) for problem in snapshot.problems] == [
        (path, "The status `shipped` is unknown and does not count as done: a, c")
    ]
