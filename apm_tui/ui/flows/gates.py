"""Running the tests and other gates, each only once the user has agreed to its command."""

import asyncio
from functools import partial

from apm_tui.core.errors import Refusal
from apm_tui.core.work import Gate
from apm_tui.mediator.evidence import Evidence
from apm_tui.ui import bars
from apm_tui.ui.dashboard import Dashboard
from apm_tui.ui.kit.paint import GAP, Row
from apm_tui.ui.kit.view import Option
from apm_tui.ui.views.evidence.gates import level_of

_OUTPUT_PACE = 0.1  # seconds between paints of a running gate
_NEW = "new"


async def run_tests(app: Dashboard, subject_id: str) -> None:
    if running := app.live.running.get(subject_id):
        running.cancel()
        return
    evidence = await _evidence(app, subject_id)
    tests = [state.gate for state in evidence.gates if state.gate.name == "tests"]
    gates = [await _agreed(app, gate) for gate in tests] or [await _written(app, evidence, "tests")]
    _start(app, evidence, [gate for gate in gates if gate])


async def choose_gate(app: Dashboard, subject_id: str) -> None:
    if subject_id in app.live.running:
        raise Refusal(f"A gate is running on this work. {app.key('tests')} cancels it")
    evidence = await _evidence(app, subject_id)
    offers = app.mediator.gates.offers(evidence.subject, evidence.logs, evidence.work)
    gates = [*(state.gate for state in evidence.gates), *offers]
    options = [
        Option(
            str(number),
            [(f"{gate.name:<10} ", "accent"), (gate.command, ""), GAP, (f" {gate.source}", "muted")],
        )
        for number, gate in enumerate(gates)
    ]
    agreed = [gate for gate in gates if gate.allowed]
    options[:0] = [Option("all", [(f"Run all {len(agreed)} that you have agreed to", "")])] * (
        len(agreed) > 1
    )
    choice = await app.pick("Run a gate", [*options, Option(_NEW, [("Add or change a gate…", "accent")])])
    if choice == "all":
        _start(app, evidence, agreed)
    elif choice == _NEW:
        if name := (await app.ask("The gate's name, such as tests, types or lint") or "").strip():
            _start(app, evidence, [*filter(None, [await _written(app, evidence, name)])])
    elif choice and (gate := await _agreed(app, gates[int(choice)])):
        _start(app, evidence, [gate])


def run_on_arrival(app: Dashboard, evidence: Evidence) -> None:
    message, name = evidence.subject.message, evidence.subject.id
    item = app.board.item(name)
    if (
        message
        and item
        and item.state == "pending"
        and message.kind != "task"
        and name not in app.live.running
    ):
        due = [state.gate for state in evidence.gates if state.gate.allowed and not state.current]
        attempt = (message.revision, evidence.work.marks)
        if due and app.live.attempted.get(name) != attempt:
            app.live.attempted[name] = attempt
            app.jobs.start(f"gates {name}", partial(_run, app, evidence, due))


async def _evidence(app: Dashboard, subject_id: str) -> Evidence:
    examine = partial(app.mediator.examiner.examine, app.board.subject(subject_id))
    return await app.wait_for(examine, "Finding the work")


async def _agreed(app: Dashboard, gate: Gate) -> Gate | None:
    if gate.allowed:
        return gate

    def rows(width: int) -> list[Row]:
        head = [(f" Run this as the {gate.name} gate? ", "bold"), (f"({gate.source})", "muted")]
        return [head, *bars.quoted(gate.command.split("\n"), width, 10**6)]

    too_long = len(rows(app.size.width)) > app.size.height - 6
    key = "e" if too_long else await app.dialogs.confirm(rows, [("enter", "run and remember"), ("e", "edit")])
    if key == "e":
        return await _edited(app, gate)
    return await app.wait_for(partial(app.mediator.gates.allow, gate), "Saving") if key else None


async def _written(app: Dashboard, evidence: Evidence, name: str) -> Gate | None:
    repository = evidence.work.parts[0].mark.repository if evidence.work.parts else "."
    known = next((state.gate for state in evidence.gates if state.gate.name == name), None)
    return await _edited(app, known or Gate(name, "", repository, "typed by you", False))


async def _edited(app: Dashboard, gate: Gate) -> Gate | None:
    command = (await app.ask(f"The command to run as the {gate.name} gate", gate.command) or "").strip()
    allow = partial(app.mediator.gates.allow, gate._replace(command=command))
    return await app.wait_for(allow, "Saving") if command else None


def _start(app: Dashboard, evidence: Evidence, gates: list[Gate]) -> None:
    if gates:
        if not app.view.show_gates():
            app.open_subject(evidence.subject.id)
            app.view.show_gates()
        app.jobs.start(f"gates {evidence.subject.id}", partial(_run, app, evidence, gates))


async def _run(app: Dashboard, evidence: Evidence, gates: list[Gate]) -> None:
    name, live = evidence.subject.id, app.live
    try:
        for gate in gates:
            running = live.running[name] = await asyncio.to_thread(
                app.mediator.gates.start, gate, evidence.work
            )
            while not (run := running.result):
                app.redraw()
                await asyncio.sleep(_OUTPUT_PACE)
            live.take(await asyncio.to_thread(app.mediator.examiner.examine, evidence.subject))
            app.say(f"{gate.name}: {run.summary}", level_of(run))
            if run.status == "cancelled":
                break
    finally:
        live.running.pop(name, None)
        live.examine_again()
