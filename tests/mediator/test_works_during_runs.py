"""Whose a file is, when it changes while a gate runs."""

import os

import pytest

from apm_tui.mediator.works import Works
from tests.support.examining import TOKEN
from tests.support.works import Scene, commit, edits, start_repository, write


@pytest.fixture
def scene(tmp_path):
    scene = Scene(start_repository(tmp_path / "shop"))
    yield scene
    scene.works.close()


def run(scene, files, command="pytest"):
    with scene.works.checkout(scene.locate().parts[0], command) as directory:
        write(directory, files)


def copies(home):
    return list(home.glob("state/apm-tui/overwritten-by-runs/*/??/*"))


def test_what_a_run_leaves_voids_nothing_and_is_listed(scene):
    folder = scene.begin()
    write(folder, {"draft.py": "draft\n", ".coverage": "the agent's own run"})
    before = scene.locate()
    products = [".coverage", "build/lib/app.py", "htmlcov/x.js", "ran", "report.json", "run.log", "uv.lock"]
    with scene.works.checkout(before.parts[0], "pytest") as directory:
        assert directory == folder
        write(folder, dict.fromkeys(products, "1"))
        assert Works(scene.workspace).locate(scene.subject()).marks == before.marks
    scene.restart()
    for again in ("2", "3"):
        (part,) = scene.locate().parts
        assert (part.mark, [*part.left_by_runs]) == (before.marks[0], products)
        run(scene, {".coverage": again})
    assert not scene.changed(before)


@pytest.mark.parametrize(
    "path",
    ["app.py", "draft.py", "new.go", "reports/views.py", "docs/api.md", "config.json", "Dockerfile", ".env"],
)
def test_an_agents_edit_during_a_run_stays_its_work(scene, path):
    folder = scene.begin()
    write(folder, {"draft.py": "draft\n"})
    before = scene.locate()
    with scene.works.checkout(before.parts[0], "pytest app.py"):
        write(folder, {path: "the agent's\n", "run.log": "ours\n"})
        assert "+the agent's" in edits(scene.diff())
    assert "+the agent's" in edits(scene.diff())
    assert scene.locate().parts[0].left_by_runs == ("run.log",)
    assert scene.changed(before)


def test_a_file_that_the_command_itself_writes_is_the_runs(scene):
    scene.begin()
    before = scene.locate()
    run(scene, {"app.py": "x\n", "made.py": ""}, "echo x > app.py && touch ./made.py")
    run(scene, {}, "true")
    assert scene.locate().marks == before.marks


def test_tracked_data_is_the_runs_once_two_runs_in_a_row_change_it(scene):
    commit(scene.begin(), {"data.json": "0"})
    run(scene, {"data.json": "1"})
    after_one = scene.locate()
    assert after_one.parts[0].uncommitted == ("data.json",)
    run(scene, {"data.json": "2"})
    assert scene.locate().marks == after_one.marks


@pytest.mark.parametrize(
    ("path", "text", "encoding"),
    [("run.log", TOKEN, "utf-8"), ("run.log", TOKEN, "utf-16"), ("db.ini", "password = hunter2x", "utf-8")],
)
def test_a_secret_that_a_run_overwrote_is_not_copied(scene, private_home, path, text, encoding):
    (scene.begin() / path).write_text(text, encoding)
    run(scene, {path: "clean\n"}, f"echo clean > {path}")
    assert not copies(private_home)
    assert edits(scene.diff()) == ["+clean"]


@pytest.mark.parametrize("end", ["committed", "checkout removed", "a week on"])
def test_copies_of_overwritten_files_are_pruned(scene, private_home, end):
    folder, other = scene.begin(), scene.begin("1.2")
    write(folder, {"run.log": "first\n"})
    run(scene, {"run.log": "second\n"})
    (copy,) = copies(private_home)
    if end == "committed":
        commit(folder, {})
        run(scene, {})
    elif end == "checkout removed":
        scene.drop(folder)
    else:
        os.utime(copy.parents[1] / "checkout", (0, 0))
    commit(other, {"b.py": "b\n"})
    scene.works.keep(scene.subject("1.2"), scene.locate("1.2"))
    assert not copies(private_home)
