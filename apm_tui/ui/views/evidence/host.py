"""What the views that show evidence share: the focus, the tabs and their keys."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from apm_tui.core.errors import Refusal, UsageError
from apm_tui.ui.kit.page import Page
from apm_tui.ui.kit.view import View
from apm_tui.ui.views.evidence.tabs import EvidenceTabs

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard


class EvidenceHost(View):
    def __init__(self, app: "Dashboard") -> None:
        super().__init__(app)
        self.app = app
        self.tabs: EvidenceTabs | None = None

    @abstractmethod
    def own_page(self) -> Page:
        """What the movement keys act on while the focus is outside the evidence."""

    def follow(self, subject_id: str | None) -> None:
        try:
            subject = self.app.board.subject(subject_id) if subject_id else None
        except UsageError:
            subject = None
        if subject and self.tabs and self.tabs.subject.id == subject.id:
            self.tabs.subject = subject
        else:
            self.tabs = EvidenceTabs(self.app, subject) if subject else None

    def subject_id(self) -> str | None:
        return self.tabs.subject.id if self.tabs else None

    def work_on_screen(self) -> str | None:
        return self.tabs.work_on_screen() if self.tabs else None

    @property
    def inside(self) -> bool:
        return bool(self.tabs and self.tabs.focused)

    def main_page(self) -> Page:
        return self.tabs.focused_page() if self.tabs and self.inside else self.own_page()

    def detail_page(self) -> Page:
        return self.tabs.page() if self.tabs else self.own_page()

    def clicked(self, page: Page) -> None:
        if self.tabs and page is self.own_page():
            self.tabs.focused = False
        elif self.tabs:
            self.tabs.focus_on(page)
        self.moved()

    def hints(self) -> Sequence[str]:
        if not self.tabs:
            return ()
        board, subject, adapter = self.app.board, self.tabs.subject, self.app.mediator.workspace.adapter
        item = board.item(subject.message.id) if subject.message else None
        own = not subject.stage and any(adapter.task_commands(task, ()) for task in subject.tasks)
        looking = ["own_task"] * own + ["diff", "tests"] * (
            not item or item.message.kind not in ("task", "handoff")
        )
        if not item or item.state == "stale" or board.snapshot.read_only:
            return ["back"] * self.inside + [*looking, "next_tab"]
        in_chat = item.message.route.chat != "forge"
        if item.state in ("pending", "held"):
            deciding: list[str] = [
                one for one in item.message.verdicts if (one, item.state) != ("approve", "held")
            ]
            rest = ["open", *["approve_note"] * ("approve" in deciding), *["bind"] * in_chat, "zoom"]
        else:
            unsent = item.state == "approved" and item.decision and not item.decision.may_have_arrived
            again = ["approve"] * bool(unsent) + ["approve_copy"] * (item.state != "bounced")
            deciding, rest = [*again, "mark_sent", "requeue"], ["jump"] * in_chat
        return ["back"] * self.inside + [*deciding, *looking, "next_tab", *rest]

    def show_gates(self) -> bool:
        if self.tabs:
            self.tabs.choose("Tests")
        return bool(self.tabs)

    def do_next_tab(self) -> None:
        self._need_tabs().step(1)

    def do_previous_tab(self) -> None:
        self._need_tabs().step(-1)

    async def do_open(self) -> None:
        await self._need_tabs().open()

    def do_back(self) -> None:
        if self.app.zoomed:
            self.app.zoomed = False
        elif self.tabs:
            self.tabs.focused = False

    def _need_tabs(self) -> EvidenceTabs:
        if not self.tabs:
            raise Refusal("Select a message or a Task first")
        return self.tabs
