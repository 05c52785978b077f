"""A plan that is not valid YAML reads like the valid one that was meant."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.adapters.gem_team.broken_yaml import read_by_lines
from apm_tui.adapters.gem_team.glance import glance, glance_of
from apm_tui.adapters.gem_team.pages import overview
from apm_tui.adapters.gem_team.plan import parse_plan
from apm_tui.adapters.gem_team.progress import facts, tasks
from apm_tui.system.files import Unreadable
from tests.support.systems import FROST_ALERTS, SEED_SWAP

sentences = st.lists(st.sampled_from(["sow", "the", "`beans`", "first:", "#3", "it's", "[soon]"]), min_size=1)
sentences = sentences.map(" ".join)
statuses = st.sampled_from(["pending", "completed", "failed", "blocked"])
entries = st.fixed_dictionaries(
    {"title": sentences, "wave": st.integers(0, 3)},
    optional={
        "status": statuses,
        "description": sentences,
        "acceptance_criteria": st.lists(sentences, max_size=3),
        "dependencies": st.lists(st.sampled_from(["T0", "T1"]), max_size=2),
        "result": st.fixed_dictionaries({"status": statuses}),
    },
)
plans = st.builds(
    lambda status, listed: {
        "status": status,
        "tasks": [{"id": f"T{n}", **one} for n, one in enumerate(listed)],
    },
    statuses,
    st.lists(entries, min_size=1, max_size=4),
)


@pytest.mark.parametrize("text", [SEED_SWAP, FROST_ALERTS])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("\n  ", "\n\t"),
        lambda text: text.replace("\n    status", "\n\tstatus"),
        lambda text: text.replace("\n    agent", "\n     agent"),
        lambda text: f"```yaml\n{text}```\n",
        lambda text: text + "notes:\n  - `npm test` passes\n",
    ],
)
def test_bad_indentation_and_stray_lines_change_nothing(text, spoil):
    good, spoilt = parse_plan(text), parse_plan(spoil(text))
    assert "read line by line" in spoilt.faults[0][1]
    assert list(tasks(spoilt)) == list(tasks(good))
    assert overview(spoilt) == overview(good)
    assert glance(spoil(text)) == glance_of(good)


def test_text_that_yaml_refuses_is_kept_as_written():
    text = """\
tasks:
  # the first wave
  - id: T1  # begun
    title: Fix: the gate, see #12
    description: |
      Steps:
      - id: not-a-task
        status: failed
    status: completed
    depends_on: [
      T0,
    ]
    acceptance_criteria:
      - `gate.open()` returns: true
        on a second try
      - "Latch" is spelt right
      - Reads "C:\\Users"
  - id: T0
    title: "Say "hello" first"
"""
    plan = parse_plan(text)
    assert plan.faults[0][0] == 4
    before, step = plan.steps
    assert before.title == 'Say "hello" first'
    assert (step.id, step.title, step.status, step.deps) == (
        "T1",
        "Fix: the gate, see #12",
        "completed",
        ("T0",),
    )
    assert step.fields["acceptance_criteria"] == [
        "`gate.open()` returns: true on a second try",
        '"Latch" is spelt right',
        'Reads "C:\\Users"',
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [x]\nb: [*a, *a]\n",
        "a: " + "[" * 200 + "]" * 200,
        "a: `b`\n" + "".join(f"{' ' * depth}k:\n" for depth in range(500)),
        "a: `b`\nc: " + "[" * 200 + "]" * 200,
    ],
)
def test_a_plan_past_a_limit_is_refused(text):
    with pytest.raises(Unreadable, match=r"aliases|deep"):
        parse_plan(text)


@given(plans, st.sampled_from([2, 4]), st.booleans())
def test_the_three_readers_agree_on_valid_yaml(plan, indent, sort):
    text = yaml.safe_dump(plan, indent=indent, sort_keys=sort, width=60)
    assert read_by_lines(text) == yaml.load(text, yaml.BaseLoader)
    assert sorted(glance(text).statuses) == sorted(glance_of(parse_plan(text)).statuses)


PIECES = [
    "\n",
    " ",
    "  ",
    "\t",
    "- ",
    "tasks:",
    "id: ",
    "status: ",
    "wave: ",
    "depends_on:",
    "a",
    "1",
    *"|\"'[]{}#`:",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_is_a_plan_or_a_clear_refusal(text):
    try:
        plan = parse_plan(f"tasks:\n- id: a\n{text}")
    except Unreadable:
        return
    ids = [task.id for task in tasks(plan)]
    assert len(ids) == len(set(ids))
    assert all(fact.value for fact in facts(plan))
