"""Text as PowerShell saves it, which git takes for binary, beside files that really are."""

import subprocess
import zlib

import pytest

from tests.mediator.test_review import Reviewer
from tests.support.commands import REPORT, run
from tests.support.examining import TOKEN, Desk

IMAGE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
STEPS = "".join(f"Write-Host 'étape {number}'\n" for number in range(30))
LEAK = f"$key = '{TOKEN}'\n"


def saved(text, encoding="utf-16-le"):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)


def commit(project, files, under=None):
    for path, content in files.items():
        ((under or project.root) / path).write_bytes(content)
    project.commit("Save files", under=under)


def finish(project, *commits, before=None):
    if before:
        commit(project, before)
    project.finish("1.1", {"tax.py": "RATE = 21\n"})
    for files in commits:
        commit(project, files, project.worktree("1.1"))


def alarms(project):
    return [(one.check, one.level, one.path, one.line) for one in Desk(project.root).alarms()]


def copies_in(project):
    files = (project.root / ".apm-tui/objects").glob("*/??/*")
    return b"".join(zlib.decompress(file.read_bytes()) for file in files)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_token_and_a_marker_fail_at_their_lines(project, encoding):
    finish(project, {"deploy.ps1": saved(f"<<<<<<< HEAD\n{STEPS}{LEAK}", encoding)})
    assert alarms(project) == [("secret", "fail", "deploy.ps1", 32), ("markers", "fail", "deploy.ps1", 1)]


@pytest.mark.parametrize(("old", "new"), [(saved, saved), (str.encode, saved), (saved, str.encode)])
def test_only_what_is_new_is_flagged_though_the_encoding_changes(project, old, new):
    edited = f"{LEAK}{STEPS}$password = 'hunter2x'\n"
    finish(project, {"deploy.ps1": new(edited)}, before={"deploy.ps1": old(LEAK + STEPS)})
    assert alarms(project) == [("password", "warn", "deploy.ps1", 32)]


def test_a_token_is_found_in_an_earlier_commit(project):
    finish(project, {"deploy.ps1": saved(LEAK)}, {"deploy.ps1": saved(STEPS)})
    assert alarms(project) == [("secret", "warn", "deploy.ps1", None)]


def test_a_token_is_neither_quoted_nor_copied(project):
    finish(project, {"deploy.ps1": saved(LEAK), "steps.ps1": saved(STEPS)})
    me = Reviewer(project)
    assert me.comment("deploy.ps1", 1, "Revoke it").quote == "$key = '[secret]'"
    me.mediator.close()
    run(project.root, "bounce", REPORT, "-m", "fix")
    assert saved(STEPS) in copies_in(project)
    assert saved(LEAK) not in copies_in(project)


def test_diff_blanks_binary_data_with_a_secret_and_raw_still_applies(project, tmp_path):
    secret = {
        "added.ps1": saved(LEAK),
        "cleaned.ps1": saved("exit\n"),
        "edited.ps1": saved(STEPS + LEAK),
        "prod.env": saved("WORD=plain\n"),
        "site.p12": b"0\x82\0\1",
    }
    files = secret | {"logo.png": IMAGE, "plain.ps1": saved("exit 1\n")}
    finish(project, files, before={"cleaned.ps1": saved(LEAK * 2), "edited.ps1": saved(STEPS)})
    raw, safe = (run(project.root, "diff", REPORT, *options).out for options in (["--raw"], []))
    for exact, shown in zip(raw.split("diff --git a/")[1:], safe.split("diff --git a/")[1:], strict=True):
        if exact.split()[0] in secret:
            rows = [row for row in shown.split("\n") if row and " " not in row]
            assert {row[1:] for row in rows} == {"[secret]"}
        else:
            assert shown == exact
    (tmp_path / "work.patch").write_bytes(raw.encode())
    project.git("apply", str(tmp_path / "work.patch"))
    assert {path: (project.root / path).read_bytes() for path in files} == files


def test_images_cost_no_process_each_and_are_not_counted_as_read(project, monkeypatch):
    images = {f"logo{number}.png": IMAGE + bytes([number]) for number in range(200)}
    finish(project, images | {"steps.ps1": saved(STEPS)})
    started, real = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda *given, **more: started.append(given) or real(*given, **more)
    )
    (content,) = Desk(project.root).found("content")
    assert content.level == "pass"
    assert content.text.endswith("found in 2 files; 200 binary files not read")
    assert 0 < len(started) < 60
