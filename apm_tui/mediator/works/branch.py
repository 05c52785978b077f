"""Where on a branch one Task's own work begins."""

import re
from collections.abc import Callable, Sequence

from apm_tui.core.model import Task
from apm_tui.core.work import Mark, Part
from apm_tui.mediator.works.site import Site
from apm_tui.system.git import history
from apm_tui.system.git.repository import Branch, Move, merging


def branch_part(
    site: Site,
    branch: Branch,
    marks: Sequence[Mark],
    others: dict[str, bool],
    earlier: Callable[[], Sequence[str]],
) -> Part:
    """The branch's commits.

    `others` holds the other Tasks' branches, each with whether its Task comes before this one.
    `earlier` gives commits at which other Tasks were seen to end, wherever their branches are now.
    """
    store, head, tips = site.store, branch.commit, site.base_tips
    base = history.fork_point(store, head, *tips)
    if base == head and (start := _start_of_merged(site, branch, marks)):
        return site.part(branch.name, start, head, branch.tree, merged=True)
    part = site.part(branch.name, base, head, branch.tree)
    own = {commit.id for commit in part.commits}
    below = [*_stacked_on(site, branch, part, others), *own.intersection(earlier())] if own else []
    # The files of an unfinished merge already hold what it brings in.
    arriving = merging(branch.checkout) if branch.checkout else []
    if below or arriving:
        tip = store.commit(branch.tree, head, *arriving) if arriving else head
        return site.part(branch.name, history.fork_point(store, tip, *tips, *below), head, branch.tree)
    return part


def gone_part(site: Site, name: str, marks: Sequence[Mark], done: Sequence[Task]) -> Part | None:
    """Work whose branch is deleted, or has passed to another Task."""
    part = site.reopened(marks)
    landing = site.landing_named(name) if name else None
    if not (part or landing):
        landing = next(filter(None, map(site.landing_for, done)), None)
    if part and landing:
        # The merge knows better only if the agent went on after we last looked.
        head = part.mark.head
        went_on = head != landing.head and history.contains(site.store, landing.head, head)
        if not went_on or (head != part.mark.base and history.contains(site.store, landing.base, head)):
            return part
    return site.part(name, landing.base, landing.head, merged=True) if landing else part


def _start_of_merged(site: Site, branch: Branch, marks: Sequence[Mark]) -> str:
    """A branch that the base contains is either merged or has no commit yet; then this is empty."""
    for mark in marks:
        if mark.head == branch.commit != mark.base and site.store.sizes([mark.base]):
            return mark.base
    moves = site.repo.reflog(branch)
    if moves and not any(map(_makes_commits, moves)) and not moves[0].reason.endswith(f"/{branch.name}"):
        return ""
    if landing := site.landing_of(branch.commit):
        return landing.base
    start = ""
    for move in reversed(moves):
        if onto := re.match(r"(?:pull|rebase).*\(finish\).* onto ([0-9a-f]+)$", move.reason):
            return onto[1] if onto[1] != branch.commit else ""
        if not _makes_commits(move):
            break
        start = move.old
    return start if start and history.contains(site.store, branch.commit, start) else ""


def _makes_commits(move: Move) -> bool:
    return move.reason.startswith(("commit", "cherry-pick", "revert", "am:"))


def _stacked_on(site: Site, branch: Branch, part: Part, others: dict[str, bool]) -> list[str]:
    """The commits that this branch took from other Tasks' unmerged branches."""
    candidates = [other for name in others if (other := site.branch(name)) and other.name != branch.name]
    store, commits = site.store, {commit.id for commit in part.commits}
    own_moves, moves = site.repo.reflog(branch), {other: site.repo.reflog(other) for other in candidates}
    # The reflog still knows a commit that the other Task has amended since.
    below = [
        move.new for each in moves.values() for move in each if move.new in commits and _makes_commits(move)
    ]
    tips = [other.commit for other in candidates]
    if not tips or commits <= {*store.ids("rev-list", branch.commit, "--not", part.mark.base, *tips)}:
        return below
    own_line = store.ids("rev-list", "--first-parent", branch.commit, f"^{part.mark.base}")
    made_here = {move.new for move in own_moves if _makes_commits(move)}
    for other in candidates:
        for shared in history.merge_bases(store, branch.commit, other.commit):
            if shared not in made_here and (shared not in own_line or others.get(other.name)):
                below.append(shared)
    return below
