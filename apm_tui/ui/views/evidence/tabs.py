"""The tabs of evidence about one subject, for any view that has one selected."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.errors import Refusal
from apm_tui.core.verdicts import failing
from apm_tui.core.work import Subject, content_of
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import FAR, Page, TextPage
from apm_tui.ui.kit.paint import Span
from apm_tui.ui.kit.view import Panel
from apm_tui.ui.views.evidence import checks

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence
    from apm_tui.ui.dashboard import Dashboard

_CHECKS_BESIDE_FROM = 96  # columns
_CHECKS_COLUMNS = 38
_PLACES = {"log": "Log", "tests": "Tests", "task": "Task", "message": "Message"}


def _note(text: str) -> Page:
    return TextPage([[(" ", ""), (text, "muted")]])


class EvidenceTabs:
    def __init__(self, app: "Dashboard", subject: Subject) -> None:
        self._app = app
        self.subject = subject
        self.focused = False
        self._chosen = ""
        self._beside = False
        self._on_checks = True  # which has the focus, while the checks are beside the tabs
        self._checks = checks.checks_page()
        self._checked: tuple[object, object] = (None, None)
        self._pages: dict[str, tuple[object, Page]] = {}
        self._asked: dict[str, object] = {}

    @property
    def evidence(self) -> "Evidence | None":
        return self._app.live.evidence(self.subject.id, selected=True)

    @property
    def names(self) -> list[str]:
        subject, message = self.subject, self.subject.message
        if subject.stage:
            names = ["Dossier", "Checks", "Diff", "Tests"]
        elif not message:
            names = ["Task", "Checks", "Log", "Diff", "Tests", "History"]
        elif message.kind == "report":
            names = ["Checks", "Message", "Log", "Task", "Diff", "Tests", "History"]
        elif message.kind == "handoff":
            names = ["Message", "Log", "Checks"]
        else:
            names = ["Message", "Checks", "Task", "Log", "Diff", "Tests", "History"]
        return [name for name in names if name != "Checks" or not self._beside]

    @property
    def tab(self) -> str:
        names, evidence, message = self.names, self.evidence, self.subject.message
        if self._chosen in names:
            return self._chosen
        if evidence and "Checks" in names and failing(evidence.findings):
            return "Checks"
        is_report = message and message.kind == "report"
        return "Diff" if self._beside and is_report and (not evidence or evidence.diff.files) else names[0]

    def work_on_screen(self) -> str | None:
        return content_of(evidence.work.marks) if (evidence := self.evidence) else None

    def choose(self, name: str) -> None:
        self._chosen, self._on_checks = name, name == "Checks"

    def step(self, way: int) -> None:
        self.choose(self.names[(self.names.index(self.tab) + way) % len(self.names)])

    def focus_on(self, page: Page) -> None:
        self.focused, self._on_checks = True, page is self._checks

    def page(self) -> Page:
        return self._page(self.tab)

    def focused_page(self) -> Page:
        return self._page("Checks") if self._beside and self._on_checks else self.page()

    def panels(self, width: int) -> list[Panel]:
        self._beside = width >= _CHECKS_BESIDE_FROM and not self._app.zoomed
        names, tab, focused = self.names, self.tab, self.focused_page() if self.focused else None
        self._checks.focused = self._checks.marked = focused is self._checks
        title = [span for name in names for span in self._tab_title(name, name == tab)]
        panels = [
            Panel(
                self.page(),
                title[:-1],
                None,
                focused is self.page(),
                lambda span: self.choose(names[span // 3]),
            )
        ]
        if self._beside:
            size = max(_CHECKS_COLUMNS, width // 3)
            panels.append(
                Panel(
                    self._page("Checks"), self._tab_title("Checks", False)[:2], size, focused is self._checks
                )
            )
        return panels

    async def open(self) -> None:
        """Go in; from inside, go to the place that is under the cursor."""
        page, evidence = self.focused_page(), self.evidence
        if not self.focused:
            self.focused, self._chosen = True, self.tab
            self._checks.move(-FAR)
            return
        entry = self._checks.selected if page is self._checks else None
        finding = entry.finding if entry else None
        failures = (
            one for state in (evidence.gates if evidence else ()) if state.run for one in state.run.failures
        )
        failure = next((one for one in failures if one.path), None)
        if finding and finding.place in _PLACES:
            self.choose(_PLACES[finding.place])
        elif finding and finding.place == "diff":
            await self._review(finding.path, finding.line)
        elif page is not self._checks and self.tab == "Diff":
            await self._review()
        elif page is not self._checks and self.tab == "Tests" and failure:
            await self._review(failure.path, failure.line)
        else:
            raise Refusal("This points at no place to go to")

    async def _review(self, path: str = "", line: int | None = None) -> None:
        from apm_tui.ui.views.review.view import open_review

        await open_review(self._app, self.subject.id, path, line)

    def _tab_title(self, name: str, current: bool) -> list[Span]:
        evidence, mark = self.evidence, ("", "")
        about = (
            [one for one in evidence.findings if name == "Checks" or one.check == name.lower() == "tests"]
            if evidence
            else []
        )
        if about and about[0].level in ("fail", "warn"):
            glyph, role = marks.LEVEL[about[0].level]
            mark = (glyph, role)
        return [(name, "accent bold underline" if current else "muted"), mark, ("  ", "")]

    def _page(self, name: str) -> Page:
        app, subject, evidence = self._app, self.subject, self.evidence
        if name == "Checks":
            if self._checked[0] is not app.board or self._checked[1] is not evidence:
                self._checked = app.board, evidence
                self._checks.set_items(checks.entries(app.board, subject, evidence))
            return self._checks
        if not app.live.started:
            return self._kept(name, None, TextPage)  # Markdown and diffs load after the first screen
        if name == "Message":
            return self._markdown(
                name, subject.message.body if subject.message else "", "The message has no text."
            )
        if name == "Task":
            briefs = (
                f"## {wording.task_name(task)}\n\n" * (task.brief[:1] != "#") + task.brief
                for task in subject.tasks
            )
            return self._markdown(name, "\n\n".join(briefs), "It names no Task of the Plan.")
        if not evidence:
            return self._kept(name, None, partial(_note, "Reading…"))
        if name == "Diff":
            return self._kept(
                name, evidence.diff.patch or evidence.work.missing, partial(self._diff, evidence)
            )
        if name == "Tests":
            return self._gates(evidence)
        return self._written(name, evidence)

    def _kept(self, name: str, source: object, make: Callable[[], Page]) -> Page:
        """A page stays, and so does the place in it, until what it shows changes."""
        if name not in self._pages or self._pages[name][0] != source:
            self._pages[name] = source, make()
        return self._pages[name][1]

    def _markdown(self, name: str, text: str, empty: str) -> Page:
        from apm_tui.ui.kit.markdown import MarkdownPage

        return self._kept(name, text, partial(MarkdownPage, text) if text.strip() else partial(_note, empty))

    def _diff(self, evidence: "Evidence") -> Page:
        from apm_tui.ui.views.evidence.preview import Preview

        if not evidence.diff.files:
            return _note(evidence.work.missing or "This work changes nothing.")
        return Preview(self._app, evidence.diff).page

    def _gates(self, evidence: "Evidence") -> Page:
        from apm_tui.ui.views.evidence.gates import GatesPage

        page = self._kept("Tests", "gates", GatesPage)
        if isinstance(page, GatesPage):
            keys = self._app.key("tests"), self._app.key("gates")
            page.show(evidence.gates, self._app.live.running.get(self.subject.id), keys)
        return page

    def _written(self, name: str, evidence: "Evidence") -> Page:
        """A page whose text takes files or the journal to write."""
        from apm_tui.mediator import writeups

        mediator, board = self._app.mediator, self._app.board
        writers = {
            "Log": partial(writeups.logs, mediator, board, evidence),
            "History": partial(writeups.history, mediator, evidence.subject),
            "Dossier": partial(writeups.dossier, mediator, board, evidence),
        }
        if self._asked.get(name) is not evidence:
            self._asked[name] = evidence

            def take(text: str) -> None:
                self._markdown(name, text, "There is none yet.")

            self._app.later(f"write {name}", writers[name], take)
        return self._pages[name][1] if name in self._pages else self._kept(name, None, TextPage)
