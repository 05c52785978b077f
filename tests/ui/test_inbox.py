"""The home view: what shows, in what order, and where the cursor is."""

import pytest

from tests.support.dashboard import PAGE, PRICED, dashboard, journal, state


async def test_an_empty_inbox_says_what_happens_next(project):
    (project.root / ".apm/plan.md").unlink()
    (project.root / ".apm/tracker.md").write_text("# APM Tracker\n")
    async with dashboard(project.root) as user:
        assert "Nothing waits for you" in user.screen
        await user.press("s", "enter")
        assert user.terminal.clipboard == "/apm-1-initiate-planner"


async def test_a_report_arrives_by_itself_with_its_evidence(project):
    async with dashboard(project.root, (140, 40)) as user:
        project.finish("1.1", PRICED)
        await user.sees("report  backend → manager")
        await user.sees("return sum(prices)")
        for shown in ("1.1 Price the basket", "Claims Success", "TASK 1.1 ASKED FOR", "2.1 Take payment"):
            assert shown in user.screen


async def test_an_arrival_joins_the_end_and_leaves_the_cursor_alone(project):
    project.finish("1.2", PAGE)
    async with dashboard(project.root) as user:
        project.finish("1.1", PRICED)
        await user.until(lambda: user.app.board.item("backend-agent/report"))
        await user.sees("1.1 Price the basket")
        assert user.screen.index("1.2 Basket page") < user.screen.index("1.1 Price the basket")
        assert user.app.view.subject_id() == "frontend-agent/report"


async def test_the_next_step_names_the_message_under_the_cursor(project):
    project.finish("1.1", PRICED)
    project.finish("1.2", PAGE)
    async with dashboard(project.root) as user:
        assert "Review the report on 1.1" in user.screen
        await user.press("j")
        assert "Review the report on 1.2" in user.screen


async def test_a_read_that_comes_back_late_does_not_hide_a_newer_message(project):
    async with dashboard(project.root) as user:
        early = user.app.mediator.load()
        project.finish("1.1", PRICED)
        await user.until(lambda: user.app.board.item("backend-agent/report"))
        user.app.show_board(early)
        assert user.app.board.item("backend-agent/report")


async def test_a_leftover_report_is_not_pending(project):
    project.finish("1.1", PRICED)
    project.merge("1.1")
    async with dashboard(project.root) as user:
        assert "Nothing waits for you" in user.screen
        assert state(user, "backend-agent/report") == "stale"
        await user.press("G", "a")
        assert "LEFT ON THE BUS" in user.screen
        assert "is stale" in user.screen


async def test_a_prompt_older_than_the_journal_may_be_running(project):
    project.dispatch("1.1")
    async with dashboard(project.root, (140, 40)) as user:
        await user.sees("may be")


async def test_a_copied_prompt_turns_to_working_at_the_first_commit(project):
    project.dispatch("1.1")
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
        assert state(user, "backend-agent/task") == "approved"
        assert "delivered" not in user.screen
        project.write("shop.py", "# begun\n", under=project.worktree("1.1"))
        project.git("commit", "-qam", "Begin", "--date=2099-01-01T00:00:00", under=project.worktree("1.1"))
        project.write("notes.txt", "more\n", under=project.worktree("1.1"))
        await user.until(lambda: state(user, "backend-agent/task") == "working")


async def test_each_tab_shows_its_part_of_the_evidence(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root, (80, 30)) as user:
        for shown in (
            "It is done.",
            "Finished.",
            "Validation",
            "sum(prices)",
            "runs the tests",
            "Task Log written",
        ):
            await user.press("]")
            await user.sees(shown)


async def test_enter_on_a_finding_goes_to_its_line(project):
    lines = [f"a{number} = {number}" for number in range(90)]
    lines[70:70] = ["<" * 7 + " HEAD", "mine = 1", "=" * 7, "theirs = 2", ">" * 7 + " other"]
    project.finish("1.1", {"shop.py": "\n".join(lines) + "\n"})
    async with dashboard(project.root, (80, 24)) as user:
        await user.press("enter", "enter")
        assert "mine = 1" in user.screen


async def test_a_file_that_stops_reading_keeps_its_text_and_cannot_be_approved(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        (project.root / ".apm/bus/backend-agent/report.md").write_bytes(b"\0\1\2")
        await user.sees("1 Problem")
        await user.press("a")
        assert "last good text" in user.screen
        await user.press("!")
        assert "report.md:1 is not text" in user.screen
        assert journal(user) == []


async def test_an_edit_of_the_plan_waits_until_the_user_has_looked(project):
    async with dashboard(project.root) as user:
        plan = project.root / ".apm/plan.md"
        plan.write_text(plan.read_text() + "\nAlso take gift cards.\n")
        await user.sees("Plan changed")
        await user.press("g", "enter")
        assert "+ Also take gift cards." in user.screen
        await user.press("b", *"No gift cards", "enter", "enter", "R")
        assert "No gift cards" in user.terminal.clipboard
        assert "Plan changed" not in user.screen


async def test_the_workspace_can_be_moved_away_and_back(project):
    project.finish("1.1", PRICED)
    async with dashboard(project.root) as user:
        await user.press("a", "enter")
        (project.root / ".apm").rename(project.root / "aside")
        await user.sees(".apm/ is gone")
        await user.settle()
        assert not user.app.board.items
        (project.root / "aside").rename(project.root / ".apm")
        await user.until(lambda: user.app.board.items)
        assert state(user, "backend-agent/report") == "approved"


async def test_text_from_files_is_never_markup(project):
    project.finish("1.1", PRICED)
    project.report("1.1", text="Returns list[str] [/x] [bold]now\x1b[31m")
    async with dashboard(project.root, (80, 24)) as user:
        assert "Returns list[str] [/x] [bold]now" in user.screen
        assert "\x1b" not in user.screen


@pytest.mark.parametrize("size", [(20, 5), (1, 1), (60, 20), (80, 24), (140, 40), (250, 70)])
async def test_every_view_and_dialog_fits_any_window(project, size):
    project.finish("1.1", PRICED)
    async with dashboard(project.root, size) as user:
        for keys in ("2", "3", "4", "5", "1d", "?", ":", "/", "b", "a", "+", "!"):
            await user.press(*keys)
            lines = user.terminal.screen._compositor.render_strips()
            assert {line.cell_length for line in lines} == {size[0]}
            assert len(lines) == size[1]
            await user.press("escape")


async def test_the_mouse_selects_switches_tabs_and_presses_keys(project):
    project.finish("1.1", PRICED)
    project.finish("1.2", PAGE)
    async with dashboard(project.root) as user:
        await user.click_on("1.2 Basket page")
        assert user.app.view.subject_id() == "frontend-agent/report"
        await user.click_on("Log  Task")
        await user.sees("Finished.")
        await user.click_on("approve")
        await user.click_on("enter copy")
        assert journal(user) == [("approve", "frontend-agent/report")]
        await user.click_on("5 Journal")
        assert "Decision" in user.screen
