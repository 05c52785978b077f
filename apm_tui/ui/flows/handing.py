"""The bar that shows a text and its target before it goes, and the word on where it went."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from apm_tui.core import wording
from apm_tui.core.decision import Delivery
from apm_tui.core.model import Command, Level, Route
from apm_tui.core.text import indent_of
from apm_tui.ui import bars
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import GAP, Row, shortened, wrap
from apm_tui.ui.kit.view import Option

_TEXT_LINES = 4
_LEVELS: dict[str, Level] = {"pasted": "warn", "unknown": "warn", "failed": "fail"}


async def confirm_route(
    app: Dashboard, lead: str, route: Route, target: str, cautions: Sequence[Row] = ()
) -> Literal["go", "copy"] | None:
    lines = route.text.split("\n")
    long = len(bars.quoted(lines, app.size.width, _TEXT_LINES + 1)) > _TEXT_LINES
    where = f" → {wording.destination(route)}" + (f", {target}" if target and route.chat != "forge" else "")

    def rows(width: int) -> list[Row]:
        most = max(2, app.size.height // 5)
        more: list[Row] = [[(f"   and {len(cautions) - most} more", "muted")]] * (len(cautions) > most)
        head = wrap([(f" {lead}", "bold"), (where if route.text else "?", "")], width - 1, 1)
        return [*head, *cautions[:most], *more, *([] if long else bars.quoted(lines, width, _TEXT_LINES))]

    going = "post" if route.chat == "forge" else "send"
    keys = (
        [("enter", going), ("y", "copy instead")]
        if target
        else [("enter", "copy" if route.text else "confirm")]
    )
    page = (
        TextPage([[(" " * (1 + indent_of(line)), ""), (line.lstrip(), "")] for line in lines])
        if long
        else None
    )
    key = await app.dialogs.confirm(rows, keys, page)
    return None if key is None else "copy" if key == "y" else "go"


def offer_through(app: Dashboard) -> Callable[[str], None]:
    """The terminal's own clipboard, from any thread."""
    loop = asyncio.get_running_loop()

    def offer(text: str) -> None:
        loop.call_soon_threadsafe(app.terminal.copy_to_clipboard, text)

    return offer


def tell_delivery(app: Dashboard, done: str, route: Route, delivery: Delivery) -> None:
    if not route.text:
        app.say(done, "pass")
        return
    news = f"{done}: {wording.delivered(delivery)}"
    if delivery.result in ("copied", "shown"):
        where = wording.destination(route)
        news += (
            f". With real agents you would paste it into {where}:"
            if app.scripted
            else f". Paste into {where}:"
        )
    text = "" if delivery.result in ("sent", "posted") and "\n" in route.text else route.text
    app.say(f"{news}\n{text}", _LEVELS.get(delivery.result, "pass"))


def command_options(commands: Sequence[Command], width: int) -> list[Option]:
    """Each keyed by its place."""
    texts = [shortened(command.route.text.split("\n")[0], width * 2 // 5) for command in commands]
    return [
        Option(str(place), [(command.label, ""), GAP, (text, "info")])
        for place, (command, text) in enumerate(zip(commands, texts, strict=True))
    ]


def task_commands(app: Dashboard) -> Sequence[Command]:
    """What can be said about the selected Task, with the gates that ran on its work."""
    subject_id = app.view.subject_id()
    subject = app.board.subject(subject_id) if subject_id else None
    if not subject or subject.stage:
        return ()
    states = app.mediator.gates.states(app.mediator.works.locate(subject))
    runs = [state.run for state in states if state.run and state.current]
    adapter = app.mediator.workspace.adapter
    return [command for task in subject.tasks for command in adapter.task_commands(task, runs)]


async def hand_over(app: Dashboard, command: Command, say: Callable[..., Delivery] | None = None) -> bool:
    """`say` delivers it, where it is not a command of its own."""
    dispatcher, route = app.mediator.dispatcher, command.route
    target = (
        ""
        if route.chat == "forge"
        else await app.wait_for(partial(dispatcher.target, app.board, route), "Checking")
    )
    choice = await confirm_route(app, command.label, route, target)
    if choice:
        send = bool(target) and choice == "go"
        deliver = partial(say or partial(dispatcher.say, command), send=send, offer=offer_through(app))
        try:
            tell_delivery(app, command.label, route, await app.wait_for(deliver, "Delivering"))
        finally:
            app.show_board(await app.wait_for(app.mediator.load, "Reading"))
    return bool(choice)
