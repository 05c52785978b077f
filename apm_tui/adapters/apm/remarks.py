"""Short free text on the bus, set against the Tracker: a message about a Task, or only a notice."""

from itertools import takewhile

from apm_tui.adapters.apm.bus import Mailbox, Post
from apm_tui.adapters.apm.housekeeping import is_housekeeping, is_receipt, says_cleared
from apm_tui.adapters.apm.ids import mentions
from apm_tui.adapters.apm.letter import Item, Letter
from apm_tui.adapters.apm.names import identity
from apm_tui.adapters.apm.notices import Remark
from apm_tui.adapters.apm.phrasing import defers, disputes, has_subject, is_about_relay, is_not_now
from apm_tui.adapters.apm.project import Project
from apm_tui.adapters.apm.statuses import is_only_a_status, meaning, outcome_of
from apm_tui.adapters.apm.vocabulary import words
from apm_tui.core.model import Kind, Task

AT_ONCE = 1.0  # seconds
_OPENING = 2000  # characters, within which a prompt names its Task
_FEW = 2  # sentences, in a template that nobody has filled in


def settled(box: Mailbox, project: Project) -> Mailbox:
    """The same box, with its notices marked and its free text tied to the Tasks that it names."""
    box = _doubted(box, project)
    prompt, report, name = box.live("task"), box.live("report"), identity(box.agent)
    loose = [
        post for post in (prompt, report) if post and (post.letter.remark or not post.letter.is_labelled)
    ]
    if not loose or name not in project.workers:
        return box
    own = project.tasks_of(box.agent)
    if prompt in loose:
        box = _with(box, "task", _prompt(box, own, project))
    if report and report.letter.remark:
        box = _with(box, "report", _report(box, report.letter.remark, own, project))
    return box


def _doubted(box: Mailbox, project: Project) -> Mailbox:
    """A handoff or a report may well open with idle words: `No active task`, `Nothing to report`."""
    for kind, post in box.posts.items():
        letter = post.letter
        if not (letter.idle and letter.remark and letter.remark.sentences):
            continue
        if kind == "handoff":
            is_real = len(letter.remark.sentences) > 1 and not is_housekeeping(letter.body)
        else:
            is_real = kind == "report" and _may_report(box, letter.body, project)
        if is_real:
            box = _with(box, kind, letter._replace(idle=False))
    return box


def _may_report(box: Mailbox, text: str, project: Project) -> bool:
    active = [task for task in project.tasks_of(box.agent) if task.status == "active"]
    if is_housekeeping(text) and _named(active, project, text):  # `Task 2.1 handled.`
        return True
    # Beside a prompt, a log may be of an earlier attempt.
    return any(task.logs for task in active) and not box.live("task") and not says_cleared(text)


def _prompt(box: Mailbox, own: list[Task], project: Project) -> Letter:
    """A Manager marks a Task Active as it writes the prompt. With none Active, a prompt must show itself."""
    letter, report = box.posts["task"].letter, box.live("report")
    reported = {
        one.id for item in (report.letter.items if report else ()) if (one := project.task(item.task))
    }
    to_do = [task for task in own if not project.finished(task.id) and task.id not in reported]
    named = _named(to_do, project, letter.body[:_OPENING])
    if any(task.status == "active" for task in to_do):
        # It may open with the Task before: `Task 1.1 is merged. Now for 2.1`.
        is_known = letter.is_labelled or not all(project.finished(item.task) for item in letter.items)
        active = [task for task in named if task.status == "active"]
        return _about(letter, active) if active and not is_known else letter
    remark = letter.remark
    if not remark or any(letter.work) or letter.follow_up or any(item.log_path for item in letter.items):
        return letter
    if reported and not named and not remark.asks and is_receipt(letter.body):
        return letter._replace(idle=True)
    # The Tracker may lag behind a prompt that is headed by its Task, or names one that could start now.
    if letter.items and (not remark.withholds or (reported and not named and disputes(letter.body))):
        return letter
    if any(_can_start(task, project) for task in named) and not defers(letter.status, letter.body):
        return letter
    return letter._replace(idle=_is_small_talk(remark, box.agent, to_do, project))


def _report(box: Mailbox, remark: Remark, own: list[Task], project: Project) -> Letter:
    """A report is due from a Worker that has logged an open Task, or has taken its prompt off the bus."""
    post, prompt = box.posts["report"], box.live("task")
    letter = post.letter
    if letter.items or outcome_of(letter.status):
        return letter
    to_do = [task for task in own if not project.finished(task.id)]
    named = _named(to_do, project, remark.title, *remark.sentences)
    opening = next(iter(remark.sentences), "")
    if due := [one for one in to_do if one.logs or (one.status == "active" and not prompt)]:
        return _about(letter, [task for task in named if task in due])
    if outcome_of(opening) and not remark.asks:  # `Finished the fares (Task 2.1).`
        return _about(letter, _named(own, project, opening))
    claims = any(
        outcome_of(word) for one in remark.sentences if _named(named, project, one) for word in words(one)
    )
    if claims or _follows(post, prompt) or any(task.status == "active" for task in named):
        return letter
    status = letter.status or " ".join(remark.sentences)
    unwritten = meaning(status) == "planned" and is_only_a_status(status) and len(remark.sentences) <= _FEW
    return letter._replace(
        idle=(unwritten and not remark.asks) or _is_small_talk(remark, box.agent, to_do, project)
    )


def _is_small_talk(remark: Remark, agent: str, to_do: list[Task], project: Project) -> bool:
    """It asks for nothing, is mostly about the relay, and says there that something is over or to come."""
    # A Tracker that nobody keeps does not show that the Worker is free.
    is_kept = project.tracker.rows or any(stage.complete for stage in project.stages.values())
    if remark.asks or not (is_kept or remark.as_bus):
        return False
    on_relay = [one for one in remark.sentences if is_about_relay(one) or _named(to_do, project, one)]
    if remark.withholds and _named(to_do, project, remark.title):
        return len(on_relay) * 2 >= len(remark.sentences)
    if not remark.sentences:
        return remark.withholds
    if not remark.as_bus and has_subject(remark.title, agent):
        return False
    out_of_turn = any(not _can_start(task, project) for task in _named(to_do, project, *on_relay))
    not_now = remark.withholds or out_of_turn or any(map(is_not_now, on_relay))
    return not_now and len(on_relay) * 2 > len(remark.sentences)


def _about(letter: Letter, tasks: list[Task]) -> Letter:
    return letter._replace(items=tuple(Item(task.id, letter.status) for task in tasks))


def _named(among: list[Task], project: Project, *texts: str) -> list[Task]:
    named = {task.id for text in texts for found in mentions(text) if (task := project.task(found[1]))}
    return [task for task in among if task.id in named]


def _can_start(task: Task, project: Project) -> bool:
    earlier = takewhile(lambda one: one.stage != task.stage, project.tasks.values())
    before = [*task.deps, *(one.id for one in earlier if one.status == "active")]
    return task.status != "waiting" and all(map(project.finished, before))


def _follows(report: Post, prompt: Post | None) -> bool:
    return bool(prompt and report.modified - prompt.modified > AT_ONCE)


def _with(box: Mailbox, kind: Kind, letter: Letter) -> Mailbox:
    return box._replace(posts=box.posts | {kind: box.posts[kind]._replace(letter=letter)})
