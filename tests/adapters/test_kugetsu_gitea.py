"""What only a real server can show: its paging, its scopes, and its stopping."""

import signal
from contextlib import suppress

import pytest

from apm_tui.adapters.registry import open_adapter
from apm_tui.core.errors import Failure, Refusal
from apm_tui.system.forge import connection
from apm_tui.system.forge.client import Client
from tests.support.systems import connect, kugetsu, poll


def test_500_issues_and_a_server_that_stops_in_the_middle_of_a_poll(gitea, tmp_path, monkeypatch):
    repository = gitea.repository()
    for number in range(1, 501):
        repository.open_issue(f"Plot {number}", labels=["need-user-approval"] if number % 100 == 1 else [])
    adapter = open_adapter(connect(tmp_path, repository, monkeypatch))
    whole = adapter.read()
    assert sorted(int(task.id) for task in whole.tasks) == list(range(1, 501))
    assert [message.tasks for message in whole.messages] == [("1",), ("101",), ("201",), ("301",), ("401",)]
    assert whole.as_of is None

    repository.close(500)
    request = connection.Connection.request

    def stop_at_page_three(self, path, **options):
        if "page=3" in path:
            gitea.stop()
        return request(self, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr("apm_tui.system.forge.mirror.RELIST_SECONDS", 0)
        patch.setattr(connection.Connection, "request", stop_at_page_three)
        broken = poll(adapter)
    try:
        for offline in (broken, open_adapter(tmp_path).read()):
            assert (offline.tasks, offline.messages) == (whole.tasks, whole.messages)
            assert offline.as_of
            assert gitea.url in offline.problems[0].text
    finally:
        gitea.start()

    back = poll(adapter)
    assert (back.as_of, back.problems) == (None, ())
    assert [task.id for task in back.tasks if task.status == "done"] == ["500"]


def test_a_token_without_the_scope_to_comment_says_so(gitea, tmp_path, monkeypatch):
    repository = gitea.repository()
    kugetsu(tmp_path, repository, monkeypatch)
    adapter = open_adapter(connect(tmp_path, repository, monkeypatch, gitea.token("human", "read:issue")))
    snapshot = adapter.read()
    assert snapshot.problems == ()
    for _ in range(2):
        with pytest.raises(Refusal, match=r"lacks a scope.*write:issue"):
            adapter.post(snapshot.messages[0], snapshot.messages[0].route)


def test_a_comment_that_timed_out_is_not_sent_again(gitea, tmp_path, monkeypatch):
    repository = gitea.repository()
    adapter = open_adapter(kugetsu(tmp_path, repository, monkeypatch))
    asked = adapter.read().messages[0]
    comment, sent = Client.comment, []

    def freeze_first(self, number, text):
        sent.append(text)
        if len(sent) == 1:
            gitea.process.send_signal(signal.SIGSTOP)
            patch.setattr(connection, "ANSWER_SECONDS", 0.2)
            patch.setattr(connection, "FIRST_ANSWER_SECONDS", 0.2)
        return comment(self, number, text)

    monkeypatch.setattr(Client, "comment", freeze_first)
    with monkeypatch.context() as patch:
        try:
            with pytest.raises(Failure, match="may have been posted") as unknown:
                adapter.post(asked, asked.route)
        finally:
            gitea.process.send_signal(signal.SIGCONT)
    assert not isinstance(unknown.value, Refusal)

    # Gitea may carry out a request whose sender has gone, or drop it. Neither may lead to a second one.
    with suppress(Refusal):
        open_adapter(tmp_path).post(asked, asked.route)
    assert len(sent) == 1
    assert len(repository.comments(1)) <= 2
