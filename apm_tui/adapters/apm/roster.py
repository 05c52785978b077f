"""Who works on the project: Workers, outside agents and, in Semi, the user."""

from collections.abc import Iterator, Sequence

from apm_tui.adapters.apm.bus import Mailbox
from apm_tui.adapters.apm.names import identity
from apm_tui.adapters.apm.project import Project
from apm_tui.adapters.apm.task_log import parse_log
from apm_tui.core.model import MANAGER, USER, Agent, Fact
from apm_tui.core.text import listed
from apm_tui.system.files import Files

_MOST_LOGS = 50
_MOST_NAMED = 20


def is_outsider(project: Project, box: Mailbox) -> bool:
    if box.agent == MANAGER or box.has_handoff_file or identity(box.agent) in project.workers:
        return False
    return not box.log_paths


def roster(project: Project, boxes: Sequence[Mailbox]) -> tuple[list[Agent], list[Agent]]:
    """Workers, by the names of their bus folders where they have them; and outside agents."""
    outsiders = dict.fromkeys(box.agent for box in boxes if is_outsider(project, box))
    folders = [box.agent for box in boxes if box.agent != MANAGER and box.agent not in outsiders]
    by_identity = {identity(name): name for name in folders}
    names = dict.fromkeys([*(by_identity.get(key, name) for key, name in project.workers.items()), *folders])
    domains = {identity(name): domain for name, domain in project.plan.workers.items()}
    workers = [Agent(name, domains.get(identity(name), "")) for name in names]
    return workers, [Agent(name, "outside agent") for name in outsiders]


def semi_facts(files: Files, project: Project) -> Iterator[Fact]:
    tasks = [task for task in project.tasks.values() if not project.stages[task.stage].complete]
    if own := [task.id for task in tasks if task.agent == USER and task.status != "done"]:
        yield Fact("Your Tasks", listed(own, _MOST_NAMED))
    logged = [task for task in tasks if task.logs][-_MOST_LOGS:]
    logs = ((task.id, files.parsed(task.logs[-1], parse_log)) for task in logged)
    if taken := [task for task, log in logs if log and log.value.taken_over]:
        yield Fact("Taken over", listed(taken, _MOST_NAMED))
