import errno
import logging
import shutil
import subprocess
import sys
import threading
import time

import psutil
import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver

from apm_tui.system import watch_events, watcher
from apm_tui.system.watch_scan import mounts, scan

NEVER = 3600


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Viewer:
    """Reads the workspace each time that it is told to, as the dashboard does."""

    def __init__(self, root):
        self.root = root
        self.calls = 0
        self.seen = {}
        self.lock = threading.Lock()
        self.watcher = watcher.Watcher(self.read)

    def read(self):
        with self.lock:
            self.seen = {
                name: self.text(name) for name in ("bus/a/task.md", "tracker.md", "../AGENTS.md", "../ref")
            }
            self.calls += 1

    def text(self, name):
        try:
            return (self.root / ".apm" / name).resolve().read_text()
        except OSError:
            return None

    def start(self):
        apm = self.root / ".apm"
        paths = [(apm, False), (apm / "bus", True), (self.root / "AGENTS.md", False)]
        self.watcher.watch(paths, [self.root / "ref"])
        self.watcher.start()
        until(lambda: self.calls)

    def write(self, name, text):
        file = self.root / ".apm" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def sees(self, name, text):
        until(lambda: self.seen.get(name) == text)

    def follows(self, name, text):
        self.write(name, text)
        self.sees(name, text)

    def quiet(self):
        calls = None
        while calls != self.calls:
            calls = self.calls
            time.sleep(0.3)
        return calls


@pytest.fixture
def viewer(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "TICK_SECONDS", 0.03)
    made = Viewer(tmp_path)
    made.write("bus/a/task.md", "first")
    yield made
    made.watcher.stop()


@pytest.fixture
def events_only(viewer, monkeypatch):
    monkeypatch.setattr(watcher, "TICK_SECONDS", NEVER)
    return viewer


def test_events_bring_writes_replacements_and_deletions(events_only):
    viewer = events_only
    viewer.start()
    viewer.follows("bus/a/task.md", "second")
    viewer.write("../draft", "rules")
    (viewer.root / "draft").replace(viewer.root / "AGENTS.md")
    viewer.sees("../AGENTS.md", "rules")
    (viewer.root / ".apm/bus/a/task.md").unlink()
    viewer.sees("bus/a/task.md", None)


def test_reads_worktrees_and_neighbours_are_not_news(events_only):
    viewer = events_only
    viewer.write("worktrees/one/code.py", "")
    viewer.start()
    calls = viewer.quiet()
    viewer.text("bus/a/task.md")
    viewer.write("worktrees/one/code.py", "changed")
    viewer.write("../README.md", "changed")
    assert viewer.quiet() == calls


def test_a_change_between_the_read_and_the_watch_is_not_lost(events_only):
    viewer = events_only
    viewer.watcher.start()
    viewer.write("tracker.md", "written in the gap")
    viewer.watcher.watch([(viewer.root / ".apm", False)], [])
    viewer.sees("tracker.md", "written in the gap")


def test_folders_may_come_late_and_be_made_again(events_only):
    viewer = events_only
    shutil.rmtree(viewer.root / ".apm")
    viewer.start()
    for life in ("one", "two"):
        viewer.follows("bus/a/task.md", life)
        viewer.quiet()
        viewer.follows("bus/a/task.md", f"{life} again")
        shutil.rmtree(viewer.root / ".apm")
        viewer.sees("bus/a/task.md", None)


def test_a_folder_made_just_before_its_parent_is_watched_is_heard(events_only, monkeypatch):
    viewer, listen = events_only, watch_events.Events.listen
    shutil.rmtree(viewer.root / ".apm/bus")

    def late(events, wanted, **options):
        (viewer.root / ".apm/bus/a").mkdir(parents=True, exist_ok=True)
        return listen(events, wanted, **options)

    monkeypatch.setattr(watch_events.Events, "listen", late)
    viewer.start()
    viewer.follows("bus/a/task.md", "in the new folder")


def test_the_workspace_moves_away_and_back(viewer):
    viewer.start()
    (viewer.root / ".apm").rename(viewer.root / "aside")
    viewer.sees("bus/a/task.md", None)
    (viewer.root / "aside").rename(viewer.root / ".apm")
    viewer.sees("bus/a/task.md", "first")
    viewer.follows("bus/a/task.md", "back")


def test_the_last_of_a_flood_of_writes_is_seen(events_only):
    events_only.start()
    for number in range(1000):
        events_only.write("tracker.md", str(number))
    events_only.sees("tracker.md", "999")


def test_an_overflow_counts_as_a_change(events_only, monkeypatch):
    dispatch = watch_events.Events.dispatch
    monkeypatch.setattr(watch_events.Events, "dispatch", lambda self, _: dispatch(self, EventsLostEvent("")))
    events_only.start()
    events_only.follows("tracker.md", "after the overflow")


def test_polled_files_are_seen_and_leave_the_health_alone(viewer):
    viewer.start()
    viewer.follows("../ref", "abc")
    viewer.quiet()
    assert viewer.watcher.health == ("live", "")


def test_a_file_system_without_events_is_noticed_and_forgiven(viewer, monkeypatch):
    with monkeypatch.context() as deaf:
        deaf.setattr(watch_events.Events, "dispatch", lambda *_: None)
        viewer.start()
        until(lambda: viewer.follows("tracker.md", str(time.time())) or viewer.watcher.health[0] == "polling")
        assert "did not report" in viewer.watcher.health[1]
    until(lambda: viewer.follows("tracker.md", str(time.time())) or viewer.watcher.health[0] == "live")


@pytest.mark.parametrize("late", [False, True])
def test_the_watch_limit_is_named_and_the_scan_takes_over(viewer, monkeypatch, late):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    if late:
        viewer.start()
    with monkeypatch.context() as full:
        full.setattr(BaseObserver, "schedule", refuse)
        if late:
            logging.getLogger("watchdog.observers.inotify").warning("Unable to watch")
        else:
            viewer.start()
        until(lambda: "max_user_watches" in viewer.watcher.health[1])
        viewer.follows("bus/a/task.md", "by the scan")
    until(lambda: viewer.watcher.health == ("live", ""))


def test_a_lack_of_threads_is_named_and_the_scan_takes_over(viewer, monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    viewer.start()
    until(lambda: viewer.watcher.health == ("polling", "the system's limit on threads is reached"))
    viewer.follows("bus/a/task.md", "by the scan")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_many_folders_are_watched_under_a_memory_cap(tmp_path):
    code = """
import pathlib, resource, threading
from apm_tui.system.watcher import Watcher
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
folders = [pathlib.Path(str(number)) for number in range(20)]
[folder.mkdir() for folder in folders]
looked = threading.Event()
watcher = Watcher(looked.set)
watcher.watch([(folder, True) for folder in folders], [])
watcher.start()
assert looked.wait(30) and watcher.health == ("live", "")
bytearray(400 * 2**20)
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_a_failing_listener_does_not_end_the_watch(events_only):
    viewer = events_only
    viewer.start()
    failures = []
    viewer.text = lambda name: failures.append(name) or 1 / 0
    viewer.write("tracker.md", "one")
    until(lambda: failures)
    del viewer.text
    viewer.follows("tracker.md", "two")


def test_worktrees_and_links_are_never_entered(viewer, tmp_path):
    viewer.write("worktrees/one/.git", "gitdir: elsewhere")
    viewer.write("worktrees/one/deep/code.py", "")
    viewer.write("../outside/secret.md", "")
    apm = tmp_path / ".apm"
    (apm / "link").symlink_to(tmp_path / "outside")
    found = scan(str(apm), True)
    assert not [path for path in found.entries if path.endswith(("code.py", "secret.md"))]
    assert {(one.folder, one.recursive) for one in mounts(str(apm), True, found.closed)} == {
        (str(apm), False),
        (str(apm / "bus"), True),
        (str(apm / "worktrees"), False),
    }


def test_a_linked_folder_is_named_and_read_again_and_again(viewer):
    (viewer.root / ".apm/bus").rename(viewer.root / "real-bus")
    (viewer.root / ".apm/bus").symlink_to(viewer.root / "real-bus")
    viewer.start()
    assert viewer.watcher.health == ("polling", "bus is a link to a folder, which is not watched")
    viewer.follows("bus/a/task.md", "behind the link")


def test_threads_and_descriptors_stay_flat(viewer):
    def use():
        viewer.quiet()
        return threading.active_count(), psutil.Process().num_fds()

    viewer.start()
    before = use()
    for number in range(15):
        shutil.rmtree(viewer.root / ".apm")
        viewer.follows("bus/a/task.md", str(number))
    until(lambda: all(now <= then for now, then in zip(use(), before, strict=True)))


def test_importing_the_watcher_does_not_load_watchdog():
    code = "import sys, apm_tui.system.watcher; sys.exit('watchdog' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
