"""Whether a Stage is fit to sign."""

from collections.abc import Iterator, Sequence

from apm_tui.core.decision import Decision
from apm_tui.core.model import MANAGER, Snapshot, Task
from apm_tui.core.text import listed, plural
from apm_tui.core.work import Finding


def tasks_finished(tasks: Sequence[Task], unmerged: Sequence[str], *, closed: bool) -> Iterator[Finding]:
    """`unmerged` names the Tasks whose branch still holds work that the base lacks."""
    if undone := [f"{task.id} ({task.label or task.status})" for task in tasks if task.status != "done"]:
        text = f"{len(undone)} of {plural(len(tasks), 'Task')} not Done: {listed(undone)}"
        yield Finding("tasks", "warn" if closed else "info", text, place="task")
    if unmerged:
        yield Finding("tasks", "warn", f"Done, but not merged: {listed(unmerged)}", place="task")
    if tasks and not undone and not unmerged:
        text = f"{len(tasks)} of {len(tasks)} Done, and no branch was found unmerged"
        yield Finding("tasks", "pass", text, place="task")


def has_reports(snapshot: Snapshot) -> bool:
    """Reports pass through the user only where Workers have conversations of their own."""
    return any(command.agent not in (None, MANAGER) for command in snapshot.commands)


def tasks_reviewed(
    tasks: Sequence[Task], decisions: Sequence[Decision], *, reported: bool, watched: bool
) -> Iterator[Finding]:
    """`decisions` are oldest first. The last word on a Task's work counts.

    `watched`: some of the Stage's work is known to date from after the journal began.
    """
    done = [task.id for task in tasks if task.status == "done"]
    own = [one for one in decisions if not one.message.startswith("stage/")]
    verdicts = {
        task: decision
        for decision in own
        if decision.act in ("approve", "bounce") and _judges_work(decision.message)
        for task in decision.tasks
    }
    unreviewed = [task for task in done if task not in verdicts or verdicts[task].act != "approve"]
    if overridden := [task for task in done if task in verdicts and verdicts[task].override]:
        yield Finding("review", "info", f"You overrode the checks of {listed(overridden)}", place="task")
    if done and not unreviewed:
        yield Finding("review", "pass", f"You approved the work of {plural(len(done), 'Task')}", place="task")
    elif unreviewed and not reported:
        text = f"No report came to you for {listed(unreviewed)}"
        yield Finding("review", "info", text, place="task")
    elif unreviewed and not own and not watched:
        text = f"Finished before we were watching: {listed(unreviewed)}"
        yield Finding("review", "unknown", text, place="task")
    elif unreviewed:
        yield Finding("review", "warn", f"Merged without your approval: {listed(unreviewed)}", place="task")


def _judges_work(message: str) -> bool:
    return message.endswith("/report") or message.startswith("task/")
