"""States, closures and holds, as tables."""

import pytest

from apm_tui.core import verdicts, wording
from apm_tui.core.board import Board, Record, Signs, writing_of
from apm_tui.core.decision import Decision, Delivery
from apm_tui.core.errors import Refusal
from apm_tui.core.model import Message, NextStep, Route, Snapshot, Stage, Task

PROMPT = Message(
    "ann/task", "task", "ann", "manager", Route("ann", "/go"), "r1", modified=50, tasks=("2.1",), stage="2"
)
REPORT = PROMPT._replace(id="ann/report", kind="report", sender="ann", route=Route("manager", "/read ann"))
HANDOFF = Message("ann/handoff", "handoff", "ann", "ann", Route("ann", "/start ann", "new"), "r1")
ONE, TWO = (Stage(name, "Shop", closure=Route("manager", "")) for name in "12")
DONE, LAST_DONE, BEGUN = ONE._replace(complete=True), TWO._replace(complete=True), TWO._replace(begun=True)
TASKS = (Task("1.1", "1", "Basket", "ann", (), "done"), Task("2.1", "2", "Pay", "ann", (), "active"))
ADDED = (*TASKS, Task("1.2", "1", "Mend the basket", "ann", (), "done"))


def decided(message, act="approve", result="copied", number=1):
    return Decision(
        100, act, message.id, message.revision, "", message.tasks, message.modified, id=number
    )._replace(to=message.route.to, text=message.route.text, delivery=Delivery(result))


def board(*messages, decisions=(), stages=(ONE, TWO), tasks=TASKS, cleared=None, signs=None, **more):
    record = Record({one.message: one for one in decisions}, {}, cleared or {}, began=10)
    return Board(
        Snapshot("test", stages=stages, tasks=tasks, messages=messages, **more), record, signs or Signs()
    )


CLOSURE = board(stages=(DONE, TWO)).item("stage/1").message


@pytest.mark.parametrize(
    ("decision", "change", "state"),
    [
        (None, {}, "pending"),
        (None, {"stale": "it is Done"}, "stale"),
        (None, {"working": "a log"}, "working"),
        (("approve", "copied"), {}, "approved"),
        (("approve", "copied"), {"working": "a log"}, "working"),
        (("approve", "sent"), {"working": "a log"}, "approved"),
        (("approve", "unknown"), {}, "approved"),
        (("approve", "failed"), {}, "pending"),
        (("approve", "sent"), {"revision": "r2"}, "pending"),
        (("approve", "sent"), {"modified": 200}, "approved"),
        (("approve", "sent"), {"stale": "it is Done"}, "stale"),
        (("bounce", "sent"), {}, "bounced"),
        (("bounce", "sent"), {"revision": "r2"}, "pending"),
        (("bounce", "sent"), {"modified": 200}, "pending"),
        (("requeue", "shown"), {"working": "a log"}, "pending"),
        (("requeue", "shown"), {"working": "a log", "revision": "r2"}, "working"),
    ],
)
def test_a_state_follows_from_the_file_and_the_last_decision(decision, change, state):
    decisions = [decided(PROMPT, *decision)] if decision else []
    assert board(PROMPT._replace(**change), decisions=decisions).item(PROMPT.id).state == state


@pytest.mark.parametrize(("cleared", "state"), [(90, "approved"), (150, "pending")])
def test_the_same_text_is_new_only_if_the_file_was_emptied_after_the_approval(cleared, state):
    again = REPORT._replace(modified=200)
    assert board(again, decisions=[decided(REPORT)], cleared={REPORT.id: cleared}).items[0].state == state


def test_what_git_said_holds_only_for_what_it_was_asked_about():
    signs = Signs(frozenset([1]), {writing_of(PROMPT): "1 commit"})
    assert board(PROMPT, signs=signs).items[0].state == "working"
    assert board(PROMPT._replace(modified=60), signs=signs).items[0].state == "pending"
    assert board(REPORT, decisions=[decided(REPORT)], signs=signs).items[0].state == "pending"
    assert board(REPORT, decisions=[decided(REPORT, number=2)], signs=signs).items[0].state == "approved"


def test_a_prompt_older_than_the_journal_may_be_running():
    assert "may be running" in board(PROMPT._replace(modified=5)).items[0].why
    assert board(PROMPT).items[0].why == ""


@pytest.mark.parametrize(
    ("stages", "tasks", "act", "closure", "prompt"),
    [
        ((ONE, TWO), TASKS, None, None, "pending"),
        ((DONE, TWO), TASKS, None, "pending", "held"),
        ((DONE, TWO), TASKS, "approve", "approved", "pending"),
        ((DONE, TWO), TASKS, "requeue", "pending", "held"),
        ((DONE, TWO), ADDED, "approve", "pending", "held"),
        ((DONE, BEGUN), TASKS, None, None, "pending"),
        ((DONE, BEGUN), TASKS, "approve", None, "pending"),
        ((DONE, TWO), TASKS, "bounce", "bounced", "held"),
        ((ONE, TWO), ADDED, "bounce", "bounced", "held"),
        ((DONE, TWO), ADDED, "bounce", "pending", "held"),
        ((DONE, BEGUN), TASKS, "bounce", "bounced", "pending"),
        ((DONE._replace(closure=None), TWO), TASKS, None, None, "pending"),
    ],
)
def test_a_closure_and_the_prompts_behind_it(stages, tasks, act, closure, prompt):
    found = board(PROMPT, stages=stages, tasks=tasks, decisions=[decided(CLOSURE, act)] if act else [])
    states = {item.message.id: item.state for item in found.items}
    assert (states.get("stage/1"), states[PROMPT.id]) == (closure, prompt)


def test_the_last_stage_always_has_a_closure():
    assert [item.message.id for item in board(stages=(DONE, LAST_DONE)).items] == ["stage/2"]


def test_only_the_next_stages_prompts_are_held():
    assert board(PROMPT._replace(stage="1"), stages=(DONE, TWO)).item(PROMPT.id).state == "pending"
    assert board(REPORT, stages=(DONE, TWO)).item(REPORT.id).state == "pending"


@pytest.mark.parametrize(
    ("prompt", "decisions"),
    [(PROMPT, []), (PROMPT._replace(working="1 commit"), []), (PROMPT, [decided(PROMPT, "bounce")])],
)
def test_neither_a_bounce_nor_a_sign_of_work_lifts_a_hold(prompt, decisions):
    held = board(prompt, stages=(DONE, TWO), decisions=decisions)
    verdicts.require_open(held, held.item(prompt.id), "bounce")
    with pytest.raises(Refusal, match="held until you approve Stage 1"):
        verdicts.require_open(held, held.item(prompt.id), "approve")


def test_a_last_good_text_cannot_be_approved():
    found = board(REPORT._replace(unreadable=True))
    with pytest.raises(Refusal, match="cannot be read now"):
        verdicts.require_open(found, found.items[0], "approve")


@pytest.mark.parametrize(("outcome", "closes"), [("success", TWO), ("partial", None)])
def test_the_last_report_of_a_stage_closes_it(outcome, closes):
    assert board().closes_stage(REPORT._replace(outcome=outcome)) == closes


@pytest.mark.parametrize(
    ("word", "stage", "long", "short"),
    [
        ("Stage", Stage("2", "Checkout"), "Stage 2 Checkout", "S2"),
        ("Stage", Stage("2.5b", ""), "Stage 2.5b", "S2.5b"),
        ("State", Stage("queue", "Queue"), "Queue", "Queue"),
        ("Domain", Stage("2fa-login", "Two-factor sign-in"), "Two-factor sign-in", "Two-factor…"),
        ("Domain", Stage("loans", ""), "Domain loans", "loans"),
    ],
)
def test_a_stage_is_named_once(word, stage, long, short):
    snapshot = Snapshot("test", stage_word=word)
    assert (wording.stage_name(snapshot, stage), wording.short_stage_name(snapshot, stage)) == (long, short)


def test_nobody_points_at_themselves():
    assert [wording.parties(one) for one in (REPORT, CLOSURE)] == ["ann → manager", "manager → you"]


def test_the_next_step_says_that_a_first_task_needs_a_new_chat():
    first = PROMPT._replace(route=Route("ann", "/start ann", "first"))
    assert "ann's first Task, so it needs a new chat" in wording.next_step(board(first)).text
    assert "new chat" not in wording.next_step(board(PROMPT)).text


def test_the_next_step_guides_a_handoff_to_its_end():
    usual = NextStep("Ask the Manager to go on", Route("manager", "Go on"))

    def step(*messages, decisions=()):
        return wording.next_step(board(*messages, decisions=decisions, next_step=usual))

    assert step(REPORT, HANDOFF).text.startswith("ann is handing off")
    assert step(HANDOFF, decisions=[decided(HANDOFF)]) == NextStep(
        "Open a new chat for ann and paste this there, then bind its pane again", HANDOFF.route, HANDOFF.id
    )
    assert step() == usual
    assert step(HANDOFF, decisions=[decided(HANDOFF, result="by-hand")]) == usual
    assert step(HANDOFF, PROMPT, decisions=[decided(HANDOFF), decided(PROMPT, "approve", "sent", 2)]) == usual
