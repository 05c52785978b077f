"""An approval covers only what the user saw."""

import pytest

from tests.support.commands import REPORT
from tests.support.dashboard import PRICED, dashboard, journal, state

MORE = {"discount.py": "RATE = 100\n"}


async def test_a_report_rewritten_behind_the_diff_is_read_first(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("d")
        project.report("1.1", "Failed", "Do not merge this.")
        await user.sees("new message")
        assert "a approve" not in user.screen
        await user.press("a")
        assert "newer than this view" in user.screen
        await user.press("escape")
        await user.sees("Do not merge this.")
        await user.press("a", "enter")
        assert journal(user) == [("approve", REPORT)]


@pytest.mark.parametrize(("view", "key"), [("1", "n"), ("1", "A"), ("2", "n")])
async def test_work_committed_while_the_user_types(project, view, key):
    project.finish("1.1", PRICED)
    async with dashboard(project.root, (140, 40)) as user:
        await user.press(view, key, *"Looks fine")
        project.work("1.1", MORE)
        await user.until(lambda: len(user.app.live.evidence(REPORT).diff.files) == 2)
        await user.press("enter")
        assert "changed while you typed" in user.screen
        await user.press(key)
        assert ("Looks fine" in user.screen, journal(user)) == (True, [])


async def test_a_commit_to_the_base_under_a_closures_bar(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
    project.merge("1.1")
    project.close_stage("1")
    async with dashboard(project.root) as user:
        await user.press("a")
        project.write("discount.py", "RATE = 100\n")
        project.commit("Give it all away")
        await user.press("enter")
        assert "changed" in user.screen
        assert state(user, "stage/1") == "pending"
        await user.press("R")
        await user.press("a", "enter")
        assert state(user, "stage/1") == "approved"


async def test_a_warning_that_comes_under_the_bar(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root, (140, 40)) as user:
        await user.press("a")
        project.log("1.1", outputs=list(PRICED), findings="Totals overflow.")
        await user.sees("! flagged")
        await user.press("enter")
        assert "Look again first" in user.screen
        assert journal(user) == []


async def test_a_void_approval_is_not_handed_over(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "enter", "s")
        user.app.live.stop()
        user.terminal.copy_to_clipboard("")
        project.work("1.1", MORE)
        await user.press("enter")
        assert "Nothing was handed over" in user.screen
        assert (user.terminal.clipboard, state(user, REPORT)) == ("", "pending")
