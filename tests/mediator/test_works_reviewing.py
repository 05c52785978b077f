import os
import shutil
import time

import pytest

from apm_tui.core.errors import Failure
from tests.support.works import Scene, commit, edits, git, numbered, start_repository, write


@pytest.fixture
def scene(tmp_path):
    return Scene(start_repository(tmp_path / "shop"))


def forget_unreachable(root):
    git(root, "reflog", "expire", "--expire=now", "--all")
    git(root, "gc", "-q", "--prune=now")


def test_only_a_change_of_content_voids_a_decision(scene):
    folder = scene.begin()
    write(folder, {"a.py": "a\n"})
    approved = scene.locate()
    scene.restart()
    commit(folder, {})
    assert not scene.changed(approved)
    assert scene.locate().marks[0].content == approved.marks[0].content
    write(folder, {"a.py": "a \n"})
    assert scene.changed(approved)
    commit(folder, {})
    scene.land(folder)
    assert not scene.changed(approved)


def test_moving_an_added_line_is_a_change(scene):
    folder = scene.begin()
    write(folder, {"app.py": numbered(at5="line 5\ncheck()")})
    approved = scene.locate()
    write(folder, {"app.py": numbered(at6="line 6\ncheck()")})
    assert scene.locate().marks[0].content != approved.marks[0].content


def test_an_approval_is_final_once_its_work_is_in_the_base(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    approved = scene.locate()
    git(scene.root, "merge", "--no-edit", "--no-ff", "feat/1.1")
    commit(folder, {"b.py": "b\n"})
    assert not scene.changed(approved)


def test_since_a_bounce_after_amend_rebase_and_gc(scene):
    folder = scene.begin()
    commit(folder, {"app.py": numbered(at20="first try")})
    write(folder, {"draft.py": "draft\n"})
    bounced = scene.locate()
    scene.works.keep(scene.subject(), bounced)
    scene.restart()
    write(folder, {"app.py": numbered(at20="second try")})
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--amend", "-m", "Again")
    commit(scene.root, {"app.py": numbered(at2="theirs"), "base.py": "x\n"})
    git(folder, "rebase", "main")
    forget_unreachable(scene.root)
    assert edits(scene.works.diffs.since(scene.locate(), bounced.marks)) == ["-first try", "+second try"]


def test_since_shows_how_a_conflict_was_settled_and_no_more(scene):
    folder = scene.begin()
    commit(folder, {"app.py": numbered(at20="mine")})
    bounced = scene.locate()
    commit(scene.root, {"app.py": numbered(at2="elsewhere", at20="theirs")})
    assert scene.works.conflicts(bounced) == ["app.py"]
    git(folder, "merge", "main", check=False)
    commit(folder, {"app.py": numbered(at2="elsewhere", at20="both")})
    assert edits(scene.works.diffs.since(scene.locate(), bounced.marks)) == ["-mine", "+both"]
    assert scene.works.conflicts(scene.locate()) == []


def test_since_says_when_the_earlier_version_is_lost(scene):
    write(scene.begin(), {"a.py": "a\n"})
    marks = [scene.locate().marks[0]._replace(tree="1" * 40)]
    with pytest.raises(Failure, match="no longer at hand"):
        scene.works.diffs.since(scene.locate(), marks)


def test_kept_work_outlives_its_branch_but_secrets_are_not_kept(scene):
    folder = scene.begin()
    commit(folder, {"old.env": "KEY=earlier\n"})
    git(folder, "rm", "-q", "old.env")
    commit(folder, {"a.py": "a\n", ".env": "KEY=secret\n", "same.txt": "KEY=secret\n"})
    write(folder, {"b.py": "b\n"})
    work = scene.locate()
    scene.works.keep(scene.subject(), work, leave_out=[".env"])
    scene.drop(folder)
    forget_unreachable(scene.root)
    scene.restart()
    assert scene.locate().marks == work.marks
    assert edits(scene.diff()) == ["+a", "+b"]
    assert scene.diff().files[0].note == "no copy of it is at hand"
    (kept,) = (scene.root / ".apm-tui/objects").iterdir()
    for secret in (b"KEY=secret\n", b"KEY=earlier\n"):
        blob = git(scene.root, "hash-object", "--stdin", stdin=secret)
        assert not (kept / blob[:2] / blob[2:]).exists()
    assert git(scene.root, "status", "--porcelain") == ""


def test_commit_by_commit_whitespace_and_whole_files(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\r\nb\r\n"})
    commit(folder, {"app.py": numbered(at3="  line 3")})
    work = scene.locate()
    first, second = (each.id for each in work.parts[0].commits)
    (file,) = scene.works.diffs.of_commit(work.parts[0], first).files
    assert scene.works.diffs.file_lines(".", file.new_blob) == ["a", "b"]
    assert scene.works.diffs.file_lines(".", "1" * 40) is None
    assert edits(scene.works.diffs.of_commit(work.parts[0], second, ignore_space=True)) == []


def test_ignored_outputs_exist(scene):
    write(scene.begin(), {".gitignore": "dist/\n", "dist/app.js": "x", "src/a.py": "a\n"})
    asked = ["dist/app.js", "src/", "./src/a.py", "gone.py", "/etc", "../.."]
    assert scene.works.diffs.existing(scene.locate(), asked) == {"dist/app.js", "src/", "./src/a.py"}


def test_a_git_without_merge_tree_leaves_conflicts_unknown_and_since_usable(scene, tmp_path, monkeypatch):
    folder = scene.begin()
    commit(folder, {"a.py": "first\n"})
    bounced = scene.locate()
    commit(scene.root, {"base.py": "x\n"})
    old = f'#!/bin/sh\ncase "$*" in *merge-tree*) exit 129;; esac\nexec {shutil.which("git")} "$@"\n'
    write(tmp_path, {"bin/git": old})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    assert scene.works.conflicts(bounced) is None
    git(folder, "rebase", "main")
    commit(folder, {"a.py": "second\n"})
    assert edits(scene.works.diffs.since(scene.locate(), bounced.marks)) == ["-first", "+second"]


def test_signs_of_work(scene):
    folder = scene.begin()
    prompt = time.time() - 60
    assert scene.works.signs_of_work([(scene.subject(), prompt)]) == [""]
    write(folder, {"a.py": "a\n"})
    assert scene.works.signs_of_work([(scene.subject(), prompt)]) == ["1 file edited since the prompt"]
    commit(folder, {})
    assert scene.works.signs_of_work([(scene.subject(), prompt)]) == ["1 commit since the prompt"]
    follow_up = (scene.root / ".git/refs/heads/feat/1.1").stat().st_mtime + 0.05
    assert scene.works.signs_of_work([(scene.subject(), follow_up)]) == [""]


def test_a_gate_gets_the_located_tree_though_the_directory_moved_on(scene):
    folder = scene.begin()
    write(folder, {"a.py": "located\n"})
    (part,) = scene.locate().parts
    write(folder, {"a.py": "later\n"})
    with scene.works.checkout(part) as directory:
        assert (directory / "a.py").read_text() == "located\n"
        assert git(directory, "rev-parse", "HEAD") == part.mark.head
    assert not directory.exists()


def test_watched_files_tell_of_each_kind_of_move(scene):
    folder = scene.begin()
    commit(folder, {"src/a.py": "a\n"})
    moves = [
        lambda: write(folder, {"src/a.py": "longer\n"}),
        lambda: write(folder, {"src/new.py": "new\n"}),
        lambda: commit(folder, {}),
        lambda: git(scene.root, "branch", "feat/another"),
        lambda: git(folder, "switch", "-q", "--detach"),
        lambda: git(folder, "switch", "-q", "-"),
    ]
    for move in moves:
        scene.locate()
        files = [file for file in scene.works.watched_files() if file.exists()]
        for file in files:
            os.utime(file, (1, 1))
        move()
        assert any(file.stat().st_mtime != 1 for file in files)
