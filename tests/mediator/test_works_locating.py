import pytest

from apm_tui.core.model import Repository, WorkRef
from apm_tui.core.work import Subject
from apm_tui.mediator.works import Works
from tests.support.works import Scene, commit, edits, git, numbered, start_repository, write


@pytest.fixture
def scene(tmp_path):
    return Scene(start_repository(tmp_path / "shop"))


def test_commits_and_uncommitted_files_are_the_work(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"}, "First")
    commit(folder, {"b.py": "b\n"}, "Second")
    write(folder, {"app.py": "new\n", "new/c.py": "c\n", ".apm/note.md": "no"})
    (part,) = scene.locate().parts
    assert [each.subject for each in part.commits] == ["First", "Second"]
    assert (part.directory, part.uncommitted, part.merged) == (folder, ("app.py", "new/c.py"), False)
    assert scene.paths() == ["a.py", "app.py", "b.py", "new/c.py"]
    assert not (scene.root / ".apm-tui").exists()


def test_it_says_why_there_is_nothing(scene, tmp_path, monkeypatch):
    scene.task("1.1", "--output=x")
    assert "has not been created yet" in scene.locate().missing
    scene.task("1.1", status="ready")
    assert "No branch is named" in scene.locate().missing
    (tmp_path / "plain").mkdir()
    assert "no git repository" in Scene(tmp_path / "plain").locate().missing
    monkeypatch.setenv("PATH", str(tmp_path / "plain"))
    assert "git is not installed" in scene.locate().missing


def test_a_directory_on_another_branch_is_not_read(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    git(folder, "switch", "-qc", "other")
    write(folder, {"other.py": "x\n"})
    assert scene.locate().parts[0].directory is None
    assert scene.paths() == ["a.py"]


def test_a_worktree_names_its_branch(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    scene.task("1.1", worktree=str(folder.relative_to(scene.root)))
    assert scene.paths() == ["a.py"]


def test_tracked_agent_files_and_nested_worktrees_are_left_out(scene):
    commit(scene.root, {".gitignore": "", ".apm/tracker.md": "old\n"})
    git(scene.root, "switch", "-qc", "feat/x")
    scene.task("1.1", "feat/x")
    commit(scene.root, {".apm/tracker.md": "new\n", "a.py": "a\n"})
    git(scene.root, "worktree", "add", "-q", "-b", "other", "trees/other", "main")
    write(scene.root, {"b.py": "b\n"})
    before = scene.locate()
    write(scene.root, {".apm/tracker.md": "newer\n", ".apm/log.md": "log\n"})
    assert scene.locate() == before
    assert scene.paths() == ["a.py", "b.py"]


@pytest.mark.parametrize("move", [(), ("merge", "--no-edit"), ("merge", "--no-commit"), ("rebase",)])
def test_the_bases_own_changes_never_show(scene, move):
    folder = scene.begin()
    commit(folder, {"app.py": numbered(at20="mine")})
    before = scene.locate()
    commit(scene.root, {"app.py": numbered(at1="one\ntwo", at18="theirs"), "base.py": "x\n"})
    if move:
        git(folder, *move, "main")
    assert edits(scene.diff()) == ["-line 20", "+mine"]
    assert scene.locate().marks[0].content == before.marks[0].content
    assert not scene.changed(before)


def test_the_base_is_the_trackers(scene):
    git(scene.root, "switch", "-qc", "release")
    commit(scene.root, {"release.py": "x\n"})
    commit(scene.begin(start="release"), {"a.py": "a\n"})
    scene.describe(repositories=(Repository("The shop", "release"),))
    assert scene.paths() == ["a.py"]


@pytest.mark.parametrize("reflog", ["true", "false"])
def test_stacked_branches_each_show_their_own(scene, reflog):
    git(scene.root, "config", "core.logAllRefUpdates", reflog)
    lower = scene.begin("1.1")
    commit(lower, {"lower.py": "x\n"})
    upper = scene.begin("1.2", start="feat/1.1")
    assert (scene.paths("1.1"), scene.paths("1.2")) == (["lower.py"], [])
    commit(upper, {"upper.py": "x\n"})
    commit(lower, {"later.py": "x\n"})
    assert (scene.paths("1.1"), scene.paths("1.2")) == (["later.py", "lower.py"], ["upper.py"])
    commit(scene.root, {"base.py": "x\n"})
    git(upper, "merge", "--no-edit", "main")
    assert scene.paths("1.2") == ["upper.py"]


def test_a_stack_holds_against_plan_order_and_after_an_amend(scene):
    lower = scene.begin("1.2")
    commit(lower, {"lower.py": "x\n"})
    commit(scene.begin("1.1", start="feat/1.2"), {"upper.py": "x\n"})
    assert (scene.paths("1.1"), scene.paths("1.2")) == (["upper.py"], ["lower.py"])
    git(lower, "commit", "-q", "--amend", "-m", "Reworded")
    assert scene.paths("1.1") == ["upper.py"]


def test_a_stack_holds_after_the_lower_branch_is_squashed_away(scene):
    lower = scene.begin("1.1")
    commit(lower, {"lower.py": "x\n"})
    scene.remember("1.1")
    commit(scene.begin("1.2", start="feat/1.1"), {"upper.py": "x\n"})
    scene.task("1.2", "feat/1.2", deps=("1.1",))
    scene.land(lower, how="--squash")
    assert scene.paths("1.2") == ["upper.py"]


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only"])
def test_a_merged_branch_still_shows_its_work_and_a_fresh_one_shows_none(scene, how):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    commit(folder, {"b.py": "b\n"})
    scene.begin("1.2", start="feat/1.1")
    git(scene.root, "merge", "--no-edit", how, "feat/1.1")
    commit(scene.root, {"later.py": "x\n"})
    assert (scene.paths(), scene.locate().parts[0].merged) == (["a.py", "b.py"], True)
    assert (scene.paths("1.2"), scene.locate("1.2").parts[0].merged) == ([], False)


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only", "--squash"])
def test_remembered_work_opens_after_its_branch_is_deleted(scene, how):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    scene.remember()
    scene.land(folder, how=how)
    commit(scene.root, {"later.py": "x\n"})
    scene.restart()
    assert (scene.paths(), scene.locate().parts[0].merged) == (["a.py"], True)


def test_the_merge_commit_knows_what_came_after_we_last_looked(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    scene.remember()
    commit(folder, {"b.py": "b\n"})
    scene.land(folder)
    assert scene.paths() == ["a.py", "b.py"]


def test_work_that_we_never_saw_opens_from_the_merge_that_names_it(scene):
    for task in ("1.1", "1.10"):
        folder = scene.begin(task)
        commit(folder, {f"{task}.py": "x\n"})
        scene.land(folder, task)
    assert scene.paths("1.1", report=WorkRef("feat/1.1")) == ["1.1.py"]
    assert "no record or merge" in scene.locate("1.1").missing
    scene.task("2.1", "feat/1.1")
    assert "has not been created yet" in scene.locate("2.1").missing


def test_the_main_directory_is_the_only_active_tasks(scene):
    scene.task("1.1")
    assert "holds no change" in scene.remember().missing
    commit(scene.root, {"a.py": "a\n"})
    write(scene.root, {"b.py": "b\n"})
    assert scene.paths() == ["a.py", "b.py"]
    scene.task("1.2")
    assert not scene.locate("1.2").parts
    assert "Task 1.1" in scene.locate("1.2").missing


def test_the_main_directory_on_another_tasks_branch_is_not_borrowed(scene):
    git(scene.root, "switch", "-qc", "feat/x")
    commit(scene.root, {"a.py": "a\n"})
    scene.task("1.1")
    assert scene.paths() == ["a.py"]
    scene.task("1.2", "feat/x")
    assert not scene.locate().parts


def test_tasks_that_follow_each_other_on_one_unnamed_branch_are_kept_apart(scene):
    git(scene.root, "switch", "-qc", "session")
    scene.task("1.1")
    commit(scene.root, {"a.py": "a\n"})
    scene.remember()
    scene.task("1.1", status="done")
    scene.task("1.2")
    commit(scene.root, {"b.py": "b\n"})
    assert (scene.paths("1.1"), scene.paths("1.2")) == (["a.py"], ["b.py"])


def test_a_repository_with_no_commit_yet(tmp_path):
    git(tmp_path, "init", "-q", "-b", "main")
    write(tmp_path, {"a.py": "a\n"})
    scene = Scene(tmp_path)
    scene.task("1.1")
    assert scene.paths() == ["a.py"]


def test_several_repositories_give_several_parts(tmp_path):
    scene = Scene(tmp_path)
    api, web, _ = (start_repository(tmp_path / name) for name in ("api", "web b", "docs"))
    commit(scene.begin(repository=api), {"b/a b/é.py": "a\n"})
    folder = scene.begin(repository=web)
    git(folder, "mv", "app.py", 'ma"in.py')
    assert [mark.repository for mark in scene.locate().marks] == ["api", "web b"]
    assert scene.paths() == ["api/b/a b/é.py", 'web b/ma"in.py']
    asked = ["api/b", "b/a b/é.py", "web b/app.py", "../docs"]
    assert scene.works.diffs.existing(scene.locate(), asked) == {"api/b", "b/a b/é.py"}
    git(tmp_path, "apply", stdin=scene.diff().patch.encode())
    assert (api / "b/a b/é.py").exists()
    assert (web / 'ma"in.py').exists()


def test_a_stray_clone_hides_nothing_and_is_no_part_of_a_stage(scene):
    commit(scene.begin(), {"a.py": "a\n"})
    start_repository(scene.root / "reference")
    pinned = start_repository(scene.root / "pinned")
    git(pinned, "switch", "-q", "--detach")
    git(pinned, "branch", "-qD", "main")
    assert scene.paths() == ["a.py"]
    assert [mark.repository for mark in scene.locate("stage/1").marks] == ["."]


def test_a_project_from_prompt_to_closure(project):
    project.finish("1.1", {"price.py": "x = 1\n"})
    workspace = project.workspace()
    works = Works(workspace)

    def paths(stage=None):
        subject = Subject("task/1.1", "", workspace.read().tasks[:1], stage=stage)
        work = works.locate(subject)
        works.remember(subject, work)
        return [file.path for file in works.diffs.whole(work).files]

    assert paths() == ["price.py"]
    project.merge("1.1")
    project.close_stage("1")
    assert paths() == paths(workspace.snapshot.stages[0]) == ["price.py"]


def test_a_workspace_in_a_subfolder(tmp_path):
    top = start_repository(tmp_path / "mono")
    commit(top, {"shop/a.py": "a\n"})
    git(top, "switch", "-qc", "feat/x")
    write(top, {"shop/b.py": "b\n", "shared.py": "s\n"})
    scene = Scene(top / "shop")
    scene.task("1.1", "feat/x")
    assert scene.paths() == ["../shared.py", "b.py"]
    (part,) = scene.locate().parts
    assert part.directory == top / "shop"
    with scene.works.checkout(part._replace(directory=None)) as folder:
        assert sorted(file.name for file in folder.iterdir()) == ["a.py", "b.py"]


def test_a_pull_request_comes_from_the_adapter(scene):
    scene.task("1.1")
    scene.workspace.adapter.patch = lambda remote: f"diff --git a/{remote} b/{remote}\n@@ -1 +1 @@\n-a\n+b\n"
    work = scene.locate(report=WorkRef(remote="7"))
    assert [file.path for file in scene.works.diffs.whole(work).files] == ["7"]


def test_a_stage_is_all_that_its_tasks_merged(scene):
    folders = {task: scene.begin(task) for task in ("1.1", "1.2", "2.1")}
    commit(scene.root, {"before.py": "x\n"})
    for task, folder in folders.items():
        commit(folder, {f"{task}.py": "x\n"})
        scene.remember(task)
        scene.land(folder, task)
    assert (scene.paths("stage/1"), scene.paths("stage/2")) == (["1.1.py", "1.2.py"], ["2.1.py"])
    work = scene.locate("stage/1")
    assert (work.missing, work.parts[0].directory) == ("", scene.root)
    assert work.marks[0].tree == git(scene.root, "rev-parse", "main^{tree}")
    write(scene.root, {"stray.py": "x\n"})
    assert scene.locate("stage/1").parts[0].directory is None


def test_a_stage_that_closed_unseen_says_what_is_not_known(scene):
    folder = scene.begin()
    commit(folder, {"a.py": "a\n"})
    scene.land(folder)
    assert "not known" in scene.locate("stage/1").missing
    assert scene.paths("stage/1") == []
    git(scene.root, "commit", "-q", "--amend", "-m", "Merge branch 'feat/price-the-basket'")
    scene.task("1.1", status="done", title="Price the basket")
    scene.task("1.2", status="done")
    assert scene.paths("stage/1") == ["a.py"]
    assert "Task 1.2" in scene.locate("stage/1").missing
