"""Short passwords in code and settings, and what only looks like one. All of them are made up."""

import pytest

from apm_tui.core.checks.passwords import holds_password
from tests.mediator.test_checks_of_content import RANDOM, alarms_after
from tests.mediator.test_checks_of_utf16 import copies_in
from tests.mediator.test_review import Reviewer
from tests.support.commands import REPORT, run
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
    ("py", 'EXCHANGE_PASSWORD = "hunter2x"'),
    ("py", 'TERRAFORM_PASSWORD = "hunter2x"'),
    ("js", 'const hashicorpPassword = "hunter2x";'),
    ("py", 'password = b"hunter2x"'),
    ("py", 'password = "Contest2024"'),
    ("py", 'password = "@dmin2024"'),
    ("py", 'password = "#Winter24"'),
    ("sh", "export DB_PASSWORD=hunter2x"),
    ("sh", "PGPASSWORD=hunter2x psql shop"),
    ("Dockerfile", "ENV DB_PASSWORD=hunter2x PORT=80"),
    ("Dockerfile", "ENV DB_PASSWORD hunter2x"),
    ("tf", '  password = "hunter2x"'),
    ("ex", 'connect(password: "hunter2x")'),
    ("ps1", '$password = "hunter2x"'),
    ("cs", 'public string Password { get; set; } = "hunter2x";'),
    ("ini", "password = hunter2x ; prod"),
    ("yml", "RABBITMQ_DEFAULT_PASS: hunter2x"),
]
LIKENESSES = [
    ("js", 'colours = { pass: "text-green-500", fail: "text-red-500" };'),
    ("js", 'colours = {\n  fail: "red500",\n  pass: "green500",\n};'),
    ("js", 'verdict = ok ? "pass" : "fail1";'),
    ("js", 'kind = hidden ? "password" : "text1";'),
    ("py", 'first_pass = "phase1"'),
    ("py", 'render_pass = "shadow2"'),
    ("yml", "PWD: app/v2"),
    ("js", 'codes = { errorPassword: "E1001", hashedPassword: "ab12cd", resetpassword: "step2b" };'),
    ("js", 'colours = { password: "#fab123" };'),
    ("py", 'password = "test1234"'),
    ("sh", 'DB_PASSWORD=v2$SUFFIX\nPASSWORD=$1\nPASSWORD= run2 it\necho "PASSWORD=hunter2x now"'),
    ("Dockerfile", "# ENV DB_PASSWORD=hunter2x\nARG DB_PASSWORD\nENV DB_PASSWORD=${DB1}"),
    ("tf", "password = var.db1"),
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


@pytest.mark.parametrize("half", [0, 1])  # all at once would be cut to a count
def test_each_spelling_warns_at_its_line_and_is_never_quoted(project, half):
    after = files_of(LEAKS[half::2])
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


@pytest.mark.parametrize(
    ("path", "is_read"),
    [
        ("src/main/java/com/example/demo/Db.java", True),
        ("src/messages/db.py", True),
        ("deploy/Dockerfile.prod", True),
        ("examples/src/main/java/shop/Db.java", False),
        ("src/main/resources/messages_de.properties", False),
    ],
)
def test_the_name_of_a_package_does_not_excuse_a_password(path, is_read):
    assert holds_password(path, 'password = "hunter2x"') == is_read


def test_a_file_with_a_password_is_never_copied_or_quoted(project):
    project.finish("1.1", {"db.py": 'password = "hunter2x"\n', "tax.py": "RATE = 21\n"})
    me = Reviewer(project)
    assert me.comment("db.py", 1, "Read it from the environment").quote == ""
    assert me.comment("tax.py", 1, "Why?").quote == "RATE = 21"
    me.mediator.close()
    bounced = run(project.root, "bounce", REPORT, "-m", "fix")
    logged = run(project.root, "log", "--json").out
    assert "Read it from the environment" in logged
    assert "hunter2x" not in bounced.out + bounced.err + logged
    assert b"RATE = 21" in copies_in(project)
    assert b"hunter2x" not in copies_in(project)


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
