"""Commands that a signal cuts short."""

import os
import signal
import sys

import psutil
import pytest

from tests.support.commands import PROGRAM, REPORT, WORK, finish, start
from tests.support.tmux import wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="POSIX signals")

# The system gives a signal to any thread that does not block it, so the main one may sleep on.
TO_ANOTHER_THREAD = """
import signal, sys, threading, time
from apm_tui.cli.main import main
threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP, signal.SIGINT})
sys.exit(main())
"""
AS_THE_GATE_STARTS = """
import os, signal, sys, threading, time
from apm_tui.cli.main import main
start = threading.Thread.start
def interrupted(thread):
    if not thread.name.startswith("gate"):
        return start(thread)
    if "{moment}" == "after":
        start(thread)
        while not os.path.exists("{mark}"):
            time.sleep(0.01)
    signal.raise_signal(signal.SIGTERM)
threading.Thread.start = interrupted
sys.exit(main())
"""


@pytest.fixture
def mark(tmp_path):
    return tmp_path / "pid"


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def start_check(project, mark, scratch):
    def heed_signals():
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)

    project.finish("1.1", WORK)
    return lambda script: start(
        project.root,
        *("check", REPORT, "--run", f"echo $$ > {mark}.new; mv {mark}.new {mark}; exec sleep 300"),
        program=[sys.executable, "-c", script] if script else PROGRAM,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=heed_signals,
    )


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("SIGTERM", ""),
        ("SIGHUP", ""),
        pytest.param("SIGHUP", TO_ANOTHER_THREAD, id="SIGHUP to another thread"),
        pytest.param("SIGINT", TO_ANOTHER_THREAD, id="SIGINT to another thread"),
    ],
)
def test_a_signal_stops_the_gate_and_removes_temporary_files(start_check, mark, scratch, name, script):
    process, number = start_check(script), getattr(signal, name)
    wait_until(mark.exists)
    process.send_signal(number)
    assert finish(process).code == 128 + number
    assert (psutil.pid_exists(int(mark.read_text())), os.listdir(scratch)) == (False, [])


def test_a_gate_that_has_only_just_begun_is_stopped_too(start_check, mark, scratch):
    process = start_check(AS_THE_GATE_STARTS.format(moment="after", mark=mark))
    assert finish(process).code == 128 + signal.SIGTERM
    assert (psutil.pid_exists(int(mark.read_text())), os.listdir(scratch)) == (False, [])


def test_a_gate_that_was_about_to_begin_never_does(start_check, mark, scratch):
    process = start_check(AS_THE_GATE_STARTS.format(moment="before", mark=mark))
    assert finish(process).code == 128 + signal.SIGTERM
    assert (mark.exists(), os.listdir(scratch)) == (False, [])
