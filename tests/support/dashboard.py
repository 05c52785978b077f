"""The real dashboard under Textual's Pilot.

async with dashboard(project.root) as user:
    await user.press("a", "enter")
    await user.sees("Approved")
"""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual import events

from apm_tui.mediator.mediator import Mediator
from apm_tui.ui.app import Terminal
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.window import Size


class User:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot
        self.terminal = pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.terminal.screen._compositor.render_strips())

    async def until(self, condition, complaint="", seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Gave up waiting. {complaint}\n{self.screen}"
            await asyncio.sleep(0.01)

    async def settle(self):
        """Wait until no key, read or check is in hand. A running gate counts, so use `send` there."""
        deadline = time.monotonic() + 60
        while True:
            await self.until(lambda: self.app.live.started and self.app.idle, "It never went idle.")
            await self.pilot.pause(0)
            # A read that began in that pause would meet the test's next writes half done.
            if self.app.idle:
                return
            assert time.monotonic() < deadline, "It never stayed idle."

    def send(self, *keys):
        for key in keys:
            self.terminal.post_message(
                events.Key(key, key if len(key) == 1 else " " if key == "space" else None)
            )

    async def press(self, *keys):
        self.send(*keys)
        await self.pilot.pause(0)
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def sees(self, text):
        await self.until(lambda: text in self.screen, f"{text!r} never showed.")

    async def stops_seeing(self, text):
        await self.until(lambda: text not in self.screen, f"{text!r} never left.")

    async def click_on(self, text, times=1):
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.settle()


@asynccontextmanager
async def dashboard(root, size=(100, 30), system="", plan=""):
    with patch.dict("os.environ", APM_TUI_DEBUG="1"):
        app = Dashboard(Mediator.open(root, system, plan), Size(*size), "truecolor")
        async with Terminal(app).run_test(size=size) as pilot:
            user = User(app, pilot)
            await user.settle()
            yield user


def journal(user):
    """What was decided, oldest first."""
    return [(one.act, one.message) for one in user.app.mediator.workspace.decisions.page()[::-1]]


def state(user, message):
    return user.app.board.item(message).state


PRICED = {"shop.py": "def total(prices):\n    return sum(prices)\n"}
PAGE = {"basket.html": "<h1>Basket</h1>\n"}
