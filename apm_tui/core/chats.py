"""Which agents the user talks to in a chat, and so could bind to a pane."""

from apm_tui.core.model import Snapshot

_SUBAGENT = "subagent"  # the note of an agent that runs inside another's chat


def agents_in_chats(snapshot: Snapshot, *, remote: bool) -> list[str]:
    """A remote system's agents are reached through its forge, unless it words something for their chats."""
    routes = [command.route for command in snapshot.commands] + [
        message.route for message in snapshot.messages
    ]
    addressed = {
        one.to for one in (*routes, snapshot.next_step.route) if one and one.chat not in ("forge", "shell")
    }
    return [
        agent.slug
        for agent in snapshot.agents
        if agent.slug in addressed or not (remote or agent.note == _SUBAGENT)
    ]
