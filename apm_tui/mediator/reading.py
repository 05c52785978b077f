"""One way of looking at some work, with the reviewer's comments and marks laid over it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from apm_tui.core.anchors import Fate, follow
from apm_tui.core.context import extent, widen
from apm_tui.core.decision import Decision
from apm_tui.core.diff import Diff, FileDiff
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.work import Comment, Part, Subject, Work
from apm_tui.mediator.review import Pin, Reviews, file_of

_AROUND = 3  # lines shown on each side of a comment that no hunk holds
_UNDONE = "No longer part of this work"


class Step(NamedTuple):
    """A commit, or with no id a repository's uncommitted work."""

    repository: str
    commit: str
    subject: str

    @property
    def key(self) -> str:
        return f"{self.repository}:{self.commit}"


class Lens(NamedTuple):
    kind: Literal["whole", "since", "step"] = "whole"
    step: Step | None = None
    ignore_space: bool = False

    @property
    def commit(self) -> str:
        return self.step.key if self.step else ""


class Reading(NamedTuple):
    work: Work
    lens: Lens
    bounce: Decision | None
    diff: Diff = Diff()
    comments: Sequence[Comment] = ()
    files: Sequence[FileDiff] = ()  # the diff's, then those that are here only for their comments
    pins: Mapping[str, list[Pin]] = {}
    viewed: Collection[str] = ()

    @property
    def can_compare(self) -> bool:
        return bool(self.bounce and self.bounce.marks and self.work.parts)


def steps(work: Work) -> list[Step]:
    found = []
    for part in work.parts:
        found += [Step(part.mark.repository, commit.id, commit.subject) for commit in part.commits]
        if part.uncommitted:
            found.append(Step(part.mark.repository, "", "Uncommitted work"))
    return found


def part_of(work: Work, repository: str) -> Part | None:
    return next((part for part in work.parts if part.mark.repository == repository), None)


def read(reviews: Reviews, subject: Subject, work: Work, lens: Lens) -> Reading:
    """A lens that no longer fits the work gives way to the whole diff."""
    if not work.parts and not work.remote:
        raise Refusal(work.missing or "There is no work to show")
    reading = Reading(work, lens, reviews.last_bounce(subject))
    if (lens.kind == "since" and not reading.can_compare) or (lens.step and lens.step not in steps(work)):
        reading = reading._replace(lens=Lens(ignore_space=lens.ignore_space))
    return annotate(reviews, subject, reading._replace(diff=_diff(reviews, reading)))


def annotate(reviews: Reviews, subject: Subject, reading: Reading) -> Reading:
    """Lay the comments and marks that there are now over a diff."""
    lens, diff, comments = reading.lens, reading.diff, reviews.comments(subject)
    files = {file.path: file for file in diff.files}
    pins: dict[str, list[Pin]] = {}
    for comment in comments:
        if lens.step:
            file = file_of(comment, diff.files)
            if file and not comment.sent and (pin := reviews.pin(comment, file)).fate == "untouched":
                pins.setdefault(file.path, []).append(pin)
        elif file := _home(reviews, reading, comment):
            pins.setdefault(file.path, []).append(reviews.pin(comment, files.setdefault(file.path, file)))
        else:
            path = comment.path
            files.setdefault(path, FileDiff(path, path, "modified", 0, 0, (), note=_UNDONE))
            pins.setdefault(path, []).append(_homeless(reviews, reading.work, comment))
    files |= {path: _with_pins(reviews, files[path], own) for path, own in pins.items()}
    viewed = reviews.viewed(subject, diff.files, lens.commit)
    return reading._replace(comments=comments, files=list(files.values()), pins=pins, viewed=viewed)


def showing(reviews: Reviews, file: FileDiff, wanted: Iterable[range]) -> FileDiff:
    """The file with these lines of its new version in view, if they can be had."""
    lines = reviews.lines(file) if file.status != "added" else None
    return widen(file, lines, wanted) if lines else file


def editing(reviews: Reviews, subject: Subject, file: FileDiff, line: int) -> list[str]:
    """The command that opens a line, where it is by now, in a directory that holds this work."""
    from apm_tui.system.editor import editor_command

    work = reviews.works.locate(subject)
    part = part_of(work, file.repository)
    if not part or not part.directory:
        raise Refusal("No directory has this work checked out, so there is no file to edit")
    now = next(
        (one for one in reviews.works.diffs.whole(work).files if file.path in (one.path, one.old_path)), file
    )
    if now.new_blob != file.new_blob and (before := reviews.lines(file)) and (after := reviews.lines(now)):
        line = follow(before, after, line, line).line
    return editor_command(part.directory, now.path.removeprefix(f"{file.repository}/"), line)


def _diff(reviews: Reviews, reading: Reading) -> Diff:
    work, lens = reading.work, reading.lens
    if lens.kind == "since" and reading.bounce:
        return reviews.works.diffs.since(work, reading.bounce.marks, lens.ignore_space)
    if lens.step and (part := part_of(work, lens.step.repository)):
        if lens.step.commit:
            return reviews.works.diffs.of_commit(part, lens.step.commit, lens.ignore_space)
        work = Work((part._replace(mark=part.mark._replace(base=part.mark.head)),))
    return reviews.works.diffs.whole(work, lens.ignore_space)


def _home(reviews: Reviews, reading: Reading, comment: Comment) -> FileDiff | None:
    """A comment's file as it is now, whether or not this lens sees a change in it."""
    work, lens = reading.work, reading.lens
    if file_of(comment, reading.diff.files):
        return reviews.home_of(comment, reading.diff.files)
    whole = reading.diff if lens == Lens() else reviews.works.diffs.whole(work)
    if file := reviews.home_of(comment, whole.files):
        since, spaces = (
            " since you bounced" * (lens.kind == "since"),
            ", whitespace aside" * lens.ignore_space,
        )
        return file if lens == Lens() else _unchanged(file, f"Not changed{since}{spaces}")
    # The agent undid its change to the file, which leaves the lines around that change standing.
    with suppress(Failure):
        if reading.bounce and reading.can_compare:
            file = file_of(comment, reviews.works.diffs.since(work, reading.bounce.marks).files)
    return _unchanged(file, _UNDONE) if file else None


def _homeless(reviews: Reviews, work: Work, comment: Comment) -> Pin:
    """For a file that has left the work, and that no diff shows."""
    fate: Fate = "restored"
    if comment.side == "new":
        fate = "unknown" if work.remote or reviews.works.diffs.existing(work, [comment.path]) else "gone"
    return Pin(comment, comment.side, comment.line, comment.end_line, fate)


def _unchanged(file: FileDiff, note: str) -> FileDiff:
    status: Literal["deleted", "modified"] = "deleted" if file.status == "deleted" else "modified"
    return FileDiff(
        file.path, file.path, status, 0, 0, (), file.new_blob, file.new_blob, file.repository, note
    )


def _with_pins(reviews: Reviews, file: FileDiff, pins: list[Pin]) -> FileDiff:
    shown = [extent(hunk) for hunk in file.hunks]
    hidden = [
        range(pin.line - _AROUND, pin.end_line + _AROUND + 1)
        for pin in pins
        if pin.side == "new" and not any(pin.end_line in lines for lines in shown)
    ]
    return showing(reviews, file, hidden) if hidden else file
