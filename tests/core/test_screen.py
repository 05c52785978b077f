"""Screens drawn the way the four agent programs draw them. ‸ marks the cursor's row."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.screen import Reading, Screen
from apm_tui.system.terminal.processes import load_programs

PROGRAMS = {program.name: program for program in load_programs({})}
RULE = "─" * 40
DIM, REVERSE, PLAIN = "\x1b[2m", "\x1b[7m", "\x1b[0m"


def read(name, drawn, title=""):
    cursor = drawn[: drawn.index("‸")].count("\n") if "‸" in drawn else -1
    return Reading(Screen(drawn.replace("‸", ""), title, cursor), PROGRAMS[name])


def ruled(box, above="", footer="  ? for shortcuts"):
    return f"{above}\n{RULE}\n{box}\n{RULE}\n{footer}"


def barred(*lines):
    rows = [f"  ┃  {line:<37}   Context 12%" for line in ("", *lines, "", "Build · model")]
    return "\n".join([*rows, "  ╹" + "▀" * 39 + "   Files", "  ctrl+p commands"])


@pytest.mark.parametrize(
    ("name", "drawn", "state"),
    [
        ("claude", ruled("❯\xa0‸"), "idle"),
        ("claude", ruled(f"> {REVERSE}T{PLAIN}{DIM}ry a thing{PLAIN}"), "idle"),
        ("claude", ruled("❯ \x1b[38;5;2mgreen is not dim‸"), "draft"),
        ("claude", ruled("❯ \n  below a blank line‸"), "draft"),
        ("claude", ruled("❯ quoting\n  > ‸"), "draft"),
        ("claude", ruled("❯ ‸", "● Done. Do you want to proceed?"), "idle"),
        ("claude", ruled("❯ ‸", "❯ 1. first, esc to interrupt\n● Noted."), "idle"),
        ("claude", ruled("❯ half‸", "❯ 1. first\n● Noted."), "draft"),
        ("claude", ruled("❯ ‸", "● Bash(rm)\nDo you want to proceed?"), "dialog"),
        ("claude", ruled("❯ ‸", "● Reading.\n✢ Pondering…"), "busy"),
        ("claude", ruled("❯ ‸", footer="  esc to interrupt"), "busy"),
        ("claude", f"{RULE}\n Trust it?\n\n ❯ ‸No\n   Yes\n\n enter to confirm · esc to cancel", "dialog"),
        ("claude", ruled("! ‸"), "unknown"),
        ("claude", f"\x0e{'q' * 40}\x0f\n❯ \n\x0e{'q' * 40}\x0f", "idle"),
        ("claude", "", "unknown"),
        ("codex", f"› ‸{DIM}Ask away{PLAIN}\n\n  model · folder", "idle"),
        ("codex", "› \n  ? for shortcuts‸", "idle"),
        ("codex", "• Working (3s)\n\n› ‸", "busy"),
        ("codex", "› go\n\n› 1. Yes\n  2. No", "dialog"),
        ("codex", "› go\n\nA screen of some later release‸", "unknown"),
        ("gemini", " > ‸  Type your message or @path/to/file\n\n workspace", "idle"),
        ("gemini", f"╭{RULE}╮\n│ >      │\n╰{RULE}╯\n‸", "idle"),
        ("gemini", " > one\n\n   two‸\n\n workspace", "draft"),
        ("gemini", " ⠇ Thinking... (esc to cancel, 3s)\n > ‸", "busy"),
        ("gemini", " > go\n│ ● 1. Allow once │", "dialog"),
        ("opencode", barred("‸"), "idle"),
        ("opencode", barred('Ask anything… "Why?"'), "idle"),
        ("opencode", barred("half‸"), "draft"),
        ("opencode", barred("‸") + "  esc interrupt", "busy"),
        ("opencode", "  ┃\n  ┃  △ Permission required\n  ┃", "dialog"),
    ],
)
def test_what_a_screen_says(name, drawn, state):
    assert read(name, drawn).state == state


@pytest.mark.parametrize(("title", "state"), [("⠸ shop", "busy"), ("[ . ] Action Required", "dialog")])
def test_the_title_speaks_too(title, state):
    assert read("codex", "› ‸", title).state == state


TALL = "\n".join(f"row {number}" for number in range(20))
TAIL = "row 14   ↑\n" + "\n".join(f"  row {number}" for number in range(15, 20))


@pytest.mark.parametrize(
    ("before", "after", "text", "holds"),
    [
        (ruled("❯ ‸"), ruled("❯ /go 日\n  本 ‸"), "/go 日本", True),
        (ruled("❯ ‸"), ruled("❯ [Pasted Text: 20\n  lines]‸"), TALL, True),
        (ruled("❯ ‸"), ruled("❯ [Pasted text #1][Pasted text #2]‸"), TALL, False),
        (ruled("❯ ‸"), ruled(f"❯ {TAIL}‸"), TALL, True),
        (ruled("❯ ‸"), f"─── ↑ 17 more ───\n  row 17\n  row 18\n  row 19‸\n{RULE}", TALL, True),
        (ruled("❯ ‸"), ruled("❯ row 19‸"), TALL, False),
        (ruled("❯ ‸"), ruled("❯ /go‸ on"), "/go", False),
        (ruled("❯ ‸"), ruled("❯ /go‸\n\n  on"), "/go", False),
        (ruled("❯ ‸"), ruled("❯ ‸", "❯ /go"), "/go", False),
        (ruled("❯ "), ruled("❯ ", "❯ /go"), "/go", False),
        (ruled("❯ ‸"), f"❯ /go\n{RULE}\n Some new question ‸", "/go", False),
        ("> ‸", "> /go\n> one\n> two\n\nthree ‸", "one\n> two\n\nthree", True),
        ("> ‸", "> /go\n\nSome new question ‸", "/go", False),
        ("> ‸", f"{TAIL} ‸", TALL, True),
        (barred("‸"), barred("/go", "on‸"), "/go on", True),
    ],
)
def test_only_our_text_alone_in_the_box_counts(before, after, text, holds):
    assert bool(read("claude", after).rows_holding(text, read("claude", before).box)) is holds


PIECES = [RULE, "❯ ", "> ", "  ┃", "  ╹▀▀▀", "│", "\n", "\n", " ", "/go", "日", DIM, "\x1b[38m", "\x1b", "‸"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from([ruled("❯ ‸"), "> "]))
def test_a_text_that_is_not_on_the_screen_is_never_held(drawn, before):
    assert not read("opencode", drawn).rows_holding("/stop", read("claude", before).box)
