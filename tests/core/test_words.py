import pytest

from apm_tui.core.words import changed_words, pair_up


@pytest.mark.parametrize(
    ("old", "new", "gone", "come"),
    [
        ("user.failures = 1", "user.failures += 1", [], ["+"]),
        (
            "send(user, retries=3, loud=True)",
            "send(admin, retries=3, loud=False)",
            ["user", "True"],
            ["admin", "False"],
        ),
        ("label = '合計金額です'", "label = '合計税額です'", ["金"], ["税"]),
        ("return total", "return total  ", [], ["  "]),
        ("import os", "class Basket(Model):", [], []),
    ],
)
def test_changed_words_are_marked_where_lines_are_alike(old, new, gone, come):
    in_old, in_new = changed_words(old, new)
    assert [old[a:b] for a, b in in_old] == gone
    assert [new[a:b] for a, b in in_new] == come


def test_a_removed_line_pairs_with_the_added_line_most_like_it():
    added = ["if user.locked:", "    raise Locked()", "if verify(user.hash, request.password):"]
    assert pair_up(["if user.password == request.password:"], added) == {0: 2}


def test_pairs_never_cross():
    assert pair_up(["one two", "three four five"], ["three four five six", "one", "seven"]) == {1: 0}
