import random
import string
import time

import pytest

from apm_tui.core.decision import Decision
from apm_tui.core.errors import Refusal
from apm_tui.core.patch import parse_patch
from apm_tui.mediator.mediator import Mediator
from apm_tui.mediator.reading import Lens, editing, read, steps

PRICES = "".join(f"price_{number} = {number}\n" for number in range(1, 41))


class Reviewer:
    """Task 1.1 as a freshly started program sees it."""

    def __init__(self, project):
        self.mediator = Mediator.open(project.root)
        self.subject = self.mediator.load().subject("task/1.1")
        self.reviews = self.mediator.reviews

    def read(self, *lens):
        return read(self.reviews, self.subject, self.mediator.works.locate(self.subject), Lens(*lens))

    def file(self, path):
        return next(file for file in self.read().files if file.path == path)

    def comment(self, path, line, text, side="new", end=None):
        comment = self.reviews.add(self.subject, self.file(path), side, range(line, (end or line) + 1), text)
        self.reviews.keep(self.subject, self.read().work)
        return comment

    def bounce(self):
        work = self.read().work
        self.reviews.keep(self.subject, work)
        decision = Decision(time.time(), "bounce", "report", tasks=("1.1",), marks=work.marks)
        self.mediator.workspace.decisions.record([decision], [0])
        self.reviews.mark_sent(self.subject, self.reviews.unsent(self.subject))

    def fates(self, *lens):
        pins = self.read(*lens).pins.values()
        return {pin.comment.text: (pin.side, pin.line, pin.fate) for own in pins for pin in own}


@pytest.fixture
def start(project):
    started = []
    project.finish("1.1", {"prices.py": PRICES, "shop.py": "def total(prices):\n    return sum(prices)\n"})
    yield lambda: started.append(Reviewer(project)) or started[-1]
    for reviewer in started:
        reviewer.mediator.close()


def test_a_draft_outlives_a_restart_and_follows_its_uncommitted_line(project, start):
    project.work("1.1", {"prices.py": PRICES + "draft = 1\n"}, commit=False)
    first = start()
    first.comment("prices.py", 5, "Why five?", end=6)
    first.mediator.close()
    project.work("1.1", {"prices.py": "import math\n\n" + PRICES})
    later = start()
    (draft,) = later.reviews.unsent(later.subject)
    assert (draft.line, draft.end_line, draft.quote) == (7, 8, "price_5 = 5\nprice_6 = 6")


def test_a_comment_is_sent_once(start):
    me = start()
    me.comment("prices.py", 5, "First round")
    me.bounce()
    me.comment("prices.py", 6, "Second round")
    assert [draft.text for draft in me.reviews.unsent(me.subject)] == ["Second round"]


def test_after_an_amend_and_a_rebase_each_comment_says_what_became_of_its_line(project, start):
    me = start()
    for line, text in ((5, "Fix"), (15, "Drop"), (30, "Ignored")):
        me.comment("prices.py", line, text)
    me.comment("shop.py", 2, "Keep this", side="old")
    me.bounce()
    project.write("README", "The base moves.\n")
    project.commit("Add a README")
    tree = project.worktree("1.1")
    reworked = PRICES.replace("price_5 = 5\n", "price_5 = 50\n").replace("price_15 = 15\n", "")
    project.work("1.1", {"prices.py": reworked}, commit=False)
    project.git("commit", "-qa", "--amend", "--no-edit", under=tree)
    project.git("rebase", "-q", "main", under=tree)
    me = start()
    since = me.read("since")
    assert [file.path for file in since.diff.files] == ["prices.py"]
    assert me.fates("since") == {
        "Fix": ("new", 5, "changed"),
        "Drop": ("old", 15, "gone"),
        "Ignored": ("new", 29, "untouched"),
        "Keep this": ("new", 2, "untouched"),
    }
    assert " price_30 = 30" in since.files[0].hunks[-1].rows
    assert since.files[1].note == "Not changed since you bounced"


def amend(project, files):
    project.work("1.1", files, commit=False)
    project.git("add", "-A", under=project.worktree("1.1"))
    project.git("commit", "-q", "--amend", "--no-edit", under=project.worktree("1.1"))


def test_a_range_that_an_amend_moves_and_indents_is_changed_in_both_views(project, start):
    me = start()
    me.comment("prices.py", 5, "Guard these", end=6)
    me.bounce()
    pair = "price_5 = 5\nprice_6 = 6\n"
    amend(project, {"prices.py": PRICES.replace(pair, "") + "if on:\n    price_5 = 5\n    price_6 = 6\n"})
    assert me.fates() == me.fates("since") == {"Guard these": ("new", 40, "changed")}


def test_a_line_outlasts_the_undoing_of_the_change_beside_it(project, start):
    me = start()
    me.comment("shop.py", 1, "Name it better")
    me.comment("shop.py", 2, "Not here")
    me.bounce()
    amend(project, {"shop.py": "def total(prices):\n    return 0\n"})
    fates = {"Name it better": ("new", 1, "untouched"), "Not here": ("new", 2, "changed")}
    assert me.fates() == me.fates("since") == fates
    assert me.file("shop.py").note == "No longer part of this work"


def test_a_draft_is_not_called_gone_when_its_file_only_left_the_work(project, start):
    me = start()
    me.comment("shop.py", 1, "Name it better")
    amend(project, {"shop.py": "def total(prices):\n    return 0\n"})
    assert me.fates() == {"Name it better": ("new", 1, "unknown")}


def test_a_comment_follows_a_rename_that_git_takes_for_a_deletion(project, start):
    me = start()
    me.comment("shop.py", 2, "Round it")
    me.bounce()
    (project.worktree("1.1") / "shop.py").unlink()
    amend(project, {"till.py": "def total(prices):\n    return sum(prices)\n" + "# more to come\n" * 20})
    assert me.fates() == me.fates("since") == {"Round it": ("new", 2, "untouched")}


def test_a_removed_line_that_comes_back_is_restored(project, start):
    me = start()
    me.comment("shop.py", 2, "Keep this", side="old")
    assert me.fates() == {"Keep this": ("old", 2, "untouched")}
    me.bounce()
    project.work("1.1", {"shop.py": "# Totals\ndef total(prices):\n    return 0\n"})
    assert me.fates() == me.fates("since") == {"Keep this": ("new", 3, "restored")}


def test_a_draft_follows_a_rename_and_outlasts_its_file(project, start):
    me = start()
    me.comment("prices.py", 5, "Here")
    project.git("mv", "prices.py", "costs.py", under=project.worktree("1.1"))
    assert [(draft.path, draft.line) for draft in me.reviews.unsent(me.subject)] == [("costs.py", 5)]
    project.git("rm", "-qf", "costs.py", under=project.worktree("1.1"))
    assert me.fates() == {"Here": ("new", 5, "gone")}
    assert me.file("prices.py").note == "No longer part of this work"


def test_a_viewed_mark_clears_when_its_file_changes(project, start):
    me = start()
    for path in ("prices.py", "shop.py"):
        me.reviews.set_viewed(me.subject, me.file(path), True)
    project.work("1.1", {"prices.py": PRICES + "extra = 1\n"})
    assert start().read().viewed == {"shop.py"}
    assert not me.read("step", steps(me.read().work)[0]).viewed


def test_no_secret_is_stored_with_a_draft(project, start):
    dice = random.Random(1)
    token, *body = ("".join(dice.choices(string.ascii_letters + string.digits, k=40)) for _ in range(4))
    key = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *body, "-----END " + "PRIVATE KEY-----"])
    files = {"auth.py": f'TOKEN = "ghp_{token}"\n', "key.txt": key, ".env": "WORD=plainword\n"}
    project.work("1.1", files, commit=False)
    me = start()
    assert me.comment("auth.py", 1, f"Revoke ghp_{token}").quote == 'TOKEN = "[secret]"'
    me.comment("key.txt", 3, "In the middle of a key")
    me.comment(".env", 1, "Not this file")
    stored = b"".join(path.read_bytes() for path in (project.root / ".apm-tui").rglob("*") if path.is_file())
    assert not [secret for secret in (token, body[1], "plainword") if secret.encode() in stored]


def test_commits_are_steps_and_uncommitted_work_is_the_last(project, start):
    project.work("1.1", {"tax.py": "RATE = 2\n"})
    project.work("1.1", {"notes.txt": "later\n"}, commit=False)
    me = start()
    seen = [[file.path for file in me.read("step", step).files] for step in steps(me.read().work)]
    assert seen == [["prices.py", "shop.py"], ["tax.py"], ["notes.txt"]]


def test_a_comment_on_a_forges_patch_is_followed_by_its_quote(start):
    def patch(*rows):
        head = f"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -9,0 +10,{len(rows)} @@\n"
        return parse_patch(head + "".join(f"+{row}\n" for row in rows)).files[0]

    me = start()
    draft = me.reviews.add(me.subject, patch("one()", "two()"), "new", range(11, 12), "Why?")
    assert draft.quote == "two()"
    assert me.reviews.pin(draft, patch("zero()", "one()", "two()"))[2:] == (12, 12, "untouched")
    assert me.reviews.pin(draft, patch("one()", "three()")).fate == "changed"


def test_the_editor_opens_the_line_where_it_is_now_and_only_in_this_works_directory(
    project, start, monkeypatch
):
    monkeypatch.setenv("EDITOR", "git")
    me = start()
    seen = me.file("prices.py")
    project.work("1.1", {"prices.py": "import math\n" + PRICES})
    path = project.worktree("1.1").resolve() / "prices.py"
    assert editing(me.reviews, me.subject, seen, 5)[1:] == ["+6", str(path)]
    project.git("checkout", "-qb", "other", "main", under=project.worktree("1.1"))
    with pytest.raises(Refusal, match="No directory"):
        editing(me.reviews, me.subject, seen, 5)
