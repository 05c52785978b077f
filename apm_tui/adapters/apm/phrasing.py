"""What one sentence on the bus does: ask for something, put something off, or talk of the relay."""

import re
from itertools import pairwise

from apm_tui.adapters.apm.ids import mentions
from apm_tui.adapters.apm.markdown import undecorated
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import FIRST_UNSPACED, TASK_WORDS, words

_IDLE = (
    r"(?i)\W{0,9}(?:there (?:is|are) |you have |you are |currently |(?:this )?bus (?:is )?)?"
    r"(?:no (?:\w+ ){0,3}(?:task|assignment|dispatch|prompt|report|message|work|handoff)(?:e?s)?"
    r"(?= ?[^\w ]|$| (?:is|are|for|at|yet|right|now|currently|until|left|pending|remain\w*|assigned"
    r"|dispatched|queued)\b)"
    r"|nothing (?:to do|to report|assigned|pending)|a?wait(?:ing)? (?:for )?(?:the |your |a )?"
    r"(?:next |new |manager )?(?:task|assignment|dispatch)(?!s? [0-9])|"
    r"awaiting (?:the |a |worker )?report\W*$|"
    r"(?:idle|empty|cleared|(?:intentionally |left )*blank|(?:on )?stand(?:ing)? ?by)"
    r"(?= ?[^\w ]|$| until| by| for)|(?:sin|sem|nenhuma|ninguna) (?:tarea|tarefa)|keine aufgabe"
    r"|aucune tâche|(?:当前|目前)?暂?无(?:待处理|新)?(?:任务|报告)|タスクなし)"
)
# The relay's own words, as against the product's.
_RELAY = (
    "manager|bus|assignment|assignments|assigned|dispatch|dispatched|prompt|report|stage|phase"
    "|conversation|chat|instance|worker|agent|idle|wait|await|awaiting|waiting|hold"
    "|tight|standby|thanks|thank|nothing|trabajo|trabalho|informe|relatório|bericht|rapport"
    "|报告|派发|下发|待命|報告|待機|" + "|".join(TASK_WORDS)
)
# Products have these too, so they show the relay only in a title.
_BOXES = "reports|inbox|blank"
_LATER = (
    "will|follow|follows|comes|until|when|once|after|not|no|nothing|yet|hold|held|wait|await|awaiting|waiting"
    "|blocked|later|soon|withdrawn|reserved|placeholder|será|quando|cuando|após|aguarde|espera|sobald|folgt"
    "|sera|后再|等待|暂|没有"
)
_HANDLED = (
    "processed|consumed|cleared|archived|reviewed|read|shipped|landed|empty"
    "|lido|leído|gelesen|lu|letto|已处理|已读"
)
# An order is known by its grammar: a first word and then one of these, as in `Mend the fares`.
_OBJECTS = "the|a|an|it|them|all|every|each|any|this|these|those|your|our|o|os|as|el|la|los|las|le|les"
# First words that give no order.
_NO_ORDER = (
    "when|once|until|after|before|if|as|in|on|at|for|with|by|from|to|and|but|all|both|not|while|since|is|was"
)
# Orders that only tell an idle Worker how to pass the time.
_PASTIMES = "wait|await|read|see|pull|keep|leave|stand|stay|hold|sit|ignore|disregard|expect|aguarde|espera"
_LONGEST_BRIEF = 12  # words: a longer sentence has room to say something about the product
# These give an order whatever follows them, as in `Fix and report again`.
_VERBS = (
    "fix|add|implement|redo|rework|revert|rebase|investigate|remove|rename|rewrite|refactor|rerun|retry"
    "|continue|resume|archive|delete|bitte"
)
_TROUBLE = (
    "wrong|broken|breaks|fail|fails|failing|bug|crash|crashes|warning|correction|noticed|rejected|reopened"
)
_NEEDS = (
    r"(?<!no )(?<!not )(?<! t )(?<!nothing )\b(?:needs?|ha(?:s|ve)) to (?!wait)"
    r"| not (?:accepted|approved|processed|handled) | i (?!need )[a-z]+ed "
)
_CONTRAST = r"\b(?:but|however|except|pero|mas|porém|aber|jedoch|mais|но)\b|但|ただし"
_REQUESTS = (
    *(" must ", " should ", " could ", " i need ", " task is to ", " report back ", " report when "),
    *(" cleared to ", " go ahead "),
)


def is_idle_phrase(text: str) -> bool:
    # Most statuses are known ones, which spares compiling the pattern.
    return bool(text) and meaning(text) in ("", "idle", "waiting") and bool(re.match(_IDLE, text))


def asks(sentence: str) -> bool:
    spaced = f" {' '.join(words(sentence))} "
    if sentence.rstrip(" *_").endswith(("?", "？")) or any(request in spaced for request in _REQUESTS):
        return True
    return "请" in sentence.replace("请等", "").replace("请勿", "") or any(
        map(_is_order, re.split(r"[:;,—–] | - ", sentence))
    )


def raises_a_matter(sentence: str) -> bool:
    """It tells of trouble or a need, or turns to something else: `No task, but the list is unsorted`."""
    said = f" {' '.join(words(sentence))} "
    turns = [sentence] if said.endswith(" though ") else re.split(_CONTRAST, sentence.lower())[1:]
    if not all(defers(turn) and is_about_relay(turn) for turn in turns):
        return True
    return _has(sentence, _TROUBLE) or bool(re.search(_NEEDS, said))


def disputes(text: str) -> bool:
    """As in `Task 2.1 is not done`."""
    return any(one == "not" and meaning(other) == "complete" for one, other in pairwise(words(text)))


def defers(*texts: str) -> bool:
    return any(_has(text, _LATER) for text in texts)


def is_about_relay(sentence: str) -> bool:
    said = [word for word in words(sentence) if not word.isdigit()]
    is_pastime = _has("".join(said[:1]), _PASTIMES)
    return len(said) <= _LONGEST_BRIEF and (is_pastime or _has(sentence, _RELAY) or bool(mentions(sentence)))


def has_subject(title: str, agent: str) -> bool:
    """A notice is headed by its agent or its file, as in `Data Agent — inbox`; a message, by its matter."""
    others = (word for word in words(title) if word not in words(agent) and not word.isdigit())
    return any(not _has(word, f"{_RELAY}|{_BOXES}") and not is_not_now(word) for word in others)


def is_not_now(sentence: str) -> bool:
    """Whether what it speaks of is over, or is still to come."""
    over = any(meaning(word) in ("complete", "success", "closed") for word in words(sentence))
    return over or _has(sentence, f"{_LATER}|{_HANDLED}")


def _is_order(clause: str) -> bool:
    first, second, third = [*undecorated(clause).lower().split()[:3], "", "", ""][:3]
    if first in ("now", "then", "also", "so", "just"):
        first, second = second, third
    if first == "please":
        first, second = second, "it"
    if second and first in _VERBS.split("|"):
        return True
    is_verb = (
        first.isalpha()
        and not first.endswith(("ed", "ing", "ndo"))
        and not _has(first, f"{_NO_ORDER}|{_PASTIMES}")
    )
    return is_verb and second.rstrip(".") in _OBJECTS.split("|")


def _has(text: str, among: str) -> bool:
    said = set(words(text))
    return any(word in said or (word >= FIRST_UNSPACED and word in text) for word in among.split("|"))
