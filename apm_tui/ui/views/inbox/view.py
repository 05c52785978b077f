"""The queue, and beside it the evidence for whatever is selected."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.board import Item
from apm_tui.core.model import Document
from apm_tui.core.text import plural
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import ListPage, Page, TextPage
from apm_tui.ui.kit.paint import GAP, Row
from apm_tui.ui.kit.view import Panel
from apm_tui.ui.views import agents, overview
from apm_tui.ui.views.evidence.host import EvidenceHost
from apm_tui.ui.views.inbox import rows
from apm_tui.ui.views.inbox.rows import Entry

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

_TASKS_IN_FLIGHT = 50


class InboxView(EvidenceHost):
    def __init__(self, app: "Dashboard") -> None:
        super().__init__(app)
        self._list: ListPage[Entry] = ListPage(lambda entry: entry.key, partial(rows.draw, app))
        self._other = TextPage()
        self._order: list[str] = []
        self._built: tuple[object, ...] = ()
        self._other_for: tuple[object, ...] = ()

    def own_page(self) -> Page:
        return self._list

    def detail_page(self) -> Page:
        return self.tabs.page() if self.tabs else self._other

    def update(self) -> None:
        live = self.app.live
        sources = (self.app.board, live.presence, live.edited, live.health)
        if sources == self._built:
            return
        self._built, before = sources, self._list.selected
        self._list.set_items([*self._entries()])
        after = self._list.selected
        # The next message takes the place of one that is gone; the overview had no other place to be.
        if not before or not after or before.key != after.key:
            self._list.move(-len(self._list.items))
        self.moved()

    def decided(self) -> None:
        self.update()
        self._list.move(-len(self._list.items))
        self.moved()
        if self.tabs:
            self.tabs.focused = False

    def moved(self) -> None:
        entry = self._list.selected
        self.follow(entry.name if entry and entry.kind in ("message", "task") else None)

    def agent(self) -> str | None:
        entry = self._list.selected
        return entry.name if entry and entry.kind == "agent" else None

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        self.update()
        self._list.focused = not self.inside
        stacked = self.stacked(width)
        size = (
            min(len(self._list.items), max(3, height // 3)) if stacked else min(50, max(36, width * 2 // 7))
        )
        waiting = self.app.live.waiting
        title: Row = [("Needs you", "bold"), (f" {waiting}" * bool(waiting), "warn bold")]
        queue = Panel(self._list, title, size, not self.inside)
        if self.tabs:
            return [queue, *self.tabs.panels(0 if stacked else width - size)]
        return [queue, self._other_panel()]

    def hints(self) -> Sequence[str]:
        entry = self._list.selected
        if self.tabs:
            return super().hints()
        if entry and entry.kind == "agent":
            purposes = {command.id for command in self.app.board.snapshot.commands}
            upkeep = [name for name in ("handoff", "recover") if f"{name}/{entry.name}" in purposes]
            return ["bind", *["jump"] * bool(agents.pane_of(self.app, entry.name)), *upkeep]
        if entry and entry.kind != "overview":
            return ("open",)
        step, anyone = wording.next_step(self.app.board), agents.reachable(self.app)
        return ["next_step"] * bool(step.route) + ["bind"] * bool(anyone) + ["find"]

    async def do_open(self) -> None:
        entry = self._list.selected
        if entry and entry.kind == "edit":
            from apm_tui.ui.views.scope import open_changes

            await open_changes(self.app, self._edited(entry))
        elif entry and entry.kind == "problems":
            await self.app.run_named("problems")
        elif entry and entry.kind == "agent":
            await self.app.run_named("jump" if agents.pane_of(self.app, entry.name) else "bind")
        elif entry and entry.kind == "overview":
            await self.app.run_named("next_step")
        else:
            await super().do_open()

    def _edited(self, entry: Entry) -> Document:
        return next(document for document in self.app.live.edited if document.path == entry.name)

    def _entries(self) -> Iterator[Entry]:
        board, live = self.app.board, self.app.live
        waiting = [_message(item) for item in self._in_order(board.pending)]
        waiting += [
            Entry(
                "edit", one.path, [("± ", "warn"), (f"{one.title} changed", "bold"), GAP, ("scope ", "muted")]
            )
            for one in live.edited
        ]
        calling = [*live.asking, *live.to_bind_again]
        waiting += map(self._agent, calling)
        calm = (
            [("? ", "special"), ("Not all could be read", "")]
            if board.unreadable
            else [("✓ ", "good"), ("Nothing waits for you", "")]
        )
        yield from waiting or [Entry("overview", "empty", calm)]
        yield from _section("Held", [_message(item) for item in board.items if item.state == "held"])
        flying = [
            _message(item)
            for item in board.items
            if item.state in ("approved", "working", "bounced") and not _settled(item)
        ]
        active = [
            task for task in board.snapshot.tasks if task.status == "active" and not board.item_about(task.id)
        ]
        for task in active[:_TASKS_IN_FLIGHT]:
            row = [
                marks.spaced(marks.STATUS["active"]),
                (wording.task_name(task), ""),
                GAP,
                (f"{wording.short_slug(task.agent or '')} ", "muted"),
            ]
            flying.append(Entry("task", f"task/{task.id}", row))
        yield from _section("In flight", flying)
        others = [slug for slug in agents.reachable(self.app) if slug not in calling]
        yield from _section("Agents", [*map(self._agent, others)])
        project = [Entry("overview", "project", [("≡ ", "accent"), ("Overview", "")])] * bool(waiting)
        if problems := overview.problems(self.app):
            words = plural(len(problems), "remark" if problems[0].level == "info" else "Problem")
            project.append(Entry("problems", "", [marks.spaced(marks.LEVEL[problems[0].level]), (words, "")]))
        elif live.health[0] != "live":
            project.append(Entry("problems", "", [marks.spaced(marks.LEVEL["warn"]), ("Polling", "")]))
        yield from _section("Project", project)
        yield from _section(
            "Left on the bus", [_message(item) for item in board.items if item.state == "stale"]
        )

    def _in_order(self, pending: Sequence[Item]) -> list[Item]:
        """Arrivals join the end, so nothing moves under the cursor."""
        by_id = {item.message.id: item for item in pending}
        known = set(self._order)
        kept = [name for name in self._order if name in by_id]
        self._order = kept + [name for name in by_id if name not in known]
        return [by_id[name] for name in self._order]

    def _agent(self, slug: str) -> Entry:
        return Entry("agent", slug, agents.row(self.app, slug))

    def _other_panel(self) -> Panel:
        app, entry = self.app, self._list.selected or Entry("overview")
        titles = {
            "problems": "Problems",
            "agent": entry.name,
            "edit": "Scope",
            "overview": "What happens next",
        }
        if self._other_for != (entry.key, *self._built):
            self._other_for = (entry.key, *self._built)
            if entry.kind == "problems":
                self._other.rows = overview.problem_rows(app)
            elif entry.kind == "agent":
                self._other.rows = agents.page_rows(app, entry.name)
            elif entry.kind == "edit":
                words = (
                    f"{self._edited(entry).title} was edited. Read what changed, then accept it or object."
                )
                self._other.rows = [
                    [(" ", ""), (words, "")],
                    [],
                    [(f" {app.key('open')} ", "accent bold"), ("shows what changed", "muted")],
                ]
            else:
                self._other.rows = overview.overview_rows(app.board, app.key("next_step"))
        return Panel(self._other, [(titles.get(entry.kind, ""), "bold")])


def _message(item: Item) -> Entry:
    return Entry("message", item.message.id, item=item)


def _settled(item: Item) -> bool:
    return item.message.kind == "closure" and item.state == "approved"


def _section(title: str, entries: Sequence[Entry]) -> Sequence[Entry]:
    return [Entry("heading", row=[(title.upper(), "muted bold")]), *entries] if entries else ()
