"""Getting around a diff: files, hunks, folds, search and the two layouts."""

import time
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from apm_tui.core.errors import Refusal
from apm_tui.ui.jobs import PAINT_FIRST
from apm_tui.ui.kit.page import ListPage, Page, TextPage
from apm_tui.ui.kit.paint import GAP, Row
from apm_tui.ui.kit.view import Option, Panel, Shell, View
from apm_tui.ui.views.review.code import PART
from apm_tui.ui.views.review.labels import file_row
from apm_tui.ui.views.review.outline import Place, Section
from apm_tui.ui.views.review.page import DiffPage
from apm_tui.ui.views.review.search import matches, pattern_for

_LIST_FROM = 120  # columns; twice as much code needs more
_LIST_FROM_SPLIT = 180


class _FileList(ListPage[Section]):
    def click(self, x: int, y: int) -> bool:
        """One click goes to a file, so a second has nothing to open."""
        super().click(x, y)
        return False


class Browser(View):
    scope = "review"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.page = DiffPage(shell.key("open"), self._load_lexers)
        self._list = _FileList(lambda section: section.file.path, lambda one, width: [file_row(one, width)])
        self._list_wanted: bool | None = None
        self._list_shown = False
        self._query = ""
        self._matches: list[Place] | None = None
        self._loading: set[str] = set()

    @abstractmethod
    def title(self, width: int) -> Row: ...

    @abstractmethod
    def nothing(self) -> str:
        """What stands in for a diff with no files."""

    @property
    def sections(self) -> list[Section]:
        return self.page.outline.sections

    @property
    def section(self) -> Section:
        if not self.sections:
            raise Refusal(self.nothing())
        return self.page.section

    def replace(self, file: int | slice, sections: Sequence[Section]) -> None:
        """Put other sections in place of some. The caller then places the cursor."""
        self.sections[file if isinstance(file, slice) else slice(file, file + 1)] = sections
        self._matches = None
        self.page.repaint()

    def panels(self, width: int, height: int) -> Sequence[Panel]:
        if not self.sections:
            return [
                Panel(
                    TextPage([[], [("  ", ""), (self.nothing(), "muted")]]), self.title(width), focused=True
                )
            ]
        roomy = (
            width >= (_LIST_FROM_SPLIT if self.page.outline.split else _LIST_FROM) and len(self.sections) > 1
        )
        self._list_shown = roomy if self._list_wanted is None else self._list_wanted
        if not self._list_shown:
            return [Panel(self.page, self.title(width), focused=True)]
        self._list.items = self.sections
        if self._list.place != self.page.cursor.file:
            self._list.place = self.page.cursor.file
            self._list.move(0)
        size = min(44, max(24, width // 4))
        viewed = sum(section.viewed for section in self.sections)
        title = [
            ("Files", "bold"),
            GAP,
            (f"{viewed:,}/{len(self.sections):,} viewed", "good" if viewed else "muted"),
        ]
        return [Panel(self._list, title, size), Panel(self.page, self.title(width - size), focused=True)]

    def stacked(self, width: int) -> bool:
        return False

    def main_page(self) -> Page:
        return self.page

    def clicked(self, page: Page) -> None:
        if page is self._list:
            self.page.show_file(self._list.place)

    def do_back(self) -> None:
        if self.page.anchor:
            self.page.anchor = None
        elif self.page.search:
            self.page.search = None
        else:
            self.shell.pop()

    def do_zoom(self) -> None:
        self._list_wanted = not self._list_shown

    def do_next_file(self) -> None:
        self._to_file(1, "This is the last file")

    def do_previous_file(self) -> None:
        self._to_file(-1, "This is the first file")

    def do_next_hunk(self) -> None:
        self._to(self.page.outline.hunk_from(self._cursor(), 1), "No hunk follows")

    def do_previous_hunk(self) -> None:
        self._to(
            self.page.outline.hunk_from(self.page.outline.drawn(self._cursor()), -1), "No hunk comes before"
        )

    def do_next_comment(self) -> None:
        self._to_next(self._commented(), 1, "Comment", "There are no comments here")

    def do_previous_comment(self) -> None:
        self._to_next(self._commented(), -1, "Comment", "There are no comments here")

    async def do_files(self) -> None:
        self._cursor()
        options = [Option(section.file.path, file_row(section, 200)) for section in self.sections]
        if file := self.file_named(await self.shell.pick("Go to a file", options) or ""):
            self.page.show_file(file.file)

    def do_fold(self) -> None:
        self.fold(not self.section.folded)

    def do_split(self) -> None:
        place, y = self._cursor(), self.page.cursor_y
        self.page.outline.split = not self.page.outline.split
        self.page.go(place, y)

    def do_old_side(self) -> None:
        self._need_split()
        self.page.side = "old"

    def do_new_side(self) -> None:
        self._need_split()
        self.page.side = "new"

    async def do_search(self) -> None:
        self._cursor()
        if query := await self.shell.ask("Search the diff"):
            self._query, self._matches = query, None
            await self._to_match(0)

    async def do_next_match(self) -> None:
        await self._to_match(1)

    async def do_previous_match(self) -> None:
        await self._to_match(-1)

    def file_named(self, path: str) -> Place | None:
        return next((Place(at, 0) for at, one in enumerate(self.sections) if one.file.path == path), None)

    def fold(self, folded: bool) -> None:
        self.section.folded = folded
        self.page.repaint()
        file = self.page.cursor.file
        self.page.go(self.page.outline.opening(file))

    def _cursor(self) -> Place:
        if not self.sections:
            raise Refusal(self.nothing())
        return self.page.cursor

    def _need_split(self) -> None:
        if not self.page.outline.split:
            raise Refusal(f"Long lines wrap. {self.shell.key('split')} sets the two sides apart")

    def _to(self, place: Place | None, otherwise: str) -> None:
        if place:
            self.page.jump(place)
        else:
            self.shell.say(otherwise)

    def _to_file(self, way: int, otherwise: str) -> None:
        file = self._cursor().file + way
        if 0 <= file < len(self.sections):
            self.page.show_file(file)
        else:
            self.shell.say(otherwise)

    def _commented(self) -> list[Place]:
        pinned = ((file, section) for file, section in enumerate(self.sections) if section.pins)
        return [Place(file, row) for file, section in pinned for row in sorted(section.pinned)]

    def _to_next(self, places: list[Place], way: int, noun: str, otherwise: str) -> None:
        """Go round a list of places. With no direction, the cursor's own place counts."""
        if not places:
            raise Refusal(otherwise)
        cursor = self._cursor()
        at = (bisect_right(places, cursor) if way > 0 else bisect_left(places, cursor) + way) % len(places)
        self.page.jump(places[at])
        self.shell.say(f"{noun} {at + 1:,} of {len(places):,}")

    async def _to_match(self, way: int) -> None:
        if not self._query:
            raise Refusal(f"{self.shell.key('search')} starts a search")
        pattern = pattern_for(self._query)
        while self._matches is None:
            sections = list(self.sections)
            found = await self.shell.wait_for(lambda: matches(sections, pattern), "Searching")  # noqa: B023
            self._matches = found if sections == self.sections else None
        self.page.search = pattern if self._matches else None
        self._to_next(self._matches, way, f"“{self._query}”: line", f"“{self._query}” is not in this diff")
        line = self.section.line(self.page.cursor.row)
        if line and (match := pattern.search(line.text)):
            self.page.part = match.start() // PART

    def _load_lexers(self) -> None:
        syntax = self.page.syntax
        if syntax.wanted - self._loading:
            paths = self._loading = set(syntax.wanted)

            def load() -> None:
                time.sleep(PAINT_FIRST)
                syntax.load(paths)

            def loaded(_: None) -> None:
                syntax.wanted -= paths
                self.page.repaint()

            self.shell.later("review-lexers", load, loaded)
