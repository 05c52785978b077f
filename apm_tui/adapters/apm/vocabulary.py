"""The labels that models put on columns, fields and sections, in the languages that they write."""

import re
from functools import lru_cache

# A plural comes before its singular, since these are tried as prefixes.
TASK_WORDS = (
    *("tasks", "task", "tareas", "tarea", "tarefas", "tarefa", "aufgaben", "aufgabe", "tâches", "tâche"),
    *("attività", "taak", "zadanie", "задачи", "задача", "任务", "任務", "タスク", "작업", "태스크"),
)
STAGE_WORDS = (
    *("stages", "stage", "etapas", "etapa", "estágios", "estágio", "estagios", "estagio", "étapes", "étape"),
    *("etapes", "etape", "stufen", "stufe", "etappen", "etappe", "etap", "этап", "阶段", "階段", "ステージ"),
    *("段階", "단계"),
)
# These may name a unit above the Stages, so they count only in a file that has no word from above.
PHASE_WORDS = ("phases", "phasen", "phase", "fases", "fase", "фаза", "フェーズ")

_LABELS = {
    "id": "id|#|no|nr|task id|task #|task no|task number|编号|番号",
    "task": "|".join(TASK_WORDS) + "|task reference|task ref|任务数",
    "title": "title|name|task name|task title|stage name|título|titulo|nombre|nome|titel|titre|nom|titolo"
    "|название|名称|标题|名前|タイトル|이름|제목",
    "description": "description|descripción|descrição|beschreibung|descrizione|описание|说明|描述|説明",
    "status": "status|state|estado|situação|zustand|statut|état|stato|статус|状态|狀態|状態|ステータス|상태",
    "result": "result|outcome|resultado|ergebnis|résultat|结果|結果",
    "agent": "agent|agents|worker|workers|assignee|assigned|assigned to|assigned agent|assigned worker"
    "|worker group|agente|agentes|trabajador|trabalhador|responsable|responsável|bearbeiter|zuständig"
    "|агент|исполнитель|代理|智能体|负责人|负责agent|执行agent|执行者|担当|担当者|エージェント|ワーカー|에이전트|담당",
    "alias": "worker id|agent id|slug|agent slug",
    "owner": "owner",
    "domain": "domain|dominio|domínio|domäne|domaine|领域",
    "branch": "branch|feature branch|branch name|rama|ramo|zweig|branche|ветка|分支|ブランチ|브랜치",
    "worktree": "worktree|worktree path|工作树|ワークツリー",
    "dependencies": "dependencies|dependency|depends on|depends|deps|prerequisites|blocked by|dependencias"
    "|dependências|depende de|abhängigkeiten|abhängig von|dépendances|dépend de|dipendenze|afhankelijkheden"
    "|zależności|зависимости|依赖|依赖项|依赖关系|依賴|前置任务|依存|依存関係|의존성"
    "|task dependencies|hard dependencies|prerequisite|prereqs|predecessors|pré requisitos|requisitos previos"
    "|前置|前置依赖|依赖任务|任务依赖",
    "objective": "objective|goal|objetivo|ziel|objectif|obiettivo|цель|目标|目的|目標|목표",
    "steps": "steps|instructions|detailed instructions|instrucciones|instruções",
    "validation": "validation|validation criteria|acceptance|acceptance criteria|verification|quality gate"
    "|quality gates|success criteria|done when|validación|validação|criterios de aceite|critérios de aceite"
    "|criterios de aceptación|validierung|abnahme|validazione|проверка|валидация|验收|验收清单|验收标准|验证"
    "|検証|検証基準|검증",
    "output": "output|outputs|deliverables|files changed|files modified|files created|changed files|salida"
    "|entregables|saída|saídas|entregas|ausgabe|sortie|livrables|产出|输出|成果物|出力",
    "findings": "important findings|compatibility concerns|compatibility issues|hallazgos importantes"
    "|descobertas importantes|achados importantes|wichtige erkenntnisse|重要发现|兼容性问题|重要な発見",
    "stage": "stage|etapa|estágio|étape|stufe|этап|阶段|ステージ|段階|단계",
    "phase": "phase|fase|フェーズ",
    "log": "log|task log|log path|任务日志",
    "workspace": "workspace|espacio de trabajo|espaço de trabalho|arbeitsbereich|espace de travail|工作区",
    "instance": "instance|conversation|instancia|instância|instanz|实例|インスタンス",
    "repository": "repository|repo|repositorio|repositório|dépôt|репозиторий|仓库|リポジトリ",
    "base": "base branch|base|default branch|rama base|branch base|basis branch|basisbranch|branche de base"
    "|基础分支|基准分支|主分支|ベースブランチ",
    "notes": "notes|working notes|notas|notas de trabajo|notas de trabalho|notizen|arbeitsnotizen"
    "|notes de travail|заметки|备注|工作笔记|工作备注|メモ|作業メモ|備考",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split("|")}
_WORD = re.compile(r"[^\W_]+")
_NARROW = {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}
LONGEST_LABEL = 48
FIRST_UNSPACED = "\u3040"  # from here on, scripts put no space between words


def narrow(text: str) -> str:
    """Full-width letters, digits and decimal points as the usual ones. Unlike NFKC, it keeps every place."""
    return text if text.isascii() else re.sub(r"．(?<=\d．)(?=\d)", ".", text.translate(_NARROW))


def words(text: str) -> list[str]:
    return _WORD.findall(narrow(text).lower())


def opening_word(text: str, among: tuple[str, ...]) -> str:
    """The first of these that the text starts with, in any case."""
    lowered = narrow(text[:12]).lower()
    return next(filter(lowered.startswith, among)) if lowered.startswith(among) else ""


def split_at(text: str, *marks: str) -> list[str]:
    """The pieces between marks. A pattern for them would cost more to compile than all its uses."""
    for mark in marks:
        text = text.replace(mark, "\0")
    return text.split("\0")


def role(label: str) -> str:
    """What a label stands for, such as `status` for `**Estado**` or `Status (May)`; empty if unknown."""
    return _role(label) if len(label) <= LONGEST_LABEL else ""


@lru_cache(maxsize=1024)
def _role(label: str) -> str:
    if label.strip("* ") == "#":
        return "id"
    main = label.replace("（", "(").partition("(")[0].partition("/")[0]
    return _ROLES.get(" ".join(words(main)), "")
