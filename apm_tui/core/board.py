"""The agents' files and our journal, joined: what waits for the user, and how far the work is."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from apm_tui.core.closures import closure_id, closures
from apm_tui.core.decision import Decision
from apm_tui.core.errors import UsageError
from apm_tui.core.model import Message, Problem, Snapshot, Stage, Task
from apm_tui.core.text import listed, natural
from apm_tui.core.work import Subject

State = Literal["pending", "held", "approved", "bounced", "working", "stale"]

_REQUEUED = "put back in the queue"


class Item(NamedTuple):
    """A message and its state, which is always derived and never stored."""

    message: Message
    state: State
    why: str = ""
    decision: Decision | None = None  # the latest on this id, whether or not it still holds


class Record(NamedTuple):
    """What the journal says about the messages that there are now."""

    latest: Mapping[str, Decision] = {}  # by message id
    first_to: Mapping[str, Decision] = {}  # by recipient
    cleared: Mapping[str, float] = {}  # when we last saw a message's file empty
    began: float | None = None


class Signs(NamedTuple):
    """What git says, by message id and bound to what it was asked about."""

    changed: frozenset[int] = frozenset()  # decisions whose work has changed since
    working: Mapping[tuple[str, str, float], str] = {}  # by `writing_of` a prompt: the sign of work


def writing_of(message: Message) -> tuple[str, str, float]:
    """Tells apart even two writings of the same text."""
    return message.id, message.revision, message.modified


class Board:
    number = 0  # which read it came from; reads on different threads can come back out of order

    def __init__(self, snapshot: Snapshot, record: Record, signs: Signs, problems: tuple[Problem, ...] = ()):
        self.snapshot = snapshot
        self.record = record
        self.problems = (*problems, *snapshot.problems)
        sealed = [_closure_item(message, snapshot, record) for message in closures(snapshot, record.latest)]
        self._holds = _holds(snapshot, sealed)
        items = [_item(message, record, signs, self.hold_on(message)) for message in snapshot.messages]
        self.items = (*sealed, *sorted(_started_together(items), key=_turn))

    @cached_property
    def tasks(self) -> dict[str, Task]:
        return {task.id: task for task in self.snapshot.tasks}

    @cached_property
    def stages(self) -> dict[str, Stage]:
        return {stage.id: stage for stage in self.snapshot.stages}

    @cached_property
    def pending(self) -> list[Item]:
        return [item for item in self.items if item.state == "pending"]

    @property
    def unreadable(self) -> list[Problem]:
        """With any of these, the Board may lack something."""
        return [problem for problem in self.problems if problem.level == "fail"]

    @cached_property
    def _counts(self) -> tuple[Counter[str], Counter[str]]:
        tasks = self.snapshot.tasks
        done = Counter(task.stage for task in tasks if task.status == "done")
        return done, Counter(task.stage for task in tasks)

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        return {item.message.id: item for item in self.items}

    @cached_property
    def _by_task(self) -> dict[str, Item]:
        live = [item for item in self.items if item.state != "stale" and item.message.kind != "closure"]
        live.sort(key=lambda item: item.state == "pending")
        return {task: item for item in live for task in item.message.tasks}

    def progress(self, stage: str) -> tuple[int, int]:
        """Tasks done, and in all."""
        done, total = self._counts
        return done[stage], total[stage]

    def current_stage(self) -> Stage | None:
        """A paused Task can keep an early Stage open long after the work has moved on."""
        busy = {task.stage for task in self.snapshot.tasks if task.status == "active"}
        still_open = [stage for stage in self.snapshot.stages if not stage.complete]
        in_order = (
            *(stage for stage in still_open if stage.id in busy),
            *still_open,
            *self.snapshot.stages[-1:],
        )
        return next(iter(in_order), None)

    def item(self, message_id: str) -> Item | None:
        return self._by_id.get(message_id)

    def item_about(self, task: str) -> Item | None:
        """The live message about a Task, a pending one first."""
        return self._by_task.get(task)

    def holder_of(self, message: Message) -> Stage | None:
        """The Stage whose unapproved closure stands before this prompt, whatever the prompt's state."""
        return self._holds.get(message.stage or "") if message.kind == "task" else None

    def hold_on(self, message: Message) -> str:
        stage = self.holder_of(message)
        return f"held until you approve {self.snapshot.stage_word} {stage.id}" if stage else ""

    def closes_stage(self, message: Message) -> Stage | None:
        """The Stage that has nothing left open but this report: the last veto before its merge."""
        stage = self.stages.get(message.stage or "")
        if message.kind != "report" or message.outcome != "success" or not stage or not stage.closure:
            return None
        left = {task.id for task in self.snapshot.tasks if task.stage == stage.id and task.status != "done"}
        return stage if left and left <= set(message.tasks) else None

    def subject(self, subject_id: str) -> Subject:
        item = self.item(subject_id)
        kind, _, name = subject_id.partition("/")
        if kind == "stage" and name in self.stages:
            stage = self.stages[name]
            tasks = tuple(task for task in self.snapshot.tasks if task.stage == name)
            return Subject(closure_id(stage), stage.name, tasks, item.message if item else None, stage)
        if item:
            tasks = tuple(self.tasks[task] for task in item.message.tasks if task in self.tasks)
            return Subject(subject_id, item.message.title, tasks, item.message)
        if kind == "task" and name in self.tasks:
            about = self.item_about(name)
            return Subject(
                subject_id, self.tasks[name].title, (self.tasks[name],), about.message if about else None
            )
        known = listed([item.message.id for item in self.items], 12)
        raise UsageError(
            f"There is no `{subject_id}` here. "
            + (f"The messages are: {known}" if known else "No message waits")
        )


def _closure_item(message: Message, snapshot: Snapshot, record: Record) -> Item:
    decision = record.latest.get(message.id)
    if decision and decision.act == "bounce":
        stage = next(stage for stage in snapshot.stages if stage.id == message.stage)
        if decision.revision == message.revision or not stage.complete:
            return Item(message, "bounced", "", decision)
    return _item(message, record, Signs(), "")


def _turn(item: Item) -> tuple[object, ...]:
    """Handoffs, then reports and questions, then prompts; each in the order of their Tasks."""
    message = item.message
    return message.kind != "handoff", message.kind == "task", [natural(task) for task in message.tasks[:1]]


def _started_together(items: list[Item]) -> list[Item]:
    """A Handoff and the prompt beside it share one command, and a second would start a second Worker."""
    started = {
        item.message.route for item in items if item.state == "approved" and item.message.route.chat == "new"
    }
    return [
        item._replace(state="working", why="its new chat takes this up too")
        if item.state == "pending" and item.why != _REQUEUED and item.message.route in started
        else item
        for item in items
    ]


def _holds(snapshot: Snapshot, sealed: list[Item]) -> dict[str, Stage]:
    """For each held Stage, the one that holds it."""
    unapproved = {item.message.stage for item in sealed if item.state != "approved"}
    return {
        following.id: stage
        for stage, following in zip(snapshot.stages, snapshot.stages[1:], strict=False)
        if stage.id in unapproved and not following.begun
    }


def _item(message: Message, record: Record, signs: Signs, hold: str) -> Item:
    decision = record.latest.get(message.id)
    first = record.first_to.get(message.route.to)
    if message.later_route and first and first.revision != message.revision:
        message = message._replace(route=message.later_route)
    if message.stale:
        return Item(message, "stale", message.stale, decision)
    why = _why_void(decision, message, record, signs) if decision else ""
    sign = message.working or signs.working.get(writing_of(message), "")
    if decision and not why:
        if decision.act == "bounce":
            return Item(message, "bounced", "", decision)
        return Item(
            message, "working" if sign and not decision.may_have_arrived else "approved", sign, decision
        )
    if hold:
        return Item(message, "held", f"{hold}; {sign}" if sign else hold, decision)
    requeued = decision and decision.act == "requeue" and decision.revision == message.revision
    if sign and not requeued:
        return Item(message, "working", sign, decision)
    if message.kind == "task" and not decision and message.modified < (record.began or float("inf")):
        return Item(message, "pending", "written before apm-tui was watching, so it may be running")
    same_work = decision and (message.kind == "closure" or decision.tasks == message.tasks)
    return Item(message, "pending", why if same_work else "", decision)


def _why_void(decision: Decision, message: Message, record: Record, signs: Signs) -> str:
    """Why the latest decision no longer covers this message; empty if it does."""
    if decision.act == "requeue":
        return _REQUEUED
    if decision.delivery.result == "failed":
        return f"not delivered: {decision.delivery.detail}"
    done = {"bounce": "bounced", "answer": "answered"}.get(decision.act, "approved")
    # A sender often writes the very same sentence again, after a bounce or for a follow-up.
    expected = decision.act == "bounce" or record.cleared.get(message.id, 0) > decision.at
    saved_again = expected and message.kind != "decision" and message.modified != decision.modified
    if decision.revision != message.revision or saved_again:
        return f"{'changed' if message.kind == 'decision' else 'rewritten'} since you {done} it"
    if decision.id in signs.changed:
        return f"the work changed since you {done} it"
    return ""
