"""The phase, the quality gates, the last validation and the circuit breaker."""

from collections.abc import Iterator

from apm_tui.adapters.agentful.features import current_task
from apm_tui.adapters.loose import Table, first, records, table, text, texts, truth, word
from apm_tui.core.model import Fact, Level
from apm_tui.core.text import listed, one_line

# Each gate's name for people, and the check of last-validation.json that is behind it.
_GATES = {
    "tests_passing": ("Tests", "tests"),
    "no_type_errors": ("Types", "typescript"),
    "no_lint_errors": ("Lint", "lint"),
    "no_dead_code": ("Dead code", "dead_code"),
    "coverage_80": ("Coverage", "coverage"),
    "security_clean": ("Security", "security"),
    "no_security_issues": ("Security", "security"),
}
_BREAKER: dict[str, Level] = {"closed": "pass", "half_open": "warn", "open": "fail"}


def state_facts(state: Table, completion: Table) -> Iterator[Fact]:
    overall = first(completion, "overall_progress", "overall").removesuffix("%")
    for name, value in (
        ("Phase", first(state, "current_phase", "phase")),
        ("Working on", current_task(state)),
        ("Iterations", first(state, "iterations")),
        ("Progress", overall and f"{overall}% by agentful's own count"),
    ):
        if value:
            yield Fact(name, one_line(value))
    if blocked := texts(state.get("blocked_on")):
        yield Fact("Blocked on", one_line(listed(blocked)), "warn")
    breaker = table(state.get("circuit_breaker"))
    if position := first(breaker, "state"):
        failures, task = first(breaker, "consecutive_failures"), first(breaker, "last_failure_task")
        if failures not in ("", "0"):
            position += f", {failures} failed in a row" + (f" at {task}" if task else "")
        yield Fact("Circuit breaker", one_line(position), _BREAKER.get(word(position), "unknown"))


def gate_facts(completion: Table, validation: Table) -> list[Fact]:
    gates = table(completion.get("gates") or completion.get("quality_gates"))
    checks = table(validation.get("checks"))
    # The installer starts its gates at false; the validator, whose names differ, at null.
    starts_null = "no_security_issues" in gates and "security_clean" not in gates
    found: dict[str, Fact] = {}
    for key, value in gates.items():
        name, check = _GATES.get(key, (key.replace("_", " ").capitalize(), key))
        said, level = _gate(value, checks.get(check), starts_null)
        if name not in found or found[name].level == "unknown":
            found[name] = Fact(f"{name} gate", said, level)
    return list(found.values())


def report_facts(validation: Table, analysis: Table) -> Iterator[Fact]:
    if validation:
        overall = first(validation, "overall", "status")
        when, faults = first(validation, "timestamp"), texts(validation.get("must_fix"))
        said = (overall or "no verdict") + (f" at {when[:16].replace('T', ' ')}" if when else "")
        said += f"; must fix: {listed(faults, 3)}" if faults else ""
        levels: dict[bool | None, Level] = {True: "pass", False: "fail", None: "unknown"}
        yield Fact("Last validation", one_line(said), levels[truth(overall)])
    else:
        yield Fact("Last validation", "none on record", "unknown")
    issues = records(analysis.get("blocking_issues"), "issue") + [
        issue
        for issue in records(analysis.get("issues"), "issue")
        if word(first(issue, "severity")) == "blocking"
    ]
    blocking = [
        first(one, "issue", "title", "description", "id") for one in issues if not truth(one.get("resolved"))
    ]
    score = first(analysis, "readiness_score")
    parts = ([f"{score}%"] if score else []) + ([f"blocked by: {listed(blocking, 3)}"] if blocking else [])
    if parts:
        yield Fact("Spec readiness", one_line("; ".join(parts)), "warn" if blocking else "info")


def _outcome(value: object) -> str:
    return first(table(value), "passed", "status") if isinstance(value, dict) else text(value)


def _gate(value: object, check: object, starts_null: bool) -> tuple[str, Level]:
    recorded, checked = truth(_outcome(value)), truth(_outcome(check))
    if recorded:
        return (
            ("marked passed, but failed the last validation", "fail")
            if checked is False
            else ("passed", "pass")
        )
    if checked:
        return "passed the last validation, but is not marked passed", "warn"
    if checked is False or (recorded is False and (starts_null or word(_outcome(value)).startswith("fail"))):
        return "failed", "fail"
    if skipped := _outcome(check) or (_outcome(value) if recorded is None else ""):
        return one_line(skipped), "unknown"
    return "never run" if recorded is None else "no run on record", "unknown"
