import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from apm_tui.core.text import CONTROLS
from apm_tui.ui.kit import markdown
from apm_tui.ui.kit.markdown import MarkdownPage
from apm_tui.ui.kit.page import FAR
from apm_tui.ui.kit.paint import Palette

DARK = Palette("dark")
HUGE = {
    "sections": "".join(f"## Part {n}\n\nSome **words** on part {n}.\n\n" for n in range(12_000)) + "FINIS",
    "table": "| Task | Note |\n|-|-|\n" + "| 1.1 | a note of some length |\n" * 8000 + "| 9 | FINIS |",
    "list": "- an item with `code`\n  - and a child\n" * 7000 + "- FINIS",
    "line": "word " * 40_000 + "FINIS",
    "word": "x" * 200_000 + " FINIS",
    "cell": "| a | b |\n|-|-|\n| 1 | " + "word " * 40_000 + "|\n| 2 | FINIS |",
    "code": "```\n" + "print(1)\n" * 30_000 + "FINIS",
    "quotes": ">" * 50_000 + " FINIS",
    "brackets": "[" * 50_000 + " FINIS",
    "staircase": "".join(f"{'  ' * depth}- step\n" for depth in range(500)) + "  " * 500 + "- FINIS",
}


def shown(page, width=60, height=200):
    page = MarkdownPage(page) if isinstance(page, str) else page
    return [strip.text.rstrip() for strip in page.lines(width, height, DARK)]


def marked(page, width=40, height=8):
    strips = page.lines(width, height, DARK)
    return [part.text for strip in strips for part in strip if part.style == DARK.style("match")]


def test_a_prompt_reads_as_it_was_written():
    text = "# Login\n\nFirst line\nSecond **line**\n\n3. one\n7. two\n   - inner\n\n"
    text += "```py\nx = a*b*c\n```\n> note"
    assert shown(text) == [
        *("Login", "", "First line", "Second line", "", "3. one", "7. two", "   • inner", ""),
        *("▏ x = a*b*c", "▎ note"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<Project Name>",
        "<div>kept</div> <!-- too -->",
        "list[str] and [bold]x[/bold] :smile:",
        "[WIP]: later",
        "pkg/__init__.py and __main__",
        "src/**/*.py or lib/**/*.js, 2*3*4",
    ],
)
def test_agents_text_stays_text(text):
    assert shown(text) == [text]
    assert text in shown(f"| a |\n|-|\n| {text} |")


def test_no_link_or_control_reaches_the_terminal():
    text = "[site](https://example.invalid) \x1b]8;;x\x07 &#x202e;&#27;&#x9b;"
    strips = MarkdownPage(f"{text}\n\n| a |\n|-|\n| {text} |").lines(70, 20, DARK)
    assert "site (https://example.invalid)" in strips[0].text
    assert not any(CONTROLS.search(part.text) or part.style.link for strip in strips for part in strip)


def test_a_table_has_columns_where_they_fit_and_records_where_they_do_not():
    text = "| Task | Agent | Branch | Note |\n|-|-|\n| 1.1 | 后端 | feat/user-model | `a|b` is kept | extra |"
    assert shown(text, 70)[2] == "1.1   后端   feat/user-model  a|b is kept  extra"
    assert shown(text, 40)[1:] == [
        *("Task    1.1", "Agent   后端", "Branch  feat/user-model", "Note    a|b is kept", "        extra")
    ]


@pytest.mark.parametrize("name", HUGE)
def test_both_ends_of_a_huge_document_are_reached_without_rendering_the_middle(name, monkeypatch):
    rendered, render = [], markdown._Sheet._render
    monkeypatch.setattr(markdown._Sheet, "_render", lambda *given: rendered.append(1) or render(*given))
    page = MarkdownPage(HUGE[name])
    first = shown(page, 60, 20)
    page.move(FAR)
    assert "FINIS" in shown(page, 60, 20)[-1] + shown(page, 60, 20)[-2]
    assert page.top + 20 == page.length
    page.move(-FAR)
    assert shown(page, 60, 20) == first
    assert len(rendered) < 60


def test_scrolling_back_from_the_end_passes_every_line_once():
    text = "\n\n".join(f"{n} " + "word " * (n % 30) for n in range(300))
    page, seen = MarkdownPage(text), []
    page.move(FAR)
    while not seen or page.top:
        page.move(-1 if seen else 0)
        seen.append(shown(page, 30, 1)[0])
    assert seen[::-1] == shown(text, 30, 5000)


def test_reveal_scrolls_to_a_phrase_and_marks_it_across_markup_and_wrapping():
    page = MarkdownPage(
        "filler\n\n" * 500 + "The 密码 check uses a very slow **salted** hash.\n\n" + "more\n\n" * 50
    )
    page.reveal("Slow salted hash")
    assert " ".join(marked(page)) == "slow salted hash"
    place = page.top
    page.reveal("nowhere")
    assert (marked(page), page.top) == ([], place)


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "# ",
    "```",
    "|",
    "|-|\n",
    "    ",
    "*",
    "**",
    "`",
    "[a](b)",
    "字",
    "x y",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.integers(1, 50))
def test_any_text_gives_lines_of_the_right_width(pieces, width):
    strips = MarkdownPage("".join(pieces)).lines(width, 30, DARK)
    assert {cell_len(strip.text) for strip in strips} <= {width}


def test_importing_the_page_loads_no_parser():
    code = "import sys, apm_tui.ui.kit.markdown; sys.exit('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
