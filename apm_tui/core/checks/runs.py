"""Gate results against the claim."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apm_tui.core.model import Level
from apm_tui.core.work import Finding, Gate, Run

TESTS = "tests"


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
            if gate.allowed:
                text = f"Not run on this content{where}: your own `{gate.command}`"
                yield Finding(gate.name, "info", text, place="tests")
        elif run:
            text = f"Stale: the work changed since `{gate.command}` ran{where}. It gave: {run.summary}"
            yield Finding(gate.name, "unknown", text, place="tests")
        elif gate.name == TESTS or gate.allowed:
            yield Finding(gate.name, "unknown", f"Not run{where}: `{gate.command}`", place="tests")
    if all(state.gate.name != TESTS for state in states):
        why = "no test command is known" if has_work else "there is no checkout to run them in"
        yield Finding(TESTS, "unknown", f"Not run: {why}", place="tests")


def _result(run: Run, where: str, *, claimed: bool) -> Finding:
    text = f"{run.summary} (`{run.command}`{where})"
    if run.status == "passed":
        return Finding(run.gate, "pass", text, place="tests")
    if run.status != "failed":
        level: Level = "warn" if run.status == "timeout" else "unknown"
        return Finding(run.gate, level, text, place="tests")
    level = "info" if not claimed else "fail" if run.gate == TESTS else "warn"
    first = next((failure for failure in run.failures if failure.path), None)
    if first is None:
        return Finding(run.gate, level, text, place="tests")
    return Finding(run.gate, level, text, first.path, first.line, place="tests")
