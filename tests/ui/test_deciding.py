"""Approving and bouncing from the keyboard, under each rule of the protocol."""

import sys
import threading

import pytest

from tests.support.dashboard import PAGE, PRICED, dashboard, journal, state
from tests.support.examining import TOKEN

REPORT = "backend-agent/report"
FAILING = f'[gates]\ntests = \'"{sys.executable}" -c "raise SystemExit(1)"\'\n'


def close_stage_one(project):
    for task, files in (("1.1", PRICED), ("1.2", PAGE)):
        project.finish(task, files)
        project.merge(task)
    project.close_stage("1")
    project.dispatch("2.1")


async def test_two_keys_approve_a_report_and_copy_its_command(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a")
        assert "/apm-5-check-reports backend-agent" in user.screen
        assert journal(user) == []
        await user.press("enter")
        assert user.terminal.clipboard == "/apm-5-check-reports backend-agent"
        assert "/apm-5-check-reports backend-agent" in user.screen
        assert state(user, REPORT) == "approved"


async def test_a_slow_read_after_an_approval_does_not_wipe_the_word_on_it(project, monkeypatch):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a")
        load, may_read = user.app.mediator.load, threading.Event()

        def slow_once_recorded():
            if journal(user):
                may_read.wait(60)
            return load()

        monkeypatch.setattr(user.app.mediator, "load", slow_once_recorded)
        user.send("enter")
        await user.sees("Reading…")
        may_read.set()
        await user.settle()
        assert "Approved 1.1" in user.screen


async def test_any_other_key_cancels(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "x", "enter")
        assert journal(user) == []


async def test_approval_from_inside_the_diff_returns_to_the_next_message(project):
    project.finish("1.1", PRICED)
    project.dispatch("1.2")
    async with dashboard(project.root) as user:
        await user.press("d", "a", "enter")
        assert journal(user) == [("approve", REPORT)]
        assert user.app.view.subject_id() == "frontend-agent/task"


async def test_keys_typed_ahead_all_count_and_reports_go_in_one_command(project):
    project.finish("1.1", PRICED)
    project.finish("1.2", PAGE)
    async with dashboard(project.root) as user:
        await user.press("a", "enter", "a", "enter")
        assert user.terminal.clipboard == "/apm-5-check-reports backend-agent frontend-agent"
        assert not user.app.board.pending


async def test_a_workers_first_prompt_starts_a_chat_and_its_next_does_not(project):
    project.dispatch("1.1")
    async with dashboard(project.root) as user:
        await user.press("a")
        assert "a new chat for backend-agent" in user.screen
        await user.press("enter")
        assert user.terminal.clipboard == "/apm-3-initiate-worker backend-agent"
        project.dispatch("1.1", "Do it better.")
        await user.until(lambda: state(user, "backend-agent/task") == "pending")
        await user.press("g", "a", "enter")
        assert user.terminal.clipboard == "/apm-4-check-tasks backend-agent"


async def test_a_message_rewritten_under_the_confirm_bar_is_not_approved(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a")
        project.report("1.1", text="On second thoughts, it also deletes the stock.")
        await user.press("enter")
        assert "changed while you were deciding" in user.screen
        assert journal(user) == []


async def test_a_secret_that_the_screen_has_not_shown_yet_still_blocks(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        user.app.live.stop()
        project.work("1.1", {"keys.py": f'TOKEN = "{TOKEN}"\n'}, commit=False)
        await user.press("a", "enter")
        assert "Blocked" in user.screen
        assert journal(user) == []


async def test_work_that_changes_after_approval_is_pending_again(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
        project.work("1.1", {"shop.py": "def total(prices):\n    return -1\n"})
        await user.until(lambda: state(user, REPORT) == "pending")
        await user.sees("work changed")


async def test_the_managers_merge_invites_no_second_send(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
        project.merge("1.1")
        project.track("1.1", "Active", "feat/price-the-basket")
        await user.press("R")
        assert state(user, REPORT) == "approved"


async def test_failing_tests_block_approval_until_overridden_with_a_reason(project, user_settings):
    user_settings(FAILING)
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("t")
        await user.press("a")
        assert "Blocked" in user.screen
        await user.press("A", "enter")
        assert "needs some words" in user.screen
        await user.press(*"flaky", "enter", "enter")
        assert user.app.mediator.workspace.decisions.page()[0].override == "flaky"


async def test_a_bounce_carries_words_comments_and_failed_checks(project, user_settings):
    user_settings(FAILING)
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("t")
        await user.press("d", "G", "c", *"No tax?", "enter", "b", *"Not yetx", "backspace", "enter", "enter")
        for said in (
            "Task 1.1",
            "Not yet\n",
            "shop.py:2: No tax?",
            "return sum(prices)",
            "Failed check (tests",
        ):
            assert said in user.terminal.clipboard
        assert "Bounced 1.1" in user.screen
        assert state(user, REPORT) == "bounced"
        project.report("1.1", text="Tax is in.")
        await user.until(lambda: state(user, REPORT) == "pending")


@pytest.mark.parametrize("keys", ["b", "n", "A", "dGc"])
async def test_words_that_were_not_used_outlive_a_restart(project, keys):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press(*keys, *"A long thought", "escape")
    async with dashboard(project.root) as user:
        await user.press(*keys)
        assert "A long thought" in user.screen


async def test_a_note_is_kept_when_its_message_is_rewritten_and_gone_once_used(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("n", *"Mind the tax")
        project.report("1.1", text="Done, and with tax.")
        await user.sees("with tax")
        await user.press("enter")
        assert "was rewritten" in user.screen
        await user.press("n", "enter", "enter")
        assert "Mind the tax" in user.terminal.clipboard
        assert user.app.mediator.workspace.shelf("drafts").all() == {}


async def test_a_handoff_and_its_prompt_start_one_chat(project):
    project.dispatch("1.1")
    project.write(
        ".apm/bus/backend-agent/handoff.md", "# Handoff Prompt\n\nYou take over as backend-agent.\n"
    )
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
        assert journal(user) == [("approve", "backend-agent/handoff")]
        assert state(user, "backend-agent/task") == "working"


async def test_a_note_goes_on_its_own_line_after_the_command(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("n", *"Mind the rounding", "enter", "enter")
        first, *rest = user.terminal.clipboard.split("\n")
        assert first.strip() == "/apm-5-check-reports backend-agent"
        assert "Mind the rounding" in rest[-1]
        await user.click_on("1.1 Price the basket")
        await user.press("y")
        assert "Mind the rounding" in user.screen
        await user.press("enter")
        assert len(journal(user)) == 1


async def test_the_last_report_of_a_stage_says_that_it_closes_it(project):
    project.finish("1.1", PRICED)
    project.merge("1.1")
    project.finish("1.2", PAGE)
    async with dashboard(project.root) as user:
        await user.press("a")
        assert "Closes Stage 1" in user.screen


async def test_a_closure_holds_the_next_prompts_until_it_is_approved(project):
    close_stage_one(project)
    async with dashboard(project.root, (140, 40)) as user:
        await user.sees("Its closure waits for you")
        await user.press("j", "a")
        assert "held until you approve Stage 1" in user.screen
        await user.press("k", "a")
        assert "Releases 2.1" in user.screen
        await user.press("enter")
        assert state(user, "backend-agent/task") == "pending"
        assert user.app.view.subject_id() == "backend-agent/task"


async def test_bouncing_a_closure_asks_for_a_new_task_and_keeps_the_hold(project):
    close_stage_one(project)
    async with dashboard(project.root) as user:
        await user.press("3", "b", *"Add discounts", "enter", "enter")
        assert "new Task" in user.terminal.clipboard
        assert (state(user, "stage/1"), state(user, "backend-agent/task")) == ("bounced", "held")


async def test_a_handoff_is_copied_for_a_new_chat(project):
    project.write(
        ".apm/bus/backend-agent/handoff.md", "# Handoff Prompt\n\nYou take over as backend-agent.\n"
    )
    project.write(
        ".apm/memory/handoffs/backend-agent/handoff-01.log.md", "# Handoff 1\n\nPrices are in pence.\n"
    )
    async with dashboard(project.root) as user:
        await user.sees("You take over")
        await user.press("]")
        await user.sees("Prices are in pence.")
        await user.press("a", "enter")
        assert "a new chat for backend-agent" in " ".join(user.screen.split())
        assert user.terminal.clipboard == "/apm-3-initiate-worker backend-agent"


async def test_marking_sent_by_hand_and_requeueing(project):
    project.dispatch("1.1")
    async with dashboard(project.root) as user:
        await user.press("m", "enter")
        assert state(user, "backend-agent/task") == "approved"
        await user.click_on("1.1 Price the basket")
        await user.press("z", "a")
        assert "You already approved this text" in user.screen
