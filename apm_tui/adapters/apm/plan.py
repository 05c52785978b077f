"""The Plan: its Workers, Stages and Tasks, as headings, table rows or bullets."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.ids import after_task_word, check_count, id_key, leading_id, stage_of
from apm_tui.adapters.apm.markdown import (
    continuation,
    fields,
    heading,
    is_bullet,
    plain,
    prose_lines,
    undecorated,
)
from apm_tui.adapters.apm.names import agent_slugs, identity, is_nothing
from apm_tui.adapters.apm.stage_labels import StageLabel, stage_label, stage_number
from apm_tui.adapters.apm.tables import FIRST, Row, Tables, agent_cell
from apm_tui.adapters.apm.task_headings import is_withdrawn, split_agent
from apm_tui.adapters.apm.vocabulary import role

# Where a Task is written twice, the fuller form defines it.
_BULLET, _ROW, _HEADING = range(3)
_BELOW_HEADINGS = 7
_LONGEST_TEMPLATE = 2000
_OWN_SECTIONS = ("objective", "output", "validation", "dependencies")  # even at their Task's own level
_DEFINING_COLUMNS = ("title", "description", "objective", "agent", "owner", "dependencies")


class PlanTask(NamedTuple):
    id: str
    stage: str
    title: str
    agents: tuple[str, ...]
    dependencies: str  # as written
    has_validation: bool
    brief: str
    line: int
    withdrawn: bool
    is_history: bool  # a bullet left from an earlier Plan, of which nothing more is expected


class Plan(NamedTuple):
    title: str | None = None
    stages: Mapping[str, str] = {}  # names by id
    tasks: tuple[PlanTask, ...] = ()
    workers: Mapping[str, str] = {}  # domains by slug
    aliases: Mapping[str, str] = {}  # slugs by other names, such as `w1`
    counts: Mapping[str, tuple[int, int]] = {}  # the Stages table's number of Tasks, and its line
    twice: tuple[tuple[str, int], ...] = ()  # ids that head two different Tasks, and the second's line
    is_long: bool = False  # more than a template, so it ought to have Tasks


class _Draft(NamedTuple):
    id: str
    stage: str
    title: str
    form: int
    level: int
    start: int
    fields: Row


def parse_plan(text: str) -> Plan:
    return _Reader(text).plan()


def project_title(keys: frontmatter.Keys) -> str | None:
    title = keys.get("title", "")
    return None if is_nothing(title) else title


class _Reader:
    def __init__(self, text: str) -> None:
        self.front = frontmatter.split(text)
        self.written = self.front.body.split("\n")
        self.lines = prose_lines(self.front.body)
        self.stages: dict[str, str] = {}
        self.phases: dict[str, str] = {}
        self.workers: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.counts: dict[str, tuple[int, int]] = {}
        self.drafts: list[_Draft] = []
        self.ends: dict[int, int] = {}
        self.stage = ""
        self.stage_level = 0
        self.task: _Draft | None = None
        self.indents: dict[str, int] = {}

    def plan(self) -> Plan:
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
        chosen, twice = self._chosen()
        known = {identity(name) for name in (*self.workers, *self.aliases)}
        tasks = tuple(self._task(draft, known) for draft in chosen)
        return Plan(
            project_title(self.front.keys),
            self.stages or self.phases,
            tasks,
            self.workers,
            self.aliases,
            self.counts,
            twice,
            len(self.front.body) > _LONGEST_TEMPLATE,
        )

    def _heading(self, place: int, level: int, text: str) -> None:
        text = plain(text)
        bare = undecorated(text)
        task, title = leading_id(bare, self.stage)
        # A bare number heads a Task only inside its own Stage: elsewhere it numbers a section.
        if task and (not bare[0].isdigit() or stage_of(task, self.stage) == self.stage):
            above = self.task if self.task and self.task.level < level else None
            if not above or (above.id != task and not bare[0].isdigit()):
                self._open(_Draft(task, self.stage, title, _HEADING, level, place, {}))
        elif self.task and self.task.level < level + (role(text) in _OWN_SECTIONS) and not stage_label(text):
            if known := role(text):
                self.task.fields.setdefault(known, continuation(self.lines, place, 0))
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
        if self.task and self.task.form == _HEADING:
            for known, value in fields(self.lines[place]):
                self.task.fields.setdefault(known, value)
            return
        task, title = _row_task(row, self.stage)
        if "stage" in row and row["stage"] == row[FIRST] and "title" in row and "dependencies" not in row:
            self._stage_row(place, row)
        elif task and not row.keys().isdisjoint(_DEFINING_COLUMNS):
            title = title or plain(row.get("title") or row.get("description") or row.get("objective", ""))
            self._add(_Draft(task, self.stage, title, _ROW, 0, place, row))
        elif not task and not self.stage and row.keys().isdisjoint(("stage", "phase", "task")):
            self._worker_row(row)

    def _stage_row(self, place: int, row: Row) -> None:
        if stage := stage_number(row["stage"]):
            self.stages.setdefault(stage, plain(row["title"]))
            if (count := row.get("task", "")).isdecimal() and len(count) < 7:
                self.counts[stage] = (int(count), self._line(place))

    def _worker_row(self, row: Row) -> None:
        name = row.get("agent") or (row.get("title", "") if "alias" in row or "id" in row else "")
        names = agent_slugs(name or row.get("alias", ""))
        others = agent_slugs(row.get("alias") or row.get("id", ""))
        if names and others and not re.fullmatch(r"[a-z]{0,2}-?[0-9]+", others[0]):
            names, others = others, names
        for worker in names[:1]:
            self.workers.setdefault(worker, plain(row.get("domain", "")))
            self.aliases.update(dict.fromkeys(others, worker))

    def _text(self, place: int, line: str) -> None:
        if line.startswith("**") or not self.task or self.task.form == _BULLET:
            self._definition(place, line)
        if self.task and self.task.start != place:
            for known, value in fields(line):
                indent = len(line) - len(line.lstrip())
                if indent < self.indents.get(known, 99):
                    self.indents[known] = indent
                    more = (
                        continuation(self.lines, place, indent)
                        if known == "dependencies" or not value
                        else ""
                    )
                    self.task.fields[known] = f"{value}\n{more}".strip()

    def _definition(self, place: int, line: str) -> None:
        """A bold line that stands for a heading, or a bullet that stands for a Task."""
        if self.task and self.task.level < _BELOW_HEADINGS:
            return
        text = undecorated(plain(line))
        if line.startswith("**") and line.rstrip(" :").endswith("**") and (label := stage_label(text)):
            self._close(place)
            self._stage(label, _BELOW_HEADINGS)
        elif self.stage and (line.startswith("**") or (is_bullet(line) and not line[0].isspace())):
            task, title = leading_id(text)
            if task and after_task_word(text) is not None and stage_of(task, self.stage) == self.stage:
                self._open(_Draft(task, self.stage, title, _BULLET, _BELOW_HEADINGS, place, {}))

    def _open(self, draft: _Draft) -> None:
        self._close(draft.start)
        self.task, self.indents = draft, {}
        self._add(draft)

    def _add(self, draft: _Draft) -> None:
        self.drafts.append(draft)
        check_count(len(self.drafts), self._line(draft.start))

    def _close(self, place: int) -> None:
        if self.task:
            self.ends[self.task.start] = place
        self.task = None

    def _chosen(self) -> tuple[list[_Draft], tuple[tuple[str, int], ...]]:
        chosen: dict[str, _Draft] = {}
        twice = []
        has_headings = any(draft.form == _HEADING for draft in self.drafts)
        for draft in self.drafts:
            if draft.form == _ROW and has_headings and not draft.stage:
                continue  # a table of remarks
            if draft.form == _BULLET and not draft.fields and is_withdrawn(draft.title):
                continue
            before = chosen.setdefault(id_key(draft.id), draft)
            if before is draft:
                continue
            if before.form == draft.form == _HEADING and before.title != draft.title and draft.fields:
                twice.append((draft.id, self._line(draft.start)))
            if _fullness(draft) > _fullness(before) or (
                draft.fields and _fullness(draft) == _fullness(before)
            ):
                chosen[id_key(draft.id)] = draft
        return list(chosen.values()), tuple(twice)

    def _task(self, draft: _Draft, known: set[str]) -> PlanTask:
        named = draft.fields if draft.form == _ROW else draft.fields | {"domain": ""}
        agents = agent_slugs(agent_cell(named).partition("\n")[0])
        title = draft.title.lstrip(":：.-–— \t")
        if draft.form != _ROW:
            title, agents = split_agent(title, agents, known)
            brief = "\n".join(self.written[draft.start : self.ends[draft.start]]).strip().removesuffix("---")
        else:
            told = (
                (name, cell) for name, cell in draft.fields.items() if name not in (FIRST, "status", "id")
            )
            brief = "\n".join(f"- **{name.title()}:** {cell}" for name, cell in reversed(list(told)) if cell)
        is_history = draft.form == _BULLET and not draft.fields
        if is_history and title.startswith("("):
            title = title[1:].partition(")")[0]
        return PlanTask(
            draft.id,
            stage_of(draft.id, draft.stage),
            title,
            tuple(self.aliases.get(agent, agent) for agent in agents),
            draft.fields.get("dependencies", ""),
            bool(draft.fields.get("validation")),
            brief.strip(),
            self._line(draft.start),
            self.lines[draft.start].lstrip("# ").startswith("~~") or is_withdrawn(draft.title),
            is_history,
        )

    def _line(self, place: int) -> int:
        return self.front.offset + place + 1


def _row_task(row: Row, stage: str) -> tuple[str, str]:
    """A row's Task id and title, from its ID and Task columns."""
    named = plain(row.get("task", ""))
    if "id" in row and (task := leading_id(plain(row["id"]), stage, loose=bool(stage))[0]):
        return leading_id(named) if leading_id(named)[0] else (task, named)
    return leading_id(named, stage, loose=bool(stage))


def _fullness(draft: _Draft) -> tuple[int, bool, bool]:
    return draft.form, "dependencies" in draft.fields, draft.stage == stage_of(draft.id, draft.stage)
