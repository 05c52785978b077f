"""A paste is one piece of text, however the terminal's bytes arrive."""

import pytest

from apm_tui.ui.pastes import PasteParser

TYPED = "a\x1b[200~one\r\x1b[31mtwo\x1b[0m\x1b\r\r\x1b[200~q\x1b[201~b\x1b[200~more\x1b[201~\x1b[A"


@pytest.mark.parametrize("size", [1, 2, 3, 5, 7, 100])
def test_only_what_lies_outside_a_paste_is_keys(size):
    parser = PasteParser()
    events = [event for at in range(0, len(TYPED), size) for event in parser.feed(TYPED[at : at + size])]
    read = [getattr(event, "key", None) or [event.text] for event in events]
    assert read == ["a", ["one\rtwo\r\rq"], "b", ["more"], "up"]
