from contextlib import asynccontextmanager, nullcontext

import pytest
from rich.cells import cell_len

from apm_tui.core.work import Work
from apm_tui.ui.views.review.view import open_review
from tests.support.dashboard import dashboard
from tests.support.project import branch_of

BASE = "".join(f"price_{number} = {number}\n" for number in range(1, 101))
PRICES = BASE.replace("price_20 = 20\n", "price_20 = 2000\n").replace("price_60 = 60\n", "")
SHOP = "def total(prices):\n    return sum(prices)\n"


@pytest.fixture
def shop(project):
    project.write("prices.py", BASE)
    project.commit("List the prices")
    project.finish("1.1", {"prices.py": PRICES, "shop.py": SHOP})
    return project


@asynccontextmanager
async def reviewing(project, size=(100, 30)):
    async with dashboard(project.root, size) as user:
        await user.press("d")
        yield user


def cursor(user):
    """The text of the cursor's line in the diff, with its spaces squeezed."""
    page = user.app.view.page
    window = user.app.window
    cells = (
        "".join(cell for x, cell in enumerate(line.text) if (at := window.panel_at(x, y)) and at.page is page)
        for y, line in enumerate(window.lines)
    )
    return " ".join(next(text for text in cells if "▌" in text).strip("│┃▌ ").split())


async def comment(user, text):
    await user.press("c", *text, "enter")


async def test_the_diff_opens_on_the_first_change_and_can_be_approved_from_inside(shop):
    async with reviewing(shop) as user:
        assert "Whole diff 1.1 Price the basket" in user.screen
        assert cursor(user) == "20 - price_20 = 20"
        await user.press("l")
        assert cursor(user) == "60 - price_60 = 60"
        await user.press("]")
        assert cursor(user) == "2 - return 0"
        await user.press("h", "a", "enter")
        await user.sees("Approved")


async def test_the_diff_opens_past_files_with_nothing_to_read(project):
    project.finish("1.1", {"a.png": "\0", "b.lock": "locked\n", "c.py": "first = 1\n"})
    async with reviewing(project) as user:
        assert cursor(user) == "1 + first = 1"
        assert "a.png" in user.screen


async def test_a_pull_request_takes_comments_and_says_why_other_keys_do_not_apply(shop, monkeypatch):
    patch = shop.git("diff", "main", branch_of("1.1")) + "\n"
    async with dashboard(shop.root) as user:
        monkeypatch.setattr(user.app.mediator.works, "locate", lambda _: Work(remote="7"))
        monkeypatch.setattr(user.app.mediator.workspace.adapter, "patch", lambda _: patch)
        await user.press("d", "j")
        await comment(user, "Too dear")
        assert "Draft on line 20" in user.screen
        for key in "=.wed":
            await user.press(key)
            assert "A pull request comes as one patch" in user.screen


async def test_comment_bounce_rework_and_see_what_became_of_each_line(shop):
    async with reviewing(shop, (100, 40)) as user:
        await user.press("j")
        await comment(user, "Too dear")
        await user.press("G", "k", "v", "j")
        await comment(user, "Round it")
        assert "Draft on line 20" in user.screen
    async with reviewing(shop, (100, 40)) as user:
        assert "Too dear" in user.screen
        await user.press("b", "enter", "enter")
        (bounce,) = user.app.mediator.workspace.decisions.page()
        for words in ("prices.py:20", "price_20 = 2000", "Too dear", "shop.py:2", "Round it"):
            assert words in bounce.text
        shop.work("1.1", {"prices.py": PRICES.replace("2000", "21")})
        shop.report("1.1", text="Cheaper now.")
        await user.until(lambda: user.app.board.pending)
        await user.press("d")
        for words in (
            "Since your bounce",
            "Sent on line 20 ● changed",
            "was price_20 = 2000",
            "Sent on line 2 ! untouched",
            "Not changed since you bounced",
            "1 changed, 1 untouched",
        ):
            assert words in user.screen
        assert "price_60" not in user.screen
        await user.press("d")
        assert "Whole diff" in user.screen
        assert "price_60" in user.screen


async def test_a_draft_can_be_edited_and_deleted(shop):
    async with reviewing(shop) as user:
        await comment(user, "Keep")
        await comment(user, " this")
        assert "Draft on old line 20" in user.screen
        assert "Keep this" in user.screen
        await user.press("D", "enter")
        assert "Keep this" not in user.screen


async def test_side_by_side_takes_a_comment_on_either_side(shop):
    async with reviewing(shop, (140, 40)) as user:
        await user.press("s")
        assert cursor(user) == "20 - price_20 = 20 │ 20 + price_20 = 2000"
        await comment(user, "Left")
        await user.press("right")
        await comment(user, "Right")
        view = user.app.view
        assert [(one.side, one.quote) for one in view.reviews.comments(view.subject)] == [
            ("old", "price_20 = 20"),
            ("new", "price_20 = 2000"),
        ]


async def test_a_viewed_file_folds_until_it_changes(shop):
    async with reviewing(shop, (140, 40)) as user:
        await user.press("x")
        assert "1/2 viewed" in user.screen
        assert "price_20" not in user.screen
        assert cursor(user) == "2 - return 0"
    async with reviewing(shop, (140, 40)) as user:
        assert "price_20" not in user.screen
        shop.work("1.1", {"prices.py": PRICES + "extra = 1\n"})
        await user.press("R")
        await user.sees("0/2 viewed")
        await user.click_on("prices.py")
        assert cursor(user) == "20 - price_20 = 20"


async def test_work_that_changes_is_taken_in_under_a_still_cursor(shop):
    async with reviewing(shop) as user:
        await user.press("l")
        seen = user.app.view.content
        shop.work("1.1", {"prices.py": "import math\n" + PRICES})
        await user.sees("The work just changed in 1 file")
        assert cursor(user) == "60 - price_60 = 60"
        assert user.app.view.content != seen


async def test_the_diff_stays_open_when_its_message_goes(shop):
    async with reviewing(shop) as user:
        shop.write(".apm/bus/backend-agent/report.md", "")
        await user.sees("message gone")
        assert "price_20 = 2000" in user.screen
        await user.press("a", "enter", "escape")
        assert not user.app.mediator.workspace.decisions.page()


async def test_the_diff_says_when_its_message_is_back(shop):
    async with reviewing(shop) as user:
        shop.write(".apm/bus/backend-agent/report.md", "")
        await user.sees("The message is gone")
        shop.report("1.1")
        await user.sees("The message is back")


async def test_context_search_and_a_findings_place(shop):
    shop.work("1.1", {"uv.lock": "needle = 1\n"})
    async with reviewing(shop, (100, 40)) as user:
        assert "price_10 " not in user.screen
        assert "needle" not in user.screen
        await user.press("=")
        assert "price_25 " in user.screen
        assert cursor(user) == "20 - price_20 = 20"
        await user.press("/", *"Needle", "enter")
        assert "is not in this diff" in user.screen
        await user.press("/", *"needle", "enter")
        assert cursor(user) == "1 + needle = 1"
        await user.press("/", *"price_20", "enter", "n")
        assert cursor(user) == "20 + price_20 = 2000"
        await user.press("escape", "escape")
        user.app.enqueue(lambda: open_review(user.app, "task/1.1", "prices.py", 90))
        await user.settle()
        assert cursor(user) == "91 90 price_91 = 91"


async def test_commit_by_commit_and_without_whitespace(shop):
    shop.work("1.1", {"shop.py": SHOP.replace("    ", "\t")}, commit=False)
    async with reviewing(shop) as user:
        await user.press(".")
        assert "Commit 1/2" in user.screen
        await user.press(".")
        assert "Uncommitted 2/2" in user.screen
        assert "prices.py" not in user.screen
        await user.press("w")
        assert "whitespace hidden" in user.screen
        assert "sum(prices)" not in user.screen
        await user.press(".")
        assert "Whole diff" in user.screen


async def test_odd_text_is_spelled_out_and_keeps_its_columns(project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    odd = "合計\t= '[bold]\x1b[2J\u202e'\n" + "x" * 2500 + " the end\n"
    project.finish("1.1", {"a ü.py": odd, "logo.png": "\0\1"})
    async with reviewing(project, (60, 20)) as user:
        assert "a ü.py" in user.screen
        assert "1 + 合計    = '[bold]^[[2J<U+202E>'" in user.screen
        assert max(map(cell_len, user.screen.split("\n"))) == 60
        await user.press("j", "enter", "enter")
        assert "the end" in user.screen
        await user.press("G")
        assert "Binary" in user.screen


async def test_paging_shows_every_line_of_a_diff_that_wraps(project):
    lines = [f"line_{number:03} = '{'word ' * (number % 7 * 9)}'" for number in range(60)]
    project.finish("1.1", {"long.py": "\n".join(lines) + "\n"})
    async with reviewing(project, (60, 20)) as user:
        seen = user.screen
        while "line_059" not in user.screen:
            await user.press("space")
            assert "long.py" in user.screen
            seen += user.screen
        assert [line for line in lines if line[:8] not in seen] == []


async def test_the_end_of_a_huge_diff_is_one_key_away(project):
    project.finish("1.1", {"rows.txt": "".join(f"row {number}\n" for number in range(1, 200_001))})
    async with reviewing(project) as user:
        await user.press("G")
        assert cursor(user) == "200000 + row 200000"


async def test_the_editor_opens_on_the_line_and_its_edit_comes_back(shop, tmp_path, monkeypatch):
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "opened_at = $1" >> "$2"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    async with reviewing(shop) as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)  # Pilot has no terminal to lend
        await user.press("]", "j", "e")
        await user.sees("opened_at = +2")
