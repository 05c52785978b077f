"""Finding a workspace, reading it, and the ways that every command ends."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from apm_tui import __version__
from apm_tui.cli.arguments import COMMANDS
from apm_tui.core.text import CONTROLS
from tests.support import systems
from tests.support.commands import PROMPT, REPORT, WORK, finish, run, start, states
from tests.support.works import bytes_under


def test_the_json_is_the_contract(project):
    project.finish("1.1", WORK)
    code, _, err = result = run(project.root, "status", "--json")
    status = result.json
    assert (code, err) == (0, "")
    assert [status[key] for key in ("schema", "system", "title", "completed", "problems")] == [
        *(1, "apm", "Corner Shop", False, [])
    ]
    assert status["stages"][0] == {"id": "1", "name": "Basket", "done": 0, "total": 2}
    assert status["tasks"][3] == {
        "id": "2.2",
        "stage": "2",
        "title": "Receipt page",
        "agent": "frontend-agent",
        "deps": ["1.2", "2.1"],
        "status": "planned",
    }
    assert status["messages"] == [
        {
            "id": REPORT,
            "agent": "backend-agent",
            "kind": "report",
            "tasks": ["1.1"],
            "outcome": "success",
            "state": "pending",
            "to": "manager",
            "new_chat": False,
            "command": "/apm-5-check-reports backend-agent",
        }
    ]


def test_the_summary_and_the_line(project):
    project.finish("1.1", WORK)
    summary = run(project.root, "status").out
    assert f"Needs you\n  {REPORT}  1.1 Price the basket (backend-agent → manager; success" in summary
    assert "0/2  Stage 1 Basket" in summary
    assert run(project.root, "status", "--line").out == "1 waiting · S1 0/2\n"


def test_other_systems_are_summarised_in_plain_words(tmp_path):
    summary = run(systems.agentful(tmp_path), "status").out
    assert "/4  Features\n" in summary
    assert "manager → manager" not in summary
    assert run(tmp_path, "status", "--line").out == "1 waiting · Features 1/4\n"


@pytest.mark.parametrize("with_journal", [False, True])
def test_status_creates_and_changes_nothing(project, private_home, with_journal):
    project.finish("1.1", WORK)
    project.dispatch("1.2")
    project.work("1.2", {"page.html": "<p>\n"}, commit=False)
    if with_journal:
        run(project.root, "approve", REPORT)

    def everything():
        return [(bytes_under(top), sorted(top.rglob("*"))) for top in (project.root, private_home)]

    before = everything()
    assert states(project.root)["frontend-agent/task"] == "working"
    assert everything() == before


def test_status_never_loads_textual(project):
    project.finish("1.1", WORK)
    process = start(project.root, "status", "--json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in finish(process).err.splitlines()}
    assert "apm_tui" in loaded
    assert loaded.isdisjoint({"textual", "rich", "httpx", "watchdog", "git"})


@pytest.mark.parametrize("copy", [".apm/worktrees/feat-x", ".apm/archives/session-1"])
def test_the_search_climbs_past_stale_copies(project, copy):
    project.finish("1.1", WORK)
    project.write(f"{copy}/.apm/plan.md", "---\ntitle: Stale\n---\n")
    project.write(f"{copy}/src/x.py", "")
    assert states(project.root / copy / "src") == {REPORT: "pending"}


def test_no_workspace_says_where_it_looked(tmp_path):
    code, out, err = finish(start(tmp_path, "status", "--json"))
    assert (code, out) == (2, "")
    assert str(tmp_path) in err
    assert "apm-tui demo" in err
    assert run(tmp_path / "absent", "status").code == 2


def test_an_old_project_is_told_what_it_needs(tmp_path):
    systems.write(tmp_path, {".apm/Implementation_Plan.md": "# Plan\n"})
    result = run(tmp_path, "status", "--json")
    assert result.code == 0
    assert "needs APM 1.0" in result.json["problems"][0]["text"]


def test_a_workspace_with_problems_still_exits_0(project):
    project.finish("1.1", WORK)
    (project.root / ".apm/spec.md").write_bytes(b"\0")
    result = run(project.root, "status", "--json")
    assert (result.code, result.json["problems"][0]["path"]) == (0, ".apm/spec.md")
    assert states(project.root) == {REPORT: "pending"}


@pytest.mark.parametrize(
    "line",
    [
        *(
            "diff x/report",
            "check task/9.9",
            "approve x/report",
            "bounce stage/1 -m No",
            "answer decision/1 A",
        ),
        *("requeue x", "history x", "dossier 9", "dossier task/1.1", "bind nobody %1", "approve task/1.1"),
        *("stauts", "approve", f"bounce {REPORT}", f"bounce {REPORT} -m=", f"check {REPORT} --run="),
        *(f"check {REPORT} --gate absent", f"approve {REPORT} x/report", "--system agentful status"),
        *("--plan absent status", ""),
    ],
)
def test_bad_usage_and_unknown_ids_exit_2_and_record_nothing(project, line):
    project.report("1.1", "Partial")
    code, out, err = run(project.root, *line.split())
    assert (code, out) == (2, "")
    assert err
    assert run(project.root, "log", "--json").json == []


def test_a_wrong_setting_stops_a_command_by_name(project, user_settings):
    user_settings("bell = 3")
    code, out, err = run(project.root, "status")
    assert (code, out, "`bell`" in err) == (2, "", True)


def test_control_characters_from_files_never_reach_the_terminal(project):
    attack = "\x1b]0;owned\x07\x9b2J\u202e"
    project.finish("1.1", {"shop.py": f"NAME = '{attack}'\n"})
    project.report("1.1", text=f"Done {attack}")
    plan = project.root / ".apm/plan.md"
    project.write(".apm/plan.md", plan.read_text().replace("Price the", f"Price {attack} the"))
    lines = ["status", "status --json", f"diff {REPORT}", f"check {REPORT}", f"bounce {REPORT} -m {attack}x"]
    lines += ["log", "log --json", "history task/1.1", "search owned", "dossier 1"]
    for line in lines:
        code, out, err = run(project.root, *line.split(" "))
        assert (code, bool(out), CONTROLS.search(out + err)) == (0, True, None), line
    assert attack in run(project.root, "diff", REPORT, "--raw").out


def test_a_closed_pipe_is_no_error(project):
    project.dispatch("1.1")
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert finish(start(project.root, "check", PROMPT, stdout=pipe)) == (0, None, "")


def test_version_help_and_the_manual(tmp_path):
    assert run(tmp_path, "--version") == (0, f"apm-tui {__version__}\n", "")
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    for name in COMMANDS:
        assert name in run(tmp_path, "--help").out
        assert run(tmp_path, name, "--help").code == 0
        assert f"`{name}" in manual


@pytest.mark.parametrize("shell", ["bash", "zsh", "tcsh", "fish"])
def test_each_shell_has_a_completion_script(tmp_path, shell):
    code, out, _ = run(tmp_path, "completion", shell)
    assert (code, "dossier" in out) == (0, True)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs bash 4")
@pytest.mark.parametrize(("typed", "offered"), [("app", "approve"), ("approve --ov", "--override")])
def test_completion_works_in_bash(tmp_path, typed, offered):
    (tmp_path / "script").write_text(run(tmp_path, "completion", "bash").out)
    session = f"""source ./script; COMP_WORDS=(apm-tui {typed}); COMP_CWORD={len(typed.split())}
        read -ra how <<< "$(complete -p apm-tui)"; "${{how[-2]}}"; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", session], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == [offered]


def test_a_diff_keeps_line_ends_and_page_breaks_but_spells_out_a_lone_return(project):
    project.finish("1.1", {"dos.py": "a = 1\r\n\f\nb = 2\rc = 3\n"})
    assert "+a = 1\r\n+\f\n+b = 2<U+000D>c = 3\n" in run(project.root, "diff", REPORT).out
