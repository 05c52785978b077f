"""Short passwords in files of settings that git already tracks. All of them are made up."""

import pytest

from tests.mediator.test_checks_of_content import alarms_after
from tests.support.examining import Desk

BEFORE = "MODE=live\n"
LEAKS = [
    "DB_PASSWORD=hunter2",
    "export PGPASSWORD='open sesame'",
    'smtp_pass = "letmein"  # for now',
    "ADMIN_PASSWORD_PROD=123456\r",
    "# MYSQL_PWD=hunter2",
    "JWT_SECRET=shhh!",
    "MAPS_API_KEY=k7f2a",
    "DATABASE_URL=postgres://app:sunshine@db.shop.io/main",
]
SETTINGS = [
    "PORT=8080",
    "DB_PASSWORD=",
    "DB_PASSWORD=  # ask the team",
    'DB_PASSWORD=""',
    "DB_PASSWORD=changeme",
    "DB_PASSWORD=<your password>",
    "DB_PASSWORD=${VAULT_PASSWORD}",
    "DB_PASSWORD=$OTHER_1",
    "DB_PASSWORD=op://shop/db/password",
    "DB_PASSWORD=postgres",
    "DB_PASSWORD_FILE=/run/secrets/db",
    "PASSWORD_MIN_LENGTH=1024",
    "REQUIRE_PASSWORD=always",
    "MAX_TOKEN=4096",
    "CACHE_BYPASS=admin",
    "NEXT_PUBLIC_API_KEY=k7f2a",
    "# Password: kept in the vault",
    "DATABASE_URL=postgres://app:sunshine@localhost/main",
]


def test_each_spelling_fails_at_its_line_and_is_never_quoted(project):
    alarms = alarms_after(project, {".env": BEFORE}, {".env": BEFORE + "\n".join([*LEAKS, *SETTINGS])})
    assert [(one.check, one.level, one.line) for one in alarms] == [
        ("secret", "fail", line) for line in range(2, len(LEAKS) + 2)
    ]
    assert "hunter2" not in repr(alarms)


def test_only_files_with_real_values_count(project):
    real = [".dev.vars", ".env.production", ".envrc", "api/prod.env"]
    paths = [*real, ".env.example", ".env.test", ".envrc.sample", "tests/fixtures/.env", "docs/env.md"]
    alarms = alarms_after(project, dict.fromkeys(paths, BEFORE), dict.fromkeys(paths, BEFORE + LEAKS[0]))
    assert [one.path for one in alarms] == real


@pytest.mark.parametrize(
    ("before", "after", "alarms"),
    [
        ({".env": "A=1\nDB_PASSWORD=hunter2\n"}, {".env": 'DB_PASSWORD="hunter2"\nA=1\n'}, 0),
        ({".env": "DB_PASSWORD=hunter2\n"}, {".env": "DB_PASSWORD=hunter3\n"}, 1),
        ({}, {".envrc": "use flake\n"}, 0),
        ({".pgpass": "a:1:b:c:hunter2\n"}, {".pgpass": "a:1:b:c:hunter3\n"}, 1),
        ({".pgpass": "a:1:b:c:hunter2\n"}, {".pgpass": None}, 0),
    ],
)
def test_only_a_new_password_is_news(project, before, after, alarms):
    assert len(alarms_after(project, before, after)) == alarms


def test_a_password_that_a_later_commit_took_out_is_still_in_the_history(project):
    alarms_after(project, {".env": BEFORE}, {".env": BEFORE + LEAKS[0]})
    project.work("1.1", {".env": BEFORE + "PORT=1\n"})
    (finding,) = Desk(project.root).found("secret")
    assert (finding.level, finding.path) == ("warn", ".env")
