"""A Task Prompt against the Plan."""

import re
from collections.abc import Iterator, Mapping

from apm_tui.core.model import Message, Task
from apm_tui.core.text import listed
from apm_tui.core.work import Finding


def right_bus(message: Message, tasks: Mapping[str, Task], workers: frozenset[str]) -> Iterator[Finding]:
    """The prompt's own word counts first, since a Manager may give a Task to another Worker."""
    if not message.agent:
        return
    owners = [owner for one in message.tasks if one in tasks and (owner := tasks[one].agent)]
    meant = [message.addressee] if message.addressee else owners
    bus = _core(message.agent)
    if bus in map(_core, meant):
        if owners and bus not in map(_core, owners):
            text = f"The Task belongs to {owners[0]}, not {message.agent}"
            yield Finding("bus", "warn", text, message.path, place="message")
        else:
            yield Finding(
                "bus", "pass", f"It lies in the bus of {message.agent}", message.path, place="message"
            )
    elif meant:
        text = f"Meant for {meant[0]}, but in the bus of {message.agent}"
        # A name that is no Worker's may only be another spelling of this one.
        is_alias = _core(meant[0]) not in map(_core, workers) and bus in map(_core, owners)
        yield Finding("bus", "info" if is_alias else "fail", text, message.path, place="message")


def in_the_plan(message: Message, tasks: Mapping[str, Task]) -> Iterator[Finding]:
    unplanned = [one for one in message.tasks if one not in tasks or not tasks[one].in_plan]
    if not message.tasks:
        yield Finding("plan", "unknown", "This prompt names no Task", message.path, place="message")
    elif not any(task.in_plan for task in tasks.values()):
        yield Finding("plan", "unknown", "There is no Plan to compare it with", message.path, place="message")
    elif unplanned:
        text = f"Task {listed(unplanned)} is not in the Plan"
        yield Finding("plan", "warn", text, message.path, place="message")
    else:
        yield Finding("plan", "pass", f"Task {listed(message.tasks)} is in the Plan", place="task")


def dependencies_done(message: Message, tasks: Mapping[str, Task]) -> Iterator[Finding]:
    """A batch may depend on itself."""
    needs = {
        one: [tasks[dep] for dep in tasks[one].deps if dep in tasks and dep not in message.tasks]
        for one in message.tasks
        if one in tasks
    }
    undone = {one: [dep for dep in deps if dep.status != "done"] for one, deps in needs.items()}
    for one, deps in undone.items():
        if deps:
            names = listed([f"{dep.id} ({dep.label or dep.status})" for dep in deps])
            yield Finding("deps", "warn", f"Ahead of its dependencies: {one} needs {names}", place="task")
    if any(needs.values()) and not any(undone.values()):
        names = listed(list(dict.fromkeys(dep.id for deps in needs.values() for dep in deps)))
        yield Finding("deps", "pass", f"Its dependencies are Done: {names}", place="task")


def _core(slug: str) -> str:
    return re.sub(r"[\W_]+|(?:agent|worker)\b", "", slug.lower()) or slug
