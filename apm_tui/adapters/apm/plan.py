"""The Plan: its Workers and Stages, and which of the mentions of a Task defines it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.ids import id_key, stage_of
from apm_tui.adapters.apm.names import agent_slugs, identity, is_nothing
from apm_tui.adapters.apm.plan_scan import BULLET, HEADING, ROW, Draft, Scan
from apm_tui.adapters.apm.tables import FIRST, agent_cell
from apm_tui.adapters.apm.task_headings import is_finished, is_withdrawn, split_agent

_LONGEST_TEMPLATE = 2000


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
    in_phases: bool = False  # it calls its Stages phases


def parse_plan(text: str) -> Plan:
    scan = Scan(text)
    chosen, twice = _chosen(scan)
    known = {identity(name) for name in (*scan.workers, *scan.aliases)}
    written = scan.front.body.split("\n")
    tasks = tuple(_task(scan, draft, known, written) for draft in chosen)
    with_tasks = {task.stage for task in tasks}
    stages = (scan.stages or scan.phases).items()
    return Plan(
        project_title(scan.front.keys),
        {stage: name for stage, name in stages if stage in with_tasks or not is_withdrawn(name)},
        tasks,
        scan.workers,
        scan.aliases,
        scan.counts,
        twice,
        len(scan.front.body) > _LONGEST_TEMPLATE,
        not scan.stages,
    )


def project_title(keys: frontmatter.Keys) -> str | None:
    title = keys.get("title", "")
    return None if is_nothing(title) else title


def _chosen(scan: Scan) -> tuple[list[Draft], tuple[tuple[str, int], ...]]:
    chosen: dict[str, Draft] = {}
    twice = []
    headed = {draft.stage for draft in scan.drafts if draft.form == HEADING}
    for draft in scan.drafts:
        if _is_remark(draft, headed):
            continue
        before = chosen.setdefault(id_key(draft.id), draft)
        if before is draft:
            continue
        if before.form == draft.form == HEADING and before.title != draft.title and draft.fields:
            twice.append((draft.id, scan.line(draft.start)))
        if _fullness(draft) > _fullness(before) or (draft.fields and _fullness(draft) == _fullness(before)):
            chosen[id_key(draft.id)] = draft
    return list(chosen.values()), tuple(twice)


def _is_remark(draft: Draft, headed: set[str]) -> bool:
    """Where Tasks have headings, a bare bullet is a Task only as the record of a finished one."""
    if draft.form == BULLET and not draft.fields:
        return is_withdrawn(draft.title) or (draft.stage in headed and not is_finished(draft.title))
    return draft.form == ROW and bool(headed) and not draft.stage


def _fullness(draft: Draft) -> tuple[int, bool, bool]:
    return draft.form, "dependencies" in draft.fields, draft.stage == stage_of(draft.id, draft.stage)


def _task(scan: Scan, draft: Draft, known: set[str], written: Sequence[str]) -> PlanTask:
    named = draft.fields if draft.form == ROW else draft.fields | {"domain": ""}
    agents = agent_slugs(agent_cell(named).partition("\n")[0])
    title = draft.title.lstrip(":：.-–— \t")
    if draft.form != ROW:
        title, agents = split_agent(title, agents, known)
        brief = "\n".join(written[draft.start : scan.ends[draft.start]]).strip().removesuffix("---")
    else:
        told = ((name, cell) for name, cell in draft.fields.items() if name not in (FIRST, "status", "id"))
        brief = "\n".join(f"- **{name.title()}:** {cell}" for name, cell in reversed(list(told)) if cell)
    is_history = draft.form == BULLET and not draft.fields
    if is_history and title.startswith("("):
        title = title[1:].partition(")")[0]
    return PlanTask(
        draft.id,
        stage_of(draft.id, draft.stage),
        title,
        tuple(scan.aliases.get(agent, agent) for agent in agents),
        draft.fields.get("dependencies", ""),
        bool(draft.fields.get("validation")),
        brief.strip(),
        scan.line(draft.start),
        scan.lines[draft.start].lstrip("# ").startswith("~~") or is_withdrawn(draft.title),
        is_history,
    )
