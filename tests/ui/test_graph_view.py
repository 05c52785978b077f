import pytest

from tests.support.dashboard import dashboard
from tests.support.graphs import board_of, task


def selected(user):
    return user.app.view.main_page().selected


def show(user, board):
    """A Board that no files would give so briefly."""
    user.app.live.stop()
    board.number = user.app.board.number + 1000  # no real read may replace it
    user.app.show_board(board)
    user.app.redraw()


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (140, 40)])
async def test_it_opens_on_the_task_that_needs_the_user(project, size):
    project.dispatch("1.2")
    async with dashboard(project.root, size) as user:
        await user.press("2")
        await user.sees("◆ 1.2 Basket page")
        await user.sees("frontend-agent · its prompt waits for you")
        assert user.app.view.subject_id() == user.app.board.pending[0].message.id


async def test_edges_are_walked_across_stages_and_back_the_same_way(project):
    async with dashboard(project.root, (80, 24)) as user:
        await user.press("2", "l")
        await user.sees("2.1 Take payment")
        await user.press("l")
        await user.sees("needs ◇ 1.2 Basket page")
        await user.press("l")
        await user.sees("2.2 blocks no other Task here")
        await user.press("[", "j", "l")
        assert selected(user) == "2.2"
        await user.press("h")
        assert user.app.view.subject_id() == "task/1.2"
        await user.press("]", "G")
        assert selected(user) == "2.2"


async def test_a_click_selects_and_a_double_click_opens(project):
    async with dashboard(project.root, (140, 40)) as user:
        await user.press("2")
        graph = user.app.view
        await user.click_on("Stage 2")
        assert selected(user) == "2.1"
        await user.click_on("2.2 frontend")
        assert selected(user) == "2.2"
        await user.click_on("1.2 frontend", times=2)
        assert user.app.view is not graph
        assert user.app.view.subject_id() == "task/1.2"
        await user.press("escape")
        assert selected(user) == "1.2"


async def test_the_selection_stays_while_the_agents_move_on(project):
    async with dashboard(project.root) as user:
        await user.press("2", "j")
        project.track("1.1", "Done")
        await user.sees("1 of 4 Tasks done")
        assert selected(user) == "1.2"


async def test_layers_are_rows_in_a_narrow_window(project):
    def line_of(text):
        return next(y for y, line in enumerate(user.screen.split("\n")) if text in line)

    async with dashboard(project.root, (80, 30)) as user:
        await user.press("2", "]")
        assert line_of("2.1 backend") == line_of("2.2 frontend")
        await user.pilot.resize_terminal(79, 30)
        await user.until(lambda: line_of("2.1 backend") < line_of("2.2 frontend"))


async def test_cycles_unknown_ids_and_odd_statuses_are_shown(project):
    paused = task("1.3", "9.9", status="unknown", label="Paused")
    async with dashboard(project.root) as user:
        await user.press("2")
        show(user, board_of(task("1.1", "1.2"), task("1.2", "1.1"), paused))
        for text in ("↺ 1.2", "cycle: 1.1 needs 1.2 needs 1.1", "? 9.9", "? 1.3 Paused"):
            await user.sees(text)
        await user.click_on("1.3 Paused")
        await user.sees("there is no 9.9")


async def test_an_empty_graph_says_so_and_takes_every_key(project):
    async with dashboard(project.root) as user:
        await user.press("2")
        show(user, board_of())
        await user.press(*"jkhl[]G", "enter")
        await user.sees("There are no Tasks to draw")
        await user.sees("They appear once the work is planned")
