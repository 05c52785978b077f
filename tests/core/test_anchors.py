import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.anchors import Spot, find_quote, follow

BEFORE = [
    "def total(prices):",
    "    result = 0",
    "    for price in prices:",
    "        result += price",
    "    print(result)",
    "    return result",
    "",
    "def empty():",
    "    return []",
]


def edited(line, *texts, through=None):
    return [*BEFORE[: line - 1], *texts, *BEFORE[through or line :]]


@pytest.mark.parametrize(
    ("after", "lines", "spot"),
    [
        (["import os", "", *BEFORE], (4, 4), Spot(6, 6, "untouched")),
        (["import os", "", *BEFORE], (7, 7), Spot(9, 9, "untouched")),
        ([*BEFORE[7:], "", *BEFORE[:6]], (3, 4), Spot(6, 7, "untouched")),
        (edited(4, "        result += round(price)"), (4, 4), Spot(4, 4, "changed")),
        (edited(4, "        result += round(price)"), (3, 5), Spot(3, 5, "changed")),
        (edited(4, "        check(price)", BEFORE[3]), (3, 4), Spot(3, 5, "changed")),
        (edited(5), (5, 5), Spot(4, 4, "gone")),
        (edited(4, "        result += price.net", through=5), (5, 5), Spot(3, 3, "gone")),
        (edited(4, "        result += price.net", through=5), (4, 4), Spot(4, 4, "changed")),
        ([], (2, 3), Spot(1, 1, "gone")),
    ],
)
def test_a_line_is_followed_through_an_edit(after, lines, spot):
    assert follow(BEFORE, after, *lines) == spot


FILLER = [f"setting_{number} = {number}" for number in range(8)]


@pytest.mark.parametrize(
    ("after", "spot"),
    [
        ([*FILLER, "class Basket:", *(f"    {text}" for text in BEFORE)], Spot(12, 13, "changed")),
        ([*FILLER, *edited(4, "        result += round(price)")], Spot(11, 11, "changed")),
        ([*FILLER, *BEFORE, *BEFORE], Spot(11, 12, "untouched")),
        ([*(text.replace("    ", "\t") for text in BEFORE[2:]), *FILLER, *BEFORE[:2]], Spot(1, 2, "changed")),
    ],
    ids=["moved and indented", "moved and edited", "moved and copied", "its neighbours moved"],
)
def test_lines_that_are_still_there_are_never_gone(after, spot):
    found = follow([*BEFORE, *FILLER], after, 3, 4)
    assert found.fate == spot.fate
    assert found.line <= spot.line <= spot.end_line <= found.end_line <= found.line + 1


@given(st.permutations([f"step({number})" for number in range(9)]), st.integers(1, 9), st.integers(0, 2))
def test_no_order_or_indentation_loses_a_line(order, line, depth):
    after = ["  " * depth + text for text in order]
    place = order.index(f"step({line - 1})") + 1
    assert follow(sorted(order), after, line, line) == Spot(place, place, "changed" if depth else "untouched")


def test_a_line_is_followed_through_a_large_file_that_was_indented_anew():
    before = [f"value_{number} = {number}" for number in range(5000)]
    after = [f"    {text}" for text in before[100:]]
    assert follow(before, after, 3000, 3002) == Spot(2900, 2902, "changed")


def test_a_deleted_line_is_not_mistaken_for_its_twin():
    before = ["def a():", "    raise NotImplementedError", "def b():", "    raise NotImplementedError"]
    after = ["def a():", "    return 1", "def b():", "    raise NotImplementedError"]
    assert follow(before, after, 2, 2) == Spot(2, 2, "changed")
    assert follow(before, after, 4, 4) == Spot(4, 4, "untouched")


def test_a_large_file_of_repeated_lines_is_followed():
    before = ["{", "}", ""] * 30_000
    assert follow(before, ["// top", *before], 60_001, 60_001) == Spot(60_002, 60_002, "untouched")


def test_a_quote_is_found_nearest_to_where_it_was():
    assert find_quote(["a", "b", "x", "a", "b"], ["a", "b"], near=5) == 4
    assert find_quote(["a", "c"], ["a", "b"], near=1) is None


LINES = st.lists(st.sampled_from(["", "}", "first long line", "second long line", "x = 1"]), max_size=12)


@given(LINES.filter(bool), LINES, st.data())
def test_untouched_always_means_the_same_text(before, after, data):
    line = data.draw(st.integers(1, len(before)))
    end = data.draw(st.integers(line, len(before)))
    spot = follow(before, after, line, end)
    assert 1 <= spot.line <= spot.end_line <= max(1, len(after))
    if spot.fate == "untouched":
        assert after[spot.line - 1 : spot.end_line] == before[line - 1 : end]
    assert follow(before, before, line, end) == Spot(line, end, "untouched")
