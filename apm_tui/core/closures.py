"""A Stage closes without asking, so we make its closure a message that the user must sign."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from apm_tui.core.decision import Decision
from apm_tui.core.model import MANAGER, Message, Snapshot, Stage, Task
from apm_tui.core.text import digest


def closure_id(stage: Stage) -> str:
    return f"stage/{stage.id}"


def closures(snapshot: Snapshot, latest: Mapping[str, Decision]) -> Iterator[Message]:
    tasks: dict[str, list[Task]] = defaultdict(list)
    for task in snapshot.tasks:
        tasks[task.stage].append(task)
    for stage, following in zip(snapshot.stages, (*snapshot.stages[1:], None), strict=False):
        decision = latest.get(closure_id(stage))
        moved_on = following is not None and (following.begun or following.complete)
        if stage.closure and ((stage.complete and not moved_on) or (decision and decision.act == "bounce")):
            yield Message(
                id=closure_id(stage),
                kind="closure",
                agent=None,
                sender=MANAGER,
                route=stage.closure,
                revision=digest(
                    stage.id, stage.name, *(f"{task.id} {task.title}" for task in tasks[stage.id])
                ),
                title=stage.name,
                body=stage.summary,
                tasks=tuple(task.id for task in tasks[stage.id]),
                stage=stage.id,
            )
