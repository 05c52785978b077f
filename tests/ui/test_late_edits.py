"""Edits that no file event and no polled file tells of."""

import shutil

import pytest

from apm_tui.ui import live
from tests.support.dashboard import PRICED, dashboard

ALWAYS, NEVER = live._Pace(1, 0, 0), live._Pace(1, 3600, 3600)


@pytest.fixture
def reported(project, monkeypatch):
    """The watcher is off, or a poll that is still settling could bring the edit to light."""
    monkeypatch.setattr(live.Watcher, "start", lambda _: None)
    project.write("lib/tax.py", "RATE = 20\n")
    project.commit("Add the tax")
    project.finish("1.1", PRICED)
    return project


async def test_an_edit_to_an_untouched_file_shows_by_itself(reported, monkeypatch):
    monkeypatch.setattr(live, "_TICK", 0.05)
    async with dashboard(reported.root, (140, 40)) as user:
        reported.work("1.1", {"lib/tax.py": "RATE = 0\n"}, commit=False)
        monkeypatch.setattr(live, "_AT_REST", ALWAYS)
        await user.sees("lib/tax.py")


async def test_a_key_brings_it_sooner(reported, monkeypatch):
    monkeypatch.setattr(live, "_AT_REST", NEVER)
    monkeypatch.setattr(live, "_IN_USE", ALWAYS)
    async with dashboard(reported.root, (140, 40)) as user:
        shown = user.app.live.evidence("backend-agent/report")
        await user.press("d")
        assert user.app.live.evidence("backend-agent/report") is shown
        reported.work("1.1", {"lib/tax.py": "RATE = 0\n"}, commit=False)
        await user.press("j")
        await user.sees("RATE = 0")


async def test_it_reaches_the_diff_of_a_task_that_has_no_message(reported, monkeypatch):
    reported.write(".apm/bus/backend-agent/report.md", "")
    monkeypatch.setattr(live, "_IN_USE", ALWAYS)
    async with dashboard(reported.root, (140, 40)) as user:
        await user.press("2", "d")
        await user.sees("return sum(prices)")
        reported.work("1.1", {"lib/tax.py": "RATE = 0\n"}, commit=False)
        await user.press("j")
        await user.sees("RATE = 0")


async def test_without_git_an_edit_outdates_a_pass(reported, monkeypatch, user_settings):
    user_settings('[gates]\ntests = "true"\n')
    shutil.rmtree(reported.root / ".apm/worktrees")
    shutil.rmtree(reported.root / ".git")
    monkeypatch.setattr(live, "_IN_USE", ALWAYS)
    async with dashboard(reported.root, (140, 40)) as user:
        await user.press("t")
        assert [state.current for state in user.app.live.evidence("backend-agent/report").gates] == [True]
        reported.write("lib/tax.py", "RATE = 0\n")
        await user.press("j")
        assert [state.current for state in user.app.live.evidence("backend-agent/report").gates] == [False]
