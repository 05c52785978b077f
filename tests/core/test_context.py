import difflib

from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.context import extent, shown_lines, widen
from apm_tui.core.patch import parse_patch

OLD = [f"line {number}" for number in range(1, 61)]


def diff_of(new):
    rows = difflib.unified_diff(OLD, new, "a/f", "b/f", lineterm="")
    return parse_patch("diff --git a/f b/f\n" + "\n".join(rows) + "\n").files[0]


def test_hunks_that_meet_become_one():
    new = [*OLD[:9], "ten", "and a half", *OLD[10:29], *OLD[30:]]
    file = diff_of(new)
    assert [extent(hunk) for hunk in widen(file, new, [range(1, 5)]).hunks][:2] == [range(1, 5), range(7, 15)]
    (whole,) = widen(file, new, [range(1, 1000)]).hunks
    assert shown_lines(file._replace(hunks=(whole,)), "old") == OLD
    assert shown_lines(file._replace(hunks=(whole,)), "new") == new


@given(
    st.dictionaries(st.integers(0, 59), st.integers(0, 3), min_size=1, max_size=5),
    st.lists(st.tuples(st.integers(-5, 70), st.integers(1, 25)), max_size=4),
)
def test_widened_lines_keep_their_true_numbers(edits, asked):
    new = [text for at, old in enumerate(OLD) for text in (["new"] * edits[at] if at in edits else [old])]
    file, wanted = diff_of(new), [range(start, start + size) for start, size in asked]
    lines = [line for hunk in widen(file, new, wanted).hunks for line in hunk.lines()]
    assert all(line.text == OLD[line.old - 1] for line in lines if line.old)
    assert all(line.text == new[line.new - 1] for line in lines if line.new)
    shown = {number for numbers in (*wanted, *map(extent, file.hunks)) for number in numbers}
    assert [line.new for line in lines if line.new] == sorted(shown & set(range(1, len(new) + 1)))
