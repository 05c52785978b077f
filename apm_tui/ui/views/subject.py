"""One Task, message or Stage over the whole window."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from apm_tui.core.wording import task_name
from apm_tui.ui.kit.page import Page, TextPage
from apm_tui.ui.kit.paint import GAP, shortened
from apm_tui.ui.kit.view import Panel
from apm_tui.ui.views.evidence.host import EvidenceHost

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard


class SubjectView(EvidenceHost):
    def __init__(self, app: "Dashboard", subject_id: str) -> None:
        super().__init__(app)
        self._id = subject_id
        self._gone = TextPage([[(f" {subject_id} is no longer there.", "muted")]])
        self.update()

    def update(self) -> None:
        opening = not self.tabs
        self.follow(self._id)
        if self.tabs and opening:
            self.tabs.focus_on(self._gone)

    def own_page(self) -> Page:
        return self._gone

    def stacked(self, width: int) -> bool:
        return False

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        if not self.tabs:
            return [Panel(self._gone)]
        subject = self.tabs.subject
        first, *rest = self.tabs.panels(width)
        is_task = not subject.stage and subject.id.startswith("task/")
        name = shortened(task_name(subject.tasks[0]) if is_task else subject.title, max(6, width // 3 - 12))
        return [first._replace(title=[*first.title, GAP, (name, "bold")]), *rest]

    def hints(self) -> Sequence[str]:
        return super().hints() or ("back",)

    def do_back(self) -> None:
        self.app.pop()
