"""Keys that act on an agent rather than on a message."""

from functools import partial

from apm_tui.core import wording
from apm_tui.core.errors import Refusal
from apm_tui.core.model import MANAGER, Command
from apm_tui.mediator.pane_choices import PaneChoice
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.flows.handing import command_options, hand_over, task_commands
from apm_tui.ui.kit.paint import GAP
from apm_tui.ui.kit.view import Option
from apm_tui.ui.views import agents

_UNBIND = "unbind"


def _likely_agent(app: Dashboard) -> str:
    if subject_id := app.view.subject_id():
        subject = app.board.subject(subject_id)
        if subject.message:
            item = app.board.item(subject.message.id)
            return subject.message.sender if item and item.state == "bounced" else subject.message.route.to
        if subject.tasks and not subject.stage:
            return subject.tasks[0].agent or MANAGER
    return MANAGER


def _reachable(app: Dashboard) -> list[str]:
    if slugs := agents.reachable(app):
        return slugs
    raise Refusal(f"This {app.board.snapshot.system} project has no agent that you talk to in a pane")


async def _agent(app: Dashboard, purpose: str, likely: str = "") -> str | None:
    """The agent under the cursor, or else one that the user picks, the likeliest first."""
    slugs = _reachable(app)
    if chosen := app.view.agent() or (slugs[0] if len(slugs) == 1 else None):
        return chosen
    likely = likely or _likely_agent(app)
    slugs.sort(key=lambda slug: slug != likely)
    return await app.pick(
        purpose, [Option(slug, [(slug, ""), GAP, (agents.pane_of(app, slug), "muted")]) for slug in slugs]
    )


async def do_next_step(app: Dashboard) -> None:
    step = wording.next_step(app.board)
    if not step.route:
        raise Refusal(f"There is no command to hand over. {step.text}")
    again = partial(app.mediator.dispatcher.say_again, app.board, step) if step.message else None
    await hand_over(app, Command("next", "Next step", step.route), again)


async def do_own_task(app: Dashboard) -> None:
    commands = await app.wait_for(partial(task_commands, app), "Looking")
    if not commands:
        raise Refusal("There is no Task here that you can claim, hand back or report")
    if choice := await app.pick("Your part in this Task", command_options(commands, app.size.width)):
        await hand_over(app, commands[int(choice)])


async def do_bind(app: Dashboard) -> None:
    if not (agent := await _agent(app, "Bind which agent?", *app.live.to_bind_again[:1])):
        return
    courier = app.mediator.courier
    panes = await app.wait_for(partial(courier.panes, agent), "Looking at the panes")
    options = [
        Option(
            pane.id,
            [
                (f"{pane.id:<5}", "muted" if pane.refusal else "accent"),
                (f"{pane.label}  {pane.program}", "muted" if pane.refusal else ""),
                GAP,
                (_about(pane), "muted"),
            ],
            [[(line, "muted")] for line in pane.preview],
        )
        for pane in panes
    ]
    options += [Option(_UNBIND, [("No pane: copy instead", "warn")])] * (agent in app.live.presence)
    if choice := await app.pick(f"Which pane is {agent} in?", options):
        change = partial(courier.unbind, agent) if choice == _UNBIND else partial(courier.bind, agent, choice)
        await app.wait_for(change, "Binding")
        app.say(f"{agent} is bound to {'no pane' if choice == _UNBIND else f'pane {choice}'}", "pass")
        app.live.look_at_panes()


def _about(pane: PaneChoice) -> str:
    if pane.bound_to:
        return f"bound to {pane.bound_to}"
    if pane.refusal:
        return "no agent"
    return f"{pane.left_by} before its Handoff" if pane.left_by else ""


async def do_jump(app: Dashboard) -> None:
    _reachable(app)
    agent = app.view.agent() or _likely_agent(app)
    if not agents.pane_of(app, agent):
        raise Refusal(f"{agent} is bound to no pane. {app.key('bind')} binds it")
    await app.wait_for(partial(app.mediator.courier.jump, agent), "Jumping")


async def do_handoff(app: Dashboard) -> None:
    if await _say(app, "handoff", "Which agent should hand off?") and app.notice:
        app.say(f"Its Handoff Prompt will come to the Inbox. {app.notice.text}", app.notice.level)


async def do_recover(app: Dashboard) -> None:
    await _say(app, "recover", "Which agent lost its context?")


async def _say(app: Dashboard, purpose: str, question: str) -> bool:
    commands = {command.id: command for command in app.board.snapshot.commands}
    if not any(name.startswith(f"{purpose}/") for name in commands):
        raise Refusal(f"{app.board.snapshot.system} has no {purpose} command")
    if not (agent := await _agent(app, question)):
        return False
    if f"{purpose}/{agent}" not in commands:
        raise Refusal(f"{agent} has no {purpose} command")
    return await hand_over(app, commands[f"{purpose}/{agent}"])
