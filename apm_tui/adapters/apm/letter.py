"""What one bus file says, before it is set against the project."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.header import by_role, header_keys, status_in
from apm_tui.adapters.apm.ids import after_task_word, leading_id, leading_ids, mentions, unpadded
from apm_tui.adapters.apm.markdown import (
    Section,
    first_fields,
    is_bullet,
    plain,
    sections,
    undecorated,
)
from apm_tui.adapters.apm.memory import log_name
from apm_tui.adapters.apm.names import agent_slugs, is_nothing, ref
from apm_tui.adapters.apm.notices import Remark, remark_of, says_idle
from apm_tui.adapters.apm.stage_labels import stage_number
from apm_tui.adapters.apm.statuses import is_only_a_status, meaning
from apm_tui.adapters.apm.tables import Tables
from apm_tui.adapters.apm.vocabulary import role, split_at, words
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import MANAGER, USER, WorkRef
from apm_tui.core.text import digest

_FOLLOW_UP = r"(?i)follow.?up|\bretry\b|seguimiento|acompanhamento|后续|跟进|フォローアップ"
_SUCCESSION = r"(?i)handoff-[0-9]|handoff (?:prompt|log)|tak(?:e|ing) over|incoming|outgoing|instance [0-9]"
# In a heading, an id after one of these words is the message's own.
_ANNOUNCING = ("report", "prompt", "dispatch", "log", "batch", "up", "assignment")


class Item(NamedTuple):
    task: str
    status: str = ""
    log_path: str = ""


class Letter(NamedTuple):
    items: tuple[Item, ...]
    is_labelled: bool  # its Tasks come from keys or headings, and not from a sentence
    stage: str
    status: str
    addressee: str | None
    heading: str
    body: str
    work: WorkRef
    revision: str
    idle: bool  # it only says that there is nothing to say
    remark: Remark | None  # for short free text
    follow_up: bool
    is_note: bool  # as a handoff: it has a status, and nothing for a successor


def parse_letter(text: str) -> Letter | None:
    """None for a cleared file."""
    if not text.strip():
        return None
    front = frontmatter.split(text)
    lines = prose_lines(front.body)
    parts = sections(lines)
    keys = header_keys(front, lines, parts)
    heading = parts[0].title if parts else keys.get("title", "")
    stage = stage_number(keys.get("stage", ""))
    declared = [item for told in front.tasks for item in _items(told, stage)]
    declared = declared or _items(by_role(front.keys), stage)
    is_batch = "batch" in heading.lower() or front.keys.get("batch", "").lower() == "true"
    headed = (
        _headed(heading, parts, stage, is_batch) if not declared or (is_batch and not front.tasks) else []
    )
    named = {item.task for item in declared}
    items = declared + [item for item in headed if item.task not in named]
    listed = _listed(lines, stage) if is_batch or len(items) > 1 else {}
    items = [item._replace(status=item.status or listed.get(item.task, "")) for item in items]
    is_labelled = bool(items or listed or _items(keys, stage))
    items = items or [Item(*pair) for pair in listed.items()] or _mentioned(keys, lines, parts, stage)
    items = _completed(items, keys, lines, parts)
    is_formal = any(item.log_path for item in declared)
    remark = None if is_formal else remark_of(keys, lines, parts)
    return Letter(
        tuple({item.task: item for item in items}.values()),
        is_labelled,
        stage,
        keys.get("status", ""),
        next(
            (
                name
                for name in agent_slugs(keys.get("agent") or keys.get("owner", ""))
                if name not in (MANAGER, USER)
            ),
            None,
        ),
        heading,
        front.body.strip("\n"),
        _work(keys, lines, parts),
        digest(text),
        says_idle(keys, bool(declared), lines, parts, remark),
        remark,
        bool(re.search(_FOLLOW_UP, " ".join([heading[:200], *(item.log_path for item in items[:9])]))),
        "status" in front.keys and not re.search(_SUCCESSION, text),
    )


def _items(told: frontmatter.Keys, stage: str) -> list[Item]:
    told = by_role(told)
    stage = stage_number(told.get("stage", "")) or stage
    written = undecorated(plain(told.get("task") or told.get("id") or told.get("task_ids", "")))
    log_path = _path(told.get("log", ""))
    # `01-02`, as in a log's name, is Task 1.2.
    as_in_log = log_name(f"task-{written}.md") if written.startswith("0") else None
    ids = [as_in_log.task] if as_in_log else leading_ids(written, stage, loose=True)[0]
    if len(ids) == 1 and stage and not written.isdigit() and re.fullmatch(r"[0-9,+& ]+", written):
        ids = [f"{stage}.{unpadded(number)}" for number in words(written)]
    if (not ids or (ids[0].isdigit() and len(ids) == 1)) and (named := log_name(log_path.rpartition("/")[2])):
        ids = [named.task]
    return [Item(task, status_in(told), log_path) for task in ids]


def _headed(heading: str, parts: Sequence[Section], stage: str, is_batch: bool) -> list[Item]:
    """Tasks in the first heading, and those that head the parts of a batch."""
    ids: list[str] = []
    for mention in mentions(heading[:300]):
        before = words(heading[: mention.start()])[-1:]
        if not before or mention[0][0] == "T" or role(before[0]) == "task" or before[0] in _ANNOUNCING:
            ids, _ = leading_ids(heading[mention.start() : 300], stage)
            break
    deepest = 3 if is_batch else 1
    context_end = 0
    for part in parts[1:]:
        if "depend" in part.title.lower() and not leading_id(part.title)[0]:
            context_end = part.end
        elif part.level <= deepest and part.start >= context_end:
            ids += filter(None, [_heading_task(part)])
    return [Item(task) for task in ids]


def _heading_task(part: Section) -> str:
    title = undecorated(part.title)
    task = leading_id(title)[0] if after_task_word(title) is not None else ""
    return task if "." in task else ""


def _mentioned(
    keys: frontmatter.Keys, lines: Sequence[str], parts: Sequence[Section], stage: str
) -> list[Item]:
    """A `**Task:**` or `**Task Log:**` line, the Task Reference, or a text that opens with its Task."""
    if items := _items(keys, stage):
        return items
    starts = [part.start + 1 for part in parts if role(part.title) == "task"]
    for start in (*starts[:1], parts[0].start + 1 if parts and not any(lines[: parts[0].start]) else 0):
        opening = undecorated(plain(next(filter(str.strip, lines[start : start + 4]), "")))
        if after_task_word(opening) is not None and (ids := leading_ids(opening, stage)[0]):
            return [Item(task) for task in ids]
    return []


def _listed(lines: Sequence[str], stage: str) -> dict[str, str]:
    """A batch's statuses by Task, from a table, or from bullets or headings such as `- Task 2.1: Success`."""
    tables, found = Tables(lines), {}
    for place, line in enumerate(lines):
        if row := tables.row(place):
            task, status = leading_id(plain(row.get("id") or row.get("task", "")), stage)[0], status_in(row)
        elif is_bullet(line) or line.startswith("#"):
            task, rest = leading_id(undecorated(plain(line[:400])))
            status = next(filter(is_only_a_status, split_at(rest, *":(),.—–", " - ")), "").strip()
        else:
            continue
        if task and meaning(status) and task not in found:
            found[task] = status
    return found


def _completed(
    items: list[Item], keys: frontmatter.Keys, lines: Sequence[str], parts: Sequence[Section]
) -> list[Item]:
    """Fills in each Task's status and log from its own section, or else from the top of the file."""
    own = {_heading_task(part): part for part in reversed(parts)} if len(items) > 1 else {}
    filled = []
    for item in items:
        part = own.get(item.task)
        below = lines[part.start + 1 : min(part.end, part.start + 12)] if part else ()
        told = first_fields(below)
        log_path = item.log_path or _path(told.get("log", "") if len(items) > 1 else keys.get("log", ""))
        filled.append(Item(item.task, item.status or status_in(told) or status_in(keys), log_path))
    return filled


def _path(value: str) -> str:
    """The path of `path`, `[text](path)` or either with a remark."""
    found = re.search(r"\]\(([^()]+)\)|`([^`]+)`", value[:1000]) if "`" in value or "](" in value else None
    return "" if is_nothing(value) else (found[1] or found[2] if found else value.strip("* "))


def _work(keys: frontmatter.Keys, lines: Sequence[str], parts: Sequence[Section]) -> WorkRef:
    part = next((part for part in parts if role(part.title) == "workspace"), None)
    below = lines[part.start + 1 : part.end][:40] if part else []
    told = first_fields(below) | keys
    text = "\n".join(line[:1000] for line in below)
    branch = re.search(r"(?i)(?<!base )(?:branch|rama|ramo|分支|ブランチ)[*:： ]{0,6}(`[^`\n]+`)", text)
    worktree = re.search(r"\.apm/worktrees/[\w.+-]*\w", f"{told.get('worktree', '')[:1000]} {text}")
    return WorkRef(
        ref(told.get("branch", "")) or ref(branch[1] if branch else ""),
        worktree[0] if worktree else ref(told.get("worktree", "")),
    )
