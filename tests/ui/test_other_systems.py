"""Each system from "needs you" to its hand-over, with the same keys."""

from tests.support import systems
from tests.support.dashboard import PAGE, PRICED, dashboard
from tests.support.github import github  # noqa: F401


def as_variant(project, column):
    tracker = project.root / ".apm/tracker.md"
    tracker.write_text(tracker.read_text().replace("| Agent |", f"| {column} |"))


async def test_auto_asks_about_a_partial_log(project):
    project.dispatch("1.1")
    project.work("1.1", PRICED)
    project.log("1.1", "Partial")
    project.write(".apm/bus/backend-agent/task.md", "")
    as_variant(project, "Domain")
    async with dashboard(project.root) as user:
        await user.press("d")
        assert "sum(prices)" in user.screen
        await user.press("escape", "a", *"Good enough", "enter")
        await user.press("enter")
        assert "Good enough" in user.terminal.clipboard
        assert not user.app.board.pending


async def test_semi_reports_the_users_own_task_with_the_gates_they_ran(project, user_settings):
    user_settings('[gates]\ntests = "echo fine"\n')
    project.dispatch("1.2")
    project.work("1.2", PAGE)
    project.write(".apm/bus/frontend-agent/task.md", "")
    as_variant(project, "Owner")
    tracker = project.root / ".apm/tracker.md"
    tracker.write_text(tracker.read_text().replace("frontend-agent", "User"))
    async with dashboard(project.root) as user:
        await user.click_on("1.2 Basket page")
        await user.press("t")
        await user.press("u", *"done", "enter", "enter")
        assert "Task 1.2" in user.terminal.clipboard
        assert "echo fine" in user.terminal.clipboard


async def test_gem_team_answers_a_failed_task_then_approves_another_plan(tmp_path):
    async with dashboard(systems.gem_team(tmp_path)) as user:
        await user.press("a", *"flaky", "enter", "enter")
        assert user.terminal.clipboard.startswith(f"continue plan {systems.GEM_PLAN}")
        assert "flaky" in user.terminal.clipboard
        await user.press("P", *systems.GEM_NEW_PLAN, "enter", "a", "enter")
        assert f"continue plan {systems.GEM_NEW_PLAN}" in user.terminal.clipboard


async def test_agentful_picks_an_option_and_a_key_that_cannot_apply_says_why(tmp_path):
    async with dashboard(systems.agentful(tmp_path)) as user:
        await user.press("b")
        assert "use `answer`" in user.screen
        await user.press("H")
        assert "has no handoff command" in user.screen
        await user.press("w", "down", "enter", "enter")
        assert user.terminal.clipboard.startswith("/agentful-decide")
        assert "By text message" in user.terminal.clipboard
        await user.press("s")
        assert "/agentful-decide" in user.screen


async def test_kugetsu_posts_a_bounce_with_its_line_comment(tmp_path, github, monkeypatch):  # noqa: F811
    async with dashboard(systems.kugetsu(tmp_path / "plots", github, monkeypatch)) as user:
        await user.click_on("Watering rota")
        await user.press("d", "G", "c", *"Skip the absent", "enter", "b", "enter", "enter")
        await user.sees("posted")
        assert "rota.py:2: Skip the absent" in str(github.comments(1)[-1])
        assert "need-user-approval" in github.labels(1)


async def test_kugetsu_keeps_the_words_of_a_post_that_failed(tmp_path, github, monkeypatch):  # noqa: F811
    async with dashboard(systems.kugetsu(tmp_path / "plots", github, monkeypatch)) as user:
        await user.click_on("Watering rota")
        await user.press("b", *"Start in May", "enter")
        github.comment(1, "One more thing.")
        await user.press("enter")
        assert "Not delivered" in user.screen
        await user.press("b")
        assert "Start in May" in user.screen


async def test_the_user_switches_between_systems_in_one_folder(project):
    systems.agentful(project.root)
    async with dashboard(project.root) as user:
        await user.press("P", *"agentful", "enter")
        assert user.app.board.snapshot.system == "agentful"
        assert "question" in user.screen
