"""Each rule of delivery, on a real tmux server."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.model import Route
from apm_tui.mediator import sending
from apm_tui.mediator.courier import Courier
from apm_tui.system.terminal.base import NoAnswer
from apm_tui.system.terminal.tmux import Tmux
from tests.support.agents import StandIn
from tests.support.tmux import TmuxServer, needs_tmux, wait_until

pytestmark = needs_tmux

WORKER = "backend-agent"
COMMAND = "/apm-4-check-tasks"
BOUNCE = "\n".join(
    ["1. Do you want to proceed?", "", "> esc to interrupt", "-----", "| 日本語 | $(x) #{pid} |\tend;"]
)
LONG = "\n".join(f"Line {number}: " + "幅の広い文字 and narrow ones " * 4 + "end" for number in range(30))


@pytest.fixture
def tmux(monkeypatch):
    with TmuxServer() as server:
        monkeypatch.setenv("TMUX", server.address)
        yield server


@pytest.fixture
def courier(project):
    return Courier(project.workspace())


@pytest.fixture
def bound(tmux, courier):
    def start(*habits, **options):
        agent = StandIn(tmux, *habits, **options)
        courier.bind(WORKER, agent.pane.id)
        return agent

    return start


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sending, "READY_SECONDS", 0.1)
    monkeypatch.setattr(sending, "ANSWER_SECONDS", 1)


@pytest.fixture
def unpaused(monkeypatch):
    """Only a wary agent needs the pause before Enter."""
    monkeypatch.setattr(sending, "AFTER_PASTE_SECONDS", 0)
    monkeypatch.setattr(sending, "AFTER_SHOWING_SECONDS", 0)


def send(courier, text=COMMAND, **options):
    return courier.deliver(Route(WORKER, text), send=True, **options)


def started_shell(tmux, **options):
    shell = tmux.start(["env", "PS1=ready>", "sh", "-i"], **options)
    shell.wait_for("ready>")
    return shell


def before_calling(monkeypatch, method, act):
    """Something happens in the last instant, after every look at the screen."""
    original = getattr(Tmux, method)
    monkeypatch.setattr(Tmux, method, lambda *arguments: (act(), original(*arguments))[1])


@pytest.mark.parametrize("habit", ["plain", "folds", "parked-cursor"])
@pytest.mark.parametrize("look", ["ruled", "bare", "framed"])
def test_a_text_arrives_once_and_whole(courier, bound, unpaused, look, habit):
    agent = bound(habit, look=look, size=(60, 24))
    texts = [COMMAND, COMMAND, "Again:\n" + BOUNCE, LONG, "広" * 27, "x" * 54, BOUNCE]
    assert [send(courier, text) for text in texts] == [("sent", f"pane {agent.pane.id}")] * len(texts)
    assert agent.messages == texts
    assert agent.events == ["paste", "enter", "message"] * len(texts)


def test_two_hundred_sends_in_a_row_arrive_once_each_and_whole(tmux, courier, bound, unpaused):
    agent = bound()
    texts = [f"{COMMAND} {number}" + "\nand 一行 more;" * (number % 3) for number in range(200)]
    assert {send(courier, text).result for text in texts} == {"sent"}
    assert agent.messages == texts
    assert agent.events == ["paste", "enter", "message"] * 200
    assert tmux.run("list-buffers") == ""


def test_enter_does_not_follow_the_paste_too_closely(courier, bound):
    agent = bound("wary", name="gemini", look="framed")
    assert send(courier).result == "sent"
    assert agent.messages == [COMMAND]


def test_control_characters_cannot_end_the_paste(courier, bound):
    agent = bound()
    send(courier, "one\x1b[201~\r\ntwo\x03\n")
    assert agent.messages == ["one[201~\ntwo"]


@pytest.mark.parametrize(
    ("state", "reason"), [("dialog", "shows a dialog"), ("busy", "is busy"), ("strange", "no input box")]
)
def test_an_agent_that_is_not_idle_gets_nothing(tmux, courier, bound, impatient, state, reason):
    agent = bound()
    agent.become(state)
    delivery = send(courier)
    assert delivery.result == "copied"
    assert reason in delivery.detail
    assert tmux.run("show-buffer") == COMMAND
    assert agent.events == []


def test_a_draft_is_left_alone_and_the_command_line_touches_no_clipboard(tmux, courier, bound):
    agent = bound()
    agent.pane.type("half a thou")
    agent.pane.wait_for("half a thou")
    assert send(courier, copy=False) == ("shown", f"pane {agent.pane.id} holds a half-typed draft")
    assert (agent.events, tmux.run("list-buffers")) == ([], "")


def test_a_turn_that_ends_in_time_is_waited_for(courier, bound, monkeypatch):
    monkeypatch.setattr(sending, "READY_SECONDS", 30)
    agent = bound()
    agent.become("busy")
    looks = iter(range(1000))
    before_calling(monkeypatch, "look", lambda: next(looks) == 4 and agent.become("idle"))
    assert send(courier).result == "sent"


@pytest.mark.parametrize("habit", ["turns-dialog", "turns-strange", "turns-busy", "blind", "user-types"])
def test_no_enter_unless_the_text_stands_alone_in_the_box(courier, bound, impatient, habit):
    agent = bound(habit)
    delivery = send(courier)
    assert delivery.result == "pasted"
    assert "Enter was not pressed" in delivery.detail
    assert wait_until(lambda: agent.events) == ["paste"]


@pytest.mark.parametrize("look", ["ruled", "bare"])
def test_the_echo_of_the_last_send_is_not_the_box(courier, bound, request, monkeypatch, look):
    agent = bound(look=look)
    assert send(courier).result == "sent"
    request.getfixturevalue("impatient")
    before_calling(monkeypatch, "paste", lambda: agent.become("strange"))
    assert "a copy is in tmux's paste buffer" in send(courier).detail
    assert agent.events == ["paste", "enter", "message", "paste"]


def test_an_ignored_enter_is_never_repeated_nor_is_the_paste(courier, bound, monkeypatch):
    agent = bound("deaf")
    # Patient for the paste, which does show.
    before_calling(monkeypatch, "press_enter", lambda: monkeypatch.setattr(sending, "ANSWER_SECONDS", 1))
    assert send(courier).result == "pasted"
    assert send(courier).result == "copied"
    wait_until(lambda: "enter" in agent.events)
    assert agent.events == ["paste", "enter"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["copy-mode"], "copy mode"),
        (["select-pane", "-d"], "input turned off"),
        (["set-window-option", "synchronize-panes", "on"], "synchronized"),
    ],
)
def test_an_obstructed_pane_gets_nothing(courier, bound, command, reason):
    agent = bound()
    agent.pane.run(*command)
    delivery = send(courier)
    assert (delivery.result, agent.events) == ("copied", [])
    assert reason in delivery.detail


@pytest.mark.parametrize(("step", "events"), [("paste", []), ("press_enter", ["paste"])])
def test_copy_mode_in_the_last_instant_stops_the_step(tmux, courier, bound, monkeypatch, step, events):
    agent = bound()
    before_calling(monkeypatch, step, lambda: agent.pane.run("copy-mode"))
    assert send(courier, copy=False).result == ("pasted" if events else "shown")
    assert (agent.events, tmux.run("list-buffers")) == (events, "")


def test_a_paste_that_tmux_never_answers_counts_as_possibly_there(courier, bound, monkeypatch):
    def silence():
        raise NoAnswer("tmux does not answer")

    bound()
    before_calling(monkeypatch, "paste", silence)
    assert send(courier).result == "pasted"


@pytest.mark.parametrize("end", [signal.SIGSTOP, signal.SIGKILL])
def test_the_shell_that_an_agent_leaves_behind_gets_nothing(courier, bound, end):
    import psutil

    agent = bound(shell=True)
    assert send(courier).result == "sent"
    psutil.Process(int(agent.pane.show("pane_pid"))).children()[0].send_signal(end)
    wait_until(lambda: agent.pane.show("pane_current_command") == "bash")
    assert "runs a shell" in send(courier, "touch it").detail
    assert "touch it" not in agent.pane.capture()
    assert courier.presence()[WORKER].state == "unknown"


def test_an_agent_under_a_wrapper_is_found_but_not_one_in_the_background(tmux, courier, tmp_path):
    (tmp_path / "codex").write_text("import time; print('up', flush=True); time.sleep(60)")
    command = f"{sys.executable} {tmp_path}/codex"
    wrapped, behind = tmux.start(["sh", "-c", f"{command}; true"]), tmux.start(["bash", "--norc"])
    behind.type(f"{command} &\r")
    wrapped.wait_for("up\n")
    behind.wait_for("up\n")
    assert {one.id: one.program for one in courier.panes(WORKER)} == {wrapped.id: "codex", behind.id: ""}


def test_our_own_pane_is_refused(courier, bound, monkeypatch):
    agent = bound()
    monkeypatch.setenv("TMUX_PANE", agent.pane.id)
    assert "apm-tui's own" in send(courier).detail
    with pytest.raises(Refusal, match="apm-tui's own"):
        courier.bind("manager", agent.pane.id)
    assert agent.events == []


def test_a_program_that_reads_line_by_line_gets_no_text_of_several_lines(courier, bound):
    agent = bound("cooked")
    assert "each line" in send(courier, "one\ntwo").detail
    assert "one" not in agent.pane.capture()


def test_the_user_names_another_program(tmux, project, user_settings):
    agent = StandIn(tmux, name="aider")
    with pytest.raises(Refusal, match=r"\[programs\.NAME\]"):
        Courier(project.workspace()).bind(WORKER, agent.pane.id)
    user_settings("[programs.aider]\n")
    courier = Courier(project.workspace())
    courier.bind(WORKER, agent.pane.id)
    assert send(courier).result == "sent"
    if not agent.pane.show("bracket_paste_flag"):
        assert 'paste = "bracketed"' in send(courier, "one\ntwo").detail
    user_settings('[programs.aider]\npaste = "bracketed"\n')
    send(Courier(project.workspace()), "one\ntwo")
    assert agent.messages == [COMMAND, "one\ntwo"]


def test_two_processes_never_interleave(project, bound):
    agent = bound()
    script = (
        "import sys, pathlib\n"
        "from apm_tui.adapters.registry import open_adapter\n"
        "from apm_tui.mediator.courier import Courier, Route, Workspace\n"
        "courier = Courier(Workspace(open_adapter(pathlib.Path(sys.argv[1]))))\n"
        f"for n in '123': courier.deliver(Route({WORKER!r}, sys.argv[2] + n), send=True)"
    )
    commands = [[sys.executable, "-c", script, project.root, name] for name in "ab"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(subprocess.check_call, commands))
    assert sorted(agent.messages) == ["a1", "a2", "a3", "b1", "b2", "b3"]
    assert agent.events == ["paste", "enter", "message"] * 6


def test_only_a_running_or_first_chat_is_sent_to_and_only_when_asked(courier, bound):
    agent = bound()
    for chat in ("new", "shell"):
        assert courier.target(Route(WORKER, COMMAND, chat)) == ""
        assert courier.deliver(Route(WORKER, COMMAND, chat), send=True).result == "copied"
    assert courier.deliver(Route(WORKER, COMMAND), send=False).result == "copied"
    assert "not bound" in courier.deliver(Route("manager", COMMAND), send=True).detail
    assert agent.events == []
    assert courier.target(Route(WORKER, COMMAND, "first")) == f"pane {agent.pane.id}"
    assert courier.deliver(Route(WORKER, COMMAND, "first"), send=True).result == "sent"


def test_binding_refuses_what_is_no_agent(tmux, courier):
    with pytest.raises(Refusal, match="No tmux server"):
        courier.panes(WORKER)
    shell = started_shell(tmux)
    reader = tmux.start([sys.executable, "-c", "print('> ', end=''); input()", "claude"])
    reader.wait_for(">")
    with pytest.raises(UsageError, match="no agent `nobody`"):
        courier.bind("nobody", shell.id)
    for missing in ("%99", "", "0:0.0", "%0 ; kill-server"):
        with pytest.raises(UsageError, match="no pane"):
            courier.bind(WORKER, missing)
    with pytest.raises(Refusal, match="runs a shell"):
        courier.bind(WORKER, shell.id)
    with pytest.raises(Refusal, match="not a known agent"):
        courier.bind(WORKER, reader.id)


def test_a_binding_survives_a_restart_and_a_pane_serves_one_agent(project, courier, bound, monkeypatch):
    agent = bound()
    monkeypatch.delenv("TMUX")
    assert send(Courier(project.workspace())).result == "sent"
    monkeypatch.setenv("TMUX", agent.pane.server.address)
    courier.bind("manager", agent.pane.id)
    assert list(courier.bindings()) == ["manager"]
    courier.unbind("manager")
    assert courier.bindings() == {}


@pytest.mark.parametrize("end", ["pane", "dead", "server"])
def test_a_binding_ends_with_its_pane_though_the_id_comes_back(tmux, courier, bound, end):
    agent = bound()
    tmux.start(["sh", "-i"])
    if end == "server":
        tmux.kill()
    elif end == "pane":
        agent.pane.run("kill-pane")
    else:
        agent.pane.run("set-window-option", "remain-on-exit", "on")
        os.kill(int(agent.pane.show("pane_pid")), signal.SIGKILL)
    wait_until(lambda: not courier.bindings())
    successor = StandIn(tmux)
    assert send(courier).result == "copied"
    assert successor.events == []


def test_a_new_project_starts_unbound(project, bound):
    bound()
    workspace = project.workspace()
    workspace.snapshot = workspace.snapshot._replace(archives=("session-1",))
    assert Courier(workspace).bindings() == {}


def test_the_picker_suggests_the_likely_pane(tmux, project, courier):
    shell = started_shell(tmux, name="backend", cwd=project.root)
    elsewhere = StandIn(tmux, name="codex")
    other, named = StandIn(tmux, cwd=project.root), StandIn(tmux, cwd=project.root)
    named.pane.type("I am the Backend Agent")
    named.pane.wait_for("Backend Agent")
    choices = courier.panes(WORKER)
    assert [one.id for one in choices] == [named.pane.id, other.pane.id, elsewhere.pane.id, shell.id]
    assert [one.program for one in choices] == ["claude", "claude", "codex", ""]
    assert "❯ I am the Backend Agent" in choices[0].preview
    courier.bind("manager", named.pane.id)
    assert [one.bound_to for one in courier.panes(WORKER)] == ["", "", "manager", ""]


def test_presence_costs_one_tmux_call_and_none_when_nothing_is_bound(tmux, courier, bound, monkeypatch):
    calls = []
    before_calling(monkeypatch, "look", lambda: calls.append("look"))
    assert (courier.presence(), calls) == ({}, [])
    worker, manager = bound(), StandIn(tmux)
    courier.bind("manager", manager.pane.id)
    for state, word in {"busy": "working", "dialog": "needs you", "strange": "unknown"}.items():
        worker.become(state)
        calls.clear()
        assert courier.presence() == {WORKER: (worker.pane.id, word), "manager": (manager.pane.id, "idle")}
        assert calls == ["look"]


def test_jump_selects_the_pane(tmux, courier, bound):
    agent = bound()
    agent.pane.run("split-window", "sh")
    tmux.run("new-window", "sh")
    courier.jump(WORKER)
    assert (agent.pane.show("pane_active"), agent.pane.show("window_active")) == ("1", "1")
    with pytest.raises(Refusal, match="not bound"):
        courier.jump("manager")


HANDOFF = f".apm/bus/{WORKER}/handoff.md"


def courier_after(project, handoff):
    project.write(HANDOFF, handoff)
    return Courier(project.workspace())


def test_a_handoff_is_remembered_until_the_successor_is_bound(tmux, project, courier, bound):
    outgoing = bound(cwd=project.root)
    outgoing.pane.type("I am the Backend Agent")
    outgoing.pane.wait_for("Backend Agent")
    assert not courier_after(project, "# Handoff Prompt\n\nYou take over.\n").bindings()
    successor = StandIn(tmux, cwd=project.root)
    courier = courier_after(project, "")
    assert courier.presence() == {WORKER: (outgoing.pane.id, "handed off")}
    assert "has handed off" in send(courier).detail
    order = [(successor.pane.id, ""), (outgoing.pane.id, WORKER)]
    assert [(one.id, one.left_by) for one in courier.panes(WORKER)] == order
    courier.bind(WORKER, successor.pane.id)
    assert courier.presence() == {WORKER: (successor.pane.id, "idle")}
    assert [(one.id, one.left_by) for one in courier.panes(WORKER)] == order


def test_the_wait_for_a_successor_outlasts_the_outgoing_pane_until_it_is_dismissed(tmux, courier, bound):
    outgoing = bound()
    tmux.start(["sh", "-i"])
    courier.hand_off(WORKER)
    outgoing.pane.run("kill-pane")
    assert courier.presence()[WORKER].state == "handed off"
    courier.unbind(WORKER)
    assert courier.presence() == {}


def test_a_successor_may_take_the_same_pane_while_the_prompt_still_lies_there(project, bound):
    agent = bound()
    courier = courier_after(project, "# Handoff Prompt\n\nYou take over.\n")
    courier.bind(WORKER, agent.pane.id)
    assert send(courier).result == "sent"


def test_a_binding_stored_without_the_handoff_fields_still_serves_and_still_ends(project, courier, bound):
    bound()
    shelf = project.workspace().private_shelf("bindings")
    stored = shelf.get(WORKER)
    del stored["handoff"], stored["outgoing"]
    shelf.put(WORKER, stored)
    assert list(courier.bindings()) == [WORKER]
    assert not courier_after(project, "# Handoff Prompt\n\nYou take over.\n").bindings()
