"""Files past a limit, in the systems that are not APM's own."""

import os

import pytest

from apm_tui.adapters.registry import open_adapter
from tests.support.systems import GEM_PLAN, agentful, gem_team, write

PLAN = f"docs/plan/{GEM_PLAN}/plan.yaml"
MANY = ("1," * 1000 + "\n") * 501


def causes(root, path):
    return [one.text for one in open_adapter(root).read().problems if (one.path, one.level) == (path, "fail")]


@pytest.mark.parametrize(
    ("make", "path", "text", "cause"),
    [
        (gem_team, PLAN, "tasks: " + "[" * 5000 + "]" * 5000, "nests YAML more than 64 deep"),
        (gem_team, PLAN, f"tasks: [{MANY}1]", "has about 501,002 values; the limit is 500,000"),
        (agentful, ".agentful/state.json", f"[{MANY}1]", "has about 501,001 values; the limit is 500,000"),
    ],
    ids=["deep YAML", "wide YAML", "wide JSON"],
)
def test_a_structure_past_its_limit_is_a_problem(tmp_path, make, path, text, cause):
    assert causes(write(make(tmp_path), {path: text}), path) == [cause]


@pytest.mark.parametrize(
    ("make", "path"),
    [
        (gem_team, "docs/PRD.yaml"),
        (gem_team, f"docs/plan/{GEM_PLAN}/research_findings.md"),
        (agentful, ".agentful/learnings.json"),
    ],
)
def test_a_page_that_cannot_be_read_is_a_problem_before_it_is_opened(tmp_path, make, path):
    (make(tmp_path) / path).unlink(missing_ok=True)
    os.mkfifo(tmp_path / path)
    assert causes(tmp_path, path) == ["is not a regular file"]
