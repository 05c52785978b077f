"""Which branch, in which repository, holds the work of a message or a Task."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from apm_tui.core.model import Snapshot, Task, WorkRef
from apm_tui.core.text import listed
from apm_tui.core.work import Mark, Part, Subject, Work
from apm_tui.mediator.works.branch import branch_part, gone_part
from apm_tui.mediator.works.leftovers import Leftovers
from apm_tui.mediator.works.records import Records, references
from apm_tui.mediator.works.site import Site
from apm_tui.system.git import history
from apm_tui.system.git.repository import Branch

_UNNAMED = "No branch is named for this work"


def with_files(site: Site, branch: Branch, part: Part, leftovers: Leftovers) -> Part:
    """The part with whatever is uncommitted in the branch's checkout, if it has one."""
    if not branch.checkout:
        return part
    contents = leftovers.contents(site.store, branch.checkout, branch)
    directory = branch.checkout / site.repo.inner
    return part._replace(
        mark=part.mark._replace(tree=contents.tree),
        directory=directory if directory.is_dir() else None,
        uncommitted=tuple(map(site.repo.shown, contents.uncommitted)),
        left_by_runs=tuple(map(site.repo.shown, sorted(contents.left))),
    )


class Finder:
    def __init__(
        self, root: Path, snapshot: Snapshot, subject: Subject, records: Records, leftovers: Leftovers
    ) -> None:
        self._root = root
        self._snapshot = snapshot
        self._subject = subject
        self._records = records
        self._leftovers = leftovers
        self._ids = [task.id for task in subject.tasks]
        self._refs = references(subject)
        self._done = bool(subject.tasks) and all(task.status == "done" for task in subject.tasks)
        self._other_tasks = [task for task in snapshot.tasks if task.id not in self._ids]

    def find(self, sites: Sequence[Site]) -> Work:
        if parts := self.on_branches(sites):
            return Work(tuple(parts))
        named = [ref.branch for ref in self._refs if ref.branch]
        if not self._done and named and all(name in {site.base.name for site in sites} for name in named):
            return self._in_main_directories(sites)
        parts = [part for site in sites if (part := self._past(site, named))]
        if any(named or self._done or part.mark.branch != part.base_branch for part in parts):
            return Work(tuple(parts))
        if named and (self._done or self._is("report")):
            return Work(missing=f"Branch {named[0]} does not exist, and no record or merge of it was found")
        if named:
            return Work(missing=f"Branch {named[0]} has not been created yet")
        if self._refs:
            return Work(missing=f"{self._refs[0].worktree} is not a worktree that is on a branch")
        if self._done:
            return Work(missing=f"{_UNNAMED}, and no record or merge of it was found")
        work = self._in_main_directories(sites)
        return Work(tuple(parts)) if parts and not work.parts else work

    def on_branches(self, sites: Sequence[Site]) -> list[Part]:
        """The work on branches that are named for it and exist. Beside them, shares merged already."""
        for names in self._names(sites):
            live = {site: self._live(site, names) for site in sites}
            if any(live.values()):
                parts: list[Part | None] = []
                for site, branches in live.items():
                    parts += [self._part(site, branch) for branch in branches]
                    if not branches:
                        parts.append(self._past(site, names))
                return list(filter(None, parts))
        return []

    def _names(self, sites: Sequence[Site]) -> list[list[str]]:
        """Sets of branch names, the best attested first."""
        message = self._subject.message.work if self._subject.message else WorkRef()
        of_tasks = [task.work for task in self._subject.tasks]
        # In a batch, the Tracker may know of branches that the message does not mention.
        first = [message, *of_tasks] if len(of_tasks) > 1 else [message]
        names = [[self._name(sites, ref) for ref in refs] for refs in (first, of_tasks)]
        if not (self._done or any(ref.branch for ref in self._refs)):
            names.append([mark.branch for mark in self._past_marks[:1] if mark.branch not in self._claimed])
        return [list(dict.fromkeys(filter(None, each))) for each in names]

    def _name(self, sites: Sequence[Site], ref: WorkRef) -> str:
        if ref.worktree and not any(site.branch(ref.branch) for site in sites):
            for site in sites:
                for branch in site.branches.values():
                    # The main directory is everybody's, and a worktree may have passed to another Task.
                    own = branch.checkout != site.repo.top and branch.name not in self._claimed
                    if own and branch.checkout in (self._folder(ref), site.repo.top / ref.worktree):
                        return branch.name
        return ref.branch

    def _live(self, site: Site, names: Sequence[str]) -> list[Branch]:
        found = [site.branch(name) or self._unlisted(site, name) for name in names]
        # Two Tasks can use one branch name, each in a repository of its own.
        theirs = {
            self._folder(task.work)
            for task in self._other_tasks
            if task.work.branch in names and task.work.worktree
        }
        ours = {self._folder(ref) for ref in self._refs if ref.worktree}
        foreign = theirs - ours if ours else set()
        return [
            each for each in found if each and each.name != site.base.name and each.checkout not in foreign
        ]

    def _folder(self, ref: WorkRef) -> Path:
        return (self._root / ref.worktree.replace("\\", "/")).resolve()

    def _unlisted(self, site: Site, name: str) -> Branch | None:
        """A branch with no commit yet, or one that an outside agent pushed."""
        if not self._done and (pushed := site.branch(f"origin/{name}")) and not site.in_base(pushed.commit):
            return pushed
        return site.main_branch if site.main_branch and site.main_branch.name == name else None

    def _part(self, site: Site, branch: Branch) -> Part:
        marks = self._marks(site, branch.name)
        sharing = [task for task in self._other_tasks if task.work.branch == branch.name]
        passed_on = self._done and any(task.status != "done" for task in sharing)
        if passed_on and (part := site.reopened(marks)):
            return part
        earlier = partial(self._ends_of_earlier_tasks, site, branch, sharing)
        part = branch_part(site, branch, marks, self._claimed, earlier)
        return with_files(site, branch, part, self._leftovers)

    def _past(self, site: Site, names: Sequence[str]) -> Part | None:
        marks = [mark for mark in self._past_marks if mark.repository == site.repo.name]
        name = next(iter(names), marks[0].branch if marks else "")
        marks = [mark for mark in marks if mark.branch == name]
        if not (self._done or self._is("report")):
            # A merge under this name may be an older Task's, since this one has not reported.
            return site.reopened(marks)
        done = self._subject.tasks if self._done else ()
        return gone_part(site, "" if name == site.base.name else name, marks, done)

    def _in_main_directories(self, sites: Sequence[Site]) -> Work:
        """Where nothing names a branch, the main directory is this Task's if it can be nobody else's."""
        begun = any(task.status in ("active", "failed") for task in self._subject.tasks)
        if not (begun or (self._ids and self._is("report"))):
            return Work(missing=f"{_UNNAMED}, and it has not begun" if self._ids else "No Task is named here")
        bases = {"", *(site.base.name for site in sites)}
        rivals = [
            task.id
            for task in self._other_tasks
            if task.status == "active" and task.work.branch in bases and not task.work.worktree
        ]
        if rivals:
            return Work(missing=f"{_UNNAMED}, and it cannot be told from that of Task {listed(rivals)}")
        parts = [part for site in sites if (part := self._in_main_directory(site))]
        if changed := [part for part in parts if part.commits or part.uncommitted]:
            return Work(tuple(changed))
        reason = "holds no change that can be tied to it" if parts else "is not on a branch of its own"
        return Work(tuple(parts), missing=f"{_UNNAMED}, and the main directory {reason}")

    def _in_main_directory(self, site: Site) -> Part | None:
        branch = site.main_branch
        if not branch or not site.tracks_workspace:
            return None
        if branch.name != site.base.name:
            if branch.name in self._claimed:
                return None
            part = self._part(site, branch)
            return None if part.merged else part
        # On the base itself, commits count from when we first saw the Task under way.
        start = next((mark.base for mark in self._marks(site, branch.name)), branch.commit)
        if start != branch.commit and not self._alone_since(site, branch, start):
            start = branch.commit
        part = site.part(branch.name, start, branch.commit, branch.tree)
        return with_files(site, branch, part, self._leftovers)

    def _alone_since(self, site: Site, branch: Branch, start: str) -> bool:
        if not history.contains(site.store, branch.commit, start):
            return False
        commits = history.log(site.store, branch.commit, f"^{start}")
        others = [record for record in self._records.everything() if {*record.tasks}.isdisjoint(self._ids)]
        theirs = {mark.head for record in others for mark in record.marks if mark.head != mark.base}
        return not any(len(commit.parents) > 1 or commit.id in theirs for commit in commits)

    def _ends_of_earlier_tasks(self, site: Site, branch: Branch, sharing: Sequence[Task]) -> list[str]:
        """Tasks that share a branch may be one batch, so there only a decision shows where one ended."""
        needed = {dep for task in self._subject.tasks for dep in task.deps}
        finished = {
            task.id for task in (sharing if self._refs else self._other_tasks) if task.status == "done"
        }
        finished = set() if self._done else finished
        wanted = (needed | finished).difference(self._ids)
        records = self._records.of([*wanted]) if self._refs else self._records.everything()
        return [
            mark.head
            for record in records
            if {*record.tasks}.isdisjoint(self._ids)
            for mark in record.marks
            if mark.repository == site.repo.name and mark.head != mark.base
            if (
                finished >= {*record.tasks} and (record.decided or not self._refs)
                if mark.branch == branch.name
                else not needed.isdisjoint(record.tasks)
            )
        ]

    def _marks(self, site: Site, name: str) -> list[Mark]:
        return [mark for mark in self._past_marks if (mark.repository, mark.branch) == (site.repo.name, name)]

    def _is(self, kind: str) -> bool:
        return self._subject.message is not None and self._subject.message.kind == kind

    @cached_property
    def _past_marks(self) -> list[Mark]:
        return [mark for record in self._records.of(self._ids) for mark in record.marks]

    @cached_property
    def _claimed(self) -> dict[str, bool]:
        """The other Tasks' branches, each with whether its Task comes before this one."""
        claimed, before = {}, True
        needed = {dep for task in self._subject.tasks for dep in task.deps}
        for task in self._snapshot.tasks:
            if task.id in self._ids:
                before = False
            elif task.work.branch:
                claimed[task.work.branch] = task.id in needed or (
                    before and {*task.deps}.isdisjoint(self._ids)
                )
        for message in self._snapshot.messages:
            if message.work.branch and message.tasks and {*message.tasks}.isdisjoint(self._ids):
                claimed.setdefault(message.work.branch, not needed.isdisjoint(message.tasks))
        return claimed
