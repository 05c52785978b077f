"""One repository at one moment: its branches, its base, and what has landed there."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from apm_tui.core.errors import Failure
from apm_tui.core.model import Repository, Snapshot, Task
from apm_tui.core.work import Commit, Mark, Part
from apm_tui.system.git import history
from apm_tui.system.git.history import Logged
from apm_tui.system.git.repository import Branch, Move
from apm_tui.system.git.runner import tracks
from apm_tui.system.git.store import Store

_USUAL_BASES = ("main", "master")
_RARER_BASES = ("develop", "dev", "trunk")
_MAINLINE_COMMITS = 5000


class Landing(NamedTuple):
    """The commit of the base branch that brought some work in."""

    commit: Logged
    base: str
    head: str
    before: int  # the place in the mainline where the base stood until then


class Site:
    def __init__(self, store: Store, branches: dict[str, Branch], snapshot: Snapshot) -> None:
        self.store = store
        self.repo = store.repo
        self.branches = branches
        self.base = self._base(snapshot.repositories)

    def branch(self, name: str) -> Branch | None:
        return self.branches.get(name.removeprefix("refs/heads/"))

    @property
    def tracks_workspace(self) -> bool:
        """False for a repository that the workspace merely lies in, such as one for a home folder."""
        return not self.repo.inner or tracks(self.repo.top, self.repo.inner)

    @cached_property
    def main_branch(self) -> Branch | None:
        """What the main directory is on; None when it is detached."""
        for branch in self.branches.values():
            if branch.checkout == self.repo.top:
                return branch
        if name := self.repo.head_name():
            nothing = self.store.nothing
            return self.branch(name) or Branch(name, nothing, self.store.tree_of(nothing), self.repo.top)
        return None

    def _base(self, rows: Sequence[Repository]) -> Branch:
        folders = {self.repo.name.casefold(), self.repo.top.name.casefold()}
        own = [row for row in rows if row.name.removeprefix("./").strip("/").casefold() in folders]
        # A row that is no folder's name is a label, and may be for any repository.
        labels = [row for row in rows if self.repo.name == "." or len(rows) == 1]
        default = self.branch("origin/HEAD")
        names = [*(row.base_branch for row in own or labels), *_USUAL_BASES]
        names += [default.target.removeprefix("origin/") if default else "", *_RARER_BASES]
        for name in names:
            if found := self.branch(name) or self.branch(f"origin/{name}"):
                return found
        # With no base by any name, whatever the main directory is on stands for it.
        if self.main_branch:
            return self.main_branch
        raise Failure(f"No base branch was found in {self.repo.top.name}: the Tracker names none that exists")

    @cached_property
    def base_tips(self) -> list[str]:
        """A branch may be cut from the remote's base, which can be ahead of the local one."""
        remote = self.branch(f"origin/{self.base.name}")
        return [self.base.commit, *([remote.commit] if remote else [])]

    @cached_property
    def mainline(self) -> list[Logged]:
        """The base branch's own commits, newest first."""
        return history.log(self.store, "--first-parent", f"-{_MAINLINE_COMMITS}", self.base.commit)

    @cached_property
    def places(self) -> dict[str, int]:
        """How far back in the mainline each commit is."""
        return {commit.id: place for place, commit in enumerate(self.mainline)}

    def in_base(self, commit: str) -> bool:
        return any(history.contains(self.store, tip, commit) for tip in self.base_tips)

    def part(self, branch: str, base: str, head: str, tree: str = "", merged: bool = False) -> Part:
        """Its mark has no content yet: that costs a whole patch, which `status` can do without."""
        logged = history.log(self.store, "--no-merges", head, f"^{base}") if head != base else []
        commits = tuple(Commit(commit.id, commit.subject, commit.time) for commit in reversed(logged))
        mark = Mark(self.repo.name, branch, base, head, tree or self.store.tree_of(head), "")
        return Part(mark, self.base.name, commits=commits, merged=merged)

    def reopened(self, marks: Sequence[Mark]) -> Part | None:
        """The first of these that shows a change and whose objects are still there."""
        at_hand = self.store.sizes({name for mark in marks for name in (mark.base, mark.head, mark.tree)})
        for mark in marks:
            if mark.base in at_hand and mark.head in at_hand:
                tree = mark.tree if mark.tree in at_hand else self.store.tree_of(mark.head)
                if tree != self.store.tree_of(mark.base):
                    merged = not self.branch(mark.branch) or self.in_base(mark.head)
                    part = self.part(mark.branch, mark.base, mark.head, tree, merged)
                    return part._replace(mark=mark) if tree == mark.tree else part
        return None

    def landing_of(self, head: str) -> Landing | None:
        """The merge commit that brought this commit in; None for a fast-forward, too."""
        if head in self.places or not history.contains(self.store, self.base.commit, head):
            return None
        after = self.store.ids("rev-list", "--ancestry-path", f"{head}..{self.base.commit}")
        place = max((self.places[commit] for commit in after if commit in self.places), default=None)
        return None if place is None else self._landing(self.mainline[place], head)

    def landing_named(self, branch: str) -> Landing | None:
        """The latest merge that names the branch as what it merges."""
        name = rf"(?<!into )(?<!into ')(?<![\w./-])(from [\w.-]+/|origin/)?{re.escape(branch)}(?![\w/-]|\.\w)"
        return self._landing_like(branch, name)

    def landing_for(self, task: Task) -> Landing | None:
        """The latest merge that names the Task, by its number or by its whole title."""
        title = r"[\W_]+".join(re.findall(r"[^\W_]+", task.title))
        number = rf"\btask[ -]{re.escape(task.id)}(?![\w-]|\.\d)"
        return self._landing_like(
            "", rf"(?i){number}|(/|: ){title}('|$| into )" if title else f"(?i){number}"
        )

    def _landing_like(self, needle: str, pattern: str) -> Landing | None:
        for commit in self.mainline:
            if len(commit.parents) == 2 and needle in commit.subject and re.search(pattern, commit.subject):
                return self._landing(commit, commit.parents[1])
            if (move := self._merges.get(commit.id)) and re.search(pattern, move.reason):
                if commit.parents[1:] and commit.parents[0] == move.old:
                    return self._landing(commit, commit.parents[1])
                return Landing(commit, move.old, commit.id, self.places[move.old])
        return None

    @cached_property
    def _merges(self) -> dict[str, Move]:
        """The base's reflog names the branch of a fast-forward, and of a merge whose subject does not."""
        return {
            move.new: move._replace(reason=f"Merge branch '{named[1]}'")
            for move in self.repo.reflog(self.base)
            if (named := re.match(r"merge (\S+): ", move.reason)) and move.old in self.places
        }

    def _landing(self, commit: Logged, head: str) -> Landing:
        base = history.fork_point(self.store, head, *commit.parents[:1])
        return Landing(commit, base, head, self.places[commit.id] + 1)
