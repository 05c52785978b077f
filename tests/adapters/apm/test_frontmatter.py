import pytest

from apm_tui.adapters.apm.frontmatter import split
from apm_tui.system.files import Unreadable


@pytest.mark.parametrize(
    "text",
    [
        "---\ntask: 1.10\nstatus: Done\n---\nBody",
        "\n\n---  \nTask: '1.10'\nSTATUS:\tDone\n---\nBody",
        "---\nnote: T1.3: cut [WIP]\ntask: 1.10\nstatus: Done\n---\nBody",
        "---\n# a comment\ntask: 1.10\nstatus: Done\n---\nBody",
        "---\n\n## task: 1.10\n\nstatus: Done\n\n# Body\n\n---\nlater: rule",
        "---\ntask: 1.10\nstatus: Done\n\nBody",
        "task: 1.10\nstatus: Done\n\nBody",
        "task: 1.10\nstatus: Done\n---\nBody",
        "```yaml\ntask: 1.10\nstatus: Done\n```\nBody",
        "```yaml\n---\ntask: 1.10\nstatus: Done\n---\n```\nBody",
        "```markdown\n---\ntask: 1.10\nstatus: Done\n---\nBody\n```\n",
        "# Report\n\n---\ntask: 1.10\nstatus: Done\n---\nBody",
        "---\nnote: >\n  two\n  lines\ntask: 1.10\nstatus: Done\n---\nBody",
        "---\nnote: a sentence that\nwraps without an indent\ntask: 1.10\nstatus: Done\n---\nBody",
    ],
)
def test_keys_are_found_however_they_are_fenced(text):
    front = split(text)
    assert (front.keys["task"], front.keys["status"]) == ("1.10", "Done")
    assert "Body" in front.body
    assert "status" not in front.body
    assert "```" not in front.body


@pytest.mark.parametrize(
    "text", ["Note: this is prose.\nMore.", "---\n\nA rule, then prose.", "# Title\n\nText"]
)
def test_prose_has_no_keys_and_loses_nothing(text):
    assert split(text) == ({}, (), text, 0)


@pytest.mark.parametrize(
    "tasks",
    [
        "tasks:\n  - stage: 1\n    task: 2\n  - stage: 1\n    task: 10",
        "tasks:\n\t- stage: 1\n\t  task: 2\n\t- stage: 1\n\t  task: 10",
        "tasks:\n\n- stage: 1\ntask: 2\n- stage: 1\ntask: 10",
        "tasks: [{stage: 1, task: 2}, {stage: 1, task: 10}]",
        "tasks: [2, 10]",
        "note: a: b\ntasks: [2, 10]",
        "note: a: b\ntasks:\n  - 2\n  - 10",
    ],
)
def test_a_list_of_tasks_survives_broken_yaml(tasks):
    assert [item["task"] for item in split(f"---\n{tasks}\n---\n").tasks] == ["2", "10"]


def test_a_hash_does_not_cut_a_title():
    assert split("---\ntitle: Fix #12\n---\n").keys["title"] == "Fix #12"


def test_aliases_are_refused_at_their_line():
    with pytest.raises(Unreadable, match="aliases") as refusal:
        split("---\na: &a [x, x]\nb: [*a, *a]\n---\n")
    assert refusal.value.line == 3
