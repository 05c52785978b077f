import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.adapters.agentful.spec import parse_index, ticks
from apm_tui.adapters.registry import open_adapter
from tests.support.systems import TOOL_SHED, agentful, write


def read(root, spec=None, **files):
    write(root, {f".agentful/{name.replace('_', '-')}.json": value for name, value in files.items()})
    write(root, {f".claude/product/{path}": text for path, text in (spec or {}).items()})
    return open_adapter(root).read()


def question(name, **fields):
    return {"id": name, "question": f"What of {name}?", **fields}


def test_features_show_with_their_subtasks_phase_and_gates(tmp_path):
    snapshot = open_adapter(agentful(tmp_path)).read()
    assert snapshot.title == "Tool Shed"
    assert [(task.id, task.title, task.status) for task in snapshot.tasks] == [
        ("catalogue", "Catalogue", "done"),
        ("loans", "Loans", "active"),
        ("reminders", "Reminders", "waiting"),
        ("repairs", "Repairs", "ready"),
    ]
    assert "- [x] Borrow\n- [ ] Give back (pending)" in snapshot.tasks[1].brief
    facts = {fact.name: (fact.value, fact.level) for fact in snapshot.facts}
    assert facts["Phase"] == ("implementing", "info")
    assert facts["Circuit breaker"] == ("closed", "pass")
    assert facts["Last validation"] == ("failed at 2026-09-10 08:30; must fix: Coverage is 72%", "fail")
    assert [facts[f"{gate} gate"][1] for gate in ("Tests", "Coverage", "Security")] == [
        "pass",
        "fail",
        "unknown",
    ]


def test_an_option_is_handed_over_under_the_command(tmp_path):
    adapter = open_adapter(agentful(tmp_path))
    (asked,) = adapter.read().messages
    assert (asked.id, asked.route.text, asked.tasks) == (
        "decision/decision-002",
        "/agentful-decide",
        ("reminders",),
    )
    assert adapter.word("answer", asked, asked.options[0]).text.splitlines() == [
        "/agentful-decide",
        "My answer to decision-002 (How do we remind someone of a late tool?):",
        "By email",
    ]


@pytest.mark.parametrize(
    ("gates", "check", "level"),
    [
        ({"tests_passing": False}, None, "unknown"),
        ({"tests_passing": None}, None, "unknown"),
        ({"tests_passing": False}, "skipped", "unknown"),
        ({"tests_passing": False}, False, "fail"),
        ({"tests_passing": True}, False, "fail"),
        ({"tests_passing": False}, True, "warn"),
        ({"tests_passing": False, "no_security_issues": None}, None, "fail"),
        ({"tests_passing": False, "no_security_issues": None, "security_clean": False}, None, "unknown"),
        ({"tests_passing": {"passed": True}}, None, "pass"),
    ],
)
def test_a_gate_that_never_ran_is_apart_from_one_that_failed(tmp_path, gates, check, level):
    snapshot = read(
        tmp_path,
        completion={"features": {"a": "complete"}, "gates": gates},
        last_validation={"checks": {"tests": {"passed": check}}},
    )
    assert {fact.name: fact.level for fact in snapshot.facts}["Tests gate"] == level
    assert snapshot.completed == (level == "pass")


def test_open_decisions_are_both_lists_less_the_answered(tmp_path):
    decisions = {
        "pending": [
            question("a"),
            question("b"),
            question("e", answer="Yes"),
            question("f", timestamp="2026-05-02"),
        ],
        "decisions": [
            question("b"),
            question("c", options=[{"label": "Oak", "description": "slow"}]),
            question("d"),
        ],
        "resolved": [
            {"id": "a"},
            {"id": "f", "question": "An older one?", "timestamp_resolved": "2026-05-01"},
        ],
        "resolved_history": [{"id": "d"}],
    }
    messages = read(tmp_path, decisions=decisions).messages
    assert [message.id for message in messages] == ["decision/b", "decision/f", "decision/c"]
    assert messages[2].options == ("Oak: slow",)

    moved = {"decisions": [question("b", timestamp="later"), question("c", options=["Ash"])]}
    same, changed = read(tmp_path, decisions=moved).messages
    assert same.revision == messages[0].revision
    assert changed.revision != messages[2].revision


def test_domains_are_stages_and_the_state_says_what_runs_and_where(tmp_path):
    snapshot = read(
        tmp_path,
        completion={
            "domains": {
                "shed": {
                    "name": "The Shed",
                    "features": {"keys": {"status": "pending"}, "map": {"progress": 100}},
                },
                "plots": {"features": {"keys": {"status": "pending"}}},
            },
            "features": {"news": {"status": "In Progress"}},
        },
        state={
            "current_task": "shed/keys/cutting",
            "blocked_on": ["plots/keys"],
            "current_worktree": {"path": ".worktrees/keys", "branch": "feature/keys"},
            "circuit_breaker": {
                "state": "open",
                "consecutive_failures": 3,
                "last_failure_task": "plots/keys",
            },
        },
    )
    assert [stage.name for stage in snapshot.stages] == ["The Shed", "Plots", "Features"]
    assert [(task.id, task.status, task.work.branch) for task in snapshot.tasks] == [
        ("shed/keys", "active", "feature/keys"),
        ("shed/map", "done", ""),
        ("plots/keys", "waiting", ""),
        ("news", "active", ""),
    ]
    assert ("Circuit breaker", "open, 3 failed in a row at plots/keys", "fail") in snapshot.facts


def test_the_spec_stands_in_when_completion_lists_nothing(tmp_path):
    index = (
        "# Product Specification\n## Domains\n### 1. Keys [CRITICAL]\n- [x] Cut\n### 2. Sign-in - HIGH\n"
        "- [X] Form\n- [ ] Badge\n```\n### 9. An example\n```\n### 3. [Feature Name] - LOW\n### 4. News\n"
    )
    snapshot = read(tmp_path, {"index.md": index}, completion={"features": {}})
    assert snapshot.title is None
    assert [(task.title, task.status) for task in snapshot.tasks] == [
        ("Keys", "done"),
        ("Sign-in", "active"),
        ("News", "planned"),
    ]
    nested = {"domains/keys/index.md": "# Keys\n", "domains/keys/features/spare.md": "# Feature: Spare key\n"}
    assert [(task.id, task.title) for task in read(tmp_path, nested).tasks] == [("keys/spare", "Spare key")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"pending": [\n{"id": }', 3, "not valid JSON"),
        ("", 1, "not valid JSON"),
        ('{\n"pending": ' + "[" * 100_000, 2, "more than 64 deep"),
        ("7", 1, "not a JSON object"),
    ],
)
def test_a_corrupt_file_is_a_problem_and_the_rest_still_shows(tmp_path, text, line, cause):
    watching = open_adapter(agentful(tmp_path))
    watching.read()
    snapshot = read(tmp_path, decisions=text)
    (problem,) = snapshot.problems
    assert (problem.path, problem.line, problem.level) == (".agentful/decisions.json", line, "fail")
    assert cause in problem.text
    assert len(snapshot.tasks) == 4
    assert "may be waiting unseen" in snapshot.next_step.text
    assert watching.read().messages[0].unreadable


KEYS = """features domains subtasks status id name gates checks tests tests_passing passed pending
    decisions resolved options blocking blocked_on current_task current_worktree
    worktrees active circuit_breaker state acceptance issues"""
keys = st.sampled_from([*KEYS.split(), "", "a/b"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 100) | keys,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=20,
)


@given(st.dictionaries(keys, values, max_size=8))
def test_json_of_any_shape_reads(tmp_path_factory, value):
    names = ("state", "completion", "decisions", "last_validation", "product_analysis")
    snapshot = read(tmp_path_factory.mktemp("any"), **dict.fromkeys(names, json.dumps(value)))
    assert all("is unknown" in problem.text for problem in snapshot.problems)
    assert {task.stage for task in snapshot.tasks} == {stage.id for stage in snapshot.stages}
    assert all(task.id for task in snapshot.tasks)


@given(
    st.lists(st.sampled_from(["\n", "# ", "### ", "1. ", "Keys", " - LOW", "[", "]", "```", "- [x] ", "**"]))
)
def test_any_spec_gives_features_with_names(pieces):
    spec = parse_index("## Features\n" + "".join(pieces))
    assert all(part.id and part.name for part in spec.features)


def test_an_answer_may_be_a_bare_id_or_repeat_its_question(tmp_path):
    pending = [{"id": name, "question": f"{name}?"} for name in "abc"]
    decisions = {"pending": pending, "resolved": ["a", {"question": "b?", "answer": "Yes"}]}
    assert [message.id for message in read(tmp_path, decisions=decisions).messages] == ["decision/c"]


def test_no_break_spaces_in_the_spec_read_as_spaces():
    spec = parse_index(TOOL_SHED.replace(" ", "\xa0"))
    assert spec.title == "Tool Shed"
    assert [(one.id, one.priority, ticks(one.body)) for one in spec.features[:2]] == [
        ("catalogue", "CRITICAL", (1, 1)),
        ("loans", "CRITICAL", (1, 2)),
    ]


def test_an_example_in_the_spec_is_neither_a_feature_nor_a_checkbox():
    example = "````md\n```\n### Sample\n- [ ] Sample\n```\n````"
    spec = parse_index(f"## Features\n### Loans\n- [x] Lend\n{example}\n### Returns\n```\n### Fines\n")
    assert [one.name for one in spec.features] == ["Loans", "Returns", "Fines"]
    assert ticks(spec.features[0].body) == (1, 1)
