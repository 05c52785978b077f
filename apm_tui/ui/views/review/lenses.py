"""Which diff is on screen: the whole, what changed since a bounce, or one commit. It follows the work."""

import time
from collections import Counter
from contextlib import suppress

from apm_tui.core.errors import Failure, Refusal, UsageError
from apm_tui.core.text import duration, plural
from apm_tui.core.wording import task_name
from apm_tui.core.work import Subject, Work, content_of
from apm_tui.mediator.reading import Lens, Reading, read, steps
from apm_tui.ui.jobs import PAINT_FIRST
from apm_tui.ui.kit.paint import GAP, Row, Span, width_of
from apm_tui.ui.kit.view import Option, Shell
from apm_tui.ui.views.review.browser import Browser
from apm_tui.ui.views.review.labels import counts
from apm_tui.ui.views.review.outline import Place, Section

_NEAR = 2000  # rows within which the cursor's line is looked for after a change
_OPENING_LINE = 8  # of the screen, so that the files with nothing to read stay in sight above


class Lenses(Browser):
    def __init__(self, shell: Shell, subject_id: str, subject: Subject, reading: Reading) -> None:
        super().__init__(shell)
        self.subject = subject
        self.reviews = shell.mediator.reviews
        self.reading = reading
        self._id = subject_id
        self._gone = False
        self._opened_on = _revision(subject)
        self._board = shell.board
        self.show(reading)

    @property
    def content(self) -> str:
        """Of the work on screen, which is the work that an approval from here is about."""
        return content_of(self.reading.work.marks)

    def work_on_screen(self) -> str:
        return self.content

    def hides_new_message(self) -> bool:
        return not self._gone and _revision(self.subject) not in ("", self._opened_on)

    def own_work(self) -> list[tuple[Subject, Work]]:
        return [(self.subject, self.reading.work)]

    def subject_id(self) -> str | None:
        return None if self._gone else self._id

    def title(self, width: int) -> Row:
        lens, files = self.reading.lens, self.reading.files
        name = self._lens_name()
        # A part of the work must never be taken for all of it.
        lead: list[Span] = [(name, "accent bold") if lens.kind == "whole" else (f" {name} ", "match bold")]
        lead += [(" whitespace hidden", "warn")] * lens.ignore_space + [(" message gone", "bad")] * self._gone
        lead += [(" new message", "warn")] * self.hides_new_message()
        totals = counts(sum(file.added for file in files), sum(file.removed for file in files))
        place = [(f"file {self.page.cursor.file + 1:,}/{len(files):,}", "muted")] if files else []
        right = [*place, *totals] if width - width_of(lead) > 48 else place
        about = lens.step.subject if lens.step and lens.step.commit else self._subject_name()
        return [*lead, (f" {about}", ""), GAP, *right]

    def nothing(self) -> str:
        lens = self.reading.lens
        but = " but whitespace" * lens.ignore_space
        if lens.kind == "since":
            return (
                f"Nothing{but} has changed since you bounced. {self.shell.key('since')} shows the whole diff."
            )
        return f"This {'commit' if lens.step else 'work'} changes nothing{but}."

    def update(self) -> None:
        if self._board is not self.shell.board:
            self._board = self.shell.board
            self._find_subject()
            self.look_again()

    def look_again(self) -> None:
        old, subject = self.reading, self.subject

        def reread() -> Reading | Failure | None:
            time.sleep(PAINT_FIRST)
            try:
                work = self.reviews.works.locate(subject)
                now = (work, self.reviews.comments(subject), self.reviews.last_bounce(subject))
                same = now == (old.work, old.comments, old.bounce) and not work.remote
                return None if same else read(self.reviews, subject, work, old.lens)
            except Failure as failure:
                return failure

        def take(new: Reading | Failure | None) -> None:
            if self.reading is not old:
                self.look_again()
            elif isinstance(new, Failure):
                self.shell.say(f"This diff may be out of date: {new}", "warn")
            elif new:
                self._take_in(new)

        self.shell.later("review-work", reread, take)

    def show(self, reading: Reading) -> None:
        """Within one lens the cursor stays on its line, and untouched files stay as they were left."""
        before, self.reading = self.reading, reading
        same_lens = before.lens[:2] == reading.lens[:2] and bool(self.sections)
        was = (
            (self.section, self.page.cursor, self.page.cursor_y, self.page.anchor) if self.sections else None
        )
        old = {section.file.path: section for section in self.sections} if same_lens else {}
        changed = _changed(before, reading)
        sections = []
        for file in reading.files:
            pins, viewed = reading.pins.get(file.path, []), file.path in reading.viewed
            if file.path in old and file.path not in changed:
                sections.append(Section(old[file.path].file, pins, viewed=viewed))
                sections[-1].folded = old[file.path].folded
            else:
                sections.append(Section(file, pins, viewed=viewed))
        self.replace(slice(None), sections)
        header = self.file_named(was[0].file.path) if was and same_lens else None
        if was and header:
            section, cursor, y, anchor = was
            now = sections[header.file]
            now.folded = section.folded and now.folded
            self.page.go(Place(header.file, _same_line(section, cursor.row, now)), y)
            if anchor and now.file is section.file:
                self.page.anchor = Place(header.file, anchor.row)
        elif sections:
            self.page.show_file(0)
            if first := next((at for at, one in enumerate(sections) if one.starts and not one.folded), 0):
                self.page.go(self.page.outline.opening(first), _OPENING_LINE)

    async def look_through(self, lens: Lens) -> None:
        work = self.reading.work
        self.show(await self.shell.wait_for(lambda: read(self.reviews, self.subject, work, lens), "Reading"))

    async def do_since(self) -> None:
        lens = self.reading.lens
        if lens.kind == "whole" and not self.reading.can_compare:
            self.need_repository("earlier version")
            raise Refusal("This is the whole diff. After a bounce, this key shows what changed since")
        await self.look_through(Lens("since" if lens.kind == "whole" else "whole", None, lens.ignore_space))
        self.tell_fates()

    def tell_fates(self) -> None:
        pins = [pin for own in self.reading.pins.values() for pin in own if pin.comment.sent]
        if pins and self.reading.lens.kind == "since":
            fates = ", ".join(f"{count} {fate}" for fate, count in Counter(pin.fate for pin in pins).items())
            self.shell.say(f"Lines you commented on: {fates}. {self.shell.key('next_comment')} goes to each")

    async def do_whitespace(self) -> None:
        self.need_repository("way to hide whitespace")
        await self.look_through(self.reading.lens._replace(ignore_space=not self.reading.lens.ignore_space))

    async def do_next_commit(self) -> None:
        await self._step(1)

    async def do_previous_commit(self) -> None:
        await self._step(-1)

    async def do_commits(self) -> None:
        lenses = self._step_lenses()
        rows = [_step_row(at, lens, len(self.reading.work.parts) > 1) for at, lens in enumerate(lenses)]
        key = await self.shell.pick("Go to a commit", [Option(str(at), row) for at, row in enumerate(rows)])
        if key is not None:
            await self.look_through(lenses[int(key)])

    def need_repository(self, what: str) -> None:
        if self.reading.work.remote:
            raise Refusal(f"A pull request comes as one patch, with no {what}")

    def _step_lenses(self) -> list[Lens]:
        self.need_repository("commits to step through")
        found, ignore_space = steps(self.reading.work), self.reading.lens.ignore_space
        if not found:
            raise Refusal("This work has no commits to step through")
        return [Lens("whole", None, ignore_space), *(Lens("step", step, ignore_space) for step in found)]

    async def _step(self, way: int) -> None:
        lenses = self._step_lenses()
        at = lenses.index(self.reading.lens) if self.reading.lens.step else 0
        await self.look_through(lenses[(at + way) % len(lenses)])

    def _lens_name(self) -> str:
        lens, bounce = self.reading.lens, self.reading.bounce
        if lens.step:
            every = steps(self.reading.work)
            count = f"{every.index(lens.step) + 1}/{len(every)}"
            return f"Commit {count} {lens.step.commit[:7]}" if lens.step.commit else f"Uncommitted {count}"
        if lens.kind == "since" and bounce:
            return f"Since your bounce, {duration(time.time() - bounce.at)} ago"
        return "Whole diff"

    def _subject_name(self) -> str:
        tasks = self.subject.tasks
        return task_name(tasks[0]) if len(tasks) == 1 and not self.subject.stage else self.subject.title

    def _find_subject(self) -> None:
        """A bus file is used again for the next Task, so the same id may by now name other work."""
        was_gone, self._gone = self._gone, True
        with suppress(UsageError):
            if (subject := self.shell.board.subject(self._id)).key == self.subject.key:
                self.subject, self._gone = subject, False
        if self._gone and not was_gone:
            self.shell.say("The message is gone. You can still read its work and comment on it", "warn")
        elif was_gone and not self._gone:
            self.shell.say("The message is back")

    def _take_in(self, new: Reading) -> None:
        old = self.reading
        self.show(new)
        changed = _changed(old, new)
        if changed or content_of(old.work.marks) != self.content:
            where = f" in {plural(len(changed), 'file')}" if changed else ""
            self.shell.say(f"The work just changed{where}. This is the new version", "warn")


def _revision(subject: Subject) -> str:
    return subject.message.revision if subject.message else ""


def _changed(old: Reading, new: Reading) -> set[str]:
    before, now = ({file.path: file for file in reading.diff.files} for reading in (old, new))
    return {path for path in before.keys() | now.keys() if before.get(path) != now.get(path)}


def _same_line(before: Section, row: int, now: Section) -> int:
    """The row that reads as this one did, with its neighbours if it can, or the same row number."""

    def texts(section: Section, rows: range) -> list[str]:
        listed = [""] * section.rows
        for start, hunk in zip(section.starts, section.file.hunks, strict=True):
            listed[start : start + len(hunk.rows)] = hunk.rows
        return [listed[at][1:] if 0 <= at < section.rows else "" for at in rows]

    if before.file is now.file or not row:
        return row
    around = texts(before, range(row - 2, row + 3))
    rows = range(max(1, min(row, now.rows) - _NEAR), min(now.rows, row + _NEAR))
    near = texts(now, range(rows.start - 2, rows.stop + 2))
    scored = [
        (sum(a == b for a, b in zip(around, near[at : at + 5], strict=True)), -abs(number - row), number)
        for at, number in enumerate(rows)
        if near[at + 2] == around[2]
    ]
    return max(scored)[2] if scored else row


def _step_row(at: int, lens: Lens, several: bool) -> Row:
    if not lens.step:
        return [("Whole diff", "bold")]
    where = f"{lens.step.repository} " * several
    return [(f"{at} ", "muted"), (lens.step.subject, ""), GAP, (where + lens.step.commit[:7], "muted")]
