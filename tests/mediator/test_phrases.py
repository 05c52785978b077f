"""What is said about each system's messages, and whom it has to talk to."""

from apm_tui.core import wording
from apm_tui.core.chats import agents_in_chats
from apm_tui.mediator.mediator import Mediator
from tests.support import systems
from tests.support.commands import PROMPT, REPORT, close_first_stage, journal, run
from tests.support.github import github  # noqa: F401


def said(root, name, plan=""):
    """Its label, its name after a verdict's verb, and the next step."""
    board = Mediator.open(root, plan=plan).load()
    message = board.item(name).message
    step = wording.next_step(board, name).text
    return wording.topic(board, message), wording.name_in_verdict(board, message), step


def chats(root):
    return agents_in_chats(Mediator.open(root).load().snapshot)


def test_gem_team_asks_about_a_task_and_requests_approval_of_a_plan(tmp_path):
    root = systems.gem_team(tmp_path)
    assert said(root, "decision/match") == (
        "Failed: Match offers to wishes",
        "the question on Match offers to wishes",
        "Answer the question on Match offers to wishes",
    )
    plan = systems.GEM_NEW_PLAN
    assert said(root, f"decision/{plan}", plan)[2] == f"Review the request “Plan {plan} awaits approval”"
    run(root, "answer", "decision/match", "Try again")
    assert said(root, "decision/match")[2] == "If you have not yet, paste your answer into the manager's chat"
    assert " decision/match “Failed: Match offers to wishes”: answered, shown" in run(root, "log").out
    assert "question written" in run(root, "history", "decision/match").out
    assert chats(root) == ["manager"]


def test_agentful_has_its_question_quoted(tmp_path):
    question = "How do we remind someone of a late tool?"
    label, _, step = said(systems.agentful(tmp_path), "decision/decision-002")
    assert (label, step) == (question, f"Answer the question “{question}”")


def test_a_question_that_was_dealt_with_by_hand_is_answered(tmp_path):
    mediator = Mediator.open(systems.agentful(tmp_path))
    mediator.decider.mark_sent(mediator.load(), "decision/decision-002")
    assert [(one["verdict"], one["delivery"]) for one in journal(tmp_path)] == [("answer", "by-hand")]


def test_kugetsu_names_its_issues_and_has_no_chat(tmp_path, github, monkeypatch):  # noqa: F811
    root = systems.kugetsu(tmp_path / "plots", github, monkeypatch)
    assert said(root, "decision/1")[2] == "Review the request on 1 Watering rota, then 1 more"
    assert said(root, "decision/2")[:2] == ("Blocked: 2 Rain gauge", "the question on 2 Rain gauge")
    assert chats(root) == []


def test_copying_one_answer_again_leaves_another_with_the_same_words_posted(tmp_path, github, monkeypatch):  # noqa: F811
    root = systems.kugetsu(tmp_path / "plots", github, monkeypatch)
    run(root, "answer", "decision/1", "Yes", "--send")
    run(root, "answer", "decision/2", "Yes")
    mediator = Mediator.open(root)
    board = mediator.load()
    mediator.dispatcher.say_again(board, wording.next_step(board), send=False)
    assert [one["delivery"] for one in journal(root)] == ["posted", "shown"]


def test_each_of_apms_messages_reads_as_a_sentence(project):
    close_first_stage(project)
    assert said(project.root, "stage/1")[1:] == ("Stage 1 Basket", "Review the closure of Stage 1 Basket")
    run(project.root, "approve", "stage/1")
    assert said(project.root, PROMPT)[2] == "Review the prompt for 2.1 Take payment"
    project.write(".apm/bus/backend-agent/task.md", "")
    project.write(".apm/bus/backend-agent/report.md", "# Fixed the typo\n\nI changed the footer.\n")
    assert said(project.root, REPORT)[2] == "Review the report “Fixed the typo”"
    project.write(".apm/bus/manager/handoff.md", "# Handoff Prompt\n\nYou take over.\n")
    _, name, step = said(project.root, "manager/handoff")
    assert (name, step.partition(":")[0]) == ("the manager's handoff", "The Manager is handing off")
    assert chats(project.root) == ["manager", "backend-agent", "frontend-agent"]
