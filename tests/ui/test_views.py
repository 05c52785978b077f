"""Stages, Memory, the Journal, search, the palette, help, keys and alerts."""

import time
from pathlib import Path

import pytest

from apm_tui.core.errors import UsageError
from apm_tui.ui.actions import ACTIONS
from apm_tui.ui.keymap import Keymap
from apm_tui.ui.views.help import keys_markdown
from tests.support.dashboard import PAGE, PRICED, dashboard, journal


async def test_stages_show_progress_and_export_a_dossier(project):
    project.finish("1.1", PRICED)
    project.merge("1.1")
    async with dashboard(project.root) as user:
        await user.press("3")
        await user.sees("1 of 2 Tasks done")
        await user.press("x")
    (saved,) = (project.root / ".apm-tui").glob("stage-1-*.md")
    assert "**1.1** Price the basket" in saved.read_text()


async def test_memory_renders_documents_and_leads_with_the_plans_faults(project):
    plan = project.root / ".apm/plan.md"
    plan.write_text(plan.read_text().replace("Task 1.2, Task 2.1", "Task 7.7"))
    async with dashboard(project.root) as user:
        await user.press("4")
        assert "A small shop." in user.screen
        await user.press("j")
        assert "Problem in this file" in user.screen
        assert "7.7" in user.screen


async def test_the_journal_lists_each_decision_with_its_text(project):
    project.finish("1.1", PRICED)
    project.dispatch("1.2")
    async with dashboard(project.root, (140, 30)) as user:
        await user.press("a", "enter", "b", *"Too vague", "enter", "enter", "5")
        assert "Too vague" in user.screen
        await user.press("j")
        assert "/apm-5-check-reports backend-agent" in user.screen


async def test_search_finds_a_prompt_that_the_bus_no_longer_holds(project):
    project.dispatch("1.1", "Round half pennies up.")
    async with dashboard(project.root) as user:
        project.report("1.1")
        await user.until(lambda: user.app.board.item("backend-agent/report"))
        await user.press("/", *"half penn", "enter")
        assert "Round half pennies up." in user.screen
        await user.press("escape", "/", *"receipt", "enter")
        assert user.app.view.subject_id() == "task/2.2"


async def test_the_palette_has_the_agents_commands_and_our_own(project):
    async with dashboard(project.root) as user:
        await user.press(":", *"hand off frontend", "enter", "enter")
        assert user.terminal.clipboard == "/apm-7-handoff-worker"
        await user.press(":", *"dark and light", "enter")
        assert user.app.palette.name == "light"


async def test_recovery_is_one_key_on_an_agent(project):
    async with dashboard(project.root) as user:
        await user.click_on("backend-agent")
        await user.press("r", "enter")
        assert user.terminal.clipboard == "/apm-9-recover backend-agent"


async def test_an_archive_opens_read_only(project):
    project.finish("1.1", PRICED)
    archive = project.root / ".apm/archives/first-go"
    archive.mkdir(parents=True)
    for name in ("plan.md", "spec.md", "tracker.md", "bus", "memory"):
        (project.root / ".apm" / name).rename(archive / name)
    async with dashboard(project.root) as user:
        assert "Price the basket" not in user.screen
        await user.press("P", *"first-go", "enter", "2")
        assert "Price the basket" in user.screen
        await user.press("a", "enter")
        assert journal(user) == []


async def test_remapped_keys_work_and_show_in_the_footer_and_help(project, user_settings):
    user_settings('[keys]\napprove = "Y"\n')
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        assert "Y approve" in user.screen
        await user.press("a", "?")
        assert "Y         Approve and deliver" in user.screen
        await user.press("?", "Y", "enter")
        assert journal(user) == [("approve", "backend-agent/report")]


@pytest.mark.parametrize(
    ("keys", "named"),
    [({"aprove": ["x"]}, "keys.aprove"), ({"approve": ["b"]}, "keys.bounce"), ({"approve": ["ok"]}, "`ok`")],
)
def test_a_wrong_key_setting_is_named(keys, named):
    with pytest.raises(UsageError, match=named):
        Keymap(keys)


def test_action_ids_are_unique_and_the_docs_list_them_all():
    assert len({action.id for action in ACTIONS}) == len(ACTIONS)
    assert keys_markdown() in (Path(__file__).parents[2] / "docs/keys.md").read_text(encoding="utf-8")


async def test_the_bell_rings_once_for_a_new_message_and_once_for_a_silent_worker(
    project, user_settings, monkeypatch
):
    user_settings("bell = true\n")
    project.dispatch("1.1")
    async with dashboard(project.root) as user:
        rings = []
        monkeypatch.setattr(user.terminal, "bell", lambda: rings.append(1))
        await user.press("a", "enter")
        project.write(
            ".apm/bus/frontend-agent/report.md", "---\nstage: 1\ntask: 2\nstatus: Success\n---\nDone\n"
        )
        await user.until(lambda: rings)
        await user.press("R")
        assert len(rings) == 1
        later = time.time() + 3600
        monkeypatch.setattr("apm_tui.ui.alerts.time.time", lambda: later)
        user.app.alerts.check_silence()
        user.app.alerts.check_silence()
        assert len(rings) == 2


async def test_double_width_titles_keep_their_columns(project):
    plan = project.root / ".apm/plan.md"
    plan.write_text(plan.read_text().replace("Basket page", "购物篮页面" * 9), encoding="utf-8")
    project.finish("1.2", PAGE)
    async with dashboard(project.root, (61, 20)) as user:
        row = next(line for line in user.screen.split("\n") if "frontend → manager" in line)
        assert "购物篮" in row
        assert {strip.cell_length for strip in user.terminal.screen._compositor.render_strips()} == {61}


async def test_the_header_names_the_stage_where_the_work_is(project):
    project.track("1.2", "Paused")
    project.dispatch("2.1")
    async with dashboard(project.root) as user:
        assert " S2 " in user.screen.split("\n")[0]
