"""Calls that run at once."""

import threading
import time

import pytest

from apm_tui.system.together import together


def test_results_keep_their_order():
    assert together([lambda number=number: number for number in range(10)]) == list(range(10))


def test_an_error_is_raised_only_once_every_call_has_ended():
    refused, ended = threading.Event(), []

    def refuse():
        refused.set()
        raise LookupError

    def go_on():
        refused.wait()
        time.sleep(0.05)
        ended.append(True)

    with pytest.raises(LookupError):
        together([refuse, go_on])
    assert ended
