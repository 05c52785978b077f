"""Finding the work behind a message, a Task or a Stage, keeping it, and telling when it moves.

The git modules are imported where they are used: most runs of `status` need none of them.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from apm_tui.core.errors import WORK_ERRORS, Failure
from apm_tui.core.work import Mark, Part, Subject, Work
from apm_tui.mediator.works.diffs import Diffs
from apm_tui.mediator.works.records import Records, references
from apm_tui.mediator.works.signs import Watched, differs, sign_since
from apm_tui.mediator.works.stores import Stores
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.together import ahead, together

if TYPE_CHECKING:
    from apm_tui.mediator.works.finder import Finder
    from apm_tui.mediator.works.leftovers import Leftovers
    from apm_tui.mediator.works.site import Site
    from apm_tui.system.git.repository import Branch, Repo


class Works:
    """Any thread may call."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._records = Records(workspace)
        self._stores = Stores(workspace)
        self._watched = Watched()
        self.diffs = Diffs(workspace, self._stores)

    def locate(self, subject: Subject) -> Work:
        """The work as it is now. Never raises: `Work.missing` says what stood in the way."""
        try:
            if remotes := [ref.remote for ref in references(subject) if ref.remote]:
                return Work(remote=remotes[0])
            work = self._find(subject, self._sites())
            parts = [
                part._replace(mark=part.mark._replace(content=self.diffs.content(part)))
                for part in work.parts
            ]
            self._watched.put(
                subject.key, [(self._stores.named(part.mark.repository), part) for part in parts]
            )
        except WORK_ERRORS as error:
            return Work(missing=str(error))
        return work._replace(parts=tuple(parts))

    def conflicts(self, work: Work) -> list[str] | None:
        """The files that will not merge into the base; None where that cannot be told."""
        from apm_tui.system.git.history import merge

        conflicts: list[str] = []
        try:
            for part in (part for part in work.parts if not part.merged):
                site, mark = self._site(part.mark.repository), part.mark
                if mark.base == site.base.commit:
                    continue
                if not (
                    merged := merge(site.store, site.base.commit, site.store.commit(mark.tree, mark.head))
                ):
                    return None
                conflicts += map(site.repo.shown, merged.conflicts)
        except Failure:
            return None
        return conflicts if work.parts else None

    def remember(self, subject: Subject, work: Work) -> None:
        if not work.shared:
            self._records.remember(subject, work.marks)

    def keep(self, subject: Subject, work: Work, leave_out: Collection[str] = ()) -> None:
        """Remember it, and copy what reopens it. Files in `leave_out` are never copied."""
        from apm_tui.system.git import overwritten
        from apm_tui.system.git.copies import objects_to_keep

        overwritten.prune()
        self.remember(subject, work)
        for mark in work.marks:
            site = self._site(mark.repository)
            self._stores.keep(site.store, objects_to_keep(site.store, mark, site.base.commit, leave_out))

    def changed_since(self, subject: Subject, marks: Sequence[Mark]) -> bool:
        """Whether the agent has altered the work that was decided on."""
        if subject.stage or not marks:
            return False
        try:
            sites = self._sites()
            parts = self._find(subject, sites).parts
            return any(
                differs(sites[part.mark.repository], part, marks, self.diffs.content) for part in parts
            )
        except WORK_ERRORS:
            return False

    def were_edited(self, located: Sequence[tuple[Subject, Work]]) -> bool:
        """Whether a checkout holds other files than when its work was located, or can no longer be read."""
        # An open diff and the Inbox usually hold the same work, which is then read once.
        in_place = {
            (subject.id, subject.key, _trees(work)): subject
            for subject, work in located
            if any(part.directory for part in work.parts)
        }
        try:
            sites = self._sites() if in_place else {}
            return any(
                _trees(self._find(subject, sites)) != trees for (*_, trees), subject in in_place.items()
            )
        except WORK_ERRORS:
            return True

    def signs_of_work(self, prompts: Sequence[tuple[Subject, float]]) -> list[str]:
        """For each, words for commits or edits on its own branch after that time; empty if there are none."""
        sites: dict[str, Site] = {}
        with suppress(*WORK_ERRORS):
            sites = self._sites() if any(references(subject) for subject, _ in prompts) else {}

        def sign(subject: Subject, since: float) -> str:
            with suppress(*WORK_ERRORS):
                if sites and references(subject):
                    parts = self._finder(subject).on_branches([*sites.values()])
                    return sign_since([(sites[part.mark.repository].repo, part) for part in parts], since)
            return ""

        return together([partial(sign, *prompt) for prompt in prompts])

    @contextmanager
    def checkout(self, part: Part, command: str = "") -> Iterator[Path]:
        """A directory that holds the part's tree, for a gate to run in."""
        from apm_tui.system.git.copies import temporary_checkout

        site, leftovers = self._site(part.mark.repository), self._leftovers()
        if place := _in_place(site, part):
            top, branch = place
            before = leftovers.contents(site.store, top, branch)
            if before.tree == part.mark.tree:
                with leftovers.recording(site.store, top, branch, before, command):
                    yield top / site.repo.inner
                return
        with temporary_checkout(site.store, part.mark) as directory:
            yield directory

    def tree_after_run(self, part: Part) -> str:
        """What the part's directory holds now, unless its branch has moved meanwhile."""
        site = self._site(part.mark.repository)
        place = _in_place(site, part)
        if not place or place[1].commit != part.mark.head:
            return part.mark.tree
        return self._leftovers().contents(site.store, *place).tree

    def watched_files(self) -> list[Path]:
        """Files whose stat moves when a branch or some located work does. Starts no process."""
        refs = [path for repo in self._stores.repositories() for path in repo.ref_files()]
        return list(dict.fromkeys(refs + self._watched.files()))

    def close(self) -> None:
        self._stores.close()
        self.diffs.forget()

    def _find(self, subject: Subject, sites: dict[str, "Site"]) -> Work:
        from apm_tui.mediator.works.shared import is_shared, shared_work
        from apm_tui.mediator.works.stage import stage_work

        if not sites:
            return Work(missing="There is no git repository here")
        snapshot, places = self._workspace.snapshot, [*sites.values()]
        if subject.stage:
            work = stage_work(places, snapshot, subject.stage, self._records, self._leftovers())
        else:
            work = self._finder(subject).find(places)
        return (is_shared(snapshot, subject, work) and shared_work(places, self._leftovers())) or work

    def _finder(self, subject: Subject) -> "Finder":
        from apm_tui.mediator.works.finder import Finder

        workspace = self._workspace
        return Finder(workspace.root, workspace.snapshot, subject, self._records, self._leftovers())

    def _leftovers(self) -> "Leftovers":
        from apm_tui.mediator.works.leftovers import Leftovers

        return Leftovers(self._workspace)

    def _sites(self) -> dict[str, "Site"]:
        """A clone that merely lies in the workspace may be unreadable without hiding the project's work."""
        sites, failure = {}, None
        for repo in self._stores.repositories():
            try:
                sites[repo.name] = self._site_of(repo)
            except Failure as error:
                if repo.expected and not repo.inner:
                    raise
                failure = error
        if failure and not sites:
            raise failure
        return sites

    def _site(self, repository: str) -> "Site":
        return self._site_of(self._stores.repository(repository))

    def _site_of(self, repo: "Repo") -> "Site":
        branches = ahead(repo.branches)
        from apm_tui.mediator.works.site import Site

        return Site(self._stores.of(repo), branches(), self._workspace.snapshot)


def _trees(work: Work) -> tuple[str, ...]:
    return tuple(mark.tree for mark in work.marks)


def _in_place(site: "Site", part: Part) -> "tuple[Path, Branch] | None":
    """The checkout that the part was read from, while it is still on that branch."""
    branch = site.branch(part.mark.branch) or site.main_branch
    if part.directory and branch and (top := branch.checkout) and top / site.repo.inner == part.directory:
        return top, branch
    return None
