"""Words that the user typed and has not used yet: they outlive a cancel, a refusal and a restart."""

from apm_tui.core.secrets import redact
from apm_tui.mediator.workspace import Workspace


class Drafts:
    def __init__(self, workspace: Workspace) -> None:
        self._shelf = workspace.shelf("drafts")

    def get(self, name: str) -> str:
        stored = self._shelf.get(name)
        return stored["text"] if stored else ""

    def put(self, name: str, text: str) -> None:
        """An empty text discards the draft."""
        if text == self.get(name):
            return
        if text:
            self._shelf.put(name, {"text": redact(text)})
        else:
            self._shelf.delete(name)
