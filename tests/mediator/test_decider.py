"""Between a proposal and its delivery, anything may move."""

import pytest

from apm_tui.core.errors import Failure, Refusal
from apm_tui.mediator.mediator import Mediator
from tests.support.commands import PROMPT, REPORT, WORK, run


@pytest.fixture
def mediator(project):
    project.finish("1.1", WORK)
    mediator = Mediator.open(project.root)
    yield mediator
    mediator.close()


def propose(mediator, name=REPORT, verdict="approve", **options):
    return mediator.decider.propose(mediator.load_fully(), [name], verdict, **options)


def decide(mediator, *arguments, **options):
    proposal = propose(mediator, *arguments, **options)
    mediator.dispatcher.deliver(proposal, mediator.decider.commit(proposal), copy=False)
    return proposal.route.text


def fail(*_):
    raise Failure("git is gone")


@pytest.mark.parametrize(
    "move",
    [
        lambda project: project.report("1.1", text="Other words"),
        lambda project: project.work("1.1", {"more.py": "x = 1\n"}, commit=False),
        lambda project: project.merge("1.1"),
        lambda project: run(project.root, "bounce", REPORT, "-m", "From another terminal"),
    ],
    ids=["text", "work", "merged", "decided elsewhere"],
)
def test_a_proposal_is_refused_once_anything_has_moved(project, mediator, move):
    proposal = propose(mediator)
    move(project)
    with pytest.raises(Refusal):
        mediator.decider.commit(proposal)
    assert "approve" not in [one.act for one in mediator.workspace.decisions.page()]


def test_a_failure_to_keep_the_work_loses_no_decision(mediator, monkeypatch):
    monkeypatch.setattr(mediator.works, "keep", fail)
    decide(mediator)
    assert mediator.load().item(REPORT).state == "approved"


def test_a_delivery_that_cannot_be_recorded_is_still_reported(project, mediator):
    proposal = propose(mediator)
    decisions = mediator.decider.commit(proposal)
    project.git("add", "-f", ".apm-tui/journal.sqlite")
    delivery = mediator.dispatcher.deliver(proposal, decisions, copy=False)
    assert (delivery.result, "could not record" in delivery.detail) == ("shown", True)


def test_an_unsent_report_joins_the_next_command_unless_its_work_changed(project, mediator):
    project.finish("1.2", {"page.html": "<p>\n"})
    decide(mediator, "frontend-agent/report")
    board = mediator.load()

    def gathered():
        return mediator.decider.propose(board, [REPORT], "approve", gather=True).route.text.split()[1:]

    assert gathered() == ["frontend-agent", "backend-agent"]
    project.work("1.2", {"page.html": "<b>\n"})
    assert gathered() == ["backend-agent"]


def test_a_bounce_quotes_each_comment_once(mediator):
    evidence = mediator.examiner.examine(mediator.load().subject(REPORT))
    mediator.reviews.add(evidence.subject, evidence.diff.files[0], "new", range(2, 3), "Round it")
    assert "1. shop.py:2: Round it\n   >     return sum(prices)" in decide(mediator, REPORT, "bounce")
    assert "Round it" not in decide(mediator, REPORT, "bounce", words="And the tax")


def test_git_is_not_asked_again_about_a_sign_that_it_gave(project, mediator, monkeypatch):
    project.dispatch("1.1", "Once more.")
    project.work("1.1", {"more.py": "x = 1\n"}, commit=False)
    assert mediator.load_fully().item(PROMPT).state == "working"
    with monkeypatch.context() as patch:
        patch.setattr(mediator.works, "signs_of_work", fail)
        assert not mediator.ask_git(mediator.load())
    project.dispatch("1.1", "Once more.")
    assert mediator.load_fully().item(PROMPT).state == "pending"
