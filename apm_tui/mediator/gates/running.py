"""One gate while it runs, and the result that it comes to."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from apm_tui.core.errors import WORK_ERRORS
from apm_tui.core.secrets import redact
from apm_tui.core.work import FailedTest, Gate, Run
from apm_tui.system.gates.environment import environment_for
from apm_tui.system.gates.judging import brief, judged
from apm_tui.system.gates.output import Output
from apm_tui.system.gates.reports import MOST_FAILURES, Results, read_output
from apm_tui.system.gates.runner import run_command
from apm_tui.system.gates.tree import own_files

_KEPT_CHARACTERS = 30_000
_SIGNAL_SECONDS = 0.1


class RunningGate:
    """`keep` is given the result before anyone else, and gives it back as stored."""

    def __init__(
        self,
        gate: Gate,
        *,
        tree: str,
        main: Path,
        checkout: AbstractContextManager[Path],
        timeout: float,
        keep: Callable[[Run], Run],
    ) -> None:
        self.gate = gate
        self.started = time.time()
        self.result: Run | None = None
        self._run = Run(gate.name, redact(gate.command), gate.repository, tree, "error", "", self.started, 0)
        self._main = main
        self._checkout = checkout
        self._timeout = timeout
        self._keep = keep
        self._output = Output()
        self._cancelled = threading.Event()
        self._taken = threading.Lock()
        # Not an Event, whose inner lock stays held if a signal's exception lands in the wrong place.
        self._unfinished = threading.Lock()
        self._unfinished.acquire()

    @property
    def lines(self) -> list[str]:
        return self._output.lines

    @property
    def version(self) -> int:
        return self._output.version + (self.result is not None)

    def begin(self) -> None:
        threading.Thread(target=self._work, name=f"gate {self.gate.name}", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def stop(self) -> None:
        """Returns once its processes have gone, even if a signal kept it from beginning."""
        self.cancel()
        self._work()
        self.wait()

    def wait(self) -> Run:
        # A signal may reach any thread, and is handled only once the main one wakes.
        while self.result is None:
            self._unfinished.acquire(timeout=_SIGNAL_SECONDS)
        return self.result

    def _work(self) -> None:
        if not self._taken.acquire(blocking=False):
            return
        run = self._run._replace(summary="It stopped for an unknown reason")
        try:
            try:
                with self._checkout as directory:
                    run = self._run_in(directory)
            except WORK_ERRORS as error:
                run = run._replace(status="error", summary=redact(f"It could not run: {error}"))
            output = "\n".join(self.lines)[-_KEPT_CHARACTERS:]
            run = self._keep(run._replace(seconds=time.time() - self.started, output=output))
        finally:
            self.result = run
            self._unfinished.release()

    def _run_in(self, directory: Path) -> Run:
        from apm_tui.system.gates.junit import read_junit, xml_files

        command = self.gate.command
        before = xml_files(directory, command)
        with tempfile.TemporaryDirectory(prefix="apm-tui-gate-", ignore_cleanup_errors=True) as scratch:
            ending = run_command(
                command,
                directory,
                environment_for(directory, self._main, Path(scratch)),
                timeout=self._timeout,
                cancelled=self._cancelled,
                feed=self._output.feed,
            )
        self._output.close()
        written = [path for path, stamp in xml_files(directory, command).items() if before.get(path) != stamp]
        results = read_junit(written, command)
        if results.unread or not results.summary:
            results = _with_output(results, self.lines)
        found = results.failures[:MOST_FAILURES]
        paths = {path: self._in_workspace(path, directory) for path in {one.path for one in found}}
        failures = tuple(
            FailedTest(brief(one.name), paths[one.path], one.line, brief(one.text)) for one in found
        )
        return judged(self._run, ending, results._replace(failures=failures), self.lines, self._timeout)

    def _in_workspace(self, path: str, directory: Path) -> str:
        """As the diff names it; empty for a file outside the checkout."""
        if path and not os.path.exists(directory / path):
            # Go names a file from its package's folder.
            files = own_files(directory, Path(path).name)
            namesakes = [file for file in files if Path(file).as_posix().endswith(f"/{path}")]
            path = namesakes[0] if len(namesakes) == 1 else ""
        inside, real = Path(os.path.realpath(directory)), Path(os.path.realpath(directory / path))
        if not path or not real.is_relative_to(inside):
            return ""
        return redact((self.gate.repository / real.relative_to(inside)).as_posix())


def _with_output(reported: Results, lines: list[str]) -> Results:
    """Absent or incomplete reports give way to the output, unless only they name a failure."""
    printed = read_output(lines)._replace(unread=reported.unread)
    return reported if reported.has_failures and not printed.has_failures else printed
