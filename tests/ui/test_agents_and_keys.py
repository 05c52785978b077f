"""Who can be bound, what follows a Handoff, and keys that the user has moved."""

import pytest

from apm_tui.core.work import Comment
from apm_tui.mediator.review import Pin
from apm_tui.ui.keymap import Keymap
from apm_tui.ui.views.review.labels import card
from tests.support import systems
from tests.support.agents import StandIn
from tests.support.commands import run
from tests.support.dashboard import dashboard
from tests.support.github import github  # noqa: F401
from tests.support.tmux import TmuxServer, needs_tmux

HANDOFF = ".apm/bus/backend-agent/handoff.md"


@needs_tmux
async def test_the_reminder_to_bind_outlasts_the_handoff_prompt(project, monkeypatch):
    with TmuxServer() as tmux:
        monkeypatch.setenv("TMUX", tmux.address)
        outgoing = StandIn(tmux, cwd=project.root)
        outgoing.pane.type("I am the Backend Agent")
        run(project.root, "bind", "backend-agent", outgoing.pane.id)
        project.write(HANDOFF, "# Handoff Prompt\n\nYou take over as backend-agent.\n")
        async with dashboard(project.root) as user:
            await user.sees("handing off")
            await user.press("a", "enter")
            project.write(HANDOFF, "")
            await user.until(lambda: not user.app.board.items)
        successor = StandIn(tmux, cwd=project.root)
        async with dashboard(project.root) as user:
            await user.sees("bind its new pane")
            assert "Inbox (1)" in user.screen
            await user.press("g", "p")
            assert "backend-agent before its Handoff" in user.screen
            await user.press("enter")
            assert f"bound to pane {successor.pane.id}" in user.screen
            await user.stops_seeing("bind its new pane")


async def test_kugetsu_offers_no_pane(tmp_path, github, monkeypatch):  # noqa: F811
    async with dashboard(systems.kugetsu(tmp_path / "plots", github, monkeypatch), size=(160, 40)) as user:
        assert "no pane" not in user.screen
        assert "bind pane" not in user.screen
        for key in "po":
            await user.press(key)
            assert "no agent that you talk to in a pane" in user.screen


async def test_gem_team_lists_only_its_orchestrator_and_words_an_answer_whole(tmp_path):
    async with dashboard(systems.gem_team(tmp_path), size=(120, 40)) as user:
        assert user.screen.count("no pane") == 1
        await user.press("a", *"Write an", "enter")
        assert "Your answer to the question on Match offers to wishes" in user.screen
        await user.press(*"Again", "enter", "enter")
        assert "Answered the question on Match offers to wishes" in user.screen
        await user.press("5")
        assert "  Failed: Match offers to wishes  question" in user.screen


@pytest.mark.parametrize(
    ("keys", "clashes"),
    [
        ({"approve": ["c"]}, 1),
        ({"comment": ["a"]}, 1),
        ({"approve": ["x"]}, 2),
        ({"approve": ["Y"]}, 0),
        ({"approve": ["c"], "comment": ["i"]}, 0),
        ({"next_tab": ["L"], "next_file": ["L"]}, 0),
    ],
)
def test_a_key_that_a_view_takes_from_a_shared_action_is_a_problem(keys, clashes):
    assert len(Keymap(keys).problems) == clashes


async def test_the_dashboard_opens_with_such_a_key_and_says_what_it_hides(project, user_settings):
    user_settings('[keys]\napprove = "c"\n')
    async with dashboard(project.root, size=(160, 30)) as user:
        assert "1 Problem" in user.screen
        await user.press("!")
        assert "In the diff it runs `comment`, not `approve`" in user.screen


@pytest.mark.parametrize(("depth", "shown"), [(4, 4), (40, 9)])
def test_a_quote_keeps_its_indentation(depth, shown):
    quote = f"{' ' * depth}if on:\n{' ' * depth}    go()"
    pin = Pin(Comment("id", "a.py", "new", 1, 2, quote, "Why?", "blob"), "new", 1, 2, "changed")
    first, second = ("".join(text for text, _ in row) for row in card(pin, 40, placed=True)[1:3])
    assert first.startswith(f"│ was {' ' * shown}if on:")
    assert second.startswith(f"│     {' ' * shown}    go()")
