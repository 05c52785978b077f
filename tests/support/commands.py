"""The command line, run in this process or as the real program."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from apm_tui.cli.main import main

PROGRAM = [sys.executable, "-m", "apm_tui"]
REPORT, PROMPT = "backend-agent/report", "backend-agent/task"
WORK = {"shop.py": "def total(prices):\n    return sum(prices)\n"}


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(root, *arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), newline="") for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = main(["-C", str(root), *arguments])
        except SystemExit as ending:
            code = ending.code
    result = Result(code, *(stream.detach().getvalue().decode() for stream in (out, err)))
    assert "apm-tui: unexpected" not in result.err
    return result


def start(root, *arguments, program=PROGRAM, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([*program, "-C", str(root), *arguments], encoding="utf-8", **pipes | options)


def finish(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return Result(process.returncode, out, err)


def run_bound_by_modes(root, *arguments):
    """File modes do not bind root, until it gives up that power."""
    is_root = sys.platform != "win32" and os.geteuid() == 0
    if sys.platform == "win32" or (is_root and not shutil.which("setpriv")):
        pytest.skip("file modes do not bind this user")
    powers = "-dac_override,-dac_read_search"
    drop = ["setpriv", f"--bounding-set={powers}", f"--inh-caps={powers}"] * is_root
    return finish(start(root, *arguments, program=[*drop, *PROGRAM]))


def states(root):
    return {message["id"]: message["state"] for message in run(root, "status", "--json").json["messages"]}


def journal(root):
    return run(root, "log", "--json").json


def close_first_stage(project):
    """Both Tasks merged, the Stage complete, and the next one's first prompt written."""
    for task, files in (("1.1", WORK), ("1.2", {"page.html": "<h1>Basket</h1>\n"})):
        project.finish(task, files)
        project.merge(task)
    project.close_stage("1")
    project.dispatch("2.1")
