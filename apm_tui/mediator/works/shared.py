"""The main directory's uncommitted work, for systems whose subagents all work there at once."""

from collections.abc import Sequence

from apm_tui.core.model import MANAGER, USER, Snapshot
from apm_tui.core.work import Subject, Work
from apm_tui.mediator.works.finder import with_files
from apm_tui.mediator.works.leftovers import Leftovers
from apm_tui.mediator.works.records import references
from apm_tui.mediator.works.site import Site


def is_shared(snapshot: Snapshot, subject: Subject, found: Work) -> bool:
    """`found` is what could be tied to the subject alone."""
    # Where the user can address no agent but the coordinator, the others are its subagents.
    subagents = snapshot.commands and all(one.agent in (None, MANAGER) for one in snapshot.commands)
    if references(subject) or not (subagents or {task.agent for task in subject.tasks} == {USER}):
        return False
    asked = subject.message is not None and subject.message.kind == "decision"
    statuses = {task.status for task in subject.tasks}
    if snapshot.repositories:  # its Tasks get branches as a rule
        return not found.parts and (asked or not statuses.isdisjoint(("active", "failed")))
    landed = any(part.merged and part.commits for part in found.parts)
    return not landed and (asked or not statuses <= {"ready", "waiting", "planned"})


def shared_work(sites: Sequence[Site], leftovers: Leftovers) -> Work | None:
    parts = [
        with_files(site, branch, site.part(branch.name, branch.commit, branch.commit, branch.tree), leftovers)
        for site in sites
        if (branch := site.main_branch) and site.tracks_workspace
    ]
    parts = [part for part in parts if part.uncommitted] or parts[:1]
    if not parts:
        return None
    if parts[0].uncommitted:
        return Work(
            tuple(parts),
            missing="Not one Task's alone: all that is uncommitted in the main directory",
            shared=True,
        )
    return Work(tuple(parts), missing="Nothing is uncommitted in the shared main directory", shared=True)
