"""The documents of an APM 1.0 workspace, as its agents would write them."""

from collections.abc import Iterable, Sequence

from apm_tui.adapters.markup import bullets
from apm_tui.demo.story import Change, Part, Progress, Story, quoted

_SUCCESS = {"status": "Success", "important_findings": "false", "compatibility_issues": "false"}


def plan(story: Story) -> str:
    workers = [(_name(slug), domain) for slug, domain in story.workers.items()]
    blocks = ["# APM Plan", "## Workers", _table(("Worker", "Domain"), workers)]
    for stage in story.stages:
        blocks.append(f"## Stage {stage.id}: {stage.name}")
        for task in story.tasks_of(stage.id):
            needs = [_dependency(task, story.tasks[dep]) for dep in task.deps]
            blocks += [
                f"### Task {task.id}: {task.title} - {_name(task.agent)}",
                f"* **Objective:** {task.objective}\n"
                f"* **Output:** {', '.join(_outputs([task.work]))}\n"
                f"* **Validation:** {task.validation}\n"
                f"* **Dependencies:** {', '.join(needs) or 'None'}",
            ]
    return _document({"title": story.title}, blocks)


def spec(story: Story) -> str:
    return _document({"title": story.title}, ["# APM Spec", story.spec])


def rules(story: Story) -> str:
    return f"APM_RULES {{\n\n{story.rules}\n}} //APM_RULES\n"


def tracker(story: Story, progress: Progress) -> str:
    blocks = ["# APM Tracker", "## Task Tracking"]
    begun = {story.tasks[task].stage for task in progress.dispatched}
    for stage in story.stages:
        if stage.id in progress.closed:
            blocks.append(f"**Stage {stage.id}:** Complete")
        elif stage.id in begun:
            rows = [_row(task, progress) for task in story.tasks_of(stage.id)]
            blocks += [f"**Stage {stage.id}:**", _table(("Task", "Status", "Agent", "Branch"), rows)]
    started = {story.tasks[task].agent for task in progress.dispatched}
    workers = [(slug, "1", "") if slug in started else (slug, "-", "uninitialized") for slug in story.workers]
    blocks += [
        "## Worker Tracking",
        _table(("Agent", "Instance", "Notes"), workers),
        "## Version Control",
        _table(("Repository", "Base Branch", "Branch Convention"), [(".", "main", "feat/<task>")]),
        "## Working Notes",
        bullets(progress.working_notes),
    ]
    completed = {"completed_at": progress.completed_at} if progress.completed_at else {}
    return _document({"title": story.title, **completed}, blocks)


def index(story: Story, progress: Progress) -> str:
    blocks = ["# APM Memory Index", "## Memory Notes", story.rules, "## Stage Summaries"]
    for stage in story.stages:
        if stage.id in progress.closed:
            logs = bullets(task.log.rpartition("/")[2] for task in story.tasks_of(stage.id))
            blocks += [f"### Stage {stage.id} - {stage.name}", stage.summary, f"**Task Logs:**\n{logs}"]
    return _document({"title": story.title}, blocks)


def prompt(task: Part, notes: Sequence[str]) -> str:
    blocks = [
        f"# {task.title}",
        "## Objective",
        task.objective,
        *_section("Added after the user's review", map(quoted, notes)),
        "## Workspace",
        f"Work on branch `{task.branch}`, in the worktree `{task.worktree}`.",
        "## Expected Output",
        bullets(_outputs([task.work])),
        "## Validation Criteria",
        task.validation,
    ]
    return _document(_front(task, log_path=task.log, has_dependencies=str(bool(task.deps)).lower()), blocks)


def log(task: Part, changes: Sequence[Change], notes: Sequence[str]) -> str:
    blocks = [
        f"# Task {task.id} - {task.title}",
        "## Summary",
        changes[-1].summary,
        "## Details",
        bullets(f"{change.subject}." for change in changes),
        *_section("Returned by the user", map(quoted, notes)),
        "## Output",
        bullets(_outputs(changes)),
        "## Validation",
        f"{task.validation} Checked by the unit tests.",
        "## Issues",
        "None.",
    ]
    return _document(_front(task, title=task.title, **_SUCCESS), blocks)


def report(task: Part, changes: Sequence[Change]) -> str:
    opening = f"Task {task.id} is done." if len(changes) == 1 else f"Task {task.id}, attempt {len(changes)}."
    return _document(_front(task, log_path=task.log, **_SUCCESS), [f"{opening} {changes[-1].summary}"])


def _row(task: Part, progress: Progress) -> tuple[str, ...]:
    if task.id in progress.done:
        return task.id, "Done", task.agent, ""
    if task.id in progress.dispatched:
        return task.id, "Active", task.agent, task.branch
    missing = [dep for dep in task.deps if dep not in progress.done]
    return task.id, f"Waiting: {', '.join(missing)}" if missing else "Ready", task.agent, ""


def _dependency(task: Part, needed: Part) -> str:
    words = f"Task {needed.id} by {_name(needed.agent)}"
    return words if needed.agent == task.agent else f"**{words}**"


def _outputs(changes: Sequence[Change]) -> list[str]:
    return list(dict.fromkeys(f"`{edit.path}`" for change in changes for edit in change.edits))


def _name(slug: str) -> str:
    return slug.replace("-", " ").title()


def _front(task: Part, **more: str) -> dict[str, str]:
    return {"stage": task.stage, "task": task.number, "agent": task.agent, **more}


def _section(title: str, blocks: Iterable[str]) -> list[str]:
    body = list(blocks)
    return [f"## {title}", *body] if body else []


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _document(front: dict[str, str], blocks: Sequence[str]) -> str:
    fields = "".join(f"{name}: {value}\n" for name, value in front.items())
    return f"---\n{fields}---\n\n" + "\n\n".join(block.strip() for block in blocks) + "\n"
