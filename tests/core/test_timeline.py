import pytest

from apm_tui.core.decision import Decision
from apm_tui.core.text import clean, duration, listed, natural
from apm_tui.core.timeline import Version, timeline


def happening(at, what, kind):
    if what in ("written", "cleared"):
        return Version(f"ann/{kind}", "r" * (what == "written"), at, kind, ("1.1",), "")
    return Decision(at, what, f"ann/{kind}")


@pytest.mark.parametrize(
    ("story", "until", "waited"),
    [
        ([], 50, (0, 0)),
        ([(10, "written", "task")], 50, (40, 0)),
        ([(10, "written", "task"), (15, "approve", "task"), (45, "written", "report")], 50, (10, 30)),
        ([(10, "written", "task"), (20, "written", "log"), (30, "written", "report")], None, (10, 10)),
        ([(10, "written", "report"), (11, "cleared", "task"), (12, "written", "log")], 50, (40, 0)),
        ([(10, "written", "report"), (20, "cleared", "report")], 50, (10, 30)),
        ([(10, "written", "report"), (20, "bounce", "report"), (30, "requeue", "report")], 50, (30, 10)),
    ],
)
def test_time_is_the_users_while_a_message_waits(story, until, waited):
    happenings = [happening(*one) for one in story]
    versions, decisions = ([one for one in happenings if type(one) is kind] for kind in (Version, Decision))
    events, *seconds = timeline(versions, decisions, until)
    assert tuple(seconds) == waited
    assert [event.at for event in events] == [at for at, *_ in story]


def test_small_text_rules():
    assert clean("a\x1b]0;x\x07\r\nb\u202e\x9b\tc\udcff") == "a]0;x\nb\tc"
    assert sorted(["1.10", "2", "1.9", "a"], key=natural) == ["1.9", "1.10", "2", "a"]
    assert listed(["a", "b", "c"], 2) == "a, b and 1 more"
    assert [duration(seconds) for seconds in (-5, 59, 60, 7200, 90000)] == ["0s", "59s", "1m", "2h", "1d"]
