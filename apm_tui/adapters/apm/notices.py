"""Bus files that only say that there is nothing to say."""

import re
from collections.abc import Sequence

from apm_tui.adapters.apm.frontmatter import Keys
from apm_tui.adapters.apm.ids import leading_id, mentions
from apm_tui.adapters.apm.markdown import Section, field, plain
from apm_tui.adapters.apm.names import is_nothing
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import role, words

_IDLE = (
    r"(?i)\W{0,9}(?:there (?:is|are) |you have |you are |currently |(?:this )?bus (?:is )?)?"
    r"(?:no (?:(?:open|active|pending|current|new|further|more|outstanding"
    r"|queued|assigned|remaining|(?:phase|stage) [0-9]+) ){0,3}"
    r"(?:task|assignment|dispatch|prompt|report|message|work|handoff)(?:e?s)?"
    r"(?= ?[^\w ]|$| (?:is|are|for|at|yet|right|now|assigned|pending|dispatched"
    r"|queued|currently|until|remain\w*|left)\b)"
    r"|nothing (?:to do|to report|assigned|pending)|sit tight|(?:a?wait(?:ing)?) (?:for )?(?:the |your |a )?"
    r"(?:next |new |manager )?(?:task|assignment|dispatch)(?!s? [0-9])|"
    r"(?:idle|empty|cleared|(?:on )?stand(?:ing)? ?by)"
    r"(?= ?[^\w ]|$| until| by| for)|(?:sin|sem|nenhuma|ninguna) (?:tarea|tarefa)|keine aufgabe"
    r"|aucune tâche|(?:当前|目前)?暂?无(?:待处理|新)?(?:任务|报告)|タスクなし)"
)
# These speak of a Task that is still to come, which a real prompt may do as well.
_NOT_YET = (
    r"(?i)\b(?:(?:not|will be|to be|when|until|once) (?:yet |been |it is ){0,2}dispatched"
    r"|not (?:yet (?:been )?(?:sent|assigned|issued)|(?:been )?(?:sent|assigned|issued) yet)"
    r"|(?:do not|don't) (?:start|begin) (?:until|yet|anything|work)|next (?:task|assignment) will)\b"
)
_LONGEST_NOTICE = 2000
_LONGEST_UNHEADED = 400


def is_idle(keys: Keys, declared: bool, lines: Sequence[str], parts: Sequence[Section]) -> bool:
    """A real message that passed for a notice would be lost, so any sign of work outweighs idle words."""
    labels = [part.title for part in parts] + [field(line)[0] or line for line in lines[:60]]
    if any(role(label) in ("objective", "steps", "validation", "output") for label in labels):
        return False
    status, task = plain(keys.get("status", "")[:200]).replace("_", " "), plain(keys.get("task", "")[:200])
    if meaning(status) == "idle" or re.match(_IDLE, status):
        return True
    if (
        declared
        or meaning(status) in ("success", "partial", "failed")
        or sum(map(len, lines)) > _LONGEST_NOTICE
    ):
        return False
    title = parts[0].title if parts else ""
    said = [plain(line) for line in lines if words(line) and not line.startswith("#")]
    # A file that is headed as the bus itself holds a message only if it goes on to give one.
    as_bus = "bus" in words(title)[:3] and not mentions(title)
    if not said and not keys:
        return as_bus or not title or _says_idle([title])
    if as_bus and leading_id(task, loose=True)[0]:
        return meaning(status) != "complete" and _withholds(task, status, said)
    if as_bus:
        only_waits = len(parts) == 1 and "branch" not in keys and meaning(status) != "complete"
        only_header = all(role(field(line)[0]) in ("phase", "stage", "status", "agent") for line in said)
        if only_waits and (
            only_header or (task and is_nothing(task)) or re.search(_NOT_YET, "\n".join(said))
        ):
            return True
        return _says_idle([clause for line in (title, *said) for clause in _clauses(line)])
    if mentions(title) or meaning(status) == "complete" or "handoff" in title.lower():
        return False
    opening = next((line for line in said if not role(field(line)[0])), "")
    is_short = sum(map(len, said)) <= _LONGEST_UNHEADED
    return is_short and _says_idle([*re.split(r"[:(—–]| - ", title), task, opening])


def _withholds(task: str, status: str, said: Sequence[str]) -> bool:
    """Whether a file with a Task field takes it back: there, in its status or in its first sentence."""
    opening = next((line for line in said if not field(line)[0]), "")
    return bool(re.search(_NOT_YET, f"{task}\n{status}")) or _says_idle(
        [*_clauses(task), *_clauses(status), opening]
    )


def _clauses(line: str) -> list[str]:
    return re.split(r"[.:;,(—–] ?| - | and ", line)


def _says_idle(clauses: Sequence[str]) -> bool:
    return any(re.match(_IDLE, clause) for clause in clauses)
