"""One text into one pane: at most one paste and at most one Enter, each only on the screen's evidence."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apm_tui.core.decision import Delivery
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.programs import Program
from apm_tui.core.screen import Box, Reading
from apm_tui.mediator.bindings import Binding
from apm_tui.system.terminal.base import Pane, Terminal
from apm_tui.system.terminal.processes import Occupant, occupant, reads_line_by_line, turn_at

READY_SECONDS = 2.0  # for a turn that is about to end, or a screen caught half drawn
ANSWER_SECONDS = 5.0  # for the screen to show a paste or an Enter
# Gemini takes an Enter that closely follows a paste for part of it, and no screen shows when that is over.
AFTER_PASTE_SECONDS = 0.3
AFTER_SHOWING_SECONDS = 0.08

_NOT_READY = {
    "dialog": "shows a dialog",
    "draft": "holds a half-typed draft",
    "busy": "is busy",
    "unknown": "shows no input box that apm-tui knows",
}


class PaneGone(Refusal):
    """The binding is over."""


class Sight(NamedTuple):
    pane: Pane
    program: Program
    reading: Reading


def why_no_agent(pane: Pane, inside: Occupant) -> str:
    """What keeps this pane from being an agent's, to follow "pane %4"."""
    if pane.own:
        return "is apm-tui's own"
    if inside.program:
        return ""
    if inside.shell:
        return "runs a shell, not an agent"
    return f"runs {inside.command}, not a known agent" if inside.command else "has no running program"


class Sending:
    def __init__(self, terminal: Terminal, binding: Binding, programs: Sequence[Program], text: str) -> None:
        self._terminal = terminal
        self._binding = binding
        self._programs = programs
        # The space closes the autocomplete popup, which would take the Enter.
        self._text = f"{text} "
        self._where = f"pane {binding.pane}"
        self.seen = False  # whether the text ever showed in the input box

    def run(self) -> Delivery:
        """Raises only while nothing has been pasted."""
        with turn_at(self._look().pane.tty) as device:
            sight, box = self._await_idle()
            if "\n" in self._text:
                self._require_bracketed_paste(sight, device)
            try:
                self._terminal.paste(sight.pane, self._text)
            except Refusal:
                raise
            except Failure as failure:
                return Delivery("pasted", f"{failure}, so the text may or may not be in {self._where}")
            return self._submit(box)

    def _submit(self, box: Box) -> Delivery:
        stage = "Enter was not pressed"
        try:
            pane = self._await_text(box)
            stage = "not confirmed"
            self._terminal.press_enter(pane)
            stage = "Enter was pressed once"
            self._await_departure(box)
        except Exception as error:  # whatever it is, the caller must learn that the text may be there
            return Delivery("pasted", f"{error}; {stage}")
        return Delivery("sent", self._where)

    def _await_idle(self) -> tuple[Sight, Box]:
        for sight in self._watch(READY_SECONDS):
            state = sight.reading.state
            if state == "idle" and sight.reading.box:
                return sight, sight.reading.box
            if state in ("dialog", "draft"):
                break
        raise Refusal(f"{self._where} {_NOT_READY[state]}")

    def _require_bracketed_paste(self, sight: Sight, device: int) -> None:
        """Without it, each line would be submitted by itself."""
        asked = sight.pane.bracketed_paste
        if asked is False or reads_line_by_line(device):
            raise Refusal(f"{self._where} would take each line as a message of its own")
        if not asked and not sight.program.bracketed_paste:
            raise Refusal(
                f"{sight.program.name} is not known to take several lines as one message; if it does, "
                f'set paste = "bracketed" under [programs.{sight.program.name}]'
            )

    def _await_text(self, box: Box) -> Pane:
        earliest = time.monotonic() + AFTER_PASTE_SECONDS
        settled = False
        for sight in self._watch(ANSWER_SECONDS):
            rows = sight.reading.rows_holding(self._text, box)
            sign = sight.reading.sign_around(rows)
            self.seen |= bool(rows)
            if rows and not sign and settled:
                return sight.pane
            # While our text is half drawn, its own words may look like a dialog's.
            if sign == "dialog" and time.monotonic() > earliest + READY_SECONDS / 2:
                break
            settled = bool(rows) and not sign
            if settled:
                time.sleep(max(earliest - time.monotonic(), AFTER_SHOWING_SECONDS))
        trouble = _NOT_READY[sign] if sign else "does not show the text alone in its input box"
        raise Refusal(f"{self._where} {trouble}")

    def _await_departure(self, box: Box) -> None:
        for _, _, reading in self._watch(ANSWER_SECONDS, for_input=False):
            emptied = reading.box is not None and reading.box.empty
            if (emptied or reading.state == "busy") and not reading.rows_holding(self._text, box):
                return
        raise Refusal(f"the input box of {self._where} was not seen to empty")

    def _watch(self, seconds: float, *, for_input: bool = True) -> Iterator[Sight]:
        """At least three looks, so that a stall of our own is not taken for the agent's."""
        deadline = time.monotonic() + seconds
        looks = 0
        while looks < 3 or time.monotonic() < deadline:
            yield self._look(for_input=for_input)
            time.sleep(min(0.005 * looks, 0.1))
            looks += 1

    def _look(self, *, for_input: bool = True) -> Sight:
        view = self._terminal.look([self._binding.pane]).get(self._binding.pane)
        if view is None or not self._binding.is_of(view.pane):
            raise PaneGone(f"{self._where} is gone")
        inside = occupant(view.pane.pid, self._programs)
        trouble = why_no_agent(view.pane, inside) or (view.pane.obstacle if for_input else "")
        if trouble or inside.program is None:
            raise Refusal(f"{self._where} {trouble}")
        return Sight(view.pane, inside.program, Reading(view.screen, inside.program))
