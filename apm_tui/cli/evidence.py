"""`diff`, `check` and `dossier`."""

import re
import sys
from argparse import Namespace

from apm_tui.cli.output import show, show_json, tell
from apm_tui.cli.session import opened
from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.text import CONTROLS, one_line
from apm_tui.core.work import Gate, Work
from apm_tui.mediator.mediator import Mediator

# Line ends and page breaks belong to the code, and cannot move a terminal's cursor over other text.
_UNSAFE = re.compile(f"(?!\r\n|\f){CONTROLS.pattern}")


def diff(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, board):
        work = mediator.works.locate(board.subject(arguments.id))
        patch = mediator.works.diff(work).patch
    if work.missing:
        tell(work.missing)
    if not arguments.raw:
        patch = _UNSAFE.sub(lambda found: f"<U+{ord(found[0]):04X}>", patch)
    sys.stdout.buffer.write(patch.encode(errors="surrogateescape"))
    return 0


def check(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, board):
        subject = board.subject(arguments.id)
        if arguments.test_command is not None or arguments.gate:
            _run(mediator, mediator.works.locate(subject), arguments.gate or "tests", arguments.test_command)
        findings = mediator.examiner.examine(subject).findings
    if arguments.json:
        fields = ("check", "level", "text", "path", "line")
        show_json({"findings": [{name: getattr(finding, name) for name in fields} for finding in findings]})
    else:
        show(
            "\n".join(f"{one.level:<8}{one.check:<11}{one_line(one.text)}" for one in findings)
            or "Nothing to check"
        )
    return int(any(finding.level == "fail" for finding in findings))


def dossier(arguments: Namespace) -> int:
    from apm_tui.mediator import writeups

    with opened(arguments) as (mediator, board):
        subject = board.subject(arguments.id if "/" in arguments.id else f"stage/{arguments.id}")
        show(writeups.dossier(mediator, board, mediator.examiner.examine(subject)).rstrip())
    return 0


def _run(mediator: Mediator, work: Work, name: str, command: str | None) -> None:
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
