"""The commands that judge some work, and their results."""

from apm_tui.mediator.gates.keeper import Gates
from apm_tui.mediator.gates.running import RunningGate

__all__ = ["Gates", "RunningGate"]
