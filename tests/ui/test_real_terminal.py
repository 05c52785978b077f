"""The real program in a private tmux server."""

import os
import re
import signal
import sys

import pytest

from apm_tui.system.terminal.processes import is_running
from tests.support.agents import StandIn
from tests.support.dashboard import PAGE, PRICED
from tests.support.tmux import TmuxServer, needs_tmux, wait_until

pytestmark = needs_tmux
PROGRAM = [sys.executable, "-m", "apm_tui"]


@pytest.fixture
def tmux(monkeypatch):
    monkeypatch.setenv("APM_TUI_DEBUG", "1")
    with TmuxServer() as server:
        yield server


def approve(pane, selected):
    pane.wait_for_match(f"▌. +(\\w+ +)?{selected}")
    pane.keys("a", "Enter")
    pane.wait_for(f"Approved {selected}")


def test_the_demos_first_stage_from_the_keyboard(tmux, tmp_path):
    pane = tmux.start([*PROGRAM, "demo", "--dir", tmp_path / "demo"], size=(80, 24))
    pane.wait_for("1.1 Write the menu")
    pane.keys("d")
    pane.wait_for("earl grey")
    pane.keys("a", "Enter")
    pane.wait_for("Approved 1.1")
    assert tmux.run("show-buffer") == "/apm-5-check-reports kitchen-agent"
    pane.wait_for("Inbox (2)")
    approve(pane, "1.2 Split the bill")
    approve(pane, "1.3 Chalk the board")
    pane.wait_for("Inbox (2)")
    pane.keys("g", "t")
    pane.wait_for("Run this as the tests gate?")
    pane.keys("Enter")
    pane.wait_for("test_no_penny_is_lost")
    pane.wait_for_no("t cancels")
    pane.keys("a")
    pane.wait_for("Blocked")
    pane.keys("d", "G", "c", "A penny is lost", "Enter", "b", "Enter", "Enter")
    # The agents answer by their own clock, so the rework may come back above or below the other report.
    reworked, other = "report +1.2 Split the bill +rewritten since you bounce", "report +1.3"
    screen = pane.wait_for_match(f"{reworked}.*\n.*{other}|{other}.*\n.*{reworked}")
    assert "A penny is lost" in tmux.run("show-buffer")
    pane.keys("g", *["j"] * bool(re.search(f"{reworked}.*\n.*{other}", screen)))
    approve(pane, "1.3 Chalk the board")
    pane.wait_for("S1 2/3")  # until its merge, 1.3 would go in one command with 1.2
    pane.wait_for_match("▌. report +1.2")
    pane.keys("d")
    pane.wait_for("Since")
    pane.keys("a", "Enter")
    pane.wait_for("HELD")
    approve(pane, "Stage 1 Open the doors")
    pane.wait_for_no("HELD")
    pane.wait_for("prompt  2.1")


def test_a_bound_agent_gets_the_command_with_no_window_switch(tmux, project):
    project.finish("1.1", PRICED)
    manager = StandIn(tmux, name="claude")
    pane = tmux.start(PROGRAM, cwd=project.root)
    pane.wait_for("1.1 Price the basket")
    pane.keys("p")
    pane.wait_for("Bind which agent?")
    pane.keys("Enter")
    pane.wait_for("Ask me")
    pane.keys("Enter")
    pane.wait_for(f"idle {manager.pane.id}")
    pane.keys("a", "Enter")
    pane.wait_for("basket: sent")
    assert [text.strip() for text in manager.messages] == ["/apm-5-check-reports backend-agent"]

    manager.become("dialog")
    project.finish("1.2", PAGE)
    pane.wait_for(f"needs you {manager.pane.id}")
    pane.wait_for("report  frontend → manager")  # its prompt may have shown first
    pane.wait_for("Inbox (2)")
    pane.keys("g")
    approve(pane, "1.2 Basket page")
    pane.wait_for("Paste into")
    pane.wait_for("approved, copied")  # the next step follows the Board, which is read after that word
    assert "approved" not in manager.events

    manager.become("idle")
    pane.keys("s", "Enter")
    pane.wait_for("Next step: sent")
    pane.keys("s")
    pane.wait_for("There is no command")
    assert [text.split()[-1] for text in manager.messages] == ["backend-agent", "frontend-agent"]


def test_no_escape_from_a_file_reaches_the_terminal(tmux, project, tmp_path):
    trick = "\x1b]2;taken\x07\x1b]52;c;dGFrZW4=\x07\x9b31m\u202e &#x202e; &#27;]2;taken"
    project.finish("1.1", {"shop.py": f"# {trick}\n"})
    project.report("1.1", text=f"Priced {trick}")
    plan = project.root / ".apm/plan.md"
    plan.write_text(plan.read_text().replace("Corner Shop", '"Shop \\e]2;taken\\a"'), encoding="utf-8")
    pane = tmux.start(["sh", "-c", 'read line; exec "$@"', "sh", *PROGRAM], size=(140, 40), cwd=project.root)
    pane.run("pipe-pane", f"cat > '{tmp_path}/output'")
    pane.keys("Enter")
    pane.wait_for("shop.py")
    pane.keys("]", "]", "]", "d")
    pane.wait_for("Whole diff")
    pane.keys("4", "j", "5")
    wait_until(lambda: b"listed" in (tmp_path / "output").read_bytes())
    output = (tmp_path / "output").read_text(errors="replace")
    assert "Priced" in output
    assert not re.search("\x1b]2;taken|\x1b]52|\x9b|\u202e", output)
    wait_until(lambda: pane.show("pane_title") == "(1) apm-tui", lambda: pane.show("pane_title"))


def test_no_color_means_no_colour(tmux, project):
    project.finish("1.1", PRICED)
    pane = tmux.start(PROGRAM, size=(140, 40), cwd=project.root, env={"NO_COLOR": "1"})
    pane.wait_for("sum(prices)")
    assert not re.search(r"\x1b\[([0-9;]*;)?([34]8;|[349][0-7]m)", pane.capture(styled=True))


@pytest.mark.parametrize("ending", ["quit", "closed terminal", "terminate"])
def test_ending_leaves_no_traceback_and_no_child(tmux, project, user_settings, tmp_path, ending):
    user_settings(f'[gates]\ntests = "sleep 300 & echo $! > {tmp_path}/child; echo napping now; wait"\n')
    project.finish("1.1", PRICED)
    errors = tmp_path / "errors"
    wrapper = (
        "import sys, runpy; sys.stderr = open(sys.argv.pop(), 'w');"
        "runpy.run_module('apm_tui', run_name='__main__')"
    )
    tmux.start("sleep 300")
    pane = tmux.start([sys.executable, "-c", wrapper, errors], cwd=project.root)
    pane.wait_for("1.1 Price the basket")
    pane.keys("t")
    pane.wait_for("t cancels")
    child = int(wait_until(lambda: (tmp_path / "child").exists() and (tmp_path / "child").read_text()))
    ours = int(pane.show("pane_pid"))
    assert is_running(child)
    pane.resize(20, 5)
    pane.wait_for_no("t cancels")
    pane.resize(100, 30)
    pane.wait_for("t cancels")
    if ending == "quit":
        pane.keys("q")
    elif ending == "terminate":
        os.kill(ours, signal.SIGTERM)
    else:
        pane.run("kill-pane")
    wait_until(lambda: not is_running(ours) and not is_running(child))
    assert errors.read_text() == ""


def test_a_suspended_dashboard_comes_back_up_to_date(tmux, project):
    pane = tmux.start(["env", "PS1=ready> ", "bash", "--norc"], cwd=project.root)
    pane.type(" ".join(PROGRAM) + "\r")
    pane.wait_for("Nothing waits")
    wait_until(lambda: pane.show("pane_title") == "apm-tui")
    pane.keys("C-z")
    pane.wait_for("Stopped")
    assert pane.show("pane_title") != "apm-tui"
    pane.type("fg\r")
    pane.wait_for("2 Graph")
    wait_until(lambda: pane.show("pane_title") == "apm-tui")
    pane.keys("C-z")
    pane.wait_for_match("(?s)Stopped.*Stopped")
    project.finish("1.1", PRICED)
    pane.type("fg\r")
    pane.wait_for("Inbox (1)")
    pane.keys("a", "Enter")
    pane.wait_for("Approved 1.1")


def test_a_paste_with_colour_codes_stays_text_and_confirms_nothing(tmux, project):
    project.finish("1.1", PRICED)
    pane = tmux.start(PROGRAM, cwd=project.root)
    pane.wait_for("1.1 Price the basket")
    pane.keys("b")
    pane.wait_for("what should change?")
    tmux.run("set-buffer", "The run says:\n\x1b[31mFAILED\x1b[0m\x1b\n\nPlease fix it")
    pane.run("paste-buffer", "-p")
    pane.wait_for_match(r"what should change\?\s+The run says:\s+FAILED\s+Please fix it\s+enter done")


def test_escape_alone_and_a_stray_byte_are_both_taken(tmux, project):
    project.finish("1.1", PRICED)
    pane = tmux.start(PROGRAM, cwd=project.root)
    pane.wait_for("1.1 Price the basket")
    pane.keys("b")
    pane.keys("-H", "63", "61", "66", "e9", "21")
    pane.wait_for("caf\ufffd!")
    pane.keys("Escape")
    pane.wait_for_no("what should change?")


def test_a_tall_text_box_leaves_its_question_in_sight(tmux, project):
    project.finish("1.1", PRICED)
    pane = tmux.start(PROGRAM, size=(60, 7), cwd=project.root)
    pane.wait_for("Inbox (1)")
    pane.keys("b", *["word", "C-j"] * 9, "last")
    pane.wait_for_match(r"\A.*Inbox.*\n.*Bounce.*\n(.*\n){3}.*last.*\n.*enter")
