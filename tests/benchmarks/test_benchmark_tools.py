import json
import os
import sys

import pytest

if os.name == "nt":
    pytest.skip("the benchmarks need a pty", allow_module_level=True)

from apm_tui.adapters.registry import SYSTEM_NAMES
from apm_tui.cli.arguments import COMMANDS
from apm_tui.cli.main import main
from benchmarks import commands, features, fuzz_targets, sampling, seeds, systems
from benchmarks.lab import Lab, program
from benchmarks.sampling import Case, Row
from benchmarks.terminal import NotShown
from tests.support.tmux import needs_tmux


def status(root, capsys):
    assert main(["-C", str(root), "status", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_seeded_workspace_is_sound_and_has_the_size_asked_for(tmp_path, capsys):
    seeded = seeds.apm(tmp_path / "seeded", seeds.Size(tasks=109, diff_lines=2000, tracker_bytes=250_000))
    found = status(seeded.root, capsys)
    assert (len(found["tasks"]), found["problems"]) == (109, [])
    assert sorted(message["kind"] for message in found["messages"]) == ["report", "report", "task", "task"]
    assert 225_000 < (seeded.root / ".apm/tracker.md").stat().st_size < 275_000
    main(["-C", str(seeded.root), "diff", seeds.REPORT])
    lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith("+") and not line.startswith("+++") for line in lines) == 2000


@pytest.mark.parametrize(
    ("system", "waiting"), [("apm-auto", ["decision"]), ("apm-semi", ["report", "report", "task"])]
)
def test_variants_of_apm_are_seeded_as_themselves(system, waiting, tmp_path, capsys):
    found = status(seeds.apm(tmp_path / "seeded", seeds.Size(system=system)).root, capsys)
    assert (found["system"], len(found["tasks"]), found["problems"]) == (system, 40, [])
    assert sorted(message["kind"] for message in found["messages"]) == waiting


@pytest.mark.parametrize("system", systems.ON_DISK)
def test_other_systems_are_seeded_with_one_question(system, tmp_path, capsys):
    systems.ON_DISK[system](tmp_path, 40)
    found = status(tmp_path, capsys)
    assert (found["system"], len(found["tasks"]), len(found["messages"])) == (system, 40, 1)


def test_the_stand_in_forge_serves_every_page(tmp_path, capsys):
    with systems.forge(120) as server:
        main(["-C", str(tmp_path), "forge", server, "seeded/shop"])
        capsys.readouterr()
        found = status(tmp_path, capsys)
    assert (len(found["tasks"]), found["problems"]) == (120, [])


def test_the_terminal_sees_the_screen_and_not_the_bytes(tmp_path):
    script = r"print('he\x1b[31mllo'); input(); print('\x1b[2Jbye')"
    with Lab(tmp_path).terminal(tmp_path, sys.executable, "-c", script) as terminal:
        terminal.launch("hello")
        with pytest.raises(NotShown, match="before the act"):
            terminal.press("\n", "hello")
        terminal.press("\n", "bye")
        assert terminal.text().split() == ["bye"]
        with pytest.raises(NotShown, match="did not come"):
            terminal.wait_for("more")


def test_keys_are_typed_once_after_their_cue_even_if_it_comes_in_pieces(tmp_path):
    script = (
        "import time; print('rea', end='', flush=True); time.sleep(0.1); print('dy')\n"
        "print('first', input(), 'ready'); print('second', input())"
    )
    with Lab(tmp_path).terminal(tmp_path, sys.executable, "-c", script) as terminal:
        terminal.type_after("ready", "cued\n")
        terminal.launch("first cued")
        terminal.quit("pressed\n")
        assert terminal.text().endswith("second pressed")


def test_every_command_and_every_system_has_a_measure(tmp_path):
    ids = [row.id for row in features.rows(Lab(tmp_path), [40])]
    assert len(ids) == len(set(ids))
    elsewhere = {"demo": "ui-demo", "answer": "agentful-answer"}
    wanted = {elsewhere.get(name, f"cli-{name}") for name in COMMANDS}
    wanted |= {f"{name}-{what}" for name in SYSTEM_NAMES if name != "apm" for what in ("start", "status")}
    assert wanted <= set(ids)


@needs_tmux
def test_a_send_is_timed_only_if_it_reaches_the_agent(tmp_path, capsys):
    lab = Lab(tmp_path)
    root = lab.seeded(seeds.Size()).root
    commands.send(lab, seeds.Size())
    main(["-C", str(root), "log", "--json"])
    assert json.loads(capsys.readouterr().out)[-1]["delivery"] == "sent"
    with pytest.raises(NotShown, match="exited 0"):
        lab.command(lab.seeded(seeds.Size()).root, "approve", seeds.REPORT, "--send", says="sent (pane")


def test_a_measure_without_a_goal_is_neither_met_nor_missed():
    row = Row("first-key", "First key", [Case("apm-tui", float, samples=[0.2])])
    assert sampling.goal_table([row], 0.1).endswith("| First key | 2.00 B (200 ms) |  |  |  |")


def test_figures_are_medians_in_b_and_a_missing_peer_is_named():
    seconds = iter([9.0, 0.1, 0.3, 0.2])
    cases = [Case("apm-tui", lambda: next(seconds)), Case("Peer", lambda: program("no-such-peer"))]
    row = Row("start", "Start", cases, goal=1.25)
    sampling.run([row], Case("bare", lambda: 0.1), repeats=3)
    assert sampling.goal_table([row], 0.1).endswith(
        "| Start | 2.00 B (200 ms) | Peer skipped (no-such-peer is not on PATH) | 1.25 B | no |"
    )


@pytest.mark.parametrize("name", fuzz_targets.TARGETS)
def test_each_fuzz_target_takes_its_seed_and_a_torn_copy(name, tmp_path):
    target = fuzz_targets.TARGETS[name](tmp_path / "workspace")
    seed = target.seed
    assert seed
    for data in (seed, seed[: len(seed) // 2] + b"\xff"):
        target.feed(data)
