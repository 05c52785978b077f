"""What the bus forgets, a Stage's dossier, and the search over both."""

import random
import string

import pytest

from apm_tui.core.decision import Decision
from apm_tui.mediator import writeups
from apm_tui.mediator.mediator import Mediator
from apm_tui.mediator.search import Search
from tests.support.commands import PROMPT, REPORT, WORK, close_first_stage, run, states


@pytest.fixture
def mediator(project):
    mediator = Mediator.open(project.root)
    yield mediator
    mediator.close()


def look(mediator):
    mediator.history.observe(mediator.load())


def test_every_version_is_kept_once_and_can_be_found(project, mediator):
    project.dispatch("1.1", "Count the pennies.")
    for instance in (mediator, mediator, Mediator.open(project.root)):
        look(instance)
        assert len(mediator.versions.about_tasks(["1.1"])) == 1
    run(project.root, "approve", PROMPT)
    project.work("1.1", WORK)
    project.log("1.1")
    project.report("1.1", text="First try.")
    run(project.root, "bounce", REPORT, "-m", "Round the total")
    project.report("1.1", text="Second try.")
    look(mediator)
    history = run(project.root, "history", "task/1.1").out
    story = ["Waited", "Count the pennies", "you approved", "First try", "Round the total", "Second try"]
    assert sorted(story, key=history.index) == story
    assert history.count("First try") == 1
    for query, kind in {"PENNIES": "earlier", "second try": "message", "round the": "journal"}.items():
        assert run(project.root, "search", query).out.split()[0] == kind
    assert [line.split()[0] for line in run(project.root, "search", "Receipt").out.splitlines()] == [
        *("task", "memory")
    ]


def test_the_same_report_after_an_emptied_bus_is_a_new_one(project, mediator):
    project.finish("1.1", WORK)
    run(project.root, "approve", REPORT)
    project.dispatch("1.1", "Look again.")
    look(mediator)
    project.report("1.1")
    assert states(project.root) == {REPORT: "pending"}


def test_an_edit_of_the_scope_shows_until_it_is_looked_at(project, mediator):
    assert mediator.history.edited(mediator.load()) == []
    project.write(".apm/spec.md", "# APM Spec\n\nA large shop.\n")
    (spec,) = mediator.history.edited(mediator.load())
    assert "-A small shop.\n+A large shop." in mediator.history.take_changes(spec).patch
    assert mediator.history.edited(mediator.load()) == []


def test_a_handoff_shows_its_agents_latest_log(project, mediator):
    for name in ("backend-agent/handoff-9", "backend-agent/handoff-10", "manager/handoff-11"):
        project.write(f".apm/memory/handoffs/{name}.log.md", name)
    project.write(".apm/bus/backend-agent/handoff.md", "# Handoff Prompt\n\nYou take over.\n")
    board = mediator.load()
    evidence = mediator.examiner.examine(board.subject("backend-agent/handoff"))
    assert writeups.logs(mediator, board, evidence) == "backend-agent/handoff-10"


def test_a_dossier_has_what_is_needed_to_sign(project, mediator):
    project.finish("1.1", WORK)
    run(project.root, "bounce", REPORT, "-m", "Round it")
    project.report("1.1", text="Rounded.")
    run(project.root, "approve", REPORT)
    project.merge("1.1")
    project.finish("1.2", {"page.html": "<p>\n"}, "Partial")
    project.log("1.2", "Partial", findings="No styles yet")
    project.merge("1.2")
    project.close_stage("1")
    project.dispatch("2.1")
    dossier = run(project.root, "dossier", "stage/1").out
    for part in (
        "# Stage 1 Basket\n\n2 of 2 Tasks done. Its closure waits for you.",
        "**1.1** Price the basket: backend-agent, done, 2 attempts, bounced, then approved",
        "**1.2** Basket page: frontend-agent, done, **its log says Partial**, 1 attempt, **not reviewed**",
        "No styles yet",
        "- `page.html` +1 -0",
        "The prompt for 2.1 Take payment, to backend-agent",
    ):
        assert part in dossier
    assert (
        project.root / writeups.export_dossier(mediator, mediator.load(), "stage/1")
    ).read_text() == dossier
    assert "## Holds" not in run(project.root, "dossier", "2").out
    run(project.root, "approve", "stage/1")
    assert "you approved stage/1" in run(project.root, "history", "stage/1").out


def test_a_stage_that_closed_unwatched_says_what_cannot_be_known(project):
    close_first_stage(project)
    assert "before apm-tui was watching" in run(project.root, "dossier", "1").out


def test_the_journal_and_earlier_messages_are_searched_in_any_case_of_any_script(project):
    project.dispatch("1.1", "Écris à Émile.")
    run(project.root, "bounce", PROMPT, "-m", 'Проверь "итог" [100%]')
    project.dispatch("1.1", "Other words.")
    for query, kind in {"écris À émile": "earlier", 'проверь "ИТОГ" [100%]': "journal"}.items():
        assert run(project.root, "search", query).out.split()[0] == kind
    assert not run(project.root, "search", "[1*]").out


def test_the_names_of_a_decisions_fields_do_not_crowd_out_its_words(project, mediator):
    said = [Decision(1.0, "command", f"command/{n}", text="Go on" if n else "Take note") for n in range(300)]
    mediator.load()
    mediator.workspace.decisions.record(said, [0] * len(said))
    assert "Take note" in run(project.root, "search", "note").out


def test_a_run_of_queries_finds_what_each_would_alone(project, mediator):
    project.log("1.1", findings="The lantern is lit.")
    project.log("1.2", findings="The land is flat.")
    board = mediator.load()
    typing = Search(mediator, board)
    for query, count in {"lan": 3, "lant": 1, "lantern": 1, "land": 1, "he LAN": 2, "status": 0}.items():
        hits = typing.find(query)
        assert hits == Search(mediator, board).find(query)
        assert sum(hit.kind == "memory" for hit in hits) == count


def test_a_search_neither_shows_a_secret_nor_finds_one(project, mediator):
    token = "".join(random.Random(2).choices(string.ascii_letters + string.digits, k=36))
    project.log("1.1", findings=f"The lantern has ghp_{token} on it.")
    search = Search(mediator, mediator.load())
    (hit,) = search.find("lantern")
    assert "lantern has [secret] on it" in hit.line
    assert token not in hit.text
    assert not search.find(token[:12])
