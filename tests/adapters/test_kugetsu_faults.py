"""A forge that misbehaves, played by the GitHub stand-in."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.adapters.kugetsu.links import linked_pulls
from apm_tui.adapters.kugetsu.states import state_of
from apm_tui.adapters.registry import open_adapter
from apm_tui.core.errors import Failure, Refusal
from apm_tui.system.forge import connection, outbox
from apm_tui.system.forge.issues import Event, Issue
from tests.support.github import HANG_UP, GitHub, Reply
from tests.support.systems import kugetsu, poll


@pytest.fixture
def adapter(github, tmp_path, monkeypatch):
    return open_adapter(kugetsu(tmp_path, github, monkeypatch))


def posts(github):
    return [request for request in github.requests if request.method == "POST"]


def on_post(github, reply, *, carried_out):
    def interfere(request):
        if request.method == "POST":
            if carried_out:
                github.answer(request)
            return reply
        return None

    github.interfere = interfere


def issue(number, body="", labels=(), pull="", comment=""):
    thread = (Event("comment", 1, "dev", 0, comment),)
    return Issue(number, "", body, pull in ("", "open"), labels, "pm", "", 0, 0, pull, thread)


def test_a_quiet_repository_costs_one_request_a_poll_and_none_between(adapter, github):
    for number in range(250):
        github.open_issue(f"Plot {number}")
    github.backdate()
    before = adapter.read()
    assert len(before.tasks) == 255
    github.requests.clear()
    assert adapter.read() is before
    assert github.requests == []
    assert poll(adapter) is before
    (request,) = github.requests
    assert "since" in request.query


def test_an_issue_that_changes_while_the_pages_are_read_is_not_missed(adapter, github):
    for number in range(150):
        github.open_issue(f"Plot {number}")
    github.backdate()

    def interfere(request):
        if request.query.get("page") == "2":
            github.label(156, "blocked")

    github.interfere = interfere
    adapter.read()
    github.interfere = lambda request: None
    assert "decision/156" in [message.id for message in poll(adapter).messages]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(429, {}, {"Retry-After": "600"}),
        Reply(403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3000)}),
        Reply(403, {"message": "You have exceeded a secondary rate limit"}),
    ],
)
def test_a_rate_limit_is_obeyed_by_the_next_process_too(adapter, github, tmp_path, monkeypatch, reply):
    good = adapter.read()
    github.interfere = lambda request: reply
    poll(adapter)
    github.interfere = lambda request: None
    github.requests.clear()
    for limited in (poll(adapter), open_adapter(tmp_path).read()):
        assert "rate limit" in limited.problems[0].text
        assert limited.tasks == good.tasks
    with pytest.raises(Refusal, match="rate limit"):
        adapter.post(good.messages[0], good.messages[0].route)
    assert github.requests == []

    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert poll(adapter).problems == ()


def test_neither_a_redirect_nor_a_page_link_takes_the_token_elsewhere(adapter, github):
    other = GitHub()
    try:
        link = {"Link": f'<{other.url}/issues?state=all&page=2>; rel="next"'}
        github.interfere = lambda request: Reply(200, [], link) if "per_page" in request.query else None
        adapter.read()
        assert github.requests[1].query == {"state": "all", "page": "2"}
        github.interfere = lambda request: Reply(301, {}, {"Location": other.url + request.path})
        assert "has moved" in poll(adapter).problems[0].text
        assert other.requests == []
    finally:
        other.stop()


def test_a_proxy_from_the_environment_never_sees_a_local_servers_token(adapter, monkeypatch):
    proxy = GitHub()
    try:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert adapter.read().problems == ()
        assert proxy.requests == []
    finally:
        proxy.stop()


def test_the_token_is_in_no_error_and_no_file(adapter, github, private_home, tmp_path):
    token = github.tokens["human"]
    asked = adapter.read().messages[0]
    adapter.post(asked, asked.route)
    github.interfere = lambda request: Reply(403, {"message": f"{token} may not"})
    (problem,) = poll(adapter).problems
    assert "[token] may not" in problem.text
    files = [path for folder in (private_home, tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert files
    assert not any(token.encode() in path.read_bytes() for path in files)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(200, b"<html>Sign in</html>"), "does not answer as github does"),
        (Reply(200, {"number": 1}), "does not answer as github does"),
        (Reply(200, [{"number": "one"}]), "does not answer as github does"),
        (Reply(200, b"[" * 100_000), "does not answer as github does"),
        (Reply(200, [], {"Link": '<x?page=2>; rel="next"'}), "pages without end"),
        (Reply(200, b" " * 300_000), "more than the limit"),
        (Reply(502, b"Bad gateway"), "answered 502"),
        (HANG_UP, "broke off"),
    ],
)
def test_a_bad_answer_leaves_the_last_good_view(adapter, github, monkeypatch, reply, said):
    monkeypatch.setattr(connection, "MAX_ANSWER_BYTES", 200_000)
    good = adapter.read()
    github.interfere = lambda request: reply
    snapshot = poll(adapter)
    assert said in snapshot.problems[0].text
    assert snapshot.messages == good.messages
    assert snapshot.as_of


def test_a_server_that_never_answered_does_not_look_like_an_empty_inbox(adapter, github):
    github.interfere = lambda request: HANG_UP
    snapshot = adapter.read()
    assert (snapshot.tasks, snapshot.completed, snapshot.as_of) == ((), False, None)
    assert "may be waiting unseen" in snapshot.next_step.text


@pytest.mark.parametrize("reply", [HANG_UP, Reply(504), Reply(201, b"half an ans")])
def test_a_comment_whose_answer_was_lost_is_found_and_not_repeated(adapter, github, reply):
    asked = adapter.read().messages[0]
    on_post(github, reply, carried_out=True)
    assert adapter.post(asked, asked.route) == adapter.post(asked, asked.route)
    assert len(posts(github)) == 1


def test_a_comment_that_arrives_late_is_not_repeated(adapter, github, tmp_path):
    asked = adapter.read().messages[0]
    on_post(github, HANG_UP, carried_out=False)
    with pytest.raises(Failure, match="may have been posted"):
        adapter.post(asked, asked.route)
    with pytest.raises(Refusal, match="may still arrive"):
        open_adapter(tmp_path).post(asked, asked.route)
    github.answer(posts(github)[0])
    github.comment(1, "Thank you; starting.")
    assert "#issuecomment-" in open_adapter(tmp_path).post(asked, asked.route)
    assert len(posts(github)) == 1


def test_a_comment_that_never_arrived_can_be_posted_later(adapter, github, monkeypatch):
    asked = adapter.read().messages[0]
    on_post(github, HANG_UP, carried_out=False)
    with pytest.raises(Failure):
        adapter.post(asked, asked.route)
    github.interfere = lambda request: None
    monkeypatch.setattr(outbox, "IN_FLIGHT_SECONDS", 0)
    adapter.post(asked, asked.route)
    assert [author for author, _ in github.comments(1)] == ["pm", "human"]


@pytest.mark.parametrize(
    ("labels", "state"),
    [
        (("wip", "done", "need-user-approval"), "done"),
        (("blocked", "Need User Approval"), "awaiting"),
        (("in-progress", "Status/Blocked"), "blocked"),
        (("bug", "status: in progress"), "working"),
        (("WIP",), "working"),
        (("unblocked", "not-done"), "queue"),
    ],
)
def test_the_strongest_label_decides(labels, state):
    assert state_of(issue(1, labels=labels))[0].id == state


@pytest.mark.parametrize(
    ("comment", "bodies", "expected"),
    [
        ("See https://git.example/sub/pm/garden/pulls/2/files", ["", ""], [2]),
        ("Opened #3", ["Related to #1", ""], [3, 2]),
        ("", ["Fixes: pm/garden#1", "After #1"], [2, 3]),
        ("https://git.example/pm/orchard/pull/2 and pm/orchard#3", ["Closes #11", "other/garden#1"], []),
    ],
)
def test_pull_requests_are_linked_by_mention(comment, bodies, expected):
    pulls = {number: issue(number, body, pull="open") for number, body in enumerate(bodies, 2)}
    links = linked_pulls({1: issue(1, comment=comment), **pulls}, "pm/garden")
    assert [pull.number for pull in links.get(1, [])] == expected


@given(
    st.lists(st.sampled_from(["#", "1", "2", "3", " ", "closes ", "https://", "h/", "pm/garden", "/pull/"]))
)
def test_whatever_is_written_only_issues_link_and_only_to_pull_requests(pieces):
    text = "".join(pieces)
    issues = {1: issue(1, comment=text), 2: issue(2, text, pull="open"), 3: issue(3, comment=text)}
    links = linked_pulls(issues, "pm/garden")
    assert set(links) <= {1, 3}
    assert all(pulls == [issues[2]] for pulls in links.values())


def test_nothing_is_posted_on_a_pull_request_that_changed_since_it_was_read(adapter, github):
    message = adapter.read().messages[0]
    route = adapter.word("approve", message, "")
    adapter.patch(message.work.remote)
    github.push(6, "rota.py", "everyone = []\n")
    with pytest.raises(Refusal, match="#6 has changed since you read it"):
        adapter.post(message, route)
    assert not posts(github)
    assert "everyone" in adapter.patch(message.work.remote)
    adapter.post(message, route)
    assert len(posts(github)) == 1
