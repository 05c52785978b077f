"""The Tracker: Task rows, closed Stages, Workers, repositories and notes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.ids import check_count, id_key, leading_ids, stage_of
from apm_tui.adapters.apm.markdown import (
    fields,
    heading,
    is_bullet,
    plain,
    undecorated,
    unstruck,
)
from apm_tui.adapters.apm.names import agent_slugs, ref
from apm_tui.adapters.apm.plan import project_title
from apm_tui.adapters.apm.stage_labels import (
    StageLabel,
    StageLine,
    current_lines,
    label_status,
    says_complete,
    stage_label,
    stage_number,
)
from apm_tui.adapters.apm.statuses import is_only_a_status, meaning, task_status
from apm_tui.adapters.apm.tables import FIRST, Row, Tables, agent_cell
from apm_tui.adapters.apm.vocabulary import role, words
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import Repository, TaskStatus, WorkRef

_TEMPLATE_COLUMNS = ("task", "status", "agent", "branch")
_UNSTARTED = (
    *("uninitiali", "not initiali", "not initiated", "not started"),
    *("não inici", "nao inici", "sin inici", "未初始化"),
)
_REMARK = r" (?:(?!status)[a-z]|Review|Note|Plan|Dispatch|Verif|Gate|Merge)"
_A_TIME = r"(?i)true$|(?:[a-z]{3,9},? ){0,2}[0-9]{1,4}(?:[-/., 年]|[0-9]{4}|$)"
_PAST = frozenset(("history", "historical", "snapshot", "archive", "archived", "superseded", "previous"))
_LONGEST_LABEL = 200


class TrackerRow(NamedTuple):
    id: str
    stage: str
    title: str
    status: TaskStatus
    label: str
    agents: tuple[str, ...]
    work: WorkRef
    line: int


class Worker(NamedTuple):
    instance: int
    unstarted: bool


class Tracker(NamedTuple):
    title: str | None = None
    completed_at: str = ""
    has_frontmatter: bool = True  # 1.1 has none, and so no `completed_at`
    rows: Mapping[str, TrackerRow] = {}  # by id_key
    stages: Mapping[str, StageLine] = {}
    workers: Mapping[str, Worker] = {}
    repositories: tuple[Repository, ...] = ()
    notes: str = ""
    agent_column: str = ""  # `agent`, `domain` in Auto, or `owner` in Semi
    contradicted: tuple[TrackerRow, ...] = ()  # rows that a later row of the same Task overrules


def parse_tracker(text: str) -> Tracker:
    return _Reader(text).tracker()


def repository_of(row: Row) -> Repository | None:
    base = ref(row.get("base") or row.get("branch", ""))
    return Repository(plain(row.get("repository", row[FIRST])), base) if base else None


class _Reader:
    def __init__(self, text: str) -> None:
        self.front = frontmatter.split(text)
        self.lines = prose_lines(self.front.body)
        self.rows: dict[str, TrackerRow] = {}
        self.ranks: dict[str, tuple[bool, ...]] = {}
        self.contradicted: list[TrackerRow] = []
        self.rounds: dict[int, dict[str, StageLine]] = {}  # Stage lines by their Plan's number, or 0
        self.round, self.round_level = 0, 0  # under a heading such as `### Phase 2`
        self.phases: dict[str, StageLine] = {}
        self.summary: dict[str, StageLine] = {}
        self.noted: dict[str, StageLine] = {}  # under Notes or History, so any other line outweighs it
        self.workers: dict[str, Worker] = {}
        self.repositories: list[Repository] = []
        self.agent_column = ""
        self.stage = ""
        self.awaited: StageLabel | None = None  # a Stage whose status may be on the next line
        self.notes_level = 0
        self.past_level = 0  # under a heading such as `## History`

    def tracker(self) -> Tracker:
        tables = Tables(self.lines, _TEMPLATE_COLUMNS)
        notes = []
        for place, (line, written) in enumerate(zip(self.lines, self.front.body.split("\n"), strict=True)):
            if line.strip():
                self._read(place, line, tables)
            if self.notes_level:
                notes.append(written)
        stages = self.noted | (current_lines(self.rounds) or self.phases)
        for stage, summed in self.summary.items():
            if stage not in stages or stages[stage].complete is None:
                stages[stage] = summed
        completed_at = self.front.keys.get("completed_at", "")
        return Tracker(
            project_title(self.front.keys),
            completed_at if completed_at and re.match(_A_TIME, completed_at) else "",
            bool(self.front.keys),
            self.rows,
            stages,
            self.workers,
            tuple(self.repositories),
            "\n".join(notes).strip() if any(map(str.strip, notes[1:])) else "",
            self.agent_column,
            tuple(self.contradicted),
        )

    def _read(self, place: int, line: str, tables: Tables) -> None:
        awaited, self.awaited = self.awaited, None
        level, title = heading(line)
        label = None if line[0] == "|" else stage_label(line)
        if level:
            if level <= self.past_level:
                self.past_level = 0
            if not self.past_level and level > 1 and not label and _PAST.intersection(words(title)[:2]):
                self.past_level = level
            if level <= self.notes_level:
                self.notes_level = 0
            if not self.notes_level and role(title) == "notes":
                self.notes_level = level
            self.stage = "" if level <= 2 else self.stage
        if level and label and label.is_phase and label.ids[0].isdigit():
            self.round, self.round_level = int(label.ids[0]), level
        elif 0 < level <= self.round_level:
            self.round, self.round_level = 0, 0
        if label and (not self.notes_level or self._heads_table(place)):
            if level or "**" in line[:8] or label.rest.lstrip()[:1] in tuple(":：(-–—"):
                self._stage(place, label)
        elif label:
            if line.startswith("**") and label.rest.startswith(":**") and label_status(label.rest):
                self.noted[label.ids[0]] = StageLine(True, "", self._line(place))
        elif (row := tables.row(place)) is not None:
            self._row(place, row)
        elif not level and not self.notes_level:
            self._text(place, line, awaited)

    def _heads_table(self, place: int) -> bool:
        """Notes talk about Stages. Only a Stage with a table was appended below them."""
        following = next(filter(str.strip, self.lines[place + 1 : place + 3]), "")
        return following.startswith("|") and not is_bullet(self.lines[place])

    def _stage(self, place: int, label: StageLabel, complete: bool | None = None) -> None:
        known = self.phases if label.is_phase else self.rounds.setdefault(label.round or self.round, {})
        known = self.noted if self.past_level and not (label.is_phase or label.round or self.round) else known
        complete = label_status(label.rest) if complete is None else complete
        # `**Stage 2 review:** done` is about something else.
        remark = label.rest.startswith(" ") and re.match(_REMARK, label.rest) and not meaning(label.rest)
        for stage in label.ids:
            if remark:
                known.setdefault(stage, StageLine(None, "", self._line(place)))
            elif complete is not None or stage not in known:
                known[stage] = StageLine(complete, label.name[:_LONGEST_LABEL], self._line(place))
        self.stage = label.ids[-1]
        self.awaited = label if complete is None else None

    def _text(self, place: int, line: str, awaited: StageLabel | None) -> None:
        told = dict(fields(line))
        if "base" in told and (base := ref(told["base"])) and not self.repositories:
            self.repositories.append(Repository("", base))
        elif awaited and ("status" in told or is_only_a_status(re.split(r"[(—–.]| - ", line)[0])):
            self._stage(place, awaited._replace(rest=""), says_complete(told.get("status", line)))
        elif self.stage and is_bullet(line):
            self._bullet(place, line)

    def _bullet(self, place: int, line: str) -> None:
        """`- 2.1: Done (api-agent)` in place of a table."""
        ids, rest = leading_ids(undecorated(plain(line)))
        parts = [part.strip() for part in re.split(r"[:–—()|]| - ", rest[:400])]
        status = "Done" if "[x]" in line[:8].lower() else next(filter(is_only_a_status, parts), "")
        if len(ids) == 1 and status and stage_of(ids[0], self.stage) == self.stage:
            self._keep(place, ids[0], "", {"status": status}, ())

    def _row(self, place: int, row: Row) -> None:
        if not row:
            return
        first = row[FIRST]
        if (row.get("repository") == first or "base" in row) and "task" not in row:
            self.repositories += filter(None, [repository_of(row)])
        elif first == row.get("agent") and ("instance" in row or "task" not in row):
            self._worker(row)
        elif first == row.get("stage", row.get("phase")) and not self._is_task_row(row):
            if (stage := stage_number(first)) and "status" in row and not self.notes_level:
                self.summary[stage] = StageLine(says_complete(row["status"]), "", self._line(place))
        elif "status" in row:
            self._task_row(place, row)

    def _is_task_row(self, row: Row) -> bool:
        """In a table that opens with the Stage, a Tasks column of counts or ranges makes a summary."""
        ids, _ = leading_ids(plain(row.get("id") or row.get("task", "")))
        return len(ids) == 1 or ("task" in row and "title" not in row and bool(agent_cell(row)))

    def _task_row(self, place: int, row: Row) -> None:
        stage = stage_number(row["stage"]) if "stage" in row else self.stage
        cells = [undecorated(plain(row[name])) for name in ("id", "task") if name in row]
        unheaded = not cells
        cells = cells or [plain(row[FIRST])]
        loose = bool(stage and agent_cell(row)) and not unheaded
        found = [leading_ids(cell, stage) for cell in cells]
        ids, rest = next((one for one in found if one[0]), None) or leading_ids(cells[0], stage, loose=loose)
        if not ids and (label := stage_label(row[FIRST])) and not self.notes_level:
            self._stage(place, label, says_complete(row["status"]))
        if not ids or (unheaded and rest) or (self.notes_level and not agent_cell(row)):
            return
        self.agent_column = self.agent_column or next(filter(row.get, ("agent", "owner", "domain")), "")
        title = plain(row.get("title", "")) or (cells[1] if len(cells) > 1 else rest.strip(" :-–—+*"))
        # `2.1+` and `2.1 (follow-up)` never overwrite 2.1, nor does a table of something else.
        about_tasks = not unheaded and row[FIRST] != row.get("agent")
        current = not (self.notes_level or self.past_level)
        rank = (current, about_tasks, bool(agent_cell(row)), not rest, len(ids) == 1)
        for task in ids:
            self._keep(place, task, title, row, rank)

    def _keep(self, place: int, task: str, title: str, row: Row, rank: tuple[bool, ...]) -> None:
        key = id_key(task)
        before = self.rows.get(key)
        if before and (rank < self.ranks[key] or (rank == self.ranks[key] and not all(rank))):
            return
        status = plain(unstruck(row["status"][:1000]) or row["status"])
        was_current = self.ranks.get(key, ())[:1] != (False,)
        self.ranks[key] = rank
        self.rows[key] = kept = TrackerRow(
            task,
            stage_of(task, self.stage),
            title,
            task_status(status),
            status[:_LONGEST_LABEL],
            agent_slugs(agent_cell(row)),
            WorkRef(ref(row.get("branch", "")), ref(row.get("worktree", ""))),
            self._line(place),
        )
        check_count(len(self.rows) + len(self.contradicted), kept.line)
        if before and was_current and before.status != kept.status:
            self.contradicted.append(before)

    def _worker(self, row: Row) -> None:
        number = re.match(r"[0-9]{1,4}", plain(row.get("instance", "")))
        said = " ".join(cell[:60] for cell in row.values()).lower().replace("not yet ", "not ")
        unstarted = any(phrase in said for phrase in _UNSTARTED)
        for name in agent_slugs(row["agent"])[:1]:
            instance = max(int(number[0]) if number else 0, self.workers.get(name, Worker(0, False)).instance)
            self.workers[name] = Worker(instance, unstarted)

    def _line(self, place: int) -> int:
        return self.front.offset + place + 1
