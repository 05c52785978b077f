import re

import pytest

from apm_tui.core.errors import UsageError
from apm_tui.core.programs import recognise
from apm_tui.core.screen import Reading, Screen
from apm_tui.system.terminal.processes import load_programs


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("claude --resume", "claude"),
        ("/home/me/.local/share/claude/versions/2.1.3", "claude"),
        ("/lib/@anthropic-ai/claude-code/bin/claude.exe", "claude"),
        ("node /lib/@anthropic-ai/claude-code/cli.js", "claude"),
        ("node /lib/@openai/codex/bin/codex.js", "codex"),
        ("/usr/bin/node --max-old-space-size=9000 /usr/bin/gemini", "gemini"),
        ("python3.12 -u -X utf8 /bin/claude.py", "claude"),
        ("bun run opencode", "opencode"),
        ("vim claude.md", None),
        ("vim claude", None),
        ("less codex", None),
        ("node server.js codex", None),
        ("node /home/me/claude/server.js", None),
        ("bash -c claude", None),
        ("-zsh", None),
        ("", None),
    ],
)
def test_an_agent_is_known_by_its_executable_or_script(command, name):
    program = recognise(command.split(), load_programs({}))
    assert (program and program.name) == name


def test_no_setting_makes_a_shell_an_agent():
    assert recognise(["bash"], load_programs({"bash": {}})) is None


def test_the_users_patterns_add_to_the_shipped_ones():
    claude = recognise(["cc"], load_programs({"claude": {"process": ["cc"], "busy": ["Brewing"]}}))
    states = [Reading(Screen(f"{sign}\n❯ "), claude).state for sign in ("Brewing", "esc to interrupt", "")]
    assert states == ["busy", "busy", "idle"]


@pytest.mark.parametrize(("key", "value"), [("bussy", "x"), ("busy", "("), ("hint", ".*"), ("paste", "yes")])
def test_a_wrong_pattern_is_named(key, value):
    with pytest.raises(UsageError, match=re.escape(f"programs.mine.{key}")):
        load_programs({"mine": {key: [value]}})
