"""A journal that format 1 wrote must open whole, whatever the code has become since."""

import sqlite3
from contextlib import closing
from pathlib import Path

from apm_tui.mediator.mediator import Mediator
from tests.support.commands import PROMPT, REPORT, WORK, journal, run, states

DUMP = Path(__file__).parents[1] / "fixtures/journal-1.sql"


def test_a_journal_of_format_1_opens_whole(project):
    project.finish("1.1", WORK)
    project.report("1.1", text="Rounded.")
    project.write(".apm-tui/.gitignore", "*\n")
    with closing(sqlite3.connect(project.root / ".apm-tui/journal.sqlite")) as connection:
        connection.executescript(DUMP.read_text(encoding="utf-8"))

    assert [
        (one["verdict"], one["message"], one["delivery"], one["override"]) for one in journal(project.root)
    ] == [
        ("approve", PROMPT, "shown", ""),
        ("bounce", REPORT, "shown", ""),
        ("approve", REPORT, "by-hand", "Known flake"),
    ]
    assert states(project.root) == {REPORT: "approved"}
    with closing(Mediator.open(project.root)) as mediator:
        board = mediator.load()
        evidence = mediator.examiner.examine(board.subject(REPORT))
        subject, work, diff, gates = evidence.subject, evidence.work, evidence.diff, evidence.gates
        assert [(one.text, one.sent) for one in mediator.reviews.comments(subject)] == [
            ("Round it", True),
            ("Name it better", False),
        ]
        assert mediator.reviews.viewed(subject, diff.files) == {"shop.py"}
        assert [(one.current, one.run.status) for one in gates if one.run] == [(True, "failed")]
        assert mediator.reviews.last_bounce(subject).marks[0].content == work.marks[0].content
        assert mediator.workspace.shelf("marks").get("1.1")["marks"][0]["tree"] == work.marks[0].tree
        kinds = [one.kind for one in mediator.versions.about_tasks(["1.1"]) if one.revision]
        assert kinds == ["task", "log", "report", "report"]
        assert (mediator.history.edited(board), mediator.workspace.journal.fault) == ([], "")
    assert run(project.root, "requeue", REPORT).code == 0
