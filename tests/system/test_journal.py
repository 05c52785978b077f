"""The journal under several processes, a kill, and its own size."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.timeline import Version
from apm_tui.system.journal.database import Connection, Database
from apm_tui.system.journal.decisions import Decisions
from apm_tui.system.journal.shelf import Shelf
from apm_tui.system.journal.versions import Versions
from tests.support.commands import REPORT, WORK, run

WRITER = """
import sys
from pathlib import Path
from apm_tui.core.decision import Decision
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.decisions import Decisions

decisions = Decisions(Database(Path(sys.argv[1])))
for number in range(int(sys.argv[3])):
    name = f"{sys.argv[2]}/{number}"
    decisions.record([Decision(1, "approve", name, text="x" * 9000)], [0])
    print(name, flush=True)
"""


def writer(path, name, count):
    command = [sys.executable, "-c", WRITER, str(path), name, str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_processes_that_begin_together_lose_nothing(tmp_path):
    database = Database(tmp_path / "ours/journal.sqlite")
    writers = [writer(database.path, name, 25) for name in "abc"]
    told = [name for one in writers for name in one.communicate()[0].split()]
    assert len(told) == 75
    assert sorted(one.message for one in Decisions(database).page()) == sorted(told)
    assert (database.fault, database.set_aside()) == ("", [])


@pytest.mark.parametrize("look", [1, 2])
def test_a_write_outlives_another_process_that_renews_the_ignore_file(tmp_path, monkeypatch, look):
    database, ignore, stat = Database(tmp_path / "journal.sqlite"), tmp_path / ".gitignore", Path.stat
    ignore.touch()
    looks = count(1)

    def then_removed(path, **options):
        found = stat(path, **options)
        if path == ignore and next(looks) == look:
            ignore.unlink()
        return found

    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", then_removed)
        Decisions(database).record([Decision(1, "approve", REPORT)], [0])
    assert (len(Decisions(database).page()), ignore.read_text()) == (1, "*\n")


def test_kill_9_loses_no_recorded_decision(tmp_path):
    database, chance, told = Database(tmp_path / "journal.sqlite"), random.Random(9), set()
    for name in "abcd":
        with writer(database.path, name, 10**6) as process:
            told |= {process.stdout.readline().strip() for _ in range(chance.randint(1, 9))}
            process.kill()
            told |= set(process.stdout.read().split())
        assert told <= {one.message for one in Decisions(database).page()}
    assert database.select(str, "PRAGMA integrity_check") == ["ok"]


def test_names_of_any_spelling_come_back(tmp_path):
    database = Database(tmp_path / "a ?#%.sqlite", scope="caf\udce9")
    decisions, names = Decisions(database), ["caf\udce9/task", "日本/\"x\", 'y'", "1.10"]
    for name in names:
        stored = decisions.record([Decision(1, "approve", name, tasks=(name,), to=name)], [0])
        decisions.record_delivery(stored, Delivery("sent"))
        assert decisions.latest([name])[name].delivery.result == "sent"
        assert [one.message for one in decisions.about_tasks([name])] == [name]
        Shelf(database, name).put(name, {"text": name})
        assert Shelf(database, name).get(name) == {"text": name}
    assert decisions.about_tasks(["1.1"]) == []


def test_a_batch_is_found_under_each_of_its_tasks(tmp_path):
    versions = Versions(Database(tmp_path / "journal.sqlite"))
    batch = Version("a/report", "r", 1, "report", ("1.1", "1.2"), "Both")
    versions.add([batch])
    versions.add([batch])
    assert [versions.about_tasks([task]) for task in ("1.2", "1")] == [[batch], []]


def test_100000_decisions_add_no_work_to_everyday_commands(project, monkeypatch):
    """Counted in SQLite's own instructions: one scan of a table or an index would be 300,000 or more."""
    project.finish("1.1", WORK)
    project.dispatch("1.2")
    run(project.root, "bounce", REPORT, "-m", "Not yet")
    with closing(sqlite3.connect(project.root / ".apm-tui/journal.sqlite")) as connection, connection:
        connection.execute(
            """WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
            INSERT INTO decisions SELECT NULL, project, message, act, recipient,
            CASE n % 100 WHEN 0 THEN json_array('8.' || n % 1000, '8.0') ELSE json_array('9.' || n) END,
            json_set(body, '$.marks', json_array(), '$.text', '') FROM numbers, decisions WHERE id = 1"""
        )
    thousands, begin = [], Connection.__init__

    def counted(connection, *arguments, **options):
        begin(connection, *arguments, **options)
        connection.set_progress_handler(lambda: thousands.append(1), 1000)

    monkeypatch.setattr(Connection, "__init__", counted)
    for line in (["status"], ["approve", REPORT], ["history", "task/1.1"]):
        thousands.clear()
        assert run(project.root, *line).code == 0
        assert len(thousands) < 100, line


@pytest.mark.parametrize("damage", ["body || 'x'", "json_set(body, '$.stray', 1)"])
def test_a_decision_with_more_in_it_than_was_written_is_damage(tmp_path, damage):
    database = Database(tmp_path / "journal.sqlite")
    Decisions(database).record([Decision(1, "approve", REPORT)], [0])
    with closing(sqlite3.connect(database.path)) as connection, connection:
        connection.execute(f"UPDATE decisions SET body = {damage}")
    assert Decisions(database).page() == []
    assert "malformed" in database.fault
