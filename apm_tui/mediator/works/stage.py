"""A Stage's whole change, as it landed on the base branch."""

from collections.abc import Sequence
from typing import NamedTuple

from apm_tui.core.model import Snapshot, Stage, Task
from apm_tui.core.text import listed
from apm_tui.core.work import Mark, Part, Work
from apm_tui.mediator.works.finder import with_files
from apm_tui.mediator.works.leftovers import Leftovers
from apm_tui.mediator.works.records import Records
from apm_tui.mediator.works.site import Site


class Span(NamedTuple):
    """Places in the mainline, which count back from its tip."""

    start: int
    end: int | None  # None where nothing shows which commit ended it


def stage_work(
    sites: Sequence[Site], snapshot: Snapshot, stage: Stage, records: Records, leftovers: Leftovers
) -> Work:
    order = [each.id for each in snapshot.stages]
    place = order.index(stage.id) if stage.id in order else len(order)
    later_stages = {*order[place + 1 :]}
    tasks = [task for task in snapshot.tasks if task.stage == stage.id]
    later = [task for task in snapshot.tasks if task.stage in later_stages and task.status == "done"]
    parts, traced, open_ended = [], set[str](), False
    for site in sites:
        spans = _spans(site, tasks, records)
        if not (spans or (site.repo.expected and site.tracks_workspace)):
            continue
        traced |= spans.keys()
        start = max((span.start for span in spans.values()), default=0)
        end = 0
        if spans and later:
            ends = [span.end for span in spans.values() if span.end is not None]
            if len(ends) == len(spans):
                end = min(ends)
            else:
                following = _spans(site, [task for task in later if task.stage == later[0].stage], records)
                end = min(start, max((span.start for span in following.values()), default=0))
                open_ended |= not following
        parts.append(_part(site, start, end, leftovers))
    word = snapshot.stage_word
    untraced = [task.id for task in tasks if task.id not in traced and task.status == "done"]
    missing = ""
    if not traced:
        missing = f"Where this {word} began is not known: no record or merge of its Tasks was found"
    elif untraced:
        missing = (
            f"No record or merge of Task {listed(untraced)} was found, so this may not be all the change"
        )
    elif open_ended:
        missing = f"Where this {word} ended is not known, so later work may be included"
    return Work(tuple(parts), missing=missing)


def _part(site: Site, start: int, end: int, leftovers: Leftovers) -> Part:
    base = site.base
    first = site.mainline[start].id if start < len(site.mainline) else site.store.nothing
    part = site.part(base.name, first, site.mainline[end].id, base.tree, merged=True)
    checked_out = with_files(site, base, part, leftovers)
    if checked_out.mark.tree == base.tree:
        part = checked_out
    return part._replace(until=part.mark.head) if end else part


def _spans(site: Site, tasks: Sequence[Task], records: Records) -> dict[str, Span]:
    marks: dict[str, list[Mark]] = {task.id: [] for task in tasks}
    for record in records.of(list(marks)):
        for task_id in marks.keys() & record.tasks:
            marks[task_id] += [mark for mark in record.marks if mark.repository == site.repo.name]
    spans = {task.id: _span(site, task, marks[task.id]) for task in tasks}
    return {task_id: span for task_id, span in spans.items() if span}


def _span(site: Site, task: Task, marks: Sequence[Mark]) -> Span | None:
    places = site.places
    worked = [mark for mark in marks if mark.head != mark.base]
    if worked and worked[0].head in places and worked[0].base in places:  # a fast-forward
        return Span(places[worked[0].base], places[worked[0].head])
    names = {task.work.branch, *(mark.branch for mark in marks)} - {"", site.base.name}
    landings = [site.landing_of(mark.head) for mark in worked[:1]]
    if task.status == "done":
        landings += map(site.landing_named, names)
        if not any(landings):
            landings.append(site.landing_for(task))
    if found := [landing for landing in landings if landing]:
        return Span(max(one.before for one in found), min(places[one.commit.id] for one in found))
    # After a squash, all that is known is where the branch was cut.
    starts = [places[mark.base] for mark in marks if mark.base in places]
    return Span(starts[0], None) if starts else None
