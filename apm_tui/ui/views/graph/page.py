"""The whole graph as one page: a heading for each Stage, and a picture under those that are unfolded."""

from bisect import bisect_right
from itertools import accumulate

from apm_tui.ui.kit.page import Page
from apm_tui.ui.kit.paint import Palette
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.views.graph.cards import heading
from apm_tui.ui.views.graph.picture import Picture
from apm_tui.ui.views.graph.scene import Scene

PROMPT_LINES = 3  # a prompt that borrows this many lines leaves the picture as it is
NEAR_HEADINGS = 4  # lines kept for folded Stages before more are unfolded
_NOT_DRAWN = (0, 0, False)  # a width, a height and `downward`


class GraphPage(Page):
    """It is for a Scene with at least one Task, so one is always selected."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.selected = scene, scene.opening()
        self.downward = False  # the way that work flows; else to the right
        self._drawn_for = _NOT_DRAWN
        self._pictures: dict[int, Picture] = {}
        self._unfolded: set[int] = set()
        self._starts: list[int] = []
        self._follow = True

    @property
    def section(self) -> int:
        return self.scene.outline.section_of[self.selected]

    def set_scene(self, scene: Scene) -> None:
        if self.selected not in scene.tasks:
            names = list(self.scene.tasks)
            place = names.index(self.selected)
            near = (name for name in [*names[place:], *names[place::-1]] if name in scene.tasks)
            self.selected = next(near, None) or scene.opening()
        if scene.outline is not self.scene.outline:
            self._drawn_for = _NOT_DRAWN
        self.scene = scene

    def select(self, name: str) -> None:
        self.selected, self._follow = name, True

    def move(self, lines: int) -> None:
        outline, section = self.scene.outline, self.section
        place = outline.drawable(section).walk.index(self.selected) + lines
        while place < 0 and section > 0:
            section -= 1
            place += len(outline.sections[section].tasks)
        while place >= len(outline.sections[section].tasks) and section < len(outline.sections) - 1:
            place -= len(outline.sections[section].tasks)
            section += 1
        walk = outline.drawable(section).walk
        self.select(walk[max(0, min(place, len(walk) - 1))])

    def enter(self, section: int) -> None:
        self.select(self.scene.most_urgent(self.scene.outline.drawable(section).walk))

    def click(self, x: int, y: int) -> bool:
        if self.top + y >= self.length:
            return False
        section, line = self._locate(self.top + y)
        if line < 0 or y == 0:
            self.enter(section)
            return False
        names = [name for name in self._pictures[section].ids_at(x, line) if name in self.scene.tasks]
        if not names:
            return False
        name = self.scene.most_urgent(names)
        box = self._pictures[section].cards.get(name)
        # A card that moved from under the pointer would turn a double click into two clicks.
        self.selected, self._follow = name, not (box and self._pictures[section].whole(box))
        return True

    def lines(self, width: int, height: int, palette: Palette) -> list[Strip]:
        was_width, was_height, was_downward = self._drawn_for
        if (was_width, was_downward) != (width, self.downward) or abs(was_height - height) > PROMPT_LINES:
            self._drawn_for, self._pictures, self._unfolded = (width, height, self.downward), {}, set()
            self._follow = True
        if self.section not in self._unfolded:
            self._unfold(height)
        if self._follow or height < self.height:
            self._reveal(height)
        visible = self.visible(self._starts[-1], height)
        strips: list[Strip] = []
        while len(strips) < len(visible):
            section, line = self._locate(visible[len(strips)])
            if line < 0 or not strips:  # a heading stays on top while its picture scrolls
                row = heading(self.scene, section, self.selected, width, unfolded=section in self._unfolded)
                strips.append(palette.line(row, width))
            else:
                end = min(self._starts[section + 1], visible.stop) - self._starts[section] - 1
                strips += self._pictures[section].lines(self.scene, self.selected, range(line, end), palette)
        return [strip.crop(0, width) for strip in strips]

    def _locate(self, line: int) -> tuple[int, int]:
        """A line's section, and its line in that picture: -1 for the heading."""
        section = bisect_right(self._starts, line) - 1
        return section, line - self._starts[section] - 1

    def _height(self, section: int) -> int:
        """Of its picture, and the blank line below."""
        if section not in self._pictures:
            width, height, downward = self._drawn_for
            self._pictures[section] = Picture(self.scene, section, width, height - 2, downward=downward)
        return self._pictures[section].layout.height + 1

    def _unfold(self, height: int) -> None:
        """The selected Stage, then those after and before it for as long as they fit."""
        count = len(self.scene.outline.sections)
        self._unfolded = {self.section}
        room = height + 1 - min(count, 1 + NEAR_HEADINGS) - self._height(self.section)
        for sections in (range(self.section + 1, count), range(self.section - 1, -1, -1)):
            for section in sections:
                if room < 3 or self._height(section) > room:
                    break
                self._unfolded.add(section)
                room -= self._height(section) + (count > 1 + NEAR_HEADINGS)
        heights = (1 + self._height(at) if at in self._unfolded else 1 for at in range(count))
        self._starts = [0, *accumulate(heights)]
        self._starts[-1] -= count - 1 in self._unfolded
        first, last = self._starts[min(self._unfolded)], self._starts[max(self._unfolded) + 1]
        self.top = first - max(0, height - (last - first)) // 2

    def _reveal(self, height: int) -> None:
        picture, start = self._pictures[self.section], self._starts[self.section]
        box = picture.cards[self.selected]
        picture.show(self.selected)
        # All of the picture if it fits, else the card and what is near it.
        whole = picture.layout.height < height
        context = picture.layout.height if whole else max(0, (height - 1 - box.height) // 3)
        first, end = max(0, box.y - context), min(picture.layout.height, box.y + box.height + context)
        self.top = min(max(self.top, start + 1 + end - height), start + first)
        self._follow = False
