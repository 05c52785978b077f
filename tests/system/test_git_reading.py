"""Reading changes nothing, runs nothing, and gives the same result under any settings."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from apm_tui.core.errors import Failure
from apm_tui.system.git.history import log
from apm_tui.system.git.repository import find_repositories
from apm_tui.system.git.runner import tracks
from apm_tui.system.git.store import LARGE_BYTES, Store
from tests.support.works import Scene, bytes_under, commit, edits, git, numbered, start_repository, write


@pytest.fixture
def scene(tmp_path):
    return Scene(start_repository(tmp_path / "shop"))


def read_everything(scene):
    work = scene.locate()
    scene.works.keep(scene.subject(), work)
    scene.works.conflicts(work)
    scene.works.diffs.since(work, work.marks)
    scene.works.signs_of_work([(scene.subject(), 0)])
    scene.locate("stage/1")
    with scene.works.checkout(work.parts[0]._replace(directory=None)):
        return scene.diff()


@pytest.mark.parametrize("index", ["--no-split-index", "--split-index"])
def test_no_byte_changes_and_no_program_of_theirs_runs(scene, tmp_path, index):
    commit(scene.root, {".gitattributes": "*.py filter=x diff=x merge=x\n"})
    folder = scene.begin()
    commit(folder, {"app.py": numbered(at3="mine")})
    commit(scene.root, {"app.py": numbered(at3="theirs")})
    git(folder, "update-index", index)
    write(folder, {"app.py": numbered(at3="mine", at9="line 0"), "new.py": "new\n"})
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for hook in ("post-index-change", "post-checkout", "reference-transaction"):
        shutil.copy(program, scene.root / ".git/hooks" / hook)
    names = "core.fsmonitor diff.external diff.x.textconv filter.x.clean filter.x.smudge merge.x.driver"
    for name in names.split():
        git(scene.root, "config", name, str(program))
        git(scene.root, "config", "--global", name, str(program))
    before = bytes_under(scene.root / ".git")
    assert edits(read_everything(scene)) == ["-line 3", "+mine", "-line 9", "+line 0", "+new"]
    assert bytes_under(scene.root / ".git") == before
    assert not (tmp_path / "ran").exists()


def test_an_agent_committing_in_a_loop_never_meets_a_lock(scene):
    folder = scene.begin()
    with ThreadPoolExecutor(3) as pool:
        agent = pool.submit(lambda: [commit(folder, {f"{turn}.py": "x\n"}) for turn in range(25)])

        def read():
            while not agent.done():
                scene.diff()

        for task in [agent, pool.submit(read), pool.submit(read)]:
            task.result()
    assert len(scene.paths()) == 25


def test_settings_and_variables_alter_nothing(scene, tmp_path, monkeypatch):
    folder = scene.begin()
    git(folder, "mv", "app.py", "mäin.py")
    write(folder, {"mäin.py": numbered(at9="x"), "new.py": "new\n", ".gitattributes": "*.py -diff\n"})
    plain = scene.diff()
    assert edits(plain)[1:] == ["-line 9", "+x", "+new"]
    settings = (
        "diff.noprefix=true color.ui=always diff.renames=false diff.context=9 status.showUntrackedFiles=no"
    )
    for setting in settings.split():
        git(scene.root, "config", "--global", *setting.split("="))
        git(scene.root, "config", *setting.split("="))
    other = start_repository(tmp_path / "other")
    before = bytes_under(other)
    for name, value in {"DIR": ".git", "WORK_TREE": ".", "INDEX_FILE": ".git/index"}.items():
        monkeypatch.setenv(f"GIT_{name}", str(other / value))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    scene.restart()
    assert read_everything(scene) == plain
    assert bytes_under(other) == before


def test_the_users_ignores_and_line_ends_are_honoured(scene, tmp_path):
    write(tmp_path, {"ignored": ".DS_Store\n"})
    git(scene.root, "config", "--global", "core.excludesFile", str(tmp_path / "ignored"))
    git(scene.root, "config", "core.autocrlf", "true")
    write(scene.root, {".git/info/exclude": "private\n"})
    write(
        scene.begin(), {".DS_Store": "x", "private": "x", "app.py": numbered(at3="x").replace("\n", "\r\n")}
    )
    assert edits(scene.diff()) == ["-line 3", "+x"]


def test_filtered_files_are_not_falsely_modified(scene):
    picture = b"\0picture"
    pointer = (
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(picture).hexdigest()}\n"
    )
    git(scene.root, "config", "filter.upper.clean", "tr a-z A-Z")
    attributes = "*.png filter=lfs\n*.txt filter=upper\n"
    commit(scene.root, {".gitattributes": attributes, "a.png": f"{pointer}size 8\n", "a.txt": "quiet\n"})
    git(scene.root, "switch", "-qc", "feat/x")
    git(scene.root, "config", "filter.lfs.clean", "git-lfs clean -- %f")
    scene.task("1.1", "feat/x")
    write(scene.root, {"a.png": picture})
    os.utime(scene.root / ".git/index", (1, 1))  # git now doubts every stat
    assert scene.paths() == []
    write(scene.root, {"a.png": b"\0another", "a.txt": "edited\n"})
    assert scene.paths() == ["a.png", "a.txt"]


def test_a_partial_clone_fetches_nothing(scene, tmp_path):
    commit(scene.begin(), {"a.py": "a\n"})
    git(scene.root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", scene.root.as_uri(), "clone")
    clone = Scene(tmp_path / "clone")
    clone.task("1.1", "feat/1.1")
    before = bytes_under(clone.root / ".git")
    assert [(file.path, file.note) for file in clone.diff().files] == [("a.py", "no copy of it is at hand")]
    assert bytes_under(clone.root / ".git") == before


@pytest.mark.parametrize("kind", ["sha256", "shallow", "sparse"])
def test_other_kinds_of_repository(tmp_path, kind):
    root = start_repository(tmp_path / "shop", *(["--object-format=sha256"] * (kind == "sha256")))
    commit(root, {"far/away.py": "x\n"})
    if kind == "shallow":
        git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "clone")
        root = tmp_path / "clone"
    if kind == "sparse":
        git(root, "sparse-checkout", "set", "--cone", "--sparse-index", "near")
    scene = Scene(root)
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    write(folder, {"b.py": "b\n"})
    assert edits(read_everything(scene)) == ["+a", "+b"]


def test_every_kind_of_change_is_named_and_applies(scene):
    start = {"gone.py": "gone\n", "run.sh": "run\n", "link": "file\n", "dos.txt": "a\n", "dir/x": "x\n"}
    commit(scene.root, start)
    folder = scene.begin()
    git(folder, "mv", "app.py", "my app é.py")
    for name in ("gone.py", "link", "dir/x"):
        (folder / name).unlink()
    (folder / "dir").rmdir()
    (folder / "link").symlink_to("run.sh")
    (folder / "run.sh").chmod(0o755)
    write(folder, {"logo.png": b"\0\1", "latin.txt": b"caf\xe9", "dos.txt": "a\r\n", "dir": "now a file\n"})
    write(folder, {"uv.lock": "", 'tab\t"q".py': "q\n"})
    diff = scene.diff()
    files = {file.path: file for file in diff.files}
    assert {path: (file.status, file.note) for path, file in files.items()} == {
        "dir": ("added", ""),
        "dir/x": ("deleted", ""),
        "dos.txt": ("modified", "line endings changed"),
        "gone.py": ("deleted", ""),
        "latin.txt": ("added", ""),
        "link": ("modified", "file → link"),
        "logo.png": ("added", "binary, 2 bytes"),
        "my app é.py": ("renamed", ""),
        "run.sh": ("modified", "mode 100644 → 100755"),
        'tab\t"q".py': ("added", ""),
        "uv.lock": ("added", ""),
    }
    assert files["latin.txt"].hunks[0].rows == ["+caf\ufffd"]
    assert files["my app é.py"].new_blob == git(scene.root, "rev-parse", "main:app.py")
    assert [path for path, file in files.items() if file.generated] == ["uv.lock"]
    git(scene.root, "apply", "--index", stdin=diff.patch.encode(errors="surrogateescape"))
    assert git(scene.root, "write-tree") == scene.locate().marks[0].tree


def test_a_moved_submodule_shows_and_a_dirty_one_does_not(scene):
    folder = scene.begin()
    inner = start_repository(folder / "lib")
    commit(folder, {})
    write(inner, {"app.py": "dirty\n"})
    assert scene.locate().parts[0].uncommitted == ()
    moved = commit(inner, {})
    (file,) = scene.diff().files
    assert (file.path, file.note, file.new_blob) == ("lib", "submodule", moved)


def test_an_uncommitted_file_of_a_terabyte_is_named_unread_and_still_counts(scene):
    file = scene.begin() / "dump.bin"
    file.touch()
    os.truncate(file, 2**40)
    work = scene.locate()
    assert "too large to show" in scene.diff().files[0].note
    assert not scene.changed(work)
    with file.open("r+b") as opened:
        opened.write(b"changed")
    assert scene.changed(work)
    file.unlink()


def test_a_file_of_too_many_lines_is_named_and_the_rest_is_shown(scene):
    commit(scene.begin(), {"a.py": "a\n", "ones.csv": "1\n" * 600_000})
    assert [file.note for file in scene.diff().files] == ["", "too large to show (1 MiB)"]


@pytest.mark.parametrize("name", ["0.csv", "z.csv"])
def test_the_scan_of_commits_passes_over_a_file_of_too_many_lines(scene, name):
    commit(scene.begin(), {"a.py": "a\n", name: "1\n" * 1_100_000})
    ((_, diff),) = scene.works.diffs.of_commits(scene.locate().parts[0])
    assert [(file.path, file.added) for file in diff.files] == [("a.py", 1)]


def test_a_huge_file_is_named_not_stored_and_still_counts(scene, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    folder = scene.begin()
    write(folder, {"data.csv": os.urandom(LARGE_BYTES + 1), "a.py": "a\n"})
    work = scene.locate()
    scene.works.keep(scene.subject(), work)
    diff = scene.diff()
    assert [file.note for file in diff.files] == ["", "too large to show (16 MiB)"]
    assert diff.patch.startswith("# data.csv: too large")
    git(scene.root, "apply", "--check", stdin=diff.patch.encode())
    stored = bytes_under(tmp_path / "temp") | bytes_under(scene.root / ".apm-tui")
    assert sum(map(len, stored.values())) < 2**20
    with pytest.raises(Failure, match="could not be checked out"):
        scene.works.checkout(work.parts[0]._replace(directory=None)).__enter__()
    git(folder, "-c", "core.compression=0", "add", "-A")
    commit(folder, {})
    scene.restart()
    assert scene.locate().marks[0].content == work.marks[0].content
    write(folder, {"data.csv": bytes(LARGE_BYTES + 1)})
    assert scene.changed(work)
    scene.works.close()
    assert not list((tmp_path / "temp").iterdir())


def test_a_long_diff_and_many_files_are_whole(scene):
    write(scene.begin(), {"long.txt": numbered(200_000)} | {f"many/{each}": "x\n" for each in range(2000)})
    diff = scene.diff()
    assert (len(diff.files), diff.added) == (2001, 202_000)
    assert diff.files[0].hunks[0].rows[-1] == "+line 200000"


def test_tracks(scene, tmp_path, monkeypatch):
    commit(scene.root, {".APM-tui/journal.sqlite": "x"})
    assert tracks(scene.root, ".apm-tui")
    assert not tracks(scene.root, "other")
    assert not tracks(tmp_path, "shop")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not tracks(scene.root, ".apm-tui")


def test_a_second_look_asks_git_only_what_can_have_changed(scene, monkeypatch):
    commit(scene.begin(), {"app.py": numbered(at3="mine")})
    first, asked, run = scene.locate(), [], subprocess.run

    def noting(command, **options):
        asked.append(command[command.index("-C") + 2])
        return run(command, **options)

    monkeypatch.setattr(subprocess, "run", noting)
    assert scene.locate() == first
    assert asked == ["for-each-ref", "status"]


def test_history_is_read_again_once_a_shallow_clone_is_deepened(scene, tmp_path):
    commit(scene.root, {"more.py": "x = 1\n"})
    git(tmp_path, "clone", "--depth=1", scene.root.as_uri(), "clone")
    (repo,) = find_repositories(tmp_path / "clone", ())
    store, head = Store(repo, tmp_path), repo.branches()["main"].commit
    assert len(log(store, head)) == 1
    git(repo.top, "fetch", "--deepen=1")
    store.refresh()
    assert len(log(store, head)) == 2
