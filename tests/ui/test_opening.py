"""The screen that goes out before Textual is loaded, in a real terminal."""

import shlex
import sys

import pytest

from tests.support.dashboard import PRICED
from tests.support.tmux import TmuxServer, needs_tmux, wait_until

pytestmark = needs_tmux
HELD_BEFORE_TEXTUAL = """
import pathlib, sys, time

class Hold:
    def find_spec(name, *_):
        while name == "textual" and not pathlib.Path("../go").exists():
            time.sleep(0.01)
        if name == "textual" and pathlib.Path("../fail").exists():
            raise ImportError("Textual is broken")

sys.meta_path.insert(0, Hold)
from apm_tui.cli.main import main
main([])
"""


@pytest.fixture
def held(project):
    """Opens the dashboard, held before Textual until `go` exists, and keeps the terminal's modes."""
    project.finish("1.1", PRICED)
    program = shlex.join([sys.executable, "-c", HELD_BEFORE_TEXTUAL])
    script = f"stty -g > ../before; echo my shell; {program}; stty -g > ../after; echo ended; sleep 300"
    with TmuxServer() as tmux:

        def start(**env):
            pane = tmux.start(["sh", "-c", script], size=(140, 40), cwd=project.root, env=env)
            pane.wait_for_match(r"(?s)1\.1 Price the basket.*\? keys")  # drawn to its last words
            return pane

        yield start


def assert_as_found(pane, folder):
    pane.wait_for("ended")
    assert "my shell" in pane.capture()
    assert (pane.show("alternate_on"), pane.show("cursor_flag")) == ("0", "1")
    assert (folder / "after").read_text() == (folder / "before").read_text()


def test_keys_typed_at_the_first_screen_are_kept_and_not_echoed(held, project):
    pane = held()
    first = pane.capture()
    pane.keys("a", "Enter")
    assert pane.capture() == first
    (project.root.parent / "go").touch()
    pane.wait_for("Approved 1.1")
    pane.keys("q")
    assert_as_found(pane, project.root.parent)


@pytest.mark.parametrize("env", [{"COLORTERM": "truecolor"}, {"COLORTERM": ""}, {"NO_COLOR": "1"}])
def test_textual_takes_over_with_the_same_look(held, project, env):
    pane = held(**env)
    header = pane.capture(styled=True).split("\n")[0]
    (project.root.parent / "go").touch()
    pane.wait_for("sum(prices)")
    assert pane.capture(styled=True).split("\n")[0] == header


def test_a_resize_before_textual_is_followed(held, project):
    pane = held()
    pane.resize(60, 20)
    (project.root.parent / "go").touch()
    wait_until(lambda: "? keys" in pane.capture().rstrip().split("\n")[-1], pane.capture)
    assert "╭" not in pane.capture()


def test_quitting_at_once_leaves_the_title_as_it_was(held, project):
    pane = held()
    title = pane.show("pane_title")
    pane.keys("q")
    (project.root.parent / "go").touch()
    assert_as_found(pane, project.root.parent)
    assert pane.show("pane_title") == title


def test_a_failure_before_textual_gives_the_terminal_back(held, project):
    pane = held()
    (project.root.parent / "fail").touch()
    (project.root.parent / "go").touch()
    assert_as_found(pane, project.root.parent)
    assert "Textual is broken" in pane.capture()


def test_remapped_keys_do_not_hold_up_the_first_screen(held, user_settings):
    user_settings('[keys]\napprove = "ctrl+y"\nbounce = ["f5", "ctrl+enter"]\n')
    assert "ctrl+y approve" in held().wait_for("f5 bounce")
