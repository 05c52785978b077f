"""Short free text on the bus means what the Tracker lets it mean."""

import pytest

NOTICE = "it is only an idle notice"
PROMPT, REPORT = "data-agent/task", "data-agent/report"


def between_tasks(ferry, next_status="Waiting: 1.2"):
    ferry.track(
        "1.1 | Done | data-agent |", "1.2 | Active | web-agent |", f"2.1 | {next_status} | data-agent |"
    )


@pytest.mark.parametrize(
    "text",
    [
        "The Manager will put Task 2.1 here after 1.2 lands. Read the Spec meanwhile.",
        "# Task Bus\n\n**Stage:** You are back in Stage 2, with **2.1**.",
        "# HOLD: do not begin T2.1\n\nThe T2.1 prompt was withdrawn. Boats may change.",
        "# Data Agent — inbox\n\nAll of your tasks are complete.",
        "# Current assignment\n\nNone.",
        "A 1.1 foi mesclada. A 2.1 será enviada depois da 1.2.",
        "1.1 已合并。2.1 等 1.2 完成后再下发。",
        "---\nstatus: no_active_task\n---\n" + "The sailings were checked twice. " * 90,
    ],
)
def test_talk_of_the_relay_is_a_notice_for_a_worker_with_no_active_task(ferry, text):
    between_tasks(ferry)
    ferry.write("bus/data-agent/task.md", text)
    assert (ferry.message(PROMPT).stale, ferry.message(PROMPT).tasks) == (NOTICE, ())


@pytest.mark.parametrize(
    "text",
    [
        "Processed by the Manager on 3 May.",
        "# Report\n\n_Pending._",
        '---\nstatus: available\nlast_merged: "1.1"\n---\nSailings are live.',
    ],
)
def test_a_placeholder_is_no_report(ferry, text):
    between_tasks(ferry)
    ferry.write("bus/data-agent/report.md", text)
    assert ferry.message(REPORT).stale == NOTICE


@pytest.mark.parametrize("kind", ["task", "report"])
@pytest.mark.parametrize(
    "text",
    [
        "While 2.1 waits, the README could use a new install section.",
        "Until 2.1 is dispatched, mend the harbour list.",
        "Did the Manager mean Task 1.1 to cover night boats, or not?",
        "# Night boats\n\nThese were not in Task 1.1. No Task Log is needed.",
        "The harbour list that the Manager asked about is sorted. It is on `fix/list`, not merged yet.",
        "Sunday sailings vanish from the timetable when the clocks change, since Task 1.1 was merged.",
    ],
)
def test_work_outside_the_plan_is_not_lost(ferry, kind, text):
    between_tasks(ferry)
    ferry.write(f"bus/data-agent/{kind}.md", text)
    assert ferry.message(f"data-agent/{kind}").stale == ""


def test_the_same_words_are_a_prompt_once_the_task_is_active(ferry):
    ferry.write("bus/data-agent/task.md", "Task 1.1 is merged. Task 2.1 follows.")
    between_tasks(ferry)
    assert ferry.message(PROMPT).stale == "Task 1.1 is Done"
    between_tasks(ferry, "Active")
    assert (ferry.message(PROMPT).stale, ferry.message(PROMPT).tasks) == ("", ("2.1",))


@pytest.mark.parametrize(
    "text", ["Yours is 2.1.", "# Task Bus\n**Task:** 2.1\n\nThe Manager is not in a hurry."]
)
def test_a_tracker_that_lags_hides_no_prompt(ferry, text):
    ferry.track("1.1 | Done | data-agent |", "2.1 | Ready | data-agent |")
    ferry.write("bus/data-agent/task.md", text)
    assert ferry.message(PROMPT).stale == ""


def test_a_tracker_that_nobody_keeps_is_no_evidence(ferry):
    ferry.write("bus/data-agent/report.md", "The report page is done.")
    assert ferry.message(REPORT).stale == ""


def test_a_worker_that_owes_a_report_is_heard_whatever_it_says(ferry):
    between_tasks(ferry, "Active")
    ferry.write("bus/data-agent/report.md", "Manager, 2.1 is not as the prompt says.")
    assert (ferry.message(REPORT).stale, ferry.message(REPORT).tasks) == ("", ("2.1",))


@pytest.mark.parametrize(("later", "stale"), [(-60, NOTICE), (60, "")])
def test_a_reply_to_a_prompt_is_no_placeholder(ferry, later, stale):
    between_tasks(ferry, "Active")
    ferry.send("task", "2.1")
    ferry.write("bus/data-agent/report.md", "The prompt is not whole.", later)
    assert ferry.message(REPORT).stale == stale


def test_a_note_beside_a_report_does_not_replace_it(ferry):
    between_tasks(ferry, "Active")
    ferry.send("report", "2.1", "status: Success")
    ferry.write("bus/data-agent/task.md", "Wait until the Manager has read 2.1.", later=60)
    assert (ferry.message(REPORT).stale, ferry.message(PROMPT).stale) == ("", NOTICE)


def test_a_report_in_prose_is_handled_once_its_task_is_done(ferry):
    between_tasks(ferry)
    ferry.write("bus/data-agent/report.md", "Finished the sailings (Task 1.1). Forty boats a day.")
    assert ferry.message(REPORT).stale == "Task 1.1 is Done"
