"""A Japanese or Chinese input method types letters and digits in full width."""

import re

import pytest

from tests.support.commands import REPORT, WORK, run
from tests.support.project import log_of

FILES = (".apm/plan.md", ".apm/tracker.md", ".apm/bus/backend-agent/report.md", log_of("2.1"))


def widen(file, pattern):
    def wide(found):
        return "".join(chr(ord(letter) + 0xFEE0) for letter in found[0])

    file.write_text(re.sub(pattern, wide, file.read_text("utf-8")), "utf-8")


def reading(project):
    status = run(project.root, "status", "--json").json
    findings = run(project.root, "check", REPORT, "--json").json["findings"]
    return status, [(one["check"], one["level"]) for one in findings]


@pytest.mark.parametrize(
    "pattern",
    [
        r"(?<=[ |])\d(?:\.\d)?\b",
        r"\b(?:Ready|Active|Complete|Partial|true)\b",
        r"\b(?:Task|Stage|Status|Agent|Branch|Dependencies)\b(?!\n)",
    ],
    ids=["numbers", "statuses", "labels"],
)
def test_they_read_as_the_usual_ones(project, pattern):
    project.close_stage("1")
    project.track("2.2", "Ready")
    project.finish("2.1", WORK, "Partial")
    log = project.root / log_of("2.1")
    log.write_text(log.read_text().replace("important_findings: false", "important_findings: true"))
    usual = reading(project)
    for name in FILES:
        widen(project.root / name, pattern)
    assert reading(project) == usual


def test_a_title_keeps_its_own_letters(project):
    project.write(".apm/plan.md", "## ステージ　１：第２版\n\n### タスク　１．１：ＡＰＩ設計\n")
    status = run(project.root, "status", "--json").json
    assert [(one["id"], one["name"]) for one in status["stages"]] == [("1", "第２版")]
    assert (status["tasks"][0]["id"], status["tasks"][0]["title"]) == ("1.1", "ＡＰＩ設計")


def test_a_table_may_be_drawn_with_full_width_bars(project):
    project.finish("1.1", WORK)
    usual = reading(project)
    widen(project.root / ".apm/tracker.md", r"\|")
    assert reading(project) == usual


def test_frontmatter_may_have_chinese_keys_and_colons(project):
    project.write(
        ".apm/bus/frontend-agent/report.md", "---\n阶段：1\n任务：2\n状态：成功\n---\n页面已做好。\n"
    )
    (report,) = run(project.root, "status", "--json").json["messages"]
    assert (report["tasks"], report["outcome"]) == (["1.2"], "success")


@pytest.mark.parametrize("needs", ["タスク1.1から2.1まで", "タスク１．１～２．１", "작업 1.1부터 2.1까지"])
def test_a_range_of_dependencies_has_its_middle(project, needs):
    plan = project.root / ".apm/plan.md"
    project.write(".apm/plan.md", plan.read_text().replace("Task 1.2, Task 2.1", needs))
    assert run(project.root, "status", "--json").json["tasks"][-1]["deps"] == ["1.1", "1.2", "2.1"]
