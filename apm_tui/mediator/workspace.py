"""What every use case works with: one folder, its adapter, our settings and our storage."""

from pathlib import Path

from apm_tui.adapters.base import Adapter
from apm_tui.core.model import Snapshot
from apm_tui.system.folders import OUR_FOLDER, user_state
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.decisions import Decisions
from apm_tui.system.journal.shelf import Shelf
from apm_tui.system.journal.trust import Trust


class Workspace:
    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        self.root: Path = adapter.root
        self.settings = adapter.settings
        self.snapshot = Snapshot("")
        self.journal = Database(self.root / OUR_FOLDER / "journal.sqlite", distrust=Trust(self.root).doubt)
        self.decisions = Decisions(self.journal)
        self.user_state = Database(user_state() / "state.sqlite", scope=str(self.root))

    def read(self) -> Snapshot:
        snapshot = self.adapter.read()
        self.journal.scope = f"{self.adapter.name}/{snapshot.plan}"
        self.journal.archives = snapshot.archives
        self.snapshot = snapshot
        return snapshot

    def shelf(self, name: str) -> Shelf:
        """Storage that belongs to this project, in the journal."""
        return Shelf(self.journal, name)

    def private_shelf(self, name: str) -> Shelf:
        """Storage about this folder that no clone can bring along: for whatever grants something."""
        return Shelf(self.user_state, name)
