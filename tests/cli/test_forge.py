"""Naming a forge, and which server each token is for. Nothing here opens a connection."""

import io
from argparse import ArgumentParser

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from apm_tui.adapters.registry import open_adapter, systems_in
from apm_tui.cli import forge as command
from apm_tui.core.errors import Failure, Refusal, UsageError
from apm_tui.system.forge.setting import load_forge, name_forge, setting_path
from apm_tui.system.forge.token import find_token


class Remembering(KeyringBackend):
    priority = 0

    def __init__(self):
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        del self.secrets[service, username]


@pytest.fixture(autouse=True)
def private_tokens(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", Remembering())
    for name in ("GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "GITHUB_SERVER_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def forge(tmp_path, capsys, monkeypatch):
    def run(*words, folder=tmp_path, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        parser = ArgumentParser()
        command.add_arguments(parser)
        assert command.run(parser.parse_args(words), folder) == 0
        return capsys.readouterr().out

    return run


def test_a_forge_is_named_once_shown_from_below_and_forgotten(forge, tmp_path):
    with pytest.raises(UsageError, match="No forge is named"):
        forge()
    forge("git.example.invalid", "pm/garden.git")
    assert systems_in(tmp_path) == ["kugetsu"]
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "src").mkdir()
    assert "https://git.example.invalid/pm/garden (gitea)" in forge(folder=tmp_path / "src")
    forge("--forget")
    assert systems_in(tmp_path) == []


@pytest.mark.parametrize(
    ("server", "kind", "api"),
    [
        ("github.com", "", "https://api.github.com"),
        ("https://api.github.com/", "", "https://api.github.com"),
        ("github.firm.invalid", "", "https://github.firm.invalid/api/v3"),
        ("https://Code.Firm.invalid:443/api/v3", "github", "https://code.firm.invalid/api/v3"),
        ("https://firm.invalid/git/", "", "https://firm.invalid/git/api/v1"),
        ("http://127.0.0.1:3000", "", "http://127.0.0.1:3000/api/v1"),
    ],
)
def test_the_kind_and_the_api_follow_from_the_address(server, kind, api):
    assert name_forge(server, "pm/garden", kind).api == api


@pytest.mark.parametrize(
    "words",
    [
        ("https://me:s3cret@git.example.invalid", "pm/garden"),
        ("https://git.example.invalid?token=s3cret", "pm/garden"),
        ("ftp://git.example.invalid", "pm/garden"),
        ("git.example.invalid:s3cret", "pm/garden"),
        ("git.example.invalid", "../s3cret"),
        ("git.example.invalid",),
        ("git.example.invalid", "pm/garden", "--token-env", "ghp_s3cret"),
    ],
)
def test_a_wrong_name_is_refused_without_being_quoted_or_kept(forge, tmp_path, words):
    with pytest.raises(UsageError) as refused:
        forge(*words)
    assert "s3cret" not in str(refused.value)
    assert systems_in(tmp_path) == []


def test_a_token_in_the_keyring_is_for_its_own_server_alone(forge, tmp_path):
    said = forge("git.example.invalid", "pm/garden", "--token", typed="s3cret\n")
    assert "in the keyring" in said
    assert "s3cret" not in said + setting_path(tmp_path).read_text()
    assert find_token(load_forge(tmp_path)).secret == "s3cret"
    assert find_token(name_forge("git.example.invalid:8443", "pm/garden")) is None
    forge("--forget-token")
    assert find_token(load_forge(tmp_path)) is None


def test_without_a_keyring_the_user_is_told_the_other_way(forge, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    with pytest.raises(Failure, match="--token-env"):
        forge("git.example.invalid", "pm/garden", "--token", typed="s3cret\n")


def test_a_variable_is_for_the_server_that_it_was_named_with(forge, tmp_path, monkeypatch):
    monkeypatch.setenv("GITEA_TOKEN", "s3cret")
    assert "in $GITEA_TOKEN" in forge("git.example.invalid", "pm/garden", "--token-env", "GITEA_TOKEN")
    forge("other.example.invalid", "pm/garden")
    assert find_token(load_forge(tmp_path)) is None


def test_githubs_own_variables_are_for_github_com_alone(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "s3cret")
    assert find_token(name_forge("github.com", "pm/garden")).secret == "s3cret"
    assert find_token(name_forge("github.com.example.invalid", "pm/garden")) is None
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.firm.invalid")
    assert find_token(name_forge("github.com", "pm/garden")) is None


@pytest.mark.parametrize(
    ("server", "secret", "why"),
    [
        ("http://git.example.invalid", "s3cret", "plain http"),
        ("http://localhost.example.invalid", "s3cret", "plain http"),
        ("https://git.example.invalid", "s3cret\nX-Other: 1", "one word"),
    ],
)
def test_a_token_that_cannot_travel_safely_is_not_used(monkeypatch, server, secret, why):
    monkeypatch.setenv("TOKEN", secret)
    with pytest.raises(Refusal, match=why) as refused:
        find_token(name_forge(server, "pm/garden", token_variable="TOKEN"))
    assert "s3cret" not in str(refused.value)


def test_a_damaged_setting_says_how_to_mend_it(forge, tmp_path):
    forge("git.example.invalid", "pm/garden")
    setting_path(tmp_path).write_text("{")
    with pytest.raises(UsageError, match="apm-tui forge SERVER"):
        open_adapter(tmp_path)
    forge("--forget")
    assert systems_in(tmp_path) == []
