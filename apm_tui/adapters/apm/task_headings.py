"""What a Task's heading says besides its title: its Worker, and whether it was withdrawn."""

import re
from collections.abc import Collection

from apm_tui.adapters.apm.markdown import without_comments
from apm_tui.adapters.apm.names import agent_slugs, identity, sounds_like_agent
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import words

_WITHDRAWN = (
    *("withdrawn", "cancelled", "canceled", "dropped", "removed", "descoped", "superseded", "abandoned"),
    *("cancelada", "retirada", "已取消"),
)
# Full-width punctuation carries its own space.
_DASH = r"(?: |(?<=[）】」。]))(?:--?|[–—|]) |—{1,2}|－"


def split_agent(title: str, agents: tuple[str, ...], known: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """Takes the Worker off the end of a heading. With an Agent field, any other ending is the title's."""

    def is_worker(names: tuple[str, ...]) -> bool:
        if agents or not names:
            return names == agents != ()
        return identity(names[0]) in known or sounds_like_agent(names[0])

    before, hyphen, tail = title.rpartition(" - ")  # as the template has it
    if hyphen and tail.replace(" ", "").isalnum() and is_worker(names := agent_slugs(tail)):
        return before.strip(), names
    dashes = list(re.finditer(_DASH, title))[:-4:-1]
    for dash in dashes:
        if is_worker(names := agent_slugs(title[dash.end() :])):
            return title[: dash.start()].strip(), names
    before, bracket, tail = title.replace("[", "(").replace("（", "(").rpartition("(")
    if bracket and is_worker(names := agent_slugs(re.split(r"[)\]）]", tail)[0])):
        return title[: len(before)].strip(), names
    if dashes and not agents:
        tail = without_comments(title[dashes[0].end() :]).strip()
        is_name = tail.istitle() or (not known and not tail.islower())
        if is_name and len(tail.split()) <= 3 and not is_withdrawn(tail):
            return title[: dashes[0].start()].strip(), agent_slugs(tail)
    return title, agents


def is_finished(title: str) -> bool:
    return any(meaning(word) == "complete" for word in words(title[:400]))


def is_withdrawn(title: str) -> bool:
    """`Wine list (withdrawn)` and `... is withdrawn`, but not `Cancelled orders`."""
    title = title[:400].lower()
    if not any(word in title for word in _WITHDRAWN):
        return False
    alone = rf"(?:{'|'.join(_WITHDRAWN)})\b(?! (?!by|as|on|in|since|because|after|from)[a-z])"
    return bool(re.search(rf"(?:\b(?:is|was|been) |[(\[—–-] ?|^\W*){alone}", title))
