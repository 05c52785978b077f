"""A real repository under a hand-made Snapshot, for work that no one adapter would describe."""

import subprocess

from apm_tui.adapters.base import Adapter
from apm_tui.core.model import Message, Route, Snapshot, Stage, Task, WorkRef
from apm_tui.core.work import Subject
from apm_tui.mediator.works import Works
from apm_tui.mediator.workspace import Workspace


class Given(Adapter):
    name = "given"
    snapshot = Snapshot("given", stages=(Stage("1", "One"), Stage("2", "Two")))

    def read(self):
        return self.snapshot

    def watches(self):
        return ()

    def word(self, verdict, message, words):
        return message.route


def git(folder, *arguments, check=True, stdin=None):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, input=stdin, check=False)
    assert done.returncode == 0 or not check, done.stderr
    return done.stdout.decode().strip()


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(folder, files, subject="Work"):
    write(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", subject)
    return git(folder, "rev-parse", "HEAD")


def numbered(count=30, **replaced):
    """Lines `line 1` and on; `at5="x"` replaces the fifth."""
    return "".join(replaced.get(f"at{number}", f"line {number}") + "\n" for number in range(1, count + 1))


def start_repository(folder, *options):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main", *options)
    commit(folder, {".gitignore": ".apm/\n", "app.py": numbered()}, "Start")
    return folder


def bytes_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Scene:
    def __init__(self, root):
        self.root = root
        self.workspace = Workspace(Given(root, None))
        self.workspace.read()
        self.works = Works(self.workspace)

    def restart(self):
        self.works.close()
        self.works = Works(self.workspace)

    def describe(self, **fields):
        self.workspace.adapter.snapshot = self.workspace.snapshot._replace(**fields)
        self.workspace.read()

    def task(self, task_id, branch="", status="active", worktree="", deps=(), title=""):
        task = Task(task_id, task_id[0], title, None, deps, status, work=WorkRef(branch, worktree))
        tasks = {each.id: each for each in self.workspace.snapshot.tasks} | {task_id: task}
        self.describe(tasks=tuple(tasks[key] for key in sorted(tasks)))

    def begin(self, task_id="1.1", start="main", repository=None):
        """A branch `feat/<id>` in a worktree, which is returned."""
        repository = repository or self.root
        folder = self.root / ".apm/worktrees" / f"{repository.name}-{task_id}"
        git(repository, "worktree", "add", "-q", "-b", f"feat/{task_id}", str(folder), start)
        self.task(task_id, f"feat/{task_id}")
        return folder

    def land(self, folder, task_id="1.1", how="--no-ff"):
        """Merge, delete the branch and clear the Task's row."""
        git(self.root, "merge", "-q", "--no-edit", how, f"feat/{task_id}")
        if how == "--squash":
            git(self.root, "commit", "-qm", "Squashed")
        self.drop(folder, task_id)
        self.task(task_id, status="done")

    def drop(self, folder, task_id="1.1"):
        git(self.root, "worktree", "remove", "--force", str(folder))
        git(self.root, "branch", "-qD", f"feat/{task_id}")

    def subject(self, name="1.1", report=None):
        snapshot = self.workspace.snapshot
        if name.startswith("stage/"):
            stage = next(stage for stage in snapshot.stages if f"stage/{stage.id}" == name)
            return Subject(name, "", (), stage=stage)
        message = report and Message("a/report", "report", "a", "a", Route("", ""), "", work=report)
        return Subject(f"task/{name}", "", tuple(task for task in snapshot.tasks if task.id == name), message)

    def locate(self, name="1.1", report=None):
        return self.works.locate(self.subject(name, report))

    def remember(self, name="1.1"):
        work = self.locate(name)
        self.works.remember(self.subject(name), work)
        return work

    def diff(self, name="1.1", report=None):
        work = self.locate(name, report)
        assert work.parts, work.missing
        return self.works.diffs.whole(work)

    def paths(self, name="1.1", report=None):
        return [file.path for file in self.diff(name, report).files]

    def changed(self, work, name="1.1"):
        return self.works.changed_since(self.subject(name), work.marks)


def edits(diff):
    return [row for file in diff.files for hunk in file.hunks for row in hunk.rows if row[0] != " "]
