import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.diff import FileDiff, Hunk
from apm_tui.ui.views.review.code import code
from apm_tui.ui.views.review.outline import Lines, Outline, Place, Section
from apm_tui.ui.views.review.syntax import Syntax

SIGNS = st.text(" +-", min_size=1, max_size=30)


@given(SIGNS, st.sampled_from([1, 90]))
def test_rows_have_the_numbers_that_walking_the_hunk_gives(signs, repeats):
    hunk = Hunk(7, 11, "", [f"{sign}text" for sign in signs * repeats])
    lines, walked = Lines(hunk), hunk.lines()
    assert [lines.line(at) for at in range(len(walked))] == walked
    for at in (0, len(walked) // 2, len(walked) - 1):
        for side in ("old", "new"):
            if number := getattr(walked[at], side):
                assert lines.find(side, number) == at


@given(SIGNS)
def test_side_by_side_shows_each_line_once_in_either_direction(signs):
    section = Section(FileDiff("f", "f", "modified", 1, 1, (Hunk(1, 1, "", list(signs)),)))
    outline = Outline([section])
    outline.split = True
    down, up = [Place(0, 0)], [outline.last()]
    while place := outline.after(down[-1]):
        down.append(place)
    while place := outline.before(up[-1]):
        up.append(place)
    assert down == up[::-1]
    rows = [row for place in down[1:] for row in (place.row, section.across(place.row)) if row]
    assert sorted(rows) == list(range(1, len(signs) + 1))


def roles(path, rows, word):
    syntax, lines = Syntax(), Lines(Hunk(50, 50, "", rows))
    syntax.load([path])
    spans = [span for at in range(len(rows)) for span in code(lines, at, syntax.spans(path, lines, at), None)]
    return next(role for text, role in spans if word in text)


@pytest.mark.parametrize(
    ("path", "rows", "word", "role"),
    [
        ("a.py", [" the end of a docstring.", ' """', "+return 1", ' """Next."""'], "return", "special"),
        ("a.py", [" if it fails.", ' """', "+return 1"], "if", "info"),
        ("a.py", [' QUERY = """', *["+filler"] * 40, "+for ever"], "for", "info"),
        ("a.ts", ["  * for each item", "  */", "+const x = 1"], "for", "muted italic"),
        ("a.GO", ["+func main() {"], "func", "special"),
        ("a.py", ["-total = price * 2", "+total = price * 3"], "3", "added-word"),
        ("a.unknown", ["+for ever"], "for", ""),
    ],
)
def test_a_hunk_is_coloured_even_when_it_starts_inside_a_string_or_comment(path, rows, word, role):
    assert roles(path, rows, word) == role
