"""agentful's state files and product spec. Nothing locks those files, so an answer goes through its chat."""

from collections.abc import Sequence
from pathlib import Path

from apm_tui.adapters.agentful.decisions import Decisions, parse_decisions
from apm_tui.adapters.agentful.detect import COMPLETION, DECISIONS, STATE
from apm_tui.adapters.agentful.facts import gate_facts, report_facts, state_facts
from apm_tui.adapters.agentful.features import Names, features, with_state
from apm_tui.adapters.agentful.spec import PRODUCT, Spec, read_spec
from apm_tui.adapters.base import Adapter, Watch
from apm_tui.adapters.loose import Table, table, unknown_statuses
from apm_tui.adapters.markup import as_markdown
from apm_tui.core.errors import Refusal, UsageError
from apm_tui.core.model import (
    MANAGER,
    Agent,
    Command,
    Document,
    Fact,
    Message,
    NextStep,
    Route,
    Snapshot,
    Verdict,
    WorkRef,
)
from apm_tui.core.text import digest
from apm_tui.system.files import Parsed, Unreadable
from apm_tui.system.json_text import load_json
from apm_tui.system.settings import Settings
from apm_tui.system.templates import render

_VALIDATION = ".agentful/last-validation.json"
_ANALYSIS = ".agentful/product-analysis.json"
_PAGES = {
    DECISIONS: "Decisions",
    _VALIDATION: "Last validation",
    _ANALYSIS: "Product analysis",
    ".agentful/architecture.json": "Architecture",
    ".agentful/learnings.json": "Learnings",
}
_COMMANDS = {
    "start": "Start or resume the loop",
    "decide": "Go through the open decisions",
    "validate": "Have agentful run its quality gates",
    "status": "Ask for agentful's own status",
    "product": "Work on the product spec",
}


class AgentfulAdapter(Adapter):
    name = "agentful"

    def __init__(self, root: Path, settings: Settings, plan: str = "") -> None:
        if plan:
            raise UsageError(f"There is no plan `{plan}`: agentful has no plans to choose from")
        super().__init__(root, settings)
        self._built: tuple[object, Snapshot] = (None, Snapshot(self.name))

    def read(self) -> Snapshot:
        tables = [self._table(path) for path in (STATE, COMPLETION, _VALIDATION, _ANALYSIS)]
        spec, decisions = read_spec(self.files), self.files.parsed(DECISIONS, parse_decisions)
        if self._built[0] != (tables, spec, decisions):
            self._built = (tables, spec, decisions), _snapshot(spec, decisions, *tables)
        present = {f".agentful/{entry.name}" for entry in self.files.listing(".agentful")}
        pages = (Document(path, title, "State") for path, title in _PAGES.items() if path in present)
        self.files.vet(present & _PAGES.keys() - {DECISIONS, _VALIDATION, _ANALYSIS})
        problems = (*self.files.take_problems(), *self._built[1].problems)
        snapshot = self._built[1]._replace(documents=(*spec.documents, *pages), problems=problems)
        if not decisions and DECISIONS in present:
            unknown = NextStep(f"{DECISIONS} does not read, so a question may be waiting unseen.")
            return snapshot._replace(next_step=unknown, completed=False)
        return snapshot

    def watches(self) -> Sequence[Watch]:
        return [Watch(self.root / ".agentful"), Watch(self.root / PRODUCT, recursive=True)]

    def word(self, verdict: Verdict, message: Message, words: str) -> Route:
        if verdict != "answer":
            raise Refusal("agentful asks a question here: answer it")
        name = message.id.removeprefix("decision/")
        return Route(MANAGER, render("agentful-answer", id=name, question=message.title, words=words))

    def document(self, path: str) -> str:
        if path == DECISIONS and (decisions := self.files.parsed(path, parse_decisions)):
            return decisions.value.page
        return as_markdown(path, super().document(path))

    def _table(self, path: str) -> Table:
        parsed = self.files.parsed(path, parse_object)
        return parsed.value if parsed else {}


def parse_object(text: str) -> Table:
    loaded = load_json(text)
    if not isinstance(loaded, dict):
        raise Unreadable("is not a JSON object", 1)
    return table(loaded)


def _say(command: str) -> Route:
    return Route(MANAGER, f"/agentful-{command}")


def _snapshot(
    spec: Spec,
    decisions: Parsed[Decisions] | None,
    state: Table,
    completion: Table,
    validation: Table,
    analysis: Table,
) -> Snapshot:
    found = features(completion, spec)
    names = Names(found.tasks)
    questions = decisions.value.open if decisions else ()
    blocks = {question.id: names.find(question.blocking) for question in questions}
    asked = (task for blocked in blocks.values() for task in blocked)
    tasks = {task.id: task for task in with_state(found.tasks, state, names, asked)}
    messages = []
    for question in questions:
        about = [tasks[name] for name in blocks[question.id]]
        messages.append(
            Message(
                f"decision/{question.id}",
                "decision",
                None,
                MANAGER,
                _say("decide"),
                digest(question.id, question.body),
                question.title,
                question.body,
                DECISIONS,
                decisions.modified if decisions else 0.0,
                tasks=blocks[question.id],
                stage=about[0].stage if about else None,
                work=about[0].work if about else WorkRef(),
                unreadable=bool(decisions and decisions.outdated),
                verdicts=("answer",),
                options=question.options,
            )
        )
    gates = gate_facts(completion, validation)
    built = bool(tasks) and all(stage.complete for stage in found.stages)
    completed = built and not messages and all(gate.level == "pass" for gate in gates)
    source = [Fact("Features", "from the spec's checklists; completion.json lists none")]
    return Snapshot(
        AgentfulAdapter.name,
        spec.title,
        completed,
        found.stages,
        tuple(tasks.values()),
        (Agent(MANAGER, "orchestrator"),),
        tuple(messages),
        problems=tuple(unknown_statuses(COMPLETION, found.tasks)),
        commands=tuple(Command(name, label, _say(name)) for name, label in _COMMANDS.items()),
        facts=(
            *state_facts(state, completion),
            *(source if found.from_spec else []),
            *gates,
            *report_facts(validation, analysis),
        ),
        next_step=_next_step(bool(tasks), built, completed),
        stage_word="Domain",
    )


def _next_step(specified: bool, built: bool, completed: bool) -> NextStep:
    if not specified:
        return NextStep("The product spec names no features yet.", _say("product"))
    if completed:
        return NextStep("Every feature is complete. Add to the spec for more.", _say("product"))
    if built:
        return NextStep("Every feature is complete, but not every gate has passed.", _say("validate"))
    return NextStep("If the loop has stopped, as it does for a decision, start it again.", _say("start"))
