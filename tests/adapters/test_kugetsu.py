"""Each story runs against a real Gitea and against the GitHub stand-in."""

import pytest

from apm_tui.adapters.registry import open_adapter
from apm_tui.core.errors import Refusal
from apm_tui.system.forge import mirror
from tests.support.systems import connect, kugetsu, poll


@pytest.fixture(params=["gitea", "github"])
def forge(request):
    server = request.getfixturevalue(request.param)
    return server.repository() if request.param == "gitea" else server


@pytest.fixture
def adapter(forge, tmp_path, monkeypatch):
    return open_adapter(kugetsu(tmp_path, forge, monkeypatch))


def first(snapshot):
    return snapshot.messages[0]


def say(adapter, message, verdict="approve", words=""):
    return adapter.post(message, adapter.word(verdict, message, words))


def test_issues_show_by_state_with_their_questions_and_work(adapter):
    snapshot = adapter.read()
    assert snapshot.problems == ()
    assert [(task.id, task.stage, task.status, task.label) for task in snapshot.tasks] == [
        ("1", "awaiting", "waiting", "need-user-approval"),
        ("2", "blocked", "waiting", "blocked"),
        ("3", "working", "active", "wip"),
        ("4", "queue", "ready", "queued"),
        ("5", "done", "done", "closed"),
    ]
    approval, blocked = snapshot.messages
    assert (approval.id, approval.verdicts) == ("decision/1", ("approve", "bounce", "answer"))
    assert (blocked.id, blocked.verdicts) == ("decision/2", ("answer",))
    assert approval.body.index("Is that the scope") < approval.body.index("Share out the summer")
    assert approval.work == snapshot.tasks[0].work
    assert "+def on_duty(members, week):" in adapter.patch(approval.work.remote)


def test_an_approval_is_one_comment_and_the_label_stays_the_pms(adapter, forge):
    asked = first(adapter.read())
    where = say(adapter, asked, words="Start in June.")
    assert say(adapter, asked, words="Start in June.") == where
    assert forge.comments(1)[1:] == [("human", "Approved. Go ahead.\n\nStart in June.")]
    assert forge.labels(1) == ["need-user-approval"]

    answered = first(adapter.read())
    assert answered.working
    assert answered.revision == asked.revision

    forge.comment(1, "One more thing: weekends too?")
    again = first(poll(adapter))
    assert not again.working
    assert again.revision != asked.revision

    forge.unlabel(1, "need-user-approval")
    forge.label(1, "in-progress")
    snapshot = poll(adapter)
    assert [message.id for message in snapshot.messages] == ["decision/2"]
    assert {task.id: task.status for task in snapshot.tasks}["1"] == "active"


def test_nothing_is_posted_on_a_thread_that_changed_since_it_was_read(adapter, forge):
    approval, blocked = adapter.read().messages
    forge.comment(1, "Wait: this also drops the old rota.")
    forge.close(2)
    for message in (approval, blocked):
        with pytest.raises(Refusal, match="changed since you read it"):
            say(adapter, message, "answer", "Yes")
    assert {author for number in (1, 2) for author, _ in forge.comments(number)} == {"pm"}
    assert "drops the old rota" in first(adapter.read()).body


def test_a_reply_made_in_the_browser_counts_until_the_pm_asks_again(adapter, forge):
    asked = first(adapter.read())
    forge.comment(1, "Fine by me", by="human")
    with pytest.raises(Refusal, match="changed since"):
        say(adapter, asked)
    assert first(poll(adapter)).working
    forge.unlabel(1, "need-user-approval")
    forge.label(1, "need-user-approval")
    assert not first(poll(adapter)).working


def test_where_the_agents_share_the_users_account_only_our_comments_are_replies(forge, tmp_path, monkeypatch):
    forge.open_issue("Watering rota", labels=["need-user-approval"])
    forge.comment(1, "May I begin?")
    root = connect(tmp_path, forge, monkeypatch, forge.tokens["pm"])
    adapter = open_adapter(root)
    asked = first(adapter.read())
    assert not asked.working
    say(adapter, asked)
    later = first(open_adapter(root).read())
    assert later.working
    assert later.revision == asked.revision


def test_a_long_thread_is_read_to_its_end(forge, tmp_path, monkeypatch):
    forge.open_issue("Bees", labels=["blocked"])
    for number in range(105):
        forge.comment(1, f"Note {number}.")
    body = first(open_adapter(connect(tmp_path, forge, monkeypatch)).read()).body
    assert body.index("Note 104.") < body.index("Note 0.")
    assert body.count("Note ") == 105


def test_a_deleted_issue_goes_when_everything_is_listed_again(adapter, forge, monkeypatch):
    adapter.read()
    forge.delete(4)
    monkeypatch.setattr(mirror, "RELIST_SECONDS", 0)
    assert [task.id for task in poll(adapter).tasks] == ["1", "2", "3", "5"]


def test_a_wrong_token_and_a_missing_repository_each_say_so(forge, tmp_path, monkeypatch):
    (wrong,) = open_adapter(connect(tmp_path, forge, monkeypatch, "not-the-token")).read().problems
    assert "rejects the token in $GARDEN_FORGE_TOKEN" in wrong.text
    assert "not-the-token" not in wrong.text

    real, forge.name = forge.name, "pm/orchard"
    connect(tmp_path, forge, monkeypatch)
    forge.name = real
    (missing,) = open_adapter(tmp_path).read().problems
    assert "has no repository pm/orchard" in missing.text
