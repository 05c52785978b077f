"""One gate while it runs, and the result that it comes to."""

import os
import re
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from apm_tui.core.errors import Failure
from apm_tui.core.secrets import redact
from apm_tui.core.text import duration, one_line
from apm_tui.core.work import FailedTest, Gate, Run
from apm_tui.system.gates.environment import environment_for
from apm_tui.system.gates.junit import read_junit, xml_files
from apm_tui.system.gates.output import Output
from apm_tui.system.gates.reports import MOST_FAILURES, Results, read_output
from apm_tui.system.gates.runner import MOST_OUTPUT_BYTES, Ending, run_command
from apm_tui.system.gates.tree import own_files

_KEPT_CHARACTERS = 30_000
_REASON_LENGTH = 300
_SHELL_FOUND_NOTHING = (126, 127, 9009)
# The tool itself was absent or misused, so nothing was judged.
_COULD_NOT_START = (
    r"^\S*python[\w.]*: No module named|Missing script|no such command"
    r"|No rule to make target .(?!.*needed by)"
    r"|^ERROR: file or directory not found|error: unrecognized arguments|: (?:command )?not found$"
    r"|is not recognized as an internal|Failed to spawn|Command \".*\" not found|Could not read package\.json"
)
_RAN_NOTHING = r"(?i)\bno tests? (?:ran|found|files found)|^Ran 0 tests|^[#ℹ] tests 0$"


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
        self._ended = threading.Event()
        threading.Thread(target=self._work, name=f"gate {gate.name}", daemon=True).start()

    @property
    def lines(self) -> list[str]:
        return self._output.lines

    @property
    def version(self) -> int:
        return self._output.version + (self.result is not None)

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self) -> Run:
        self._ended.wait()
        return self.result or self._run

    def _work(self) -> None:
        run = self._run._replace(summary="It stopped for an unknown reason")
        try:
            try:
                with self._checkout as directory:
                    run = self._run_in(directory)
            except (OSError, ValueError, Failure) as error:
                run = run._replace(status="error", summary=redact(f"It could not run: {error}"))
            output = "\n".join(self.lines)[-_KEPT_CHARACTERS:]
            run = self._keep(run._replace(seconds=time.time() - self.started, output=output))
        finally:
            self.result = run
            self._ended.set()

    def _run_in(self, directory: Path) -> Run:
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
        results = read_junit(written) or read_output(self.lines)
        found = results.failures[:MOST_FAILURES]
        paths = {path: self._in_workspace(path, directory) for path in {one.path for one in found}}
        failures = [
            FailedTest(_brief(one.name), paths[one.path], one.line, _brief(one.text)) for one in found
        ]
        return self._judged(ending, results._replace(failures=tuple(failures)))

    def _judged(self, ending: Ending, results: Results) -> Run:
        run = self._run._replace(failures=results.failures)
        if ending == "cancelled":
            return run._replace(status="cancelled", summary="Cancelled before it finished")
        if ending == "timeout":
            return run._replace(status="timeout", summary=f"Timed out after {duration(self._timeout)}")
        if ending == "flooded":
            return run._replace(summary=f"Stopped after {MOST_OUTPUT_BYTES >> 20} MiB of output")
        # `pytest | tee log` exits with 0 whatever pytest found.
        may_hide_failure = re.search("[|;]", run.command)
        if (results.failed or results.failures) and (ending or may_hide_failure):
            return run._replace(status="failed", summary=results.summary)
        if not results.passed and self._last_line(_RAN_NOTHING):
            return run._replace(summary="It found no tests to run")
        if ending == 0:
            return run._replace(status="passed", summary=results.summary or "Passed", failures=())
        obstacle = "" if results.passed else self._last_line(_COULD_NOT_START)
        if obstacle or ending in _SHELL_FOUND_NOTHING:
            return run._replace(summary=f"It could not run: {obstacle or self._last_line('.') or ending}")
        said = self._last_line(r"(?i)\berror\b") or self._last_line(r"\w")
        return run._replace(
            status="failed", summary=f"Failed with exit code {ending}" + (said and f": {said}")
        )

    def _last_line(self, pattern: str) -> str:
        found = (line for line in reversed(self.lines[-30:]) if re.search(pattern, line))
        return _brief(next(found, ""))

    def _in_workspace(self, path: str, directory: Path) -> str:
        """As the diff names it; empty for a file outside the checkout."""
        if path and not os.path.exists(directory / path):
            # Go names a file from its package's folder.
            namesakes = [
                one
                for one in own_files(directory, Path(path).name)
                if Path(one).as_posix().endswith(f"/{path}")
            ]
            path = namesakes[0] if len(namesakes) == 1 else ""
        inside, real = Path(os.path.realpath(directory)), Path(os.path.realpath(directory / path))
        if not path or not real.is_relative_to(inside):
            return ""
        return redact((self.gate.repository / real.relative_to(inside)).as_posix())


def _brief(text: str) -> str:
    return one_line(redact(text))[:_REASON_LENGTH]
