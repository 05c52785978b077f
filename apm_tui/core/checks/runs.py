"""Gate results against the claim."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apm_tui.core.model import Level, Problem
from apm_tui.core.work import Finding, Gate, Run

TESTS = "tests"
SET_IN = "set in "  # opens the source of a gate that someone chose, as against a guess of ours


class GateState(NamedTuple):
    gate: Gate
    run: Run | None  # the latest
    current: bool  # the run belongs to exactly this content and command


def gates_pass(states: Sequence[GateState], *, claimed: bool, has_work: bool) -> Iterator[Finding]:
    """`claimed`: a report says Success, or a Stage is closed."""
    several = len({state.gate.repository for state in states}) > 1
    judged = {(state.gate.repository, state.gate.name) for state in states if state.current}
    for gate, run, current in states:
        where = f" in {gate.repository}" if several else ""
        if run and current:
            yield _result(run, where, claimed=claimed)
        elif (gate.repository, gate.name) in judged:
            if gate.allowed or gate.source.startswith(SET_IN):
                whose = f"your own `{gate.command}`" if gate.allowed else f"`{gate.command}`, {gate.source}"
                yield Finding(gate.name, "info", f"Not run on this content{where}: {whose}", place="tests")
        elif run:
            text = f"Stale: the work changed since `{gate.command}` ran{where}. It gave: {run.summary}"
            yield Finding(gate.name, "unknown", text, place="tests")
        elif gate.name == TESTS or gate.allowed:
            yield Finding(gate.name, "unknown", f"Not run{where}: `{gate.command}`", place="tests")
    if all(state.gate.name != TESTS for state in states):
        why = "no test command is known" if has_work else "there is no checkout to run them in"
        yield Finding(TESTS, "unknown", f"Not run: {why}", place="tests")


def sources_unread(unread: Sequence[Problem]) -> Iterator[Finding]:
    """The project's files that gates are suggested from."""
    for file in unread:
        text = f"Gates may be missing: {file.path} {file.text}" + (
            f" (line {file.line})" if file.line else ""
        )
        yield Finding("gates", "unknown", text, file.path, file.line)


def _result(run: Run, where: str, *, claimed: bool) -> Finding:
    text = f"{run.summary} (`{run.command}`{where})"
    if run.status == "passed":
        return Finding(run.gate, "pass", text, place="tests")
    if run.status != "failed":
        level: Level = "warn" if run.status == "timeout" else "unknown"
        return Finding(run.gate, level, text, place="tests")
    level = "fail" if run.gate == TESTS else "warn"
    path, line = next(((one.path, one.line) for one in run.failures if one.path), ("", None))
    return Finding(run.gate, level if claimed else "info", text, path, line, place="tests")
