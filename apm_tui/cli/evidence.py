"""`diff`, `check` and `dossier`."""

import gc
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from apm_tui.cli.output import show, show_json, tell
from apm_tui.cli.session import opened
from apm_tui.core.checks.runs import GateState, gates_pass
from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.secrets import BLANK, is_secret_file, redact
from apm_tui.core.text import CONTROLS, one_line
from apm_tui.core.verdicts import failing
from apm_tui.core.work import Finding, Gate, Work
from apm_tui.mediator.mediator import Mediator

if TYPE_CHECKING:
    from apm_tui.mediator.evidence import Evidence

# Line ends and page breaks belong to the code, and cannot move a terminal's cursor over other text.
_UNSAFE = re.compile(f"{CONTROLS.pattern}(?<!\f)(?!(?<=\r)\n)")


def diff(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, board):
        work = mediator.works.locate(board.subject(arguments.id))
        patch = mediator.works.diffs.whole(work).patch
    if work.missing:
        tell(work.missing)
    if not arguments.raw:
        safe = _UNSAFE.sub(lambda found: f"<U+{ord(found[0]):04X}>", _without_secrets(patch))
        if safe != patch:
            tell("Secrets are blanked and control characters spelled out. --raw gives the exact patch")
        patch = safe
    sys.stdout.buffer.write(patch.encode(errors="surrogateescape"))
    return 0


def _without_secrets(patch: str) -> str:
    """Each line keeps its sign, so the hunks still add up."""
    blanked = redact(patch)
    if blanked == patch and not any(map(_names_secret_file, re.findall("\ndiff --git .*", f"\n{patch}"))):
        return patch
    lines = patch.split("\n")
    secret_file = in_hunks = False
    for place, (line, safe) in enumerate(zip(lines, blanked.split("\n"), strict=True)):
        if line.startswith("diff --git "):
            secret_file, in_hunks = _names_secret_file(line), False
        elif line.startswith("@@"):
            # git quotes a nearby line after the numbers.
            lines[place], in_hunks = line[: line.find("@@", 2) + 2] if secret_file else safe, True
        elif secret_file and in_hunks and line[1:].strip() and line[0] in "+- ":
            lines[place] = line[0] + BLANK
        elif safe != line:
            lines[place] = safe if safe[:1] == line[:1] else line[:1] + safe
    return "\n".join(lines)


def _names_secret_file(header: str) -> bool:
    return is_secret_file(header.rstrip('"'))


def check(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, board):
        subject = board.subject(arguments.id)
        ran: list[GateState] = []
        if arguments.test_command is not None or arguments.gate:
            work = mediator.works.locate(subject)
            ran = [*_run(mediator, work, arguments.gate or "tests", arguments.test_command)]
        evidence = mediator.examiner.examine(subject)
    findings = [*_unreported(ran, evidence), *evidence.findings]
    if arguments.json:
        fields = ("check", "level", "text", "path", "line")
        show_json({"findings": [{name: getattr(finding, name) for name in fields} for finding in findings]})
    else:
        show(
            "\n".join(f"{one.level:<8}{one.check:<11} {one_line(one.text)}" for one in findings)
            or "Nothing to check"
        )
    return 1 if failing(findings) else 0


def dossier(arguments: Namespace) -> int:
    from apm_tui.mediator import writeups

    with opened(arguments) as (mediator, board):
        subject = board.subject(arguments.id if "/" in arguments.id else f"stage/{arguments.id}")
        show(writeups.dossier(mediator, board, mediator.examiner.examine(subject)).rstrip())
    return 0


def _unreported(ran: Sequence[GateState], evidence: "Evidence") -> Iterator[Finding]:
    """A run that could not be stored, or that this subject's checks pass over, must still count."""
    kept = {state.run.started for state in evidence.gates if state.run}
    checked = {finding.check for finding in evidence.findings}
    for state in ran:
        if state.run and (state.run.started not in kept or state.gate.name not in checked):
            message = evidence.subject.message
            claimed = not message or (message.kind != "task" and message.outcome in (None, "success"))
            found = gates_pass([state], claimed=claimed, has_work=True)
            yield from (finding for finding in found if finding.check == state.gate.name)


def _run(mediator: Mediator, work: Work, name: str, command: str | None) -> Iterator[GateState]:
    gc.enable()
    if command is not None and not command.strip():
        raise UsageError("--run needs a command")
    if command is None:
        gates = [state.gate for state in mediator.gates.states(work) if state.gate.name == name]
        if not gates:
            raise UsageError(f"There is no `{name}` gate here. Give its command with --run")
    else:
        repositories = [mark.repository for mark in work.marks] or ["."]
        gates = [Gate(name, command, repository, "the command line", True) for repository in repositories]
    for gate in gates:
        if not gate.allowed:
            raise Refusal(f"You have not agreed to `{gate.command}` ({gate.source}). Give it with --run")
        try:
            run = mediator.gates.start(gate, work).wait()
        except Refusal as refusal:
            tell(f"{name} did not run: {refusal}")
        else:
            tell(run.output)
            yield GateState(gate, run, current=True)
