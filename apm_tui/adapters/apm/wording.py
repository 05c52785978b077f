"""The user's verdicts and Semi's requests, in words that an agent can act on alone."""

from collections.abc import Sequence

from apm_tui.adapters.apm.commands import argument
from apm_tui.adapters.apm.names import is_plain_word
from apm_tui.core.model import MANAGER, USER, Command, Message, Route, Task, Verdict
from apm_tui.core.text import listed, one_line
from apm_tui.core.work import Run
from apm_tui.system.templates import render

_MOST_TASKS = 50


def word(verdict: Verdict, message: Message, words: str) -> Route:
    words = words.strip()
    if verdict == "approve":
        # On the command's own line, a note would be read as agents' names.
        return message.route._replace(text="\n".join(filter(None, (message.route.text, words))))
    agent = message.agent or MANAGER
    fields = {
        "words": words,
        "subject": _subject(message),
        "agent": argument(agent),
        "path": message.path if is_plain_word(agent) else f"{message.kind}.md in the bus folder",
        "stage": message.stage or "",
    }
    if message.kind == "decision":
        return Route(MANAGER, render("apm-answer", **fields))
    if message.kind == "report" and not message.tasks:
        return Route(message.sender, render("apm-bounce-free-report", **fields))
    to = MANAGER if message.kind in ("task", "closure") else message.sender
    return Route(to, render(f"apm-bounce-{message.kind}", **fields))


def _subject(message: Message) -> str:
    title = one_line(message.title)
    if not message.tasks:
        return f'"{title}"'
    tasks = f"Task{'s' * (len(message.tasks) > 1)} {listed(message.tasks, _MOST_TASKS)}"
    return f"{tasks} ({title})" if title and message.kind != "decision" else tasks


def semi_commands(task: Task, runs: Sequence[Run]) -> list[Command]:
    def command(purpose: str, label: str, to: str = MANAGER, **more: str) -> Command:
        subject = f"Task {task.id} ({one_line(task.title)})" if task.title else f"Task {task.id}"
        text = render(f"apm-semi-{purpose}", subject=subject, **more)
        return Command(f"{purpose}/{task.id}", label, Route(to, text), to)

    if task.status == "done":
        return []
    if task.agent == USER and task.status == "active":
        gates = "\n".join(f"- {_result(run)}" for run in runs)
        checks = render("apm-semi-checks", gates=gates) if runs else render("apm-semi-no-checks")
        return [
            command("done", f"Report Task {task.id} done", checks=checks),
            command("hand-back", f"Hand Task {task.id} back"),
        ]
    if task.status == "active" and task.agent:
        return [command("takeover", f"Take Task {task.id} over from {task.agent}", task.agent)]
    claim = command("claim", f"Claim Task {task.id}")
    return [claim, command("hand-back", f"Hand Task {task.id} back")] if task.agent == USER else [claim]


def _result(run: Run) -> str:
    return one_line(f"{run.gate} (`{run.command}`): {run.status}. {run.summary}")
