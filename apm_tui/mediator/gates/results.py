"""Gate results, kept under the content that they were run on."""

from typing import Any

from apm_tui.core.work import FailedTest, Mark, Run
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.journal.shelf import Shelf


class GateResults:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def on_content(self, mark: Mark) -> list[Run]:
        """One for each gate and command, newest first."""
        runs = map(_run, self._content(mark.repository, mark.tree).all().values())
        return sorted(runs, key=lambda run: -run.started)

    def latest_on_branch(self, mark: Mark) -> dict[str, Run]:
        """By gate name, whatever content they were run on."""
        stored = {
            name: self._content(mark.repository, where["tree"]).get(where["key"])
            for name, where in self._branch(mark).all().items()
        }
        return {name: _run(fields) for name, fields in stored.items() if fields}

    def put(self, run: Run, mark: Mark) -> None:
        """A run that judged nothing never erases a failure, and a cancelled one erases nothing."""
        shelf, key = self._content(run.repository, run.tree), f"{run.gate}: {run.command}"
        before = shelf.get(key)
        conclusive = run.status in ("passed", "failed")
        if conclusive or not before or (run.status != "cancelled" and before["status"] != "failed"):
            shelf.put(key, run._asdict() | {"failures": [failure._asdict() for failure in run.failures]})
        self._branch(mark).put(run.gate, {"tree": run.tree, "key": key})

    def _content(self, repository: str, tree: str) -> Shelf:
        return self._workspace.shelf(f"runs/{repository}:{tree}")

    def _branch(self, mark: Mark) -> Shelf:
        return self._workspace.shelf(f"latest-runs/{mark.repository}:{mark.branch}")


def _run(fields: dict[str, Any]) -> Run:
    return Run(**fields)._replace(failures=tuple(FailedTest(**failure) for failure in fields["failures"]))
