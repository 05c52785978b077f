"""The agents that the user talks to: who they are, and each one's row and page."""

from typing import TYPE_CHECKING

from apm_tui.core import wording
from apm_tui.core.chats import agents_in_chats
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.paint import GAP, Row, Span
from apm_tui.ui.views.overview import heading

if TYPE_CHECKING:
    from apm_tui.ui.dashboard import Dashboard

_PRESENCE: dict[str, Span] = {
    "idle": ("○", "good"),
    "working": marks.STATUS["active"],
    "needs you": marks.NEEDS_YOU,
    "unknown": marks.LEVEL["unknown"],
    "handed off": ("→", "warn"),
}


def reachable(app: "Dashboard") -> list[str]:
    """Those with a chat, and any other that the user has bound to a pane."""
    return [*dict.fromkeys([*agents_in_chats(app.board.snapshot), *app.live.presence])]


def pane_of(app: "Dashboard", slug: str) -> str:
    presence = app.live.presence.get(slug)
    return presence.pane if presence and presence.state != "handed off" else ""


def row(app: "Dashboard", slug: str) -> Row:
    if not (presence := app.live.presence.get(slug)):
        return [("· ", "faint"), (slug, "muted"), GAP, ("no pane ", "faint")]
    mark = _PRESENCE[presence.state]
    if presence.state == "handed off":
        words = "bind its new pane" if slug in app.live.to_bind_again else "handing off"
        return [marks.spaced(mark), (slug, ""), GAP, (f"{words} ", mark[1])]
    return [marks.spaced(mark), (slug, ""), GAP, (presence.state, mark[1]), (f" {presence.pane} ", "muted")]


def page_rows(app: "Dashboard", slug: str) -> list[Row]:
    snapshot = app.board.snapshot
    notes = [agent.note for agent in snapshot.agents if agent.slug == slug and agent.note]
    rows: list[Row] = [[(" ", ""), (text, "")] for text in (_whereabouts(app, slug), *notes)]
    if commands := [command for command in snapshot.commands if command.agent == slug]:
        rows += heading(f"Commands, under {app.key('palette')}")
        rows += [
            [(" ", ""), (command.route.text, "info"), (f"  {command.label}", "muted")] for command in commands
        ]
    if tasks := [task for task in snapshot.tasks if task.agent == slug and task.status != "done"]:
        rows += heading("Open Tasks")
        rows += [
            [(" ", ""), marks.spaced(marks.STATUS[task.status]), (wording.task_name(task), ""), GAP]
            for task in tasks
        ]
    return rows


def _whereabouts(app: "Dashboard", slug: str) -> str:
    presence, bind = app.live.presence.get(slug), app.key("bind")
    if not presence:
        return f"Its commands are copied for you to paste. {bind} binds a tmux pane to send them to."
    if presence.state == "handed off":
        return (
            f"Its Handoff ends its chat in pane {presence.pane}. Once the new chat is open, {bind} binds it."
        )
    return f"Pane {presence.pane}: {presence.state}. {app.key('jump')} goes there."
