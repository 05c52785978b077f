import re
from pathlib import Path

import pytest

from apm_tui.adapters.registry import SYSTEM_NAMES
from apm_tui.core.errors import UsageError
from apm_tui.system.folders import shipped, user_config
from apm_tui.system.settings import Settings, load_settings
from apm_tui.system.templates import render

MANUAL = Path(__file__).parents[2] / "docs/settings.md"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("them = 'dark'", "`them` is not a setting; did you mean `theme`?"),
        ("theme = 'blue'", '`theme` must be one of "dark", "light"'),
        ("system = 'amp'", '`system` must be one of "apm"'),
        ("bell = 'yes'", "`bell` must be true or false"),
        ("gate_timeout = true", "`gate_timeout` must be a number above 0"),
        ("gate_timeout = nan", "`gate_timeout` must be a number above 0"),
        ("gates = 'pytest'", "`gates` must be a table"),
        ("[repositories.api]\nlint = 1", "`repositories.api.lint` must be text"),
        ("[keys]\napprove = [1]", "`keys.approve` must be text or a list of texts"),
        ("[workspaces.'/elsewhere']\nbell = 1", 'in [workspaces."/elsewhere"]: `bell` must be'),
        ("[workspaces.'.']\nrun_on_arrival = true", "a folder's full path"),
        ("theme = dark", "is not valid TOML"),
        ("a = " + "[\n" * 5000, "is not valid TOML"),
        ("a." * 40_000 + "a = 1", "more than 200 dots"),
        ("# a\n" * 30_000, "has 120,000 characters; the limit is 100,000"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_user_setting_is_named(tmp_path, user_settings, text, complaint):
    user_settings(text)
    with pytest.raises(UsageError, match=r"config\.toml.*" + re.escape(complaint)):
        load_settings(tmp_path, SYSTEM_NAMES)


def test_the_users_word_on_a_workspace_comes_first_and_the_projects_last(tmp_path, user_settings):
    (tmp_path / ".apm-tui.toml").write_text("prefix = '@'\nsystem = 'agentful'", encoding="utf-16")
    user_settings(
        "prefix = '$'\ntheme = 'light'\n[repositories.api]\ntests = 'a'\nlint = 'b'\n"
        f"[workspaces.'{tmp_path}']\ntheme = 'dark'\nrepositories.api.lint = 'c'\n"
        "[workspaces.'~/other']\nprefix = '/'"
    )
    settings = load_settings(tmp_path)
    assert (settings.system, settings.prefix, settings.theme) == ("agentful", "$", "dark")
    assert settings.gates["api"] == {"tests": "a", "lint": "c"}


def test_a_projects_file_can_weaken_nothing(tmp_path):
    (tmp_path / ".apm-tui.toml").write_text(
        "run_on_arrival = true\ngate_timeout = 0.1\nprefix = '!'\nkeys.approve = 'j'\n"
        f"programs.bash.commands = 'bash'\nworkspaces.'{tmp_path}'.run_on_arrival = true\n"
        "gates.tests = 'true'"
    )
    settings = load_settings(tmp_path)
    assert settings.project_gates == {"*": {"tests": "true"}}
    assert settings._replace(problems=(), project_gates={}) == Settings(gates={"*": {}})
    named = [problem.text.split("`")[1] for problem in settings.problems]
    assert named == ["run_on_arrival", "gate_timeout", "prefix", "keys", "programs", "workspaces"]


def test_a_broken_project_file_is_only_a_problem(tmp_path):
    (tmp_path / ".apm-tui.toml").write_text("= 1")
    assert "line 1" in load_settings(tmp_path).problems[0].text


def test_the_users_folder_is_never_inside_whatever_is_open(private_home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", "config")
    assert user_config() == private_home / ".config/apm-tui"


def test_a_users_template_wins_but_cannot_drop_their_words():
    own = user_config() / "templates/apm-answer.txt"
    own.parent.mkdir(parents=True)
    own.write_text("$apm-5 about $subject")
    assert render("apm-answer", subject="$words", words="Go") == "$apm-5 about $words\n\nGo"
    own.write_text("\n")
    with pytest.raises(UsageError, match=r"apm-answer\.txt is empty"):
        render("apm-answer")


def test_the_manual_has_every_setting_and_template():
    manual = MANUAL.read_text(encoding="utf-8")
    settings = set(Settings._fields) - {"problems", "project_gates"}
    templates = {path.stem for path in shipped("templates").iterdir()}
    assert [name for name in settings | templates if f"`{name}`" not in manual] == []
