"""What changed in the Spec, the Plan or the Rules. Looking at it is what marks it as seen."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from apm_tui.core.diff import Diff
from apm_tui.core.model import MANAGER, Command, Document, Route
from apm_tui.system.templates import render
from apm_tui.ui.flows.handing import hand_over
from apm_tui.ui.views.evidence.preview import Preview
from apm_tui.ui.views.reader import ReaderView

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard


async def open_changes(app: "Dashboard", document: Document) -> None:
    diff = await app.wait_for(partial(app.mediator.history.take_changes, document), "Comparing")
    app.live.edited = [other for other in app.live.edited if other != document]
    if diff.files:
        app.push(ScopeView(app, document, diff))


class ScopeView(ReaderView):
    def __init__(self, app: "Dashboard", document: Document, diff: Diff) -> None:
        super().__init__(app, f"{document.title}: changed since you last looked", Preview(app, diff).page)
        self._app = app
        self._document = document

    def hints(self) -> Sequence[str]:
        return "approve", "bounce", *super().hints()

    def do_approve(self) -> None:
        self._app.pop()
        self._app.say(f"The change to the {self._document.title} stands; nobody needs telling", "pass")

    async def do_bounce(self) -> None:
        app, title, draft = self._app, self._document.title, f"scope {self._document.path}"
        if words := await app.dialogs.ask(f"What should change in the {title}?", draft=draft, needed=True):
            route = Route(MANAGER, render("scope-objection", document=title, words=words))
            if await hand_over(app, Command("scope", f"Object to the {title}", route)):
                await app.forget_draft(draft)
                app.pop()
