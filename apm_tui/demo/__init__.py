"""A small real project whose agents follow a script."""

from apm_tui.demo.agents import ScriptedAgents
from apm_tui.demo.opening import build

__all__ = ["ScriptedAgents", "build"]
