import os

import pytest

from apm_tui.core.errors import Refusal
from apm_tui.system.editor import editor_command, run_editor

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in editors are shell scripts")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    def install(name, options="", script="exit 0"):
        program = tmp_path / "my tools" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("EDITOR", f"'{program}' {options}" if options else str(program))
        return str(program)

    return install


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("nvim", "", ["+7", "{}"]),
        ("code", "--wait", ["--wait", "--goto", "{}:7"]),
        ("hx", "", ["{}:7"]),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(editor, tmp_path, name, options, words):
    program = editor(name, options)
    file = tmp_path.resolve() / "-c $(odd) {name}.py"
    file.touch()
    assert editor_command(tmp_path, file.name, 7) == [program, *(word.format(file) for word in words)]


def test_what_cannot_be_opened_says_why(editor, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "a&b.py").touch()
    (tmp_path / "outside").touch()
    (work / "link").symlink_to(tmp_path / "outside")
    with pytest.raises(Refusal, match=r"Set \$EDITOR"):
        editor_command(work, "a&b.py", 1)
    editor("code.cmd")
    for name, why in (("link", "leads out"), ("deleted.py", "not a file"), ("a&b.py", "batch file")):
        with pytest.raises(Refusal, match=why):
            editor_command(work, name, 1)


def test_an_editor_that_fails_is_reported(editor):
    assert run_editor([editor("vi", script="exit 3")]) == "Your editor ended with code 3"
