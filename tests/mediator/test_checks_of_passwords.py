"""Short passwords in code and settings, and what only looks like one. All of them are made up."""

from tests.mediator.test_checks_of_content import RANDOM, alarms_after
from tests.support.examining import TOKEN, Desk

LEAKS = [
    ("py", 'password = "hunter2x"'),
    ("py", "DB_PASSWORD_PROD: str = 'hunter2x'"),
    ("py", 'connect("é", user="app", passwd="hunter2x")'),
    ("py", 'config["password"] = "hunter2x"'),
    ("py", 'os.getenv("DB_PASSWORD", "hunter2x")'),
    ("js", "const adminPassword = process.env.ADMIN_PASSWORD || 'hunter2x';"),
    ("ts", "mail({ user: 'app', pass: `hunter2x` });"),
    ("go", 'dbPassword := "hunter2x"'),
    ("rb", "connect(:password => 'hunter2x')"),
    ("yml", "db_password: s3cret!"),
    ("yaml", "  - MYSQL_PWD=hunter2x  # for now"),
    ("toml", 'passphrase = "739204"'),
    ("json", '{"user": "app", "password": "p@ssword"}'),
    ("ini", "password = hunter2x\r"),
    ("properties", "spring.datasource.password=hunter2x"),
]
LIKENESSES = [
    ("py", "password = hunter2x"),
    ("py", 'password = ""'),
    ("py", 'password = "changeme1"'),
    ("py", 'password = "v2_" + suffix'),
    ("py", 'password = f"{user}2x"'),
    ("py", '# password = "hunter2x"'),
    ("py", '"""Such as:\n\nconnect(password="hunter2x")\n"""'),
    ("py", 'FIELDS = ("password", "address1")'),
    ("py", 'NEW_PASSWORD = "new_password1"'),
    ("py", 'INVALID_PASSWORD = "28P01"'),
    ("py", 'password_hash = "sha256"'),
    ("py", 'bypass = "ipv6"'),
    ("js", 'labels = { password: "Password", newPassword: "Password*", oldPassword: "8+ letters" };'),
    ("js", 'fields = { password: "#login2" };'),
    ("js", 'rules = { password: "required|min:8" };'),
    ("rb", "post '/my/password' => 'my#password'"),
    ("json", '{"password": "Contraseña", "pass": "Wachtwoord"}'),
    ("json", '{"password": {"type": "string", "minLength": 8}}'),
    ("json", '{"hash-password": "^1.2.0", "generate-password": "1.7.1"}'),
    ("yml", "password: ${DB_PASSWORD_1}"),
    ("yml", "password: $DB1"),
    ("yml", 'password: "{{ vault_db1 }}"'),
    ("yml", "password: *db1"),
    ("yml", "password: !secret db1"),
    ("yml", "password: <%= ENV['DB1'] %>"),
    ("yml", "password: postgres"),
    ("yml", "# password: hunter2x"),
    ("conf", "proxy_pass = backend1"),
    ("ini", "password = %(db1)s"),
]


def files_of(rows):
    return {f"app/db{number:02}.{ending}": f"\n{text}\n" for number, (ending, text) in enumerate(rows)}


def test_each_spelling_warns_at_its_line_and_is_never_quoted(project):
    after = files_of(LEAKS)
    alarms = alarms_after(project, {}, after)
    assert [(one.check, one.level, one.path, one.line) for one in alarms] == [
        ("password", "warn", path, 2) for path in after
    ]
    assert "hunter2x" not in repr(alarms)


def test_labels_references_schemas_and_placeholders_are_quiet(project):
    assert alarms_after(project, {}, files_of(LIKENESSES)) == []


def test_files_that_only_show_a_password_are_quiet(project):
    paths = "tests/db.py fixtures/db.yml examples/db.py db.sample.yml locales/en.yml openapi.yml README.md"
    assert alarms_after(project, {}, dict.fromkeys(paths.split(), 'password: "hunter2x"\n')) == []


def test_a_password_that_only_moved_is_no_news(project):
    before = {"a.py": 'password = "hunter2x"\nport = 1\n'}
    assert alarms_after(project, before, {"a.py": "port = 1\n", "db.yml": "password: hunter2x\n"}) == []


def test_another_finding_does_not_quote_the_password(project):
    alarms = alarms_after(project, {}, {"a.py": 'password = "hunter2x"  # nosec\n'})
    assert [one.check for one in alarms] == ["password", "silenced"]
    assert "hunter2x" not in repr(alarms)


def test_a_random_password_fails_and_is_not_reported_twice(project):
    (alarm,) = alarms_after(project, {}, {"a.py": f'password = "{RANDOM}"\n'})
    assert (alarm.check, alarm.level) == ("secret", "fail")


def test_a_password_does_not_hide_a_token_in_the_history_of_its_file(project):
    alarms_after(project, {}, {"a.py": f'KEY = "{TOKEN}"\n'})
    project.work("1.1", {"a.py": 'password = "hunter2x"\n'})
    assert sorted(one.check for one in Desk(project.root).alarms()) == ["password", "secret"]
