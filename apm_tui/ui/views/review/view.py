"""Reviewing a diff: comments, viewed marks, more context and the editor."""

from collections.abc import Callable, Sequence

from apm_tui.core.context import Side, extent
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.text import one_line
from apm_tui.core.work import Comment, Subject, Work, content_of
from apm_tui.mediator.reading import Lens, Reading, annotate, editing, read, showing
from apm_tui.mediator.review import Reviews
from apm_tui.ui.kit.view import Option, Shell
from apm_tui.ui.views.review.code import PART
from apm_tui.ui.views.review.lenses import Lenses
from apm_tui.ui.views.review.outline import Place, Section

_MORE = 10  # lines of context that one press adds on each side
_ALL = range(1, 10**9)


async def open_review(shell: Shell, subject_id: str, path: str = "", line: int | None = None) -> None:
    subject, item = shell.board.subject(subject_id), shell.board.item(subject_id)
    # A finding's line counts in the whole diff, and approved work is past its bounce.
    whole = bool(path) or bool(item and item.state == "approved")
    waiting = bool(item and item.state == "bounced")
    reviews = shell.mediator.reviews
    known = shell.known_work(subject_id)
    reading = await shell.wait_for(
        lambda: _first_reading(reviews, subject, known, whole, waiting), "Reading the diff"
    )
    view = ReviewView(shell, subject_id, subject, reading)
    if known:
        view.look_again()
    found = not path or await view.go_to(path, line)
    shell.push(view)
    view.tell_fates()
    if not found:
        shell.say(f"{path} is not in this diff", "warn")


def _first_reading(
    reviews: Reviews, subject: Subject, known: Work | None, whole: bool, waiting: bool
) -> Reading:
    work = known or reviews.works.locate(subject)
    bounce = None if whole else reviews.last_bounce(subject)
    if bounce and not (waiting and content_of(bounce.marks) == content_of(work.marks)):
        try:
            return read(reviews, subject, work, Lens("since"))
        except Failure:
            pass  # the bounced version is lost; the key for it says so
    return read(reviews, subject, work, Lens())


class ReviewView(Lenses):
    def hints(self) -> Sequence[str]:
        if self.page.anchor:
            return "comment", "range"
        lens = self.reading.lens
        first = ["next_match", "previous_match"] * bool(self.page.search)
        first += ["next_commit", "previous_commit"] * bool(lens.step)
        first += ["since"] * (self.reading.can_compare or lens.kind != "whole")
        last = ["next_file", "next_hunk", "files", "split", "more_context", "search", "commits", "editor"]
        if self.hides_new_message():
            return ["back", "bounce", *first, "comment", "viewed", *last]
        deciding = ["approve", "bounce"] * bool(self.subject_id())
        return [*deciding, *first, "comment", "viewed", "back", *last]

    async def go_to(self, path: str, line: int | None) -> bool:
        header = self.file_named(path)
        if not header:
            return False
        self.page.show_file(header.file)
        if line and self.section.row_of("new", line) is None:
            await self._widen([range(line - 3, line + 4)])
        self.section.folded = False
        row = self.section.row_of("new", line) if line else None
        self.page.go(
            Place(header.file, row) if row else self.page.outline.opening(header.file), 6 if row else None
        )
        return True

    async def do_open(self) -> None:
        """Show what the cursor's row hides."""
        section, row = self.section, self.page.cursor.row
        line = section.line(row)
        if row == 0:
            self.do_fold()
        elif line is None:
            skipped = section.skipped(section.locate(row)[0])
            await self._more([skipped if len(skipped) <= 4 * _MORE else skipped[-3 * _MORE :]])
        elif len(line.text) > PART:
            self.page.part = (self.page.part + 1) % -(-len(line.text) // PART)
        else:
            await self.do_comment()

    async def do_more_context(self) -> None:
        section = self.section
        hunks = section.file.hunks
        shown = extent(hunks[section.locate(self.page.cursor.row or 1)[0]]) if hunks else range(1, 1)
        await self._more([range(shown.start - _MORE, shown.stop + _MORE)])

    async def do_whole_file(self) -> None:
        await self._more([_ALL])

    def do_range(self) -> None:
        self._need_line()
        self.page.anchor = None if self.page.anchor else self.page.outline.drawn(self.page.cursor)

    async def do_comment(self) -> None:
        drafts = [] if self.page.anchor else [one for one in self._comments_here() if not one.sent]
        if drafts:
            await self._edit(drafts)
            return
        side, lines = self._chosen_lines()
        file, work = self.section.file, self.reading.work
        numbers = f"{lines[0]}" + f"-{lines[-1]}" * (len(lines) > 1)
        prompt = f"Comment on {file.path}:{numbers}" + " (removed)" * (side == "old")
        draft = f"comment {self.subject.key} {file.path} {side} {numbers}"
        text = await self.shell.ask(prompt, draft=draft)
        if not text or not text.strip():
            return
        await self._save(lambda: self.reviews.add(self.subject, file, side, lines, text))
        await self.shell.forget_draft(draft)
        self.shell.later(
            f"review-keep-{self.content}", lambda: self.reviews.keep(self.subject, work), lambda _: None
        )
        self.shell.say(f"Draft saved. {self.shell.key('bounce')} sends it with a bounce")

    async def do_delete_comment(self) -> None:
        here = self._comments_here()
        if not here:
            raise Refusal(
                f"There is no comment on this line. {self.shell.key('next_comment')} finds the next"
            )
        if comment := await self._pick("Delete a comment", here):
            await self._save(lambda: self.reviews.delete(self.subject, comment))

    async def do_viewed(self) -> None:
        section, commit = self.section, self.reading.lens.commit
        if self.page.cursor.file >= len(self.reading.diff.files):
            raise Refusal("This file is here only for its comments")
        file, viewed = self.reading.diff.files[self.page.cursor.file], not section.viewed
        await self.shell.wait_for(
            lambda: self.reviews.set_viewed(self.subject, file, viewed, commit), "Saving"
        )
        if self.section.file is not section.file:
            return  # it changed meanwhile, and its new version is not viewed
        self.section.viewed = viewed
        self.fold(viewed)
        here = self.page.cursor.file
        left = [at for at, one in enumerate(self.sections[: len(self.reading.diff.files)]) if not one.viewed]
        if viewed and left:
            self.page.show_file(next((at for at in left if at > here), left[0]))
        elif viewed:
            self.shell.say("Every file is viewed", "pass")

    async def do_editor(self) -> None:
        from apm_tui.system.editor import run_editor

        self.need_repository("files to edit")
        file, line = self.section.file, self.section.number(self.page.cursor.row)
        command = await self.shell.wait_for(
            lambda: editing(self.reviews, self.subject, file, line), "Opening"
        )
        with self.shell.suspend():
            fault = run_editor(command)
        if fault:
            self.shell.say(fault, "warn")
        self.look_again()

    def _need_line(self) -> None:
        if self.section.line(self.page.cursor.row) is None:
            raise Refusal("Move to a line of code first")

    def _chosen_lines(self) -> tuple[Side, range]:
        """A range that takes in added lines is about the new version."""
        if not self.page.anchor:
            self._need_line()
        rows = self.page.selection()
        lines = [line for row in rows if (line := self.section.line(row))]
        signs = {line.sign for line in lines}
        left = self.page.outline.split and self.page.side == "old"
        side: Side = "old" if "-" in signs and (left or "+" not in signs) else "new"
        numbers = [number for line in lines if (number := getattr(line, side))]
        if not numbers:
            raise Refusal("Move to a line of code first")
        return side, range(numbers[0], numbers[-1] + 1)

    def _comments_here(self) -> list[Comment]:
        return [pin.comment for pin in self.section.pinned.get(self.page.cursor.row, [])]

    async def _pick(self, title: str, comments: list[Comment]) -> Comment | None:
        options = [Option(comment.id, [(one_line(comment.text), "")]) for comment in comments]
        key = await self.shell.pick(title, options)
        return next((comment for comment in comments if comment.id == key), None)

    async def _edit(self, drafts: list[Comment]) -> None:
        draft = drafts[0] if len(drafts) == 1 else await self._pick("Edit a draft", drafts)
        text = await self.shell.ask("Edit the draft, or empty it to delete it", draft.text) if draft else None
        if draft is None or text is None:
            return
        if text.strip():
            await self._save(lambda: self.reviews.edit(self.subject, draft, text))
        else:
            await self._save(lambda: self.reviews.delete(self.subject, draft))

    async def _save(self, change: Callable[[], object]) -> None:
        def save() -> Reading:
            change()
            return annotate(self.reviews, self.subject, self.reading)

        reading = await self.shell.wait_for(save, "Saving")
        self.page.anchor = None
        self.show(reading)

    async def _more(self, wanted: list[range]) -> None:
        self.need_repository("more context")
        if not await self._widen(wanted):
            self.shell.say("There is no more of this file to show here")

    async def _widen(self, wanted: list[range]) -> bool:
        before = self.section
        file = await self.shell.wait_for(
            lambda: showing(self.reviews, before.file, wanted), "Reading the file"
        )
        if file == before.file or self.section.file is not before.file:
            return False
        cursor, y = self.page.cursor, self.page.cursor_y
        section = Section(file, self.section.pins, viewed=before.viewed)
        section.folded = False
        line = before.line(cursor.row)
        if line:
            row = section.row_of("new", line.new) if line.new else section.row_of("old", line.old or 0)
        else:
            row = section.row_of("new", max(1, wanted[0].start)) if cursor.row else 0
        self.replace(cursor.file, [section])
        self.page.go(Place(cursor.file, row or 0), y)
        return True
