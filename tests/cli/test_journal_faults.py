"""Whatever happens to the journal, the view goes on and nothing on record is overwritten."""

import os
import sqlite3
from contextlib import closing

import pytest

from apm_tui.mediator.mediator import Mediator
from tests.support.commands import REPORT, WORK, finish, journal, run, run_bound_by_modes, start, states

posix = pytest.mark.skipif(os.name != "posix", reason="POSIX limits and modes")


@pytest.fixture
def path(project):
    project.finish("1.1", WORK)
    run(project.root, "bounce", REPORT, "-m", "Not yet")
    return project.root / ".apm-tui/journal.sqlite"


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def problems(project):
    result = run(project.root, "status", "--json")
    assert result.code == 0
    return " ".join(problem["text"] for problem in result.json["problems"])


def spoil(path, name):
    """Overwrites the page of one table or index, deep in the file."""
    ((page, size),) = sql(
        path, f"SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = '{name}'"
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


DAMAGE = {
    "not a database": lambda path: path.write_bytes(b"junk" * 500),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "a page of decisions": lambda path: spoil(path, "decisions"),
    "a page of deliveries": lambda path: spoil(path, "deliveries_by_decision"),
    "a table missing": lambda path: sql(path, "DROP TABLE deliveries"),
    "someone else's tables": lambda path: sql(path, "PRAGMA user_version = 0"),
    "a row that is no JSON": lambda path: sql(path, "UPDATE decisions SET body = '{'"),
    "a row with no fields": lambda path: sql(path, "UPDATE decisions SET body = '[]'"),
    "a row that is no UTF-8": lambda path: sql(path, "UPDATE decisions SET body = CAST(x'ff' AS TEXT)"),
    "an unknown result": lambda path: sql(path, "UPDATE deliveries SET result = 'lost'"),
    "a malformed project": lambda path: sql(path, "UPDATE projects SET archives = '?'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_reported_and_kept_aside(project, path, damage):
    DAMAGE[damage](path)
    damaged = path.read_bytes()
    assert "is damaged" in problems(project)
    assert run(project.root, "log").code == 1
    assert path.read_bytes() == damaged
    code, _, err = run(project.root, "approve", REPORT)
    assert (code, "Earlier decisions may be missing" in err) == (0, True)
    assert [aside.read_bytes() for aside in path.parent.glob("*.damaged-*")] == [damaged]
    assert "kept aside" in problems(project)
    assert states(project.root) == {REPORT: "approved"}


def test_damage_that_only_a_write_meets_does_not_block_for_ever(project, path):
    spoil(path, "decisions_by_recipient")
    code, out, err = run(project.root, "approve", REPORT)
    assert (code, out, "Try again" in err) == (1, "", True)
    assert run(project.root, "approve", REPORT).code == 0


def test_the_log_lists_the_rows_around_a_malformed_one(project, path):
    run(project.root, "approve", REPORT)
    sql(path, "UPDATE decisions SET body = '' WHERE id = 1")
    code, out, err = run(project.root, "log")
    assert (code, "approved" in out, "may be missing" in err) == (1, True, True)


def test_a_journal_begun_since_is_not_taken_for_the_damaged_one(project, path):
    path.write_bytes(b"junk" * 500)
    dashboard = Mediator.open(project.root)
    assert dashboard.load().problems
    run(project.root, "approve", REPORT)
    dashboard.workspace.shelf("drafts").put("a", {})
    assert (len(journal(project.root)), len(dashboard.workspace.journal.set_aside())) == (1, 1)


def link(path):
    path.symlink_to(path.rename(path.parents[1] / f"moved-{path.name}"))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda _, path: sql(path, "PRAGMA user_version = 2"), "newer apm-tui"),
        (lambda project, path: project.git("add", "-f", str(path)), "git tracks .apm-tui/"),
        (lambda _, path: link(path), "link"),
        (lambda _, path: link(path.parent), "link"),
    ],
)
def test_a_journal_that_is_not_ours_is_neither_believed_nor_touched(project, path, change, why):
    dashboard = Mediator.open(project.root)
    assert dashboard.load().item(REPORT).state == "bounced"
    change(project, path)
    before = path.read_bytes()
    assert dashboard.load().item(REPORT).state == "pending"
    assert why in problems(project)
    for line in (["approve", REPORT], ["log"]):
        code, out, err = run(project.root, *line)
        assert (code, out, why in err) == (1, "", True)
    assert path.read_bytes() == before


@posix
def test_a_full_disk_refuses_the_decision_and_loses_none(project, path):
    import resource

    size = path.stat().st_size
    full = start(
        project.root,
        *("bounce", REPORT, "-m", "long " * 10_000),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    code, out, err = finish(full)
    assert (code, out, "Nothing was recorded" in err) == (1, "", True)
    assert [entry["note"] for entry in journal(project.root)] == ["Not yet"]
    assert (problems(project), run(project.root, "approve", REPORT).code) == ("", 0)


@posix
@pytest.mark.parametrize(("folder", "state"), [(0o500, "bounced"), (0, "pending")])
def test_a_journal_that_cannot_be_written_or_read_leaves_the_view(project, path, folder, state):
    path.chmod(0o400)
    path.parent.chmod(folder)
    try:
        (message,) = run_bound_by_modes(project.root, "status", "--json").json["messages"]
        assert message["state"] == state
        assert run_bound_by_modes(project.root, "diff", REPORT).code == 0
        assert run_bound_by_modes(project.root, "approve", REPORT)[:2] == (1, "")
    finally:
        path.parent.chmod(0o700)
