"""Idle notices and real messages that share their words, as different models put them."""

from pathlib import Path

import pytest

_, *CASES = Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").split("\n@ ")
# The status of the Worker's Task 2.1, and what else there is of it.
SITUATIONS = {
    "between": ("Waiting: 1.2",),
    "ready": ("Ready",),
    "active": ("Active",),
    "working": ("Active", "prompt"),
    "logged": ("Active", "log"),
    "reported": ("Active", "log", "report"),
}


@pytest.mark.parametrize("case", CASES)
def test_only_a_notice_is_stale(ferry, case):
    label, situation, kind, text = case.split(maxsplit=3)
    status, *present = SITUATIONS[situation]
    ferry.track("1.1 | Done | data-agent |", "1.2 | Active | web-agent |", f"2.1 | {status} | data-agent |")
    ferry.log("1.1")
    if "prompt" in present:
        ferry.send("task", "2.1", "log_path: .apm/memory/stage-02/task-02-01.log.md", later=-30)
    if "log" in present:
        ferry.log("2.1")
    if "report" in present:
        ferry.send("report", "2.1", "status: Success", later=-30)
    ferry.write(f"bus/data-agent/{kind}.md", text)

    assert bool(ferry.message(f"data-agent/{kind}").stale) == (label == "idle")
    if label == "idle" and "report" in present:
        assert ferry.message("data-agent/report").stale == ""
