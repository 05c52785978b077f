"""The gates of some work with their results, and starting them."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.checks.commands import commands_in, purpose_of
from apm_tui.core.checks.runs import GateState
from apm_tui.core.checks.source import language_of
from apm_tui.core.errors import Failure, Refusal
from apm_tui.core.model import Problem, TaskLog
from apm_tui.core.secrets import redact
from apm_tui.core.text import CONTROLS, digest
from apm_tui.core.work import Gate, Mark, Part, Run, Subject, Work
from apm_tui.mediator.gates.results import GateResults
from apm_tui.mediator.gates.running import RunningGate
from apm_tui.mediator.gates.sources import GateSources
from apm_tui.mediator.works import Works
from apm_tui.mediator.workspace import Workspace
from apm_tui.system.files import Stamp
from apm_tui.system.gates.suggestions import GATE_NAMES
from apm_tui.system.gates.tree import MOST_FILES, own_files

_OFFERED = "named by "


class Survey(NamedTuple):
    # By repository, `tests` first. A gate's own command comes before others run under its name.
    states: list[GateState]
    unread: list[Problem]  # files that might have suggested more gates


class Gates:
    def __init__(self, workspace: Workspace, works: Works) -> None:
        self._workspace = workspace
        self._works = works
        self._results = GateResults(workspace)
        self._sources = GateSources(workspace)
        self._running: list[RunningGate] = []
        self._lock = threading.Lock()

    def states(self, work: Work) -> list[GateState]:
        return self.survey(work).states

    def survey(self, work: Work) -> Survey:
        found = Survey([], [])
        for part in work.parts or self._plain_folder(work):
            gates, unread = self._sources.gates_of(part)
            found.states.extend(sorted(self._states_of(part.mark, gates), key=_usual_order))
            found.unread.extend(unread)
        return found

    def offers(self, subject: Subject, logs: Sequence[TaskLog], work: Work) -> list[Gate]:
        """Commands that the agents named and no gate has. They are agreed to anew for every run."""
        named = {one: f"the log of Task {log.task}" for log in logs for one in log.commands}
        named |= {one: f"Task {task.id}" for task in subject.tasks for one in commands_in(task.brief)}
        known = {(state.gate.repository, state.gate.command) for state in self.states(work)}
        repositories = ["."] if self.is_plain_folder(work) else [mark.repository for mark in work.marks]
        return [
            Gate(purpose_of(command), command, repository, _OFFERED + source, allowed=False)
            for repository in repositories
            for command, source in named.items()
            if (repository, command) not in known and redact(command) == command
        ]

    def allow(self, gate: Gate) -> Gate:
        """Record the user's consent to this very command, which they may have edited."""
        _require_legible(gate.command)
        if not gate.source.startswith(_OFFERED):
            self._sources.remember_consent(gate)
        return gate._replace(allowed=True)

    def start(self, gate: Gate, work: Work) -> RunningGate:
        if not gate.allowed:
            raise Refusal(f"`{gate.command}` ({gate.source}) runs only once you have agreed to it")
        _require_legible(gate.command)
        mark, checkout, final_tree = self._place(gate, work)
        with self._lock:
            running = RunningGate(
                gate,
                tree=mark.tree,
                main=self._workspace.root / mark.repository,
                checkout=checkout,
                timeout=self._workspace.settings.gate_timeout,
                keep=lambda run: self._keep(run._replace(tree=final_tree()), mark, work),
            )
            if not self._running:
                atexit.register(self.stop_all)
            self._running = [*(one for one in self._running if one.result is None), running]
        running.begin()
        return running

    def stop_all(self) -> None:
        """Returns once every process has gone."""
        with self._lock:
            running, self._running = self._running, []
            atexit.unregister(self.stop_all)
        for one in running:
            one.cancel()
        for one in running:
            one.stop()

    def is_plain_folder(self, work: Work) -> bool:
        """No git at all, so the workspace's files are the only work there is."""
        root = self._workspace.root
        named = (root / repository.name for repository in self._workspace.snapshot.repositories)
        folders = (root, *root.parents, *named)
        return not (work.parts or work.remote or any(os.path.exists(one / ".git") for one in folders))

    def _states_of(self, mark: Mark, gates: Mapping[str, Gate]) -> Iterator[GateState]:
        """Each gate with its result, then the results of commands that are no gate's now."""
        current = self._results.on_content(mark)
        earlier = self._results.latest_on_branch(mark)
        others = {(run.gate, run.command): run for run in current}
        for gate in gates.values():
            if run := others.pop((gate.name, redact(gate.command)), None):
                yield GateState(gate, run, current=True)
            else:
                last = earlier.get(gate.name)
                yield GateState(gate, None if last in current else last, current=False)
        judged = {*gates, *(run.gate for run in current)}
        for run in (*others.values(), *(run for name, run in earlier.items() if name not in judged)):
            gate = Gate(run.gate, run.command, mark.repository, "run earlier", allowed=False)
            yield GateState(gate, run, current=run.tree == mark.tree)

    def _place(self, gate: Gate, work: Work) -> tuple[Mark, AbstractContextManager[Path], Callable[[], str]]:
        """What is tested, where, and the tree that the result belongs to once the run is over."""
        if part := next((one for one in work.parts if one.mark.repository == gate.repository), None):
            return part.mark, self._works.checkout(part, gate.command), lambda: part.mark.tree
        if not self.is_plain_folder(work):
            reason = work.missing or f"this work has no checkout of {gate.repository}"
            raise Refusal(f"There is nowhere to run `{gate.command}`: {reason}")
        root = self._workspace.root
        before = own_files(root)
        if len(before) >= MOST_FILES:
            raise Refusal(f"Without git, a result cannot be tied to more than {MOST_FILES:,} files")

        def final_tree() -> str:
            """What the run itself wrote must not make it stale, but code edited meanwhile does."""
            after = own_files(root)
            edited = any(after.get(path) != stamp for path, stamp in before.items() if language_of(path))
            return _fingerprint(before if edited else after)

        return _folder_mark(before), nullcontext(root), final_tree

    def _plain_folder(self, work: Work) -> Iterator[Part]:
        if self.is_plain_folder(work):
            yield Part(_folder_mark(own_files(self._workspace.root)), "")

    def _keep(self, run: Run, mark: Mark, work: Work) -> Run:
        try:
            self._results.put(run, mark)
            # A run that rewrites source must not outdate its own failure.
            for part in work.parts if run.status == "failed" else ():
                if part.mark == mark and (tree := self._works.tree_after_run(part)) != run.tree:
                    self._results.put(run._replace(tree=tree), mark)
        except Failure as refusal:
            return run._replace(summary=f"{run.summary}. {refusal}")
        return run


def _require_legible(command: str) -> None:
    if not command.strip():
        raise Refusal("There is no command to run")
    if CONTROLS.search(command):
        raise Refusal("The command holds control characters, so it cannot be shown as it would run")


def _usual_order(state: GateState) -> int:
    return GATE_NAMES.index(state.gate.name) if state.gate.name in GATE_NAMES else len(GATE_NAMES)


def _folder_mark(stamps: Mapping[str, Stamp]) -> Mark:
    return Mark(".", "", "", "", _fingerprint(stamps), "")


def _fingerprint(stamps: Mapping[str, Stamp]) -> str:
    return digest(*(f"{path}:{stamp}" for path, stamp in stamps.items()))
