"""What a reviewer leaves on some work: comments and viewed marks, kept across rewrites and restarts."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from apm_tui.core.context import Side, shown_lines
from apm_tui.core.decision import Decision
from apm_tui.core.diff import Diff, FileDiff
from apm_tui.core.errors import Failure
from apm_tui.core.secrets import BLANK, is_secret_file, redact
from apm_tui.core.text import clean, digest
from apm_tui.core.verdicts import QUOTED_LINES
from apm_tui.core.work import Comment, Subject, Work
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.journal.shelf import Shelf

if TYPE_CHECKING:
    from apm_tui.core.anchors import Fate, Spot
    from apm_tui.mediator.works import Works

_QUOTED_WIDTH = 300
_SECRET_REACH = 200  # lines around a quote in which a key of many lines may begin


class Pin(NamedTuple):
    """A comment's place in one diff."""

    comment: Comment
    side: Side
    line: int
    end_line: int
    fate: "Fate"


def version_of(file: FileDiff, side: Side = "new") -> str:
    """Names one side of a file. A forge's diff has no blobs to name it by."""
    blob = file.new_blob if side == "new" else file.old_blob
    return blob or "shown-" + digest(file.status, file.note, *shown_lines(file, side))


def file_of(comment: Comment, files: Sequence[FileDiff]) -> FileDiff | None:
    renamed = (file for file in files if file.old_path == comment.path)
    return next((file for file in files if file.path == comment.path), None) or next(renamed, None)


class Reviews:
    def __init__(self, workspace: Workspace, works: "Works") -> None:
        self._workspace = workspace
        self.works = works
        self._blob_lines = lru_cache(maxsize=4)(self._read_blob)

    def comments(self, subject: Subject) -> list[Comment]:
        """Drafts and sent comments, oldest first, with line numbers as they were when written."""
        return [Comment(**fields) for fields in self._comments(subject).all().values()]

    def add(self, subject: Subject, file: FileDiff, side: Side, lines: range, text: str) -> Comment:
        comment = Comment(
            id=os.urandom(6).hex(),
            path=file.path,
            side=side,
            line=lines[0],
            end_line=lines[-1],
            quote=self._quote(file, side, lines),
            text=_wording(text),
            blob=version_of(file, side),
            repository=file.repository,
        )
        self._put(subject, comment)
        return comment

    def edit(self, subject: Subject, comment: Comment, text: str) -> None:
        self._put(subject, comment._replace(text=_wording(text)))

    def delete(self, subject: Subject, comment: Comment) -> None:
        self._comments(subject).delete(comment.id)

    def keep(self, subject: Subject, work: Work) -> None:
        """Hold on to the versions that comments count their lines in, but to none with a secret."""
        if work.parts:
            self.works.keep(subject, work, _holding_secrets(self.works.diffs.whole(work)))

    def unsent(self, subject: Subject) -> list[Comment]:
        """The drafts in reading order, with paths and line numbers as they are now."""
        drafts = [comment for comment in self.comments(subject) if not comment.sent]
        with suppress(Failure):  # a bounce must not wait on work that cannot be read
            if drafts:
                files = self.works.diffs.whole(self.works.locate(subject)).files
                drafts = [self._as_now(draft, self.home_of(draft, files)) for draft in drafts]
        return sorted(drafts, key=lambda draft: (draft.path, draft.line))

    def mark_sent(self, subject: Subject, comments: Iterable[Comment]) -> None:
        sent = {(comment.id, comment.text) for comment in comments}
        for comment in self.comments(subject):
            if (comment.id, comment.text) in sent:
                self._put(subject, comment._replace(sent=True))

    def last_bounce(self, subject: Subject) -> Decision | None:
        """A bounced prompt has no work behind it, so it does not hide a bounced report."""
        decisions = self._workspace.decisions
        if subject.stage or not subject.tasks:
            about = decisions.about_message(subject.id)
        else:
            about = decisions.lately_about([task.id for task in subject.tasks])
        bounces = [one for one in about if one.act == "bounce" and one.delivery.result != "failed"]
        return max(bounces, key=lambda one: (bool(one.marks), one.id), default=None)

    def viewed(self, subject: Subject, files: Iterable[FileDiff], commit: str = "") -> set[str]:
        """The paths that were marked in the version they have now. Each commit has marks of its own."""
        marks = self._viewed(subject, commit).all()
        return {file.path for file in files if file.path in marks and marks[file.path] == _viewed_mark(file)}

    def set_viewed(self, subject: Subject, file: FileDiff, viewed: bool, commit: str = "") -> None:
        if viewed:
            self._viewed(subject, commit).put(file.path, _viewed_mark(file))
        else:
            self._viewed(subject, commit).delete(file.path)

    def home_of(self, comment: Comment, whole: Sequence[FileDiff]) -> FileDiff | None:
        """A comment's file in the whole diff, where a rename may show only as a new file."""
        file = file_of(comment, whole)
        if file and (file.status != "deleted" or comment.side == "old"):
            return file
        was = set(self._blob_lines(comment.repository, comment.blob) or ()) - {""}
        added = [file for file in whole if file.status == "added"] if was else []
        shared = [len(was.intersection(shown_lines(file, "new"))) for file in added]
        return added[shared.index(max(shared))] if 2 * max(shared, default=0) > len(was) else file

    def pin(self, comment: Comment, file: FileDiff) -> Pin:
        """Where a comment belongs in this file's diff."""
        own = self._follow(comment, file, comment.side)
        if comment.side == "new":
            if own.fate == "gone" and (was := self._follow(comment, file, "old")).fate == "untouched":
                return Pin(comment, "old", was.line, was.end_line, "gone")
            return Pin(comment, "new", *own)
        if own.fate == "untouched" and _is_removed(file, range(own.line, own.end_line + 1)):
            return Pin(comment, "old", *own)
        now = self._follow(comment, file, "new")
        fates: dict[Fate, Fate] = {"untouched": "restored", "unknown": "unknown"}
        return Pin(comment, "new", now.line, now.end_line, fates.get(now.fate, "untouched"))

    def lines(self, file: FileDiff, side: Side = "new") -> list[str] | None:
        """One side of a file in full, where the repository has it."""
        if file.status == ("deleted" if side == "new" else "added"):
            return []
        blob = file.new_blob if side == "new" else file.old_blob
        return self._blob_lines(file.repository, blob)

    def _read_blob(self, repository: str, blob: str) -> list[str] | None:
        return (
            self.works.diffs.file_lines(repository, blob) if blob and not blob.startswith("shown-") else None
        )

    def _follow(self, comment: Comment, file: FileDiff, side: Side) -> "Spot":
        from apm_tui.core.anchors import Spot, find_quote, follow

        if comment.blob == version_of(file, side):
            return Spot(comment.line, comment.end_line, "untouched")
        before, after = self._blob_lines(comment.repository, comment.blob), self.lines(file, side)
        if before is not None and after is not None:
            return follow(before, after, comment.line, comment.end_line)
        if after == []:
            return Spot(comment.line, comment.end_line, "gone")
        quote = comment.quote.split("\n")
        if not comment.quote.strip() or BLANK in comment.quote:
            return Spot(comment.line, comment.end_line, "unknown")
        line = find_quote([_quoted(text) for text in after or shown_lines(file, side)], quote, comment.line)
        if line is None:
            return Spot(comment.line, comment.end_line, "changed")
        span = comment.end_line - comment.line
        return Spot(line, line + span, "untouched" if span < len(quote) else "unknown")

    def _as_now(self, draft: Comment, file: FileDiff | None) -> Comment:
        if file is None:
            return draft
        spot = self._follow(draft, file, draft.side)
        blob = version_of(file, draft.side)
        return draft._replace(path=file.path, line=spot.line, end_line=spot.end_line, blob=blob)

    def _quote(self, file: FileDiff, side: Side, lines: range) -> str:
        if file.has_secret_name:
            return ""
        whole = self.lines(file, side) or shown_lines(file, side)
        if _holds_password(file, "\n".join(whole)):
            return ""
        start, quoted = max(0, lines[0] - 1 - _SECRET_REACH), lines[:QUOTED_LINES]
        around = redact("\n".join(whole[start : quoted[-1] + _SECRET_REACH])).split("\n")
        return "\n".join(map(_quoted, around[quoted[0] - 1 - start : quoted[-1] - start]))

    def _put(self, subject: Subject, comment: Comment) -> None:
        self._comments(subject).put(comment.id, comment._asdict())

    def _comments(self, subject: Subject) -> Shelf:
        return self._workspace.shelf(f"comments/{subject.key}")

    def _viewed(self, subject: Subject, commit: str) -> Shelf:
        return self._workspace.shelf(f"viewed/{subject.key}@{commit}")


def _viewed_mark(file: FileDiff) -> dict[str, str]:
    return {"version": version_of(file)}


def _wording(text: str) -> str:
    return redact(clean(text).strip())


def _quoted(line: str) -> str:
    return clean(line[:_QUOTED_WIDTH].replace("\r", ""))


def _is_removed(file: FileDiff, lines: range) -> bool:
    hunks = (hunk for hunk in file.hunks if hunk.old_start < lines.stop)
    return any(line.sign == "-" and line.old in lines for hunk in hunks for line in hunk.lines())


def _holding_secrets(diff: Diff) -> list[str]:
    texts = ((file, "\n".join(shown_lines(file, "new"))) for file in diff.files)
    return [
        file.path
        for file, text in texts
        if is_secret_file(file.path) or redact(text) != text or _holds_password(file, text)
    ]


def _holds_password(file: FileDiff, text: str) -> bool:
    """A short one cannot be told from a word elsewhere in its file, so it is not just blanked."""
    from apm_tui.core.checks.passwords import holds_password

    return any(holds_password(path, text) for path in {file.path, file.old_path})
