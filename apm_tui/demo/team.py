"""The moves of an APM Manager and its Workers."""

from contextlib import suppress
from datetime import UTC, datetime

from apm_tui.core.errors import Failure
from apm_tui.core.model import MANAGER
from apm_tui.demo import papers
from apm_tui.demo.desk import Desk
from apm_tui.demo.story import Part, Progress, Script


class Team:
    def __init__(self, desk: Desk, progress: Progress) -> None:
        self.desk = desk
        self.progress = progress
        self.script = Script()
        self.story = self.script.story(progress)

    def work(self, task: Part) -> None:
        """A Worker commits the next thing in its script, logs it and reports."""
        changes = self.script.changes(task, self.progress)
        self.desk.commit(task.agent, changes[-1], under=task.worktree)
        self.desk.write(task.log, papers.log(task, changes, self.progress.report_notes.get(task.id, [])))
        self._post(task, "task", "")
        self._post(task, "report", papers.report(task, changes))

    def rework(self, task: Part, words: str) -> None:
        self.progress.report_notes.setdefault(task.id, []).append(words)
        self.work(task)

    def rewrite_prompt(self, task: Part, words: str) -> None:
        self.progress.prompt_notes.setdefault(task.id, []).append(words)
        self._prompt(task)

    def accept(self, task: Part) -> None:
        """The Manager merges, closes the Stage if that was its last Task, and hands out what is ready."""
        progress = self.progress
        self.desk.merge(MANAGER, task.branch, f"Merge Task {task.id}")
        if task.faulty and task.rework and task.id not in progress.report_notes:
            # Left on main, the fault would fail the tests of every honest Task after it.
            self.desk.commit(MANAGER, task.rework)
            progress.working_notes.append(
                f"Task {task.id} was approved with a failing test. I fixed it on main."
            )
        progress.done.append(task.id)
        if all(other.id in progress.done for other in self.story.tasks_of(task.stage)):
            progress.closed.append(task.stage)
        if len(progress.closed) == len(self.story.stages):
            progress.completed_at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.dispatch()
        # The next prompts are out, so a worktree that is in use stays and the story goes on.
        with suppress(Failure):
            self.desk.git(MANAGER, "worktree", "remove", "--force", task.worktree)
            self.desk.git(MANAGER, "branch", "--quiet", "-D", task.branch)

    def reopen(self, stage: str, words: str) -> None:
        """Done stays Done, so a bounced closure becomes one more Task."""
        self.progress.wishes.append([stage, words])
        self.progress.closed = [closed for closed in self.progress.closed if closed != stage]
        self.progress.completed_at = ""
        self.story = self.script.story(self.progress)
        self.desk.write(".apm/plan.md", papers.plan(self.story))
        self.dispatch()

    def dispatch(self) -> None:
        ready = self._ready()
        for task in ready:
            self.desk.git(MANAGER, "worktree", "add", "--quiet", "-b", task.branch, task.worktree, "main")
            self.progress.dispatched.append(task.id)
        # The Tracker goes first, so that no prompt is ever seen ahead of the closure that holds it.
        self.write_records()
        for task in ready:
            self._post(task, "report", "")
            self._prompt(task)

    def write_records(self) -> None:
        self.desk.write(".apm/memory/index.md", papers.index(self.story, self.progress))
        self.desk.write(".apm/tracker.md", papers.tracker(self.story, self.progress))

    def _ready(self) -> list[Part]:
        """The open Stage's Tasks that wait for nothing, one for each idle Worker."""
        progress = self.progress
        stage = next((stage.id for stage in self.story.stages if stage.id not in progress.closed), "")
        busy = {self.story.tasks[task].agent for task in progress.dispatched if task not in progress.done}
        ready: dict[str, Part] = {}
        for task in self.story.tasks_of(stage):
            if (
                task.id not in progress.dispatched
                and task.agent not in busy
                and {*task.deps} <= {*progress.done}
            ):
                ready.setdefault(task.agent, task)
        return list(ready.values())

    def _prompt(self, task: Part) -> None:
        self._post(task, "task", papers.prompt(task, self.progress.prompt_notes.get(task.id, [])))

    def _post(self, task: Part, box: str, text: str) -> None:
        self.desk.write(f".apm/bus/{task.agent}/{box}.md", text)
