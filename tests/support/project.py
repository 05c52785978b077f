"""A real repository with an APM workspace in it, and the moves that agents make there."""

from git import Repo

from apm_tui.adapters.registry import open_adapter
from apm_tui.mediator.workspace import Workspace

TASKS = {
    "1.1": ("Price the basket", "backend-agent", []),
    "1.2": ("Basket page", "frontend-agent", []),
    "2.1": ("Take payment", "backend-agent", ["1.1"]),
    "2.2": ("Receipt page", "frontend-agent", ["1.2", "2.1"]),
}
STAGES = {"1": "Basket", "2": "Checkout"}


class Project:
    """Starts with Stage 1 open, both of its Tasks Ready and an empty bus."""

    def __init__(self, root):
        self.root = root
        self.repo = Repo.init(root, initial_branch="main", mkdir=True)
        self.rows = {"1.1": ("Ready", ""), "1.2": ("Ready", "")}
        self.complete = []
        self.write(".gitignore", ".apm/\n")
        self.write("shop.py", "def total(prices):\n    return 0\n")
        self.commit("Start the shop")
        self.write(".apm/plan.md", _plan())
        self.write(".apm/spec.md", "---\ntitle: Corner Shop\n---\n# APM Spec\n\nA small shop.\n")
        for slug in ("backend-agent", "frontend-agent"):
            for name in ("task", "report", "handoff"):
                self.write(f".apm/bus/{slug}/{name}.md", "")
        self.write(".apm/bus/manager/handoff.md", "")
        self.write_tracker()

    def workspace(self):
        workspace = Workspace(open_adapter(self.root))
        workspace.read()
        return workspace

    def write(self, path, text, under=None):
        file = (under or self.root) / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def git(self, *arguments, under=None):
        return self.repo.git.execute(["git", "-C", str(under or self.root), *arguments])

    def commit(self, subject, under=None):
        self.git("add", "-A", under=under)
        self.git("commit", "-qm", subject, under=under)

    def worktree(self, task):
        return self.root / ".apm/worktrees" / branch_of(task).replace("/", "-")

    def dispatch(self, task, text="Do it well.", agent=None):
        """The Manager makes the branch and its worktree, writes the prompt and marks the Task Active."""
        title, slug, _ = TASKS[task]
        if not self.worktree(task).exists():
            self.git("worktree", "add", "-q", "-b", branch_of(task), str(self.worktree(task)), "main")
        self.write(f".apm/bus/{slug}/report.md", "")
        front = _front(task, agent or slug, f'log_path: "{log_of(task)}"')
        self.write(f".apm/bus/{slug}/task.md", f"{front}# {title}\n\n## Objective\n{text}\n")
        self.track(task, "Active", branch_of(task))

    def work(self, task, files, commit=True):
        for path, text in files.items():
            self.write(path, text, under=self.worktree(task))
        if commit:
            self.commit(f"Work on {task}", under=self.worktree(task))

    def log(self, task, status="Success", outputs=(), findings=""):
        title, slug, _ = TASKS[task]
        front = _front(task, slug, f"status: {status}\nimportant_findings: {str(bool(findings)).lower()}")
        listed = "".join(f"- `{path}`\n" for path in outputs)
        flagged = f"\n## Important Findings\n{findings}\n" if findings else ""
        body = f"# Task {task} - {title}\n\n## Summary\nFinished.\n\n## Output\n{listed}{flagged}"
        self.write(log_of(task), front + body)

    def report(self, task, status="Success", text="It is done."):
        slug = TASKS[task][1]
        self.write(f".apm/bus/{slug}/task.md", "")
        front = _front(task, slug, f'status: {status}\nlog_path: "{log_of(task)}"')
        self.write(f".apm/bus/{slug}/report.md", f"{front}{text}\n")

    def finish(self, task, files, status="Success"):
        """Everything from the prompt to an honest report."""
        self.dispatch(task)
        self.work(task, files)
        self.log(task, status, outputs=list(files))
        self.report(task, status)

    def merge(self, task):
        self.git("merge", "-q", "--no-ff", "-m", f"Merge {branch_of(task)}", branch_of(task))
        self.git("worktree", "remove", "--force", str(self.worktree(task)))
        self.git("branch", "-q", "-D", branch_of(task))
        self.track(task, "Done")

    def close_stage(self, stage):
        self.complete.append(stage)
        self.rows = {task: row for task, row in self.rows.items() if not task.startswith(f"{stage}.")}
        self.write_tracker()

    def track(self, task, status, branch=""):
        self.rows[task] = (status, branch)
        self.write_tracker()

    def write_tracker(self):
        lines = ["---", "title: Corner Shop", "---", "# APM Tracker", "", "## Task Tracking", ""]
        for stage in STAGES:
            rows = {task: row for task, row in self.rows.items() if task.startswith(f"{stage}.")}
            if stage in self.complete:
                lines += [f"**Stage {stage}:** Complete", ""]
            elif rows:
                lines += [
                    f"**Stage {stage}:**",
                    "",
                    "| Task | Status | Agent | Branch |",
                    "|---|---|---|---|",
                ]
                lines += [
                    f"| {task} | {row[0]} | {TASKS[task][1]} | {row[1]} |" for task, row in rows.items()
                ]
        lines += [
            "",
            "## Version Control",
            "",
            "| Repository | Base Branch |",
            "|---|---|",
            "| shop | main |",
        ]
        self.write(".apm/tracker.md", "\n".join(lines) + "\n")


def branch_of(task):
    return "feat/" + TASKS[task][0].lower().replace(" ", "-")


def log_of(task):
    stage, number = task.split(".")
    return f".apm/memory/stage-0{stage}/task-0{stage}-0{number}.log.md"


def _front(task, slug, rest):
    stage, number = task.split(".")
    return f"---\nstage: {stage}\ntask: {number}\nagent: {slug}\n{rest}\n---\n"


def _plan():
    lines = ["---", "title: Corner Shop", "---", "# APM Plan"]
    for stage, name in STAGES.items():
        lines += ["", f"## Stage {stage}: {name}"]
        for task, (title, slug, deps) in TASKS.items():
            if task.startswith(f"{stage}."):
                lines += [
                    f"\n### Task {task}: {title} - {slug.replace('-', ' ').title()}\n",
                    f"* **Objective:** {title}.",
                    "* **Validation:** `python -m pytest -q` passes.",
                    f"* **Dependencies:** {', '.join(f'Task {dep}' for dep in deps) or 'None'}",
                ]
    return "\n".join(lines) + "\n"
