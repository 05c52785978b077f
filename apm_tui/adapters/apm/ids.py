"""Task and Stage ids. They are text: 1.10 is not 1.1."""

import re

from apm_tui.adapters.apm.vocabulary import TASK_WORDS, narrow, opening_word
from apm_tui.system.files import Unreadable

MAX_TASKS = 30_000

# 2.1, 1.2a, 3b.1, 2.1.1, 2.R1 and 1.3a-redo; the dash of a range is left alone.
ID = (
    r"[0-9]{1,5}[A-Za-z]?(?:\.[A-Z]{0,2}[0-9]{1,5}){1,3}(?![0-9])"
    r"(?:[A-Za-z][A-Za-z0-9]{0,8})?(?:-(?!T[0-9]|[Tt]ask|to-)[A-Za-z][A-Za-z0-9]{0,15}){0,3}"
)
THROUGH = r" ?(?:[-–—~〜至到]|\.\.\.?|…|～|から|부터|(?:through|thru|to|bis|até|hasta|al?|à) ) ?"
_MENTION = re.compile(rf"(?<![0-9A-Za-z./_])T?({ID})")
_NUMBER = r"[0-9]{1,5}[a-z]?(?:-[a-z]{1,16})?(?=$|[:：]|\.(?![0-9])| [A-Z]| ?[-–—(#,+&])"
_MOST_IN_A_RANGE = 50
_LONGEST_ID = 100


def check_count(tasks: int, line: int) -> None:
    if tasks > MAX_TASKS:
        raise Unreadable(f"lists more than {MAX_TASKS:,} Tasks, which is the limit", line)


def id_key(identifier: str) -> str:
    """What two spellings of one id share: `02.01A` and `2.1a`."""
    if identifier[:1] != "0" and ".0" not in identifier:
        return identifier.lower()
    return ".".join(map(unpadded, identifier.lower().split(".")))


def unpadded(number: str) -> str:
    rest = number.lstrip("0")
    return rest if rest[:1].isdigit() or rest == number else f"0{rest}"


def stage_of(task: str, under: str = "") -> str:
    """A Task's Stage is in its id; the Stage that it is written under settles the rest."""
    if not task[:1].isdigit() or "." not in task:
        return under or "1"
    if "." in under and task.startswith(f"{under}."):
        return under
    return unpadded(task.partition(".")[0])


def mentions(text: str) -> list[re.Match[str]]:
    return list(_MENTION.finditer(narrow(text)))


def after_task_word(text: str) -> str | None:
    """What follows a leading `Task`, in any language that we know."""
    word = opening_word(text, TASK_WORDS)
    return text[len(word) :].lstrip(" \u3000\t:：#-") if word else None


def leading_id(text: str, stage: str = "", *, loose: bool = False) -> tuple[str, str]:
    """The id that opens `text`, and the rest. `loose` also takes `3` within a Stage, and `HF-1`."""
    if (rest := after_task_word(text)) is not None:
        text, loose = rest, True
    opening = narrow(text[:_LONGEST_ID])
    if found := _MENTION.match(opening):
        return found[1], text[found.end() :]
    if not loose or not text:
        return "", text
    if written := _number(opening):
        number = unpadded(written)
        return f"{stage}.{number}" if stage else number, text[len(written) :]
    if found := re.match(r"[A-Z]{1,4}[-.]?[0-9]{1,5}(?:\.[0-9]{1,5})?[a-z]?(?=$|[\s:：])", opening):
        return found[0], text[found.end() :]
    return "", text


def leading_ids(text: str, stage: str = "", *, loose: bool = False) -> tuple[list[str], str]:
    """Every id of an opening list such as `2.1, 2.2` or `2.1–2.4`, and the rest."""
    first, rest = leading_id(text, stage, loose=loose)
    ids = [first] if first else []
    while ids and rest[:1] not in ("", ":") and len(ids) < _MOST_IN_A_RANGE:
        joint = re.match(rf"({THROUGH})| ?(?:,? and |[,+&/、] ?)", rest)
        following, after = leading_id(rest[joint.end() :]) if joint else ("", "")
        if not joint or not following:
            break
        ids += _between(ids[-1], following) if joint[1] else [following]
        rest = after
    return ids, rest


def _number(text: str) -> str:
    if len(text) <= 5 and text.isascii() and text.isdigit():
        return text
    found = re.match(_NUMBER, text)
    return found[0] if found else ""


def _between(first: str, last: str) -> list[str]:
    (stage, _, start), (last_stage, _, end) = first.rpartition("."), last.rpartition(".")
    if stage == last_stage and start.isdigit() and end.isdigit() and int(end) - int(start) < _MOST_IN_A_RANGE:
        return [f"{stage}.{number}" for number in range(int(start) + 1, int(end) + 1)]
    return [last]
