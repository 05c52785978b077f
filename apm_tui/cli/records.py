"""`log`, `history` and `search`."""

import time
from argparse import Namespace

from apm_tui.cli.output import show, show_json, tell
from apm_tui.cli.session import opened
from apm_tui.core import wording
from apm_tui.core.decision import Decision
from apm_tui.core.errors import Refusal
from apm_tui.core.text import one_line


def log(arguments: Namespace) -> int:
    with opened(arguments, ask_git=False) as (mediator, _):
        decisions = mediator.workspace.decisions.page()[::-1]
        journal = mediator.workspace.journal
    for path in journal.set_aside():
        tell(f"{path} is a damaged journal, kept aside. Its decisions are not listed")
    if journal.fault and not decisions:
        raise Refusal(journal.fault)
    if arguments.json:
        show_json([_as_json(decision) for decision in decisions])
    elif decisions:
        show("\n".join(map(_as_line, decisions)))
    else:
        tell("No decision has been recorded here")
    if journal.fault:
        raise Refusal(f"Some decisions may be missing. {journal.fault}")
    return 0


def history(arguments: Namespace) -> int:
    from apm_tui.mediator import writeups

    with opened(arguments, ask_git=False) as (mediator, board):
        text = writeups.history(mediator, board.subject(arguments.id))
    if text:
        show(text)
    else:
        tell(f"Nothing about {arguments.id} has been seen yet")
    return 0


def search(arguments: Namespace) -> int:
    from apm_tui.mediator.search import Search

    with opened(arguments, ask_git=False) as (mediator, board):
        hits = Search(mediator, board).find(arguments.text)
    for hit in hits:
        show(f"{hit.kind:<8}{one_line(hit.title)}  {hit.line}")
    return 0


def _as_json(decision: Decision) -> dict[str, object]:
    return {
        "id": decision.id,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(decision.at)),
        "verdict": decision.act,
        "message": decision.message,
        "revision": decision.revision,
        "title": decision.title,
        "tasks": decision.tasks,
        "note": decision.note,
        "override": decision.override,
        "to": decision.to,
        "text": decision.text,
        "delivery": decision.delivery.result,
        "detail": decision.delivery.detail,
        "work": [mark._asdict() for mark in decision.marks],
    }


def _as_line(decision: Decision) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(decision.at))
    words = "".join(f"; {text}" for text in (decision.override, decision.note) if text)
    return one_line(f"{when} {wording.decided_on(decision)}: {wording.decided(decision)}{words}")
