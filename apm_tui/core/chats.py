"""Which agents the user talks to in a chat, and so could bind to a pane."""

from apm_tui.core.model import Snapshot


def agents_in_chats(snapshot: Snapshot) -> list[str]:
    """One that usually has none counts while its system words something for its chat."""
    routes = [command.route for command in snapshot.commands] + [
        message.route for message in snapshot.messages
    ]
    addressed = {
        one.to for one in (*routes, snapshot.next_step.route) if one and one.chat not in ("forge", "shell")
    }
    return [agent.slug for agent in snapshot.agents if agent.slug in addressed or agent.has_chat]
