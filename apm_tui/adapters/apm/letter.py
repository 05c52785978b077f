"""What one bus file says, before it is set against the project."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.ids import after_task_word, leading_id, leading_ids, mentions, unpadded
from apm_tui.adapters.apm.markdown import (
    Section,
    field,
    fields,
    first_fields,
    plain,
    prose_lines,
    sections,
    undecorated,
)
from apm_tui.adapters.apm.memory import log_name
from apm_tui.adapters.apm.names import agent_slugs, is_nothing, ref
from apm_tui.adapters.apm.stage_labels import stage_number
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import role, words
from apm_tui.core.model import MANAGER, USER, WorkRef
from apm_tui.core.text import digest

_IDLE = (
    r"(?i)\W{0,9}(?:there (?:is|are) |you have |you are |currently |(?:this )?bus (?:is )?)?"
    r"(?:no (?:(?:open|active|pending|current|new|further|more|outstanding) ){0,3}"
    r"(?:task|assignment|report|message|work|handoff)s?"
    r"(?= ?[^\w ]|$| (?:is|are|for|at|yet|right|now|assigned|pending|dispatched|queued|currently|until)\b)"
    r"|nothing (?:to do|to report|assigned|pending)|sit tight|(?:a?wait(?:ing)?) (?:for )?(?:the |your |a )?"
    r"(?:next |new )?(?:task|assignment|dispatch)(?!s? [0-9])|"
    r"(?:idle|empty|cleared|(?:on )?stand(?:ing)? ?by)"
    r"(?= ?[^\w ]|$| until| by| for)|(?:sin|sem|nenhuma|ninguna) (?:tarea|tarefa)|keine aufgabe"
    r"|aucune tâche|暂无任务|无任务|タスクなし)"
)
_FOLLOW_UP = r"(?i)follow.?up|\bretry\b|seguimiento|acompanhamento|后续|跟进|フォローアップ"
_SUCCESSION = r"(?i)handoff-[0-9]|handoff (?:prompt|log)|tak(?:e|ing) over|incoming|outgoing|instance [0-9]"
# In a heading, an id after one of these words is the message's own.
_ANNOUNCING = ("report", "prompt", "dispatch", "log", "batch", "up", "assignment")
_LONGEST_NOTICE = 2000


class Item(NamedTuple):
    task: str
    status: str = ""
    log_path: str = ""


class Letter(NamedTuple):
    items: tuple[Item, ...]
    stage: str
    status: str
    addressee: str | None
    heading: str
    body: str
    work: WorkRef
    revision: str
    idle: bool  # it only says that there is nothing to say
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
    declared = declared or _items(_by_role(front.keys), stage)
    is_batch = "batch" in heading.lower() or front.keys.get("batch", "").lower() == "true"
    headed = (
        _headed(heading, parts, stage, is_batch) if not declared or (is_batch and not front.tasks) else []
    )
    named = {item.task for item in declared}
    items = declared + [item for item in headed if item.task not in named]
    items = items or _mentioned(keys, lines, parts, stage)
    items = _completed(items, keys, lines, parts)
    return Letter(
        tuple({item.task: item for item in items}.values()),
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
        _is_idle(keys, bool(declared), lines, parts),
        bool(re.search(_FOLLOW_UP, " ".join([heading[:200], *(item.log_path for item in items[:9])]))),
        "status" in front.keys and not re.search(_SUCCESSION, text),
    )


def _by_role(keys: frontmatter.Keys) -> frontmatter.Keys:
    return {role(name) or name: value for name, value in reversed(keys.items()) if value} | {
        name: value for name, value in keys.items() if value and role(name) == name
    }


def header_keys(front: frontmatter.Front, lines: Sequence[str], parts: Sequence[Section]) -> frontmatter.Keys:
    """The frontmatter, over the `**Status:** Done` lines at the top and a Status section."""
    end = next((part.start for part in parts[1:] if part.level > 1), len(lines))
    told = first_fields(lines[: min(end, 40)])
    for part in parts:
        if "status" not in told and part.level <= 2:
            told |= {name: value for name, value in fields(part.title) if name == "status"}
            if role(part.title) == "status":
                told["status"] = next(filter(str.strip, lines[part.start + 1 : part.end]), "")
    keys = told | _by_role(front.keys)
    return keys | {"status": status} if (status := _status(keys)) else keys


def _status(keys: frontmatter.Keys) -> str:
    return keys.get("status") or keys.get("result", "")


def _items(told: frontmatter.Keys, stage: str) -> list[Item]:
    told = _by_role(told)
    stage = stage_number(told.get("stage", "")) or stage
    written = undecorated(plain(told.get("task") or told.get("id") or told.get("task_ids", "")))
    log_path = _path(told.get("log", ""))
    # `01-02`, as in a log's name, is Task 1.2.
    as_in_log = log_name(f"task-{written}.md") if written.startswith("0") else None
    ids = [as_in_log.task] if as_in_log else leading_ids(written, stage, loose=True)[0]
    if len(ids) == 1 and stage and re.fullmatch(r"[0-9,+& ]+", written):
        ids = [f"{stage}.{unpadded(number)}" for number in words(written)]
    if (not ids or (ids[0].isdigit() and len(ids) == 1)) and (named := log_name(log_path.rpartition("/")[2])):
        ids = [named.task]
    return [Item(task, _status(told), log_path) for task in ids]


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
        filled.append(Item(item.task, item.status or _status(told) or _status(keys), log_path))
    return filled


def _path(value: str) -> str:
    """The path of `path`, `[text](path)` or either with a remark."""
    found = re.search(r"\]\(([^()]+)\)|`([^`]+)`", value[:1000])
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


def _is_idle(keys: frontmatter.Keys, declared: bool, lines: Sequence[str], parts: Sequence[Section]) -> bool:
    """A real message that passed for a notice would be lost, so any sign of work outweighs idle words."""
    labels = [part.title for part in parts] + [field(line)[0] or line for line in lines[:60]]
    if any(role(label) in ("objective", "validation", "output") for label in labels):
        return False
    status = meaning(keys.get("status", ""))
    if status == "idle":
        return True
    if declared or status in ("success", "partial", "failed") or sum(map(len, lines)) > _LONGEST_NOTICE:
        return False
    title = parts[0].title if parts else ""
    said = [line for line in lines if words(line) and not line.startswith("#")]
    # A file that is headed as the bus itself holds a message only if it goes on to give one.
    as_bus = "bus" in words(title)[:3] and not mentions(title)
    if not said and not keys:
        return as_bus or not title or bool(re.match(_IDLE, title))
    if as_bus:
        clauses = [clause for line in (title, *said) for clause in re.split(r"[.:;,(—–] ?| - | and ", line)]
    elif mentions(title) or status == "complete" or "handoff" in title.lower() or sum(map(len, said)) > 400:
        clauses = []
    else:
        opening = next((line for line in said if not role(field(line)[0])), "")
        clauses = [*re.split(r"[:(—–]| - ", title), keys.get("status", ""), keys.get("task", ""), opening]
    return any(re.match(_IDLE, plain(clause)) for clause in clauses)
