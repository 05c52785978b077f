import os
import pkgutil
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

import apm_tui

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    max_examples=60,
    database=None,
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if is_hypothesis_test(item.obj):
        load_every_module()


@cache
def load_every_module():
    """Hypothesis draws on constants in the loaded modules, so its examples would vary with test order."""
    for module in pkgutil.walk_packages(apm_tui.__path__, "apm_tui."):
        if not module.name.endswith("__main__"):
            with suppress(ImportError):  # it is for another platform
                import_module(module.name)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the settings, git config, tmux server or clipboard of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("TMUX_TMPDIR", str(home))
    tempfile.gettempdir()  # fixed for this process, whose sockets need a short path
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))  # for those that tests kill
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)
    monkeypatch.setenv("SSH_CONNECTION", "test")
    monkeypatch.setenv("COLORTERM", "truecolor")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    for name in ("TMUX", "TMUX_PANE", "DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR", "EDITOR", "VISUAL"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def user_settings(private_home):
    """Writes the user's config.toml."""

    def write(text):
        folder = private_home / "config" / "apm-tui"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.toml").write_text(text)

    return write


@pytest.fixture
def project(tmp_path):
    from tests.support.project import Project

    return Project(tmp_path / "shop")
