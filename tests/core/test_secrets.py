"""Every secret here is made up, and is put together so that no scanner sees one in this file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apm_tui.core.secrets import is_secret_file, redact

NOISE = "Zk81Lq0PmX7vB3nR" + "5tYw9Hc2Jd4Fg6Sa1QeU"
SECRETS = [
    "AKIA" + "Q3ZL7PWK2MXV5RTB",
    "ghp_" + NOISE,
    "github_pat_" + NOISE * 2,
    "sk-ant-api03-" + NOISE,
    "sk-proj-" + NOISE,
    "sk_live_" + NOISE,
    "xoxb-" + "2915-" + NOISE,
    "AIza" + NOISE[:35],
    f"SG.{NOISE[:22]}.{NOISE}{NOISE[:7]}",
    "hooks.slack.com/" + f"services/T{NOISE[:8]}/B{NOISE[8:16]}/{NOISE}",
    f"eyJ{NOISE}.eyJ{NOISE}.{NOISE}",
]


@given(st.sampled_from(SECRETS), st.text(), st.text())
def test_a_token_is_blanked_whatever_surrounds_it(secret, before, after):
    text = f"{before} {secret} {after}"
    assert secret[8:20] not in redact(text)
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "frame",
    [
        "DB_PASSWORD={}",
        'İ apiKey: "{}",',
        "SECRET_KEY: str = '{}'",
        '"access_token": "{}"',
        "const token string = `{}`",
        "secret\t=> '{}'",
        "env.PASSWD || '{}'",
        "env[TOKEN] ?? '{}'",
        "getenv(API_KEY) or '{}'",
        "Authorization: Bearer {}",
        "postgres://app:{}@db.shop.io/main",
    ],
)
def test_a_random_value_is_blanked_where_its_name_gives_it_away(frame):
    assert redact(frame.format(NOISE)) == frame.format("[secret]")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
def test_a_private_key_is_blanked_whole(newline):
    key = newline.join(
        ["-----BEGIN RSA PRIVATE" + " KEY-----", NOISE, NOISE, "Qx==", "-----END RSA PRIVATE KEY-----"]
    )
    assert redact(f"a {key} b").split() == ["a", "[secret]", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "API_KEY=your-api-key-goes-here",
        "token = settings.OAUTH2_ACCESS_TOKEN_V2",
        'password = "${DATABASE_PASSWORD_2024}"',
        'token = "refresh_token_has_expired"',
        f'integrity = "sha512-{NOISE}"',
        f"task-{NOISE}",
        "postgres://app:s3cr3t99@localhost/main",
        "https://user:password123@shop.io",
        'HEADER = "-----BEGIN PRIVATE' + ' KEY-----"',
    ],
)
def test_what_only_looks_like_a_secret_is_left(text):
    assert redact(text) == text


def test_an_ordinary_sentence_compiles_no_rule(monkeypatch):
    text = "Task-12: refresh the token, reset a password and keep secrets; see /apm-5-check-reports for keys"
    monkeypatch.delattr("apm_tui.core.secrets.re")
    assert redact(text) == text


def test_files_that_hold_secrets():
    secret = [".env", "api/.env.local", "prod.env", ".ENV.Production", "keys\\id_rsa", "store.p12", ".envrc"]
    harmless = [
        ".env.example",
        ".env.local.sample",
        "example.env",
        ".env.test",
        "env.py",
        "id_rsa.pub",
    ]
    assert [path for path in secret + harmless if is_secret_file(path)] == secret
