"""Everything in the Plan that looks like a Worker, a Stage or a Task: headings, table rows and bullets."""

import re
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.ids import after_task_word, check_count, leading_id, leading_ids, stage_of
from apm_tui.adapters.apm.markdown import (
    continuation,
    fields,
    heading,
    is_bullet,
    plain,
    undecorated,
)
from apm_tui.adapters.apm.names import agent_slugs
from apm_tui.adapters.apm.stage_labels import StageLabel, stage_label, stage_number
from apm_tui.adapters.apm.tables import FIRST, SECOND_AGENT, Row, Tables
from apm_tui.adapters.apm.vocabulary import role
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.text import indent_of

# Where a Task is written twice, the fuller form defines it.
BULLET, ROW, HEADING = range(3)
_BELOW_HEADINGS = 7
_OWN_SECTIONS = ("objective", "steps", "output", "validation", "dependencies")  # even at their Task's level
_DEFINING_COLUMNS = ("title", "description", "objective", "agent", "owner", "dependencies")


class Draft(NamedTuple):
    id: str
    stage: str
    title: str
    form: int
    level: int
    start: int
    fields: Row


class Scan:
    """One pass over the lines."""

    def __init__(self, text: str) -> None:
        self.front = frontmatter.split(text)
        self.lines = prose_lines(self.front.body)
        self.stages: dict[str, str] = {}
        self.phases: dict[str, str] = {}
        self.workers: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.counts: dict[str, tuple[int, int]] = {}
        self.drafts: list[Draft] = []
        self.ends: dict[int, int] = {}
        self.stage = ""
        self.stage_level = 0
        self.task: Draft | None = None
        self.indents: dict[str, int] = {}
        self._read()

    def _read(self) -> None:
        tables = Tables(self.lines)
        for place, line in enumerate(self.lines):
            if not line:
                continue
            if "#" in line[:4] and (found := heading(line))[0]:
                self._heading(place, *found)
            elif "|" in line and (row := tables.row(place)) is not None:
                self._row(place, row)
            else:
                self._text(place, line)
        self._close(len(self.lines))

    def _heading(self, place: int, level: int, text: str) -> None:
        text = plain(text)
        bare = undecorated(text)
        task, title = leading_id(bare, self.stage)
        if task and not title.startswith((" ", ":")) and len(leading_ids(bare, self.stage)[0]) > 1:
            self._close(place)  # `Tasks 2.5–2.9` heads a remark
        # A bare number heads a Task only inside its own Stage: elsewhere it numbers a section.
        elif task and (not bare[0].isdigit() or stage_of(task, self.stage) == self.stage):
            above = self.task if self.task and self.task.level < level else None
            if not above or (above.id != task and not bare[0].isdigit()):
                self._open(Draft(task, self.stage, title, HEADING, level, place, {}))
        elif self.task and self.task.level < level + (role(text) in _OWN_SECTIONS) and not stage_label(text):
            if known := role(text):
                self.task.fields.setdefault(known, continuation(self.lines, place, 0, listing=True))
        else:
            self._close(place)
            if label := stage_label(text):
                self._stage(label, level)
            elif level <= self.stage_level:
                self.stage = ""

    def _stage(self, label: StageLabel, level: int) -> None:
        if len(label.ids) > 1 or (label.is_phase and self.stages and self.stage):
            return
        self.stage, self.stage_level = label.ids[0], level
        names = self.phases if label.is_phase else self.stages
        # `Stage 2: Checkout` names the Stage; `Stage 2 notes` does not.
        if not names.get(self.stage) or (label.rest[:1] in ":：" and level < _BELOW_HEADINGS):
            names[self.stage] = label.name

    def _row(self, place: int, row: Row) -> None:
        if not row:
            return
        if self.task and self.task.form == HEADING:
            for known, value in fields(self.lines[place]):
                self.task.fields.setdefault(known, value)
            return
        task, title = _row_task(row, self.stage)
        if "stage" in row and row["stage"] == row[FIRST] and "title" in row and "dependencies" not in row:
            self._stage_row(place, row)
        elif task and not row.keys().isdisjoint(_DEFINING_COLUMNS):
            title = title or plain(row.get("title") or row.get("description") or row.get("objective", ""))
            self._add(Draft(task, self.stage, title, ROW, 0, place, row))
        elif not task and not self.stage and row.keys().isdisjoint(("stage", "phase", "task")):
            self._worker_row(row)

    def _stage_row(self, place: int, row: Row) -> None:
        if stage := stage_number(row["stage"]):
            self.stages.setdefault(stage, plain(row["title"]))
            if (count := row.get("task", "")).isdecimal() and len(count) < 7:
                self.counts[stage] = (int(count), self.line(place))

    def _worker_row(self, row: Row) -> None:
        name = row.get("agent") or (row.get("title", "") if "alias" in row or "id" in row else "")
        names = agent_slugs(name or row.get("alias", ""))
        others = agent_slugs(row.get("alias") or row.get("id", ""))
        if names and others and not _is_code(others[0]):
            names, others = others, names
        elif (
            names
            and _is_code(names[0])
            and (named := agent_slugs(row.get(SECOND_AGENT) or row.get("title", "")))
        ):
            names, others = named, names
        for worker in names[:1]:
            self.workers.setdefault(worker, plain(row.get("domain", "")))
            self.aliases.update(dict.fromkeys(others, worker))

    def _text(self, place: int, line: str) -> None:
        if line.startswith("**") or not self.task or self.task.form == BULLET:
            self._definition(place, line)
        if self.task and self.task.start != place:
            for known, value in fields(line):
                indent = indent_of(line)
                if indent < self.indents.get(known, 99):
                    self.indents[known] = indent
                    if known == "dependencies" or not value:
                        more = continuation(self.lines, place, indent, listing=not value)
                        self.task.fields[known] = f"{value}\n{more}".strip()
                    else:
                        self.task.fields[known] = value

    def _definition(self, place: int, line: str) -> None:
        """A bold line that stands for a heading, or a bullet that stands for a Task."""
        if self.task and self.task.level < _BELOW_HEADINGS:
            return
        text = undecorated(plain(line))
        if line.startswith("**") and line.rstrip(" :").endswith("**") and (label := stage_label(text)):
            self._close(place)
            self._stage(label, _BELOW_HEADINGS)
        elif self.stage and (line.startswith("**") or (is_bullet(line) and not line[0].isspace())):
            ids, title = leading_ids(text) if after_task_word(text) is not None else ([], "")
            if len(ids) == 1 and stage_of(ids[0], self.stage) == self.stage:
                self._open(Draft(ids[0], self.stage, title, BULLET, _BELOW_HEADINGS, place, {}))

    def _open(self, draft: Draft) -> None:
        self._close(draft.start)
        self.task, self.indents = draft, {}
        self._add(draft)

    def _add(self, draft: Draft) -> None:
        self.drafts.append(draft)
        check_count(len(self.drafts), self.line(draft.start))

    def _close(self, place: int) -> None:
        if self.task:
            self.ends[self.task.start] = place
        self.task = None

    def line(self, place: int) -> int:
        return self.front.offset + place + 1


def _row_task(row: Row, stage: str) -> tuple[str, str]:
    """A row's Task id and title, from its ID and Task columns."""
    named = plain(row.get("task", ""))
    if "id" in row and (task := leading_id(plain(row["id"]), stage, loose=bool(stage))[0]):
        return leading_id(named) if leading_id(named)[0] else (task, named)
    return leading_id(named, stage, loose=bool(stage))


def _is_code(name: str) -> bool:
    return name[-1:].isdigit() and bool(re.fullmatch(r"[a-z]{0,2}-?[0-9]+", name))
