"""The bus folders and the files in them that have content."""

from typing import NamedTuple

from apm_tui.adapters.apm.letter import Letter, parse_letter
from apm_tui.core.model import MANAGER, Kind
from apm_tui.system.files import Files

_KINDS: dict[str, Kind] = {"handoff.md": "handoff", "report.md": "report", "task.md": "task"}


class Post(NamedTuple):
    letter: Letter
    path: str
    modified: float
    outdated: bool


class Mailbox(NamedTuple):
    agent: str
    path: str
    posts: dict[Kind, Post]
    has_handoff_file: bool  # an outside agent's folder has none

    @property
    def log_paths(self) -> list[str]:
        """As its messages write them."""
        return [item.log_path for post in self.posts.values() for item in post.letter.items if item.log_path]

    def live(self, kind: Kind) -> Post | None:
        post = self.posts.get(kind)
        return post if post and not post.letter.idle else None


def read_bus(files: Files, bus: str) -> list[Mailbox]:
    mailboxes = []
    for folder in files.listing(bus):
        if folder.name.startswith("."):
            continue
        agent = MANAGER if folder.name.lower() == MANAGER else folder.name
        path = f"{bus}/{folder.name}"
        named = [(_KINDS.get(entry.name.lower()), f"{path}/{entry.name}") for entry in files.listing(path)]
        posts: dict[Kind, Post] = {}
        for kind, file in named:
            if kind and (parsed := files.parsed(file, parse_letter)) and parsed.value:
                posts[kind] = Post(parsed.value, file, parsed.modified, parsed.outdated)
        if any(kind for kind, _ in named):
            mailboxes.append(Mailbox(agent, path, posts, any(kind == "handoff" for kind, _ in named)))
    return mailboxes
