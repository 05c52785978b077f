"""The Tasks that a Dependencies field names."""

import re
from collections.abc import Iterator, Mapping, Sequence

from apm_tui.adapters.apm.ids import THROUGH, after_task_word, id_key, leading_id, mentions
from apm_tui.adapters.apm.markdown import plain, undecorated, without_comments
from apm_tui.adapters.apm.names import identity
from apm_tui.adapters.apm.stage_labels import STAGE_ID, stage_list
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import PHASE_WORDS, STAGE_WORDS, TASK_WORDS, narrow, words
from apm_tui.core.text import natural

# "All of Stage N" on every Task of a huge Plan would grow with the square of its size.
MAX_IMPLIED = 200_000

_NONE = {"none", "no", "n", "nil", "nothing", "ninguna", "ninguno", "nenhuma", "nenhum", "sin", "sem"} | {
    *("keine", "aucune", "aucun", "nessuna", "geen", "brak", "нет", "없음")
}
# What follows these words, up to the end of the sentence, is not waited for.
_ASIDE = (
    r"(?i)\b(?:(?:unblocks|blocks|enables|feeds|before|alongside|not|not on)(?= (?:tasks? |stage |T)?[0-9])"
    r"|(?:independent(?:ly)?|parallel|concurrent(?:ly)?) (?:of|with|to|from)\b|see also|no dependency on"
    r"|does(?: not|n't) (?:depend|need|require))"
)
_BREAK = r"[,;.，、；。\n—–]| - | and "
_ALL = r"(?i)\b(?:all|every|entire|whole|tod[ao]s?|alle|toutes)\b|全部|所有"
# Words around a Stage's number that leave it the whole Stage.
_FILLERS = {*TASK_WORDS, "s", "of", "the", "in", "from", "by", "is", "must", "be", "after", "requires"} | {
    *("plus", "completion", "outputs", "deliverables", "e", "y", "und", "et", "de", "do", "aus")
}
_LEADS_TO_A_TASK = ("also", "and", "plus", "then", "after", "needs", "requires", "agent", "worker")
_EARLIER = r"(?i)\ball (?:the )?(?:previous|prior|preceding|earlier|other) (tasks|stages)\b"


class Dependencies:
    """Reads fields against one project's Tasks."""

    def __init__(
        self,
        stages: Mapping[str, str],
        agents: Mapping[str, Sequence[str]],
        *,
        in_phases: bool = False,
    ) -> None:
        """`stages` gives every Task's Stage; `agents` is of the Plan's Tasks, in working order."""
        self._agents = agents
        # In a Plan of Stages, a phase is something larger.
        self._stage_words = "|".join(STAGE_WORDS + PHASE_WORDS if in_phases else STAGE_WORDS)
        self._stages = stages
        self._known = {id_key(task): task for task in stages}
        self._order = list(agents)
        self._places = {task: place for place, task in enumerate(self._order)}
        self._members: dict[str, list[str]] = {}
        for task in self._order:
            self._members.setdefault(stages[task], []).append(task)
        self._allowance = MAX_IMPLIED

    @property
    def cut_short(self) -> bool:
        return self._allowance < 0

    def of(self, task: str, field: str) -> tuple[str, ...]:
        text = plain(field).replace("<br>", "\n")
        found = self._as_in_template(text)
        if not found and _is_none(text):
            return ()
        found = found or self._named(task, without_comments(text))
        if not found:
            # In `the schema (Task 1.2)` the bracket is no comment.
            brackets = re.findall(r"[(（\[]([^()（）\[\]]*)", text)
            found = self._named(task, "; ".join(one for one in brackets if leading_id(one)[0]))
        others = tuple(dict.fromkeys(one for one in found if one != task))
        return others or tuple(found[:1])

    def _as_in_template(self, text: str) -> list[str]:
        """`Task 1.1, Task 1.2 by API Agent` and not a word more, which leaves nothing to interpret."""
        found = []
        for entry in text.split(", "):
            named, _, worker = entry.partition(" by ")
            task = named.removeprefix("Task ")
            if task == named or task not in self._agents:
                return []
            if worker and (worker.lower().replace(" ", "-"),) != self._agents[task]:
                return []
            found.append(task)
        return found

    def _named(self, task: str, text: str) -> list[str]:
        text = narrow(text)
        if len(text) > 12 and re.search(_ASIDE, text):
            clauses = re.split(r"\. |[;\n]", text)
            text = "\n".join(re.split(_ASIDE, clause, maxsplit=1)[0] for clause in clauses)
        if "/" in text:
            text = re.sub(r"(?<=[0-9])/(?=T?[0-9]{1,5}\.[0-9])", ", ", text)
        found = list(self._ids(text, self._stages.get(task, "")))
        return found + [one for one in self._whole_stages(task, text, found) if one != task]

    def _ids(self, text: str, stage: str) -> Iterator[str]:
        previous, end = "", 0
        for mention in mentions(text):
            gap, end = text[end : mention.start()], mention.end()
            key = id_key(mention[1])
            task = self._known.get(key) or self._known.get(key.partition("-")[0])
            if "tage" in gap[-8:] and gap.rstrip().lower().endswith("stage"):
                task = None
            elif task and (
                gap.endswith("Task ") or not self._is_other_number(task, stage, gap, mention.start())
            ):
                if previous and gap != ", " and _is_range(gap):
                    yield from self._between(previous, task)
            elif _announces_task(gap) or mention[0].startswith("T"):
                task = mention[1]
            else:
                task = None
            if task:
                yield task
            previous = task or ""

    def _is_other_number(self, task: str, stage: str, gap: str, start: int) -> bool:
        """In prose, a version is no Task, and nor is the number of a later Stage's Task."""
        in_prose = gap.endswith(" ") and not _announces_task(gap)
        is_later = in_prose and natural(self._stages[task]) > natural(stage)
        return is_later or _is_version(gap, first=len(gap) == start)

    def _between(self, first: str, last: str) -> list[str]:
        if first not in self._places or last not in self._places:
            return []
        return self._implied(self._order, self._places[first] + 1, self._places[last])

    def _whole_stages(self, task: str, text: str, named: list[str]) -> Iterator[str]:
        if len(text) > 12 and (earlier := re.search(_EARLIER, text)) and task in self._places:
            first_of_stage = self._places[self._members[self._stages[task]][0]]
            start = first_of_stage if re.search(r"(?i)\b(?:in|of) (?:this|the) stage", text) else 0
            end = first_of_stage if earlier[1].lower() == "stages" else self._places[task]
            if not re.search(r"(?i)stage [0-9]", text):
                yield from self._implied(self._order, start, end)
        pointed = {self._stages.get(one) for one in named}
        own = natural(self._stages.get(task, ""))
        for found in re.finditer(rf"(?i)(?:{self._stage_words}) ?({STAGE_ID})", text):
            if self.cut_short:
                return
            stages, after = stage_list(found[1], text[found.end() : found.end() + 80])
            before = text[max(0, found.start() - 40) : found.start()]
            around = f"{re.split(_BREAK, before)[-1]} {re.split(_BREAK, after)[0]}"
            every = re.search(_ALL, around)
            described = " ".join(word for word in words(re.sub(_ALL, "", around)) if not _is_filler(word))
            if named and described and not every:
                continue  # beside named Tasks, `reuses the Stage 1 harness` is a remark
            for stage in stages:
                # `Task 1.2 from Stage 1` means that one Task, and no Task waits for a later Stage.
                wanted = natural(stage) <= own and (stage not in pointed or every)
                members = self._members.get(stage, []) if wanted else []
                yield from self._narrowed(self._implied(members, 0, len(members)), identity(described))

    def _narrowed(self, tasks: list[str], worker: str) -> list[str]:
        """`Stage 1's API Tasks` are the API Agent's. Any other description leaves the whole Stage."""
        return [one for one in tasks if worker and worker in map(identity, self._agents[one])] or tasks

    def _implied(self, tasks: list[str], start: int, end: int) -> list[str]:
        self._allowance -= max(1, end - start)
        return [] if self.cut_short else tasks[start:end]


def _is_filler(word: str) -> bool:
    return word in _FILLERS or meaning(word) in ("complete", "closed")


def _is_none(text: str) -> bool:
    first = words(text[:24])[:1]
    # A dash before a Task is a bullet.
    dash = text[:1] in "—–" or (text[:1] == "-" and not undecorated(without_comments(text)))
    return dash or not first or first[0] in _NONE or first[0].startswith(("无", "無", "なし"))


def _announces_task(gap: str) -> bool:
    """An id that no file defines is a Task if it follows the word, or stands alone in a list."""
    gap = gap[-24:].lower().rstrip(" ")
    return gap.endswith(TASK_WORDS) or gap.strip("-*\n ") in ("", ",", ";", "and", ", and", "、")


def _is_version(gap: str, *, first: bool) -> bool:
    """`section 3.2`, or `Tailwind 4.1` later in the field, though a Task has that number."""
    gap = gap[-24:].rstrip(" ")
    if gap.lower().endswith(("version", "python", "section", "spec", "§", "release", "figure", "chapter")):
        return True
    name = None if first or gap.lower().endswith(TASK_WORDS) else re.search(r"\b[A-Z][A-Za-z.]+$", gap)
    return bool(name and name[0].lower() not in _LEADS_TO_A_TASK)


def _is_range(gap: str) -> bool:
    joint = re.match(THROUGH, gap)
    return bool(joint and (not (rest := gap[joint.end() :]) or after_task_word(rest) == ""))
