"""`--send` to stand-in agents."""

import pytest

from tests.support.agents import StandIn
from tests.support.commands import REPORT, WORK, finish, journal, run, start
from tests.support.tmux import TmuxServer, needs_tmux, wait_until


@pytest.fixture
def bound(project, monkeypatch):
    def bind(slug, *habits):
        agent = StandIn(tmux, *habits)
        assert run(project.root, "bind", slug, agent.pane.id)[:2] == (0, "")
        return agent

    project.finish("1.1", WORK)
    with TmuxServer() as tmux:
        monkeypatch.setenv("TMUX", tmux.address)
        yield bind


@needs_tmux
def test_reports_arrive_together_and_once_until_requeued(project, bound):
    manager = bound("manager")
    project.finish("1.2", {"page.html": "<p>\n"})
    run(project.root, "approve", "frontend-agent/report")
    code, out, _ = run(project.root, "approve", REPORT, "--send")
    assert (code, out) == (0, "/apm-5-check-reports frontend-agent backend-agent\n")
    assert [entry["delivery"] for entry in journal(project.root)] == ["shown", "sent", "sent"]
    for more in ([], ["-m", "And a note"]):
        assert run(project.root, "approve", REPORT, "--send", *more)[:2] == (1, "")
    run(project.root, "requeue", REPORT)
    run(project.root, "approve", REPORT, "--send")
    assert [text.strip() for text in manager.messages] == [out.strip(), "/apm-5-check-reports backend-agent"]


@needs_tmux
@pytest.mark.parametrize(
    ("slug", "line"), [("manager", ["approve", REPORT]), ("backend-agent", ["bounce", REPORT, "-m", "No"])]
)
def test_nothing_is_sent_twice_after_a_crash(project, bound, slug, line):
    agent = bound(slug, "blind")
    process = start(project.root, *line, "--send")
    wait_until(lambda: agent.events)
    process.kill()
    finish(process)
    code, out, err = run(project.root, *line, "--send")
    assert (code, out, "may have been sent" in err) == (1, "", True)
    assert agent.events == ["paste"]


@needs_tmux
def test_a_dialog_is_never_answered_and_an_unbound_agent_gets_nothing(project, bound):
    manager = bound("manager")
    manager.become("dialog")
    assert "shows a dialog" in run(project.root, "approve", REPORT, "--send").err
    assert run(project.root, "unbind", "manager").code == 0
    code, out, err = run(project.root, "approve", REPORT, "--send")
    assert (code, bool(out), "Paste the text" in err, manager.events) == (0, True, True, [])
