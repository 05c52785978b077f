"""Text that is wholly about the bus, and says that it is empty or was dealt with: `Report processed.`

Every word must be one of these. None of them claims an outcome or gives an order, and a word
about the product is not among them, so a real message fails on some word.
"""

import re

from apm_tui.adapters.apm.ids import mentions
from apm_tui.adapters.apm.statuses import meaning
from apm_tui.adapters.apm.vocabulary import FIRST_UNSPACED, TASK_WORDS, split_at, words

_DEALT_WITH = (
    "processed consumed cleared emptied handled acknowledged ack acked archived reviewed read empty blank "
    "placeholder drained procesado procesada leído leída vaciado vacío vacía processado processada lido "
    "lida limpo vazio vazia verarbeitet gelesen geleert leer traité traitée lu vidé vidée vide elaborato "
    "letto svuotato vuoto обработан обработано прочитан очищено пусто 已处理 已读 已清空 已领取 为空 "
    "処理済み 確認済み クリア済み 처리됨"
)
_ABSENT = (
    "no none nothing zero idle sin sem nenhum nenhuma ningún ninguna nada kein keine nichts aucun aucune "
    "pas rien nessun nessuna нет 没有 暂无 无 ありません なし 없습니다 없음"
)
_THINGS = (
    "bus file inbox queue mailbox prompt prompts assignment assignments dispatch report reports handoff "
    "handoffs message messages work manager worker agent instance tracker memory log review status stage "
    "outcome content action informe informes mensaje mensajes archivo relatório relatórios mensagem "
    "mensagens arquivo bericht berichte nachricht nachrichten datei rapport rapports fichier rapporto "
    "messaggio messaggi задач отчёт отчет отчётов сообщений 报告 消息 总线 文件 交接 報告 レポート "
    "メッセージ 보고서 메시지"
)
_OTHERS = (
    "a an the this that it there s is are was were be been has have and or by at on in to for from of after "
    "since with your you here yet now currently current right moment present time already last previous "
    "next new further more open active pending outstanding unread queued assigned scheduled submitted "
    "received recorded updated incoming outgoing awaiting waiting progress intentionally left reading check "
    "hand off pickup use required true noch de l instant utc hay por el la pendiente pendientes activa "
    "activas ahora momento pelo o há pendente pendentes ativa aguardando derzeit aktuell offenen offene "
    "neuen vom von en attente pour le par cours dal sospeso активных новых 当前 目前 待处理 新 的 現在 "
    "割り当てられた は が 현재 대기 중인 이 가"
)
_SENT = ("delivered", "sent", "written", "reported", "executed", "picked", "up", "see", "md")
_SIGNS = {*_DEALT_WITH.split(), *_ABSENT.split()}
_KNOWN = {*_SIGNS, *_THINGS.split(), *_OTHERS.split(), *TASK_WORDS}
_UNSPACED = sorted((word for word in _KNOWN if word >= FIRST_UNSPACED), key=len, reverse=True)
_LONGEST = 400


def is_housekeeping(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    said = _words(text)
    if not _KNOWN.issuperset(said) or _SIGNS.isdisjoint(said):
        return False
    # In `Reviewed. Next: 2.1` the Task is not what was dealt with.
    named = [clause for clause in split_at(text, ". ", ",", ";", "\n", "。", "，") if mentions(clause)]
    return all(len(mentions(one)) == 1 and _has_dealt(_words(one)) for one in named)


def says_cleared(text: str) -> bool:
    """It was the file that was dealt with, and no Task: a Worker would not report so."""
    said = _words(text[: _LONGEST + 1])
    of_file = not {*said}.isdisjoint(["cleared", "empty", *_THINGS.split()])
    of_task = mentions(text) or not {*said}.isdisjoint(TASK_WORDS)
    return is_housekeeping(text) and _has_dealt(said) and of_file and not of_task


def is_receipt(text: str) -> bool:
    """What a Worker leaves in place of its prompt: `Task 2.1 done, report delivered.`"""
    said = _words(text[: _LONGEST + 1])
    rest = [word for word in said if meaning(word) != "complete" and word not in _SENT]
    return len(text) <= _LONGEST and rest != said and _KNOWN.difference(_ABSENT.split()).issuperset(rest)


def _has_dealt(said: list[str]) -> bool:
    return any(word in said for word in _DEALT_WITH.split())


def _words(text: str) -> list[str]:
    """Without numbers, times and agents' names."""
    text = re.sub(r"\bn/a\b", "none", text.lower())
    text = re.sub(r"\b[a-z]+(?=[- ]agent\b)|\b[0-9][0-9tz]*\b", "", text)
    if not text.isascii():
        text = re.sub(f"({'|'.join(_UNSPACED)})", r" \1 ", text)
    return words(text)
