"""Examining a real project as the front ends do."""

import shlex
import sys

from apm_tui.core.work import Gate
from apm_tui.mediator.mediator import Mediator

REPORT = "backend-agent/report"
PYTHON = shlex.quote(sys.executable)
PYTEST = f"{PYTHON} -m pytest -q"
TOKEN = "gh" + "p_" + "Zk81Lq0PmX7vB3nR" + "5tYw9Hc2Jd4Fg6Sa1QeU"


class Desk:
    def __init__(self, root):
        self.mediator = Mediator.open(root)
        self.gates = self.mediator.gates

    def examine(self, subject=REPORT):
        return self.mediator.examiner.examine(self.mediator.load().subject(subject))

    def found(self, check, subject=REPORT):
        return [finding for finding in self.examine(subject).findings if finding.check == check]

    def alarms(self, subject=REPORT):
        return [finding for finding in self.examine(subject).findings if finding.level in ("warn", "fail")]

    def start(self, command, subject=REPORT, name="tests"):
        return self.gates.start(Gate(name, command, ".", "the test", True), self.examine(subject).work)

    def run(self, command, subject=REPORT, name="tests"):
        return self.start(command, subject, name).wait()


def with_base(project, files):
    for path, text in files.items():
        project.write(path, text)
    project.commit("Add what was there before")
