"""Views, search, the palette, help, and other keys that work anywhere."""

from functools import lru_cache, partial

from apm_tui.adapters.registry import systems_in
from apm_tui.core import wording
from apm_tui.core.board import Board
from apm_tui.core.errors import Refusal
from apm_tui.mediator.mediator import Mediator
from apm_tui.mediator.search import Hit, Search
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.flows.handing import command_options, hand_over, task_commands
from apm_tui.ui.kit.markdown import MarkdownPage
from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import GAP
from apm_tui.ui.kit.view import Option
from apm_tui.ui.views.help import help_page
from apm_tui.ui.views.overview import problem_rows
from apm_tui.ui.views.reader import ReaderView

do_inbox = partial(Dashboard.show_tab, tab="inbox")
do_graph = partial(Dashboard.show_tab, tab="graph")
do_stages = partial(Dashboard.show_tab, tab="stages")
do_memory = partial(Dashboard.show_tab, tab="memory")
do_journal = partial(Dashboard.show_tab, tab="journal")


async def do_find(app: Dashboard) -> None:
    hits: dict[str, tuple[Hit, str]] = {}
    search_on = lru_cache(maxsize=1)(partial(Search, app.mediator))

    def options(query: str) -> list[Option]:
        found = {
            f"{number} {query}": (hit, query) for number, hit in enumerate(search_on(app.board).find(query))
        }
        hits.update(found)
        return [
            Option(key, [(f"{hit.kind:<8}", "muted"), (hit.title, "bold"), (f"  {hit.line}", "muted")])
            for key, (hit, _) in found.items()
        ]

    if not (key := await app.dialogs.pick("Find in Tasks, messages, Memory and the journal", [], options)):
        return
    hit, query = hits[key]
    if hit.subject:
        app.open_subject(hit.subject)
    else:
        page = MarkdownPage(hit.text)
        page.reveal(query.strip())
        app.push(ReaderView(app, hit.title, page))


async def do_palette(app: Dashboard) -> None:
    commands = [*await app.wait_for(partial(task_commands, app), "Looking"), *app.board.snapshot.commands]
    options = command_options(commands, app.size.width)
    options += [
        Option(
            action.id, [(action.help, ""), GAP, (app.keymap.shown_in(action, app.view.scope), "accent bold")]
        )
        for action in app.keymap.within(app.view.scope)
        if action.scope != "move" and action.id != "palette"
    ]
    choice = await app.pick("Commands", options)
    if choice and choice.isdigit():
        await hand_over(app, commands[int(choice)])
    elif choice:
        await app.run_named(choice)


async def do_switch(app: Dashboard) -> None:
    workspace = app.mediator.workspace
    snapshot, system = app.board.snapshot, workspace.adapter.name
    choices = {(system, plan.id): plan.label for plan in snapshot.plans}
    choices |= {(other, ""): f"System: {other}" for other in systems_in(workspace.root) if other != system}
    if not choices:
        raise Refusal("This folder has no other plan, archive or system")
    options = [
        Option(str(number), [(label, ""), GAP, ("open" * (choice == (system, snapshot.plan)), "good")])
        for number, (choice, label) in enumerate(choices.items())
    ]
    if key := await app.pick("Open", options):

        def opened() -> tuple[Mediator, Board]:
            mediator = Mediator.open(workspace.root, *list(choices)[int(key)])
            return mediator, mediator.load()

        app.switch_to(*await app.wait_for(opened, "Opening"))


def do_problems(app: Dashboard) -> None:
    app.push(ReaderView(app, "Problems", TextPage(problem_rows(app))))


def do_theme(app: Dashboard) -> None:
    if app.no_color:
        raise Refusal("NO_COLOR is set, so there is only one look")
    app.set_palette("light" if app.palette.name == "dark" else "dark")


def do_reload(app: Dashboard) -> None:
    app.live.reload()
    app.say(f"Read again. {wording.next_step(app.board).text}")


def do_help(app: Dashboard) -> None:
    if isinstance(app.view, ReaderView) and app.view.title == "Keys":
        app.pop()
    else:
        app.push(ReaderView(app, "Keys", help_page(app.keymap, app.view.scope)))


def do_suspend(app: Dashboard) -> None:
    app.terminal.action_suspend_process()


def do_quit(app: Dashboard) -> None:
    app.terminal.leave()
