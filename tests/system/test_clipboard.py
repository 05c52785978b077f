import os
import sys

import pytest

from apm_tui.system.clipboard import copy
from apm_tui.system.desktop import notify
from tests.support.tmux import TmuxServer, needs_tmux

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in tools are Linux's")

TEXT = "/go 日本語;\nsecond line"


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """Installs a shell script as a program, and gives the file that it knows as $kept."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("WSL_DISTRO_NAME", raising=False)

    def install(name, script):
        (tmp_path / name).write_text(f'#!/bin/sh\nkept="{tmp_path}/kept"\n{script}\n')
        (tmp_path / name).chmod(0o755)
        return tmp_path / "kept"

    return install


@pytest.fixture
def desktop(tool, monkeypatch):
    monkeypatch.delenv("SSH_CONNECTION")
    monkeypatch.delenv("SSH_TTY", raising=False)
    monkeypatch.setenv("DISPLAY", "stand-in")
    tool("xsel", "exit 1")
    return tool("xclip", 'if [ "$3" = -o ]; then cat "$kept"; else cat > "$kept"; fi')


def test_a_native_tool_comes_first(desktop):
    assert copy(TEXT, pytest.fail) == ("copied", "on the clipboard")
    assert desktop.read_text() == TEXT


def test_a_tool_that_keeps_nothing_is_not_believed(desktop, tool):
    tool("xclip", "exit 0")
    assert copy(TEXT) == ("shown", "no clipboard is within reach")


def test_over_ssh_only_the_terminal_is_offered_the_text(desktop, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "elsewhere")
    offered = []
    assert copy(f"\x1b{TEXT}", offered.append).result == "shown"
    assert offered == [TEXT]
    assert not desktop.exists()


@needs_tmux
def test_inside_tmux_the_paste_buffer_is_filled(monkeypatch):
    with TmuxServer() as tmux:
        monkeypatch.setenv("TMUX", tmux.address)
        assert copy(TEXT).result == "shown"
        pane = tmux.start(["cat"])
        assert copy(TEXT) == ("copied", "in tmux's paste buffer")
        pane.run("paste-buffer")
        assert "/go 日本語;" in pane.wait_for("second line")


@pytest.mark.parametrize(
    ("platform", "program", "expected"),
    [
        ("linux", "notify-send", '--\n-u "$(x)"\n&lt;b&gt;a\\\\n&lt;/b&gt; c\n'),
        ("darwin", "osascript", '--\n-u "$(x)"\n<b>a\\n</b> c\n'),
        ("win32", "powershell.exe", '\n-u "$(x)"\n<b>a\\n</b> c\n'),
    ],
)
def test_a_notification_stays_text(tool, monkeypatch, platform, program, expected):
    kept = tool(program, 'printf "%s\\n" "$@" ${APM_TUI_BODY:+"$APM_TUI_TITLE" "$APM_TUI_BODY"} > "$kept"')
    monkeypatch.setattr(sys, "platform", platform)
    notify('-u "$(x)"', "<b>a\\n</b>\n\x1bc")
    assert kept.read_text().endswith(expected)
    assert kept.read_text().count("$(x)") == 1
