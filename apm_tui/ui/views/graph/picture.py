"""One section of the graph at one size: its cards and wires, seen through a window that can pan."""

from itertools import groupby

from apm_tui.core.graph_layout import Box, Layout, lay_out
from apm_tui.ui.kit.paint import Palette, Row, Span, width_of
from apm_tui.ui.kit.strip import Strip
from apm_tui.ui.views.graph.cards import card, wanted_width
from apm_tui.ui.views.graph.scene import Scene
from apm_tui.ui.views.graph.wires import Inks, draw_wires

MARGIN = 2  # at each side, where an arrow says that there is more
NARROWEST, ROOMY, WIDEST = 16, 24, 44  # cards; a picture that must pan anyway gets roomy ones
AIRY = 20  # from this height, a blank line goes under the heading
_BLANK: Span = (" ", "")


class Picture:
    def __init__(self, scene: Scene, section: int, width: int, height: int, *, downward: bool) -> None:
        self.nodes, self._layering = scene.outline.drawable(section)
        self.pan = 0
        self._room, self._downward = max(1, width - 2 * MARGIN), downward
        self._wanted = [wanted_width(scene, node) for node in self.nodes]
        self.layout = self._fitted(height).lowered(height >= AIRY)
        self.cards = {
            self.nodes[slot].ids[0]: box
            for slot, box in self.layout.boxes.items()
            if self.nodes[slot].kind == "task"
        }

    def show(self, name: str) -> None:
        """Pan as little as shows a card and the start of its neighbours."""
        box = self.cards[name]
        context = max(0, min(ROOMY + 6, (self._room - box.width) // 2))
        pan = min(max(self.pan, box.x + box.width + context - self._room), box.x - context)
        self.pan = max(0, min(pan, self.layout.width - self._room))

    def whole(self, box: Box) -> bool:
        return self.pan <= box.x <= self.pan + self._room - box.width

    def ids_at(self, x: int, y: int) -> tuple[str, ...]:
        x += self.pan - MARGIN
        for slot, box in self.layout.boxes.items():
            if box.x <= x < box.x + box.width and box.y <= y < box.y + box.height:
                return self.nodes[slot].ids
        return ()

    def lines(self, scene: Scene, selected: str, lines: range, palette: Palette) -> list[Strip]:
        window = Box(self.pan, lines.start, self._room, len(lines))
        inks = self._inks(scene, selected)
        wires = draw_wires(self.layout.runs, inks, window)
        cards: dict[int, dict[int, Row]] = {y: {} for y in lines}
        before, beyond = set[int](), set[int]()
        for slot, box in self.layout.boxes.items():
            if box.x < window.x:
                before.add(box.y)
            if box.x + box.width > window.x + window.width:
                beyond.add(box.y)
            shared = range(max(box.y, lines.start), min(box.y + box.height, lines.stop))
            if shared and window.x - box.width < box.x < window.x + window.width:
                rows = card(scene, self.nodes[slot], box, selected)
                for y in shared:
                    cards[y][box.x] = rows[y - box.y]
        return [
            Strip.join(
                [
                    palette.line([("‹" * (y in before), "muted")], MARGIN),
                    self._line(cards[y], wires[y], palette),
                    palette.line([(" ›" * (y in beyond), "muted")], MARGIN),
                ]
            )
            for y in lines
        ]

    def _line(self, cards: dict[int, Row], wires: dict[int, Span], palette: Palette) -> Strip:
        row: list[Span] = []
        start = x = min([self.pan, *cards])
        for stop in [*sorted(cards), self.pan + self._room]:
            cells = groupby(wires.get(at, _BLANK) for at in range(x, stop))
            row += [(glyph * len(list(same)), roles) for (glyph, roles), same in cells]
            row += cards.get(stop, ())
            x = max(x, stop + width_of(cards.get(stop, ())))
        return palette.line(row, x - start).crop(self.pan - start, self.pan - start + self._room)

    def _inks(self, scene: Scene, selected: str) -> Inks:
        chain = lit = cycle = spent = 0
        done = [scene.all_done(node.ids) for node in self.nodes]
        chosen = [selected in node.ids for node in self.nodes]
        for place, (source, target) in enumerate(self._layering.edges):
            needs, name = self.nodes[source].ids, self.nodes[target].ids[0]
            chain |= (name in scene.chain_before and scene.chain_before[name] in needs) << place
            lit |= (chosen[source] or chosen[target]) << place
            cycle |= (scene.outline.in_cycle(needs[0], name) or self.nodes[source].kind == "unknown") << place
            spent |= done[source] << place
        return Inks(self._layering.cross_agent, chain, lit, cycle, spent)

    def _fitted(self, height: int) -> Layout:
        """Cards as wide as the room allows, and a second line for titles if the height allows that."""
        widest = max(NARROWEST, min(WIDEST, self._room))
        layout = self._lay_out(widest, 2)
        while layout.width > self._room and widest > NARROWEST:
            widest = self._narrower(layout, widest)
            layout = self._lay_out(widest, 2)
        if layout.width > self._room + NARROWEST * self._downward:
            widest = max(NARROWEST, min(ROOMY, self._room // 3))
            layout = self._lay_out(widest, 2)
        card_heights = [2] if self._downward else []  # the same again, but spread
        if layout.height < height:
            card_heights.append(3)
        for card_height in card_heights:
            better = self._lay_out(widest, card_height, spread=self._downward)
            if better.height <= max(layout.height, height) and better.width <= max(layout.width, self._room):
                layout = better
        return layout

    def _narrower(self, layout: Layout, widest: int) -> int:
        """The widest cards with which the most crowded line would fit."""
        boxes = layout.boxes
        layers = [[boxes[slot].width for slot in slots if slot in boxes] for slots in self._layering.layers]
        widths = max(layers, key=sum, default=[]) if self._downward else [max(widths) for widths in layers]
        excess = layout.width - self._room
        saving = (
            most
            for most in range(widest - 1, NARROWEST, -1)
            if sum(max(0, width - most) for width in widths) >= excess
        )
        return next(saving, NARROWEST)

    def _lay_out(self, widest: int, height: int, *, spread: bool = False) -> Layout:
        """`spread` lets the cards of a row with few of them be wider."""
        limits = [widest] * len(self.nodes)
        for slot in self._layering.loose if len(self._layering.loose) > 1 else ():
            limits[slot] = max(NARROWEST, min(WIDEST, self._room // 2 - 1))
        for slots in self._layering.layers if spread else ():
            for slot in filter(range(len(limits)).__contains__, slots):
                limits[slot] = max(widest, (self._room + 2) // len(slots) - 2)
        sizes = [
            (min(most, max(NARROWEST, want)), height if want > most else 2)
            if node.kind == "task"
            else (want, 1)
            for node, want, most in zip(self.nodes, self._wanted, limits, strict=True)
        ]
        return lay_out(self._layering, sizes, self._room, downward=self._downward)
