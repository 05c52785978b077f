"""What a status means. Only its first words count, since essays follow them."""

import re
from functools import lru_cache

from apm_tui.adapters.apm.vocabulary import FIRST_UNSPACED, split_at, words
from apm_tui.core.model import Outcome, TaskStatus

_PHRASES = {
    "complete": "done|complete|completed|merged|finished|completo|completa|completado|completada|hecho|hecha"
    "|terminado|terminada|finalizado|finalizada|concluído|concluída|concluido|concluida|feito|feita|fertig"
    "|erledigt|abgeschlossen|terminé|terminée|fait|achevé|completato|completata|fatto|voltooid|klaar"
    "|ukończone|готово|выполнено|завершено|завершён|завершен|завершена|✅|✔|✓|☑"
    "|已完成|完成|已合并|完了|완료",
    "success": "success|successful|succeeded|passed|reviewed success|accepted|éxito|exitoso|sucesso|erfolg"
    "|erfolgreich|succès|réussi|successo|успех|успешно|成功|성공",
    "closed": "closed|cerrada|cerrado|encerrada|encerrado|geschlossen",
    "partial": "partial|partially|incomplete|completed partial|complete partial|done partial|success partial"
    "|completed partially|merged partially|reviewed partial|parcial|parcialmente|teilweise|partiel"
    "|parziale|частично|部分|一部",
    "failed": "failed|failure|fail|reviewed failed|fallido|fallida|falló|falhou|falha|fehlgeschlagen|échec"
    "|échoué|fallito|失败|失敗|실패|❌",
    "active": "active|dispatched|redispatched|re dispatched|assigned|in progress|in flight|wip|running"
    "|started|working|ongoing|underway|reopened|in review|under review|ready for review|activo|activa"
    "|en curso|en progreso|ativo|ativa|em andamento|em curso|em progresso|em execução|despachado|despachada"
    "|aktiv|in arbeit|in bearbeitung|actif|en cours|attivo|in corso|в работе|активна|进行中|進行中|执行中"
    "|已派发|已分派|作業中|実行中|진행|🔄|🚧|ready to merge|ready for merge|pending review|pending merge"
    "|re opened|follow up active|follow up dispatched|follow up sent",
    "ready": "ready|unblocked|listo|lista|pronto|pronta|bereit|prêt|prête|готова|就绪|已就绪|準備完了|준비",
    "waiting": "waiting|wait|waits|blocked|awaiting|esperando|en espera|bloqueado|bloqueada|aguardando"
    "|aguarda|em espera|wartend|wartet|blockiert|en attente|bloqué|bloquée|in attesa|ожидает|ожидание|等待"
    "|阻塞|待機|ブロック|대기",
    "planned": "pending|not started|not yet started|unstarted|queued|planned|todo|to do|backlog|upcoming"
    "|pendiente|por hacer|no iniciado|no iniciada|pendente|a despachar|a fazer|não iniciado|não iniciada"
    "|ausstehend|offen|geplant|nicht begonnen|à faire|non commencé|未开始|待开始|待办|待派发|未着手|🔲|⬜",
    "idle": "idle|standby|stand by|empty|cleared|no task|inactivo|ocioso|空闲",
}
_MEANINGS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in phrases.split("|")}
_TASK_STATUSES: dict[str, TaskStatus] = {
    "complete": "done",
    "success": "done",
    "partial": "active",
    "active": "active",
    "ready": "ready",
    "waiting": "waiting",
    "failed": "failed",
    "planned": "planned",
}
_OUTCOMES: dict[str, Outcome] = {
    "complete": "success",
    "success": "success",
    "partial": "partial",
    "failed": "failed",
}
WORST_FIRST: tuple[Outcome, ...] = ("failed", "partial", "success")
_ENOUGH = 80
_SHARE = r"\W*+[^\W\d]++ ?\d{1,2} ?[%％](?! ?\w)"  # `Completed 60%`, but not `Done 95% coverage`
# Chinese, Japanese and Korean put after a verb what says that it has not happened, or not wholly.
_IN_PART = r"了?(?:一?部分|一部|一半|大半)"
_NOT_YET = (
    r"(?:[しさせでなに]|[되하])\w{0,5}? ?(?:ない|なかった|ません|ず|않|못)"
    r"|待ち|予定|見込|間近|次第|条件|不[了可]"
    r"|[度率](?! ?100)|[前后後](?!端)|(?:中|전|중|안)\b|예정|대기"
)


def meaning(status: str) -> str:
    """A key of the table above; empty for a status that means none of them."""
    return _meaning(status[:_ENOUGH])


@lru_cache(maxsize=1024)
def _meaning(status: str) -> str:
    # An emoji may be written by its name.
    first = words(re.sub(r"^:[a-z_]+:", "", status) if status.startswith(":") else status)[:3]
    if not first:
        return _MEANINGS.get(status.lstrip("*_` ")[:1], "")
    openings = [" ".join(first[:count]) for count in (3, 2, 1)]
    if first[0] >= FIRST_UNSPACED:
        openings += [first[0][:count] for count in (4, 3, 2)]
    opening = next((one for one in openings if one in _MEANINGS), "")
    said = _MEANINGS.get(opening, "")
    if said not in ("complete", "success"):
        return said
    if ("%" in status or "％" in status) and re.match(_SHARE, status):
        return "partial"
    if opening < FIRST_UNSPACED:
        return said
    rest = " ".join(first).removeprefix(opening).lstrip()
    if re.match(_IN_PART, rest):
        return "partial"
    return "" if re.match(_NOT_YET, rest) else said


def is_only_a_status(text: str) -> bool:
    """Nothing but a status and perhaps a date, as in `Complete 2026-08-06`."""
    return " ".join(word for word in words(text) if not word.isdigit() and word != "on") in _MEANINGS


@lru_cache(maxsize=1024)
def task_status(status: str) -> TaskStatus:
    """`Done (Partial, accepted)` is done: what follows a break is the Manager's remark."""
    head = split_at(status[:_ENOUGH], *"(（[,;.—–", " - ")[0]
    head = re.split(r"(?<=\w): ", head)[0] if ": " in head else head
    return _TASK_STATUSES.get(meaning(head) or meaning(status), "unknown")


def outcome_of(status: str) -> Outcome | None:
    return _OUTCOMES.get(meaning(status))
