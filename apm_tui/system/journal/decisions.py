"""The append-only record of decisions and of what became of each."""

import json
import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, get_args

from apm_tui.core.decision import Act, Decision, Delivery, Result
from apm_tui.core.errors import Refusal
from apm_tui.core.work import Mark
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.queries import as_json, glob_for, like_for, naming_tasks

_LATELY_PER_TASK = 30
_LATELY_PER_MESSAGE = 50
_SELECT = """
    SELECT decisions.id, body, result, detail FROM decisions LEFT JOIN deliveries
    ON deliveries.id = (SELECT max(id) FROM deliveries WHERE decision = decisions.id)
"""
_LATEST = "SELECT max(id) FROM decisions WHERE project = :project AND message ="
_ACTS = {act for group in get_args(Act) for act in get_args(group)}
_STORED = set(Decision._fields) - {"id", "delivery"}
# `log` reads every row, and these take half the time of json.loads and of keyword arguments.
_decode = json.JSONDecoder().raw_decode
_in_order = itemgetter(*Decision._fields)


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, decisions: Sequence[Decision], after: Sequence[int]) -> list[Decision]:
        """Store all or none. `after` is each message's latest decision as the caller saw it, or 0."""
        stored = []
        with self._database.writing() as (connection, project):
            for decision, expected in zip(decisions, after, strict=True):
                message, tasks = decision.message, as_json(decision.tasks)
                (latest,) = connection.run(f"{_LATEST} :message", project=project, message=message).fetchone()
                if (latest or 0) != expected:
                    raise Refusal(f"The journal on {message} changed while you were deciding. Look again")
                row = connection.insert(
                    "decisions", project, message, decision.act, decision.to, tasks, _body(decision)
                )
                stored.append(decision._replace(id=row))
        return stored

    def record_delivery(self, decisions: Sequence[Decision], delivery: Delivery) -> None:
        with self._database.writing() as (connection, _):
            for decision in decisions:
                # After a damaged journal was set aside, the id may be another decision's.
                query = "SELECT 1 FROM decisions WHERE id = :id AND body = :body"
                if connection.run(query, id=decision.id, body=_body(decision)).fetchone():
                    connection.insert("deliveries", decision.id, time.time(), *delivery)

    def latest(self, messages: Iterable[str]) -> dict[str, Decision]:
        where = f"decisions.id IN (SELECT ({_LATEST} value) FROM json_each(:messages))"
        return {decision.message: decision for decision in self._select(where, messages=as_json(messages))}

    def about_message(self, message: str) -> list[Decision]:
        """The latest ones, newest first."""
        where = "project = :project AND message = :message ORDER BY decisions.id DESC LIMIT :limit"
        return self._select(where, message=message, limit=_LATELY_PER_MESSAGE)

    def about_tasks(self, tasks: Iterable[str]) -> list[Decision]:
        """Oldest first."""
        return self._select(f"{naming_tasks('decisions')} ORDER BY decisions.id", tasks=as_json(tasks))

    def lately_about(self, tasks: Sequence[str]) -> list[Decision]:
        """The last few of `about_tasks`, for what is asked at every change."""
        where = f"""decisions.id IN (SELECT id FROM decisions WHERE {naming_tasks("decisions")}
            ORDER BY id DESC LIMIT :limit) ORDER BY decisions.id"""
        return self._select(where, tasks=as_json(tasks), limit=_LATELY_PER_TASK * len(tasks))

    def first_to(self, recipients: Iterable[str]) -> dict[str, Decision]:
        """The first approval that was handed over to each of these agents."""
        where = """decisions.id IN (SELECT (SELECT id FROM decisions WHERE project = :project
            AND recipient = value AND act = 'approve' ORDER BY id LIMIT 1) FROM json_each(:recipients))"""
        return {decision.to: decision for decision in self._select(where, recipients=as_json(recipients))}

    def count(self) -> int:
        """Nothing is ever deleted, so this is also the newest decision's id."""
        return sum(self._database.select(int, "SELECT coalesce(max(id), 0) FROM decisions"))

    def page(self, *, before: int = 2**62, limit: int = -1) -> list[Decision]:
        """Decisions of every project in this folder, newest first."""
        where = "decisions.id < :before ORDER BY decisions.id DESC LIMIT :limit"
        return self._select(where, before=before, limit=limit)

    def containing(self, needle: str, limit: int) -> list[Decision]:
        """As `page`. The body is tried first, which is quick, but also holds the names of its fields."""
        where = """body LIKE :roughly AND json_valid(body)
            AND EXISTS (SELECT 1 FROM json_tree(body) WHERE type = 'text' AND atom GLOB :pattern)
            ORDER BY decisions.id DESC LIMIT :limit"""
        roughly = like_for(json.dumps(needle, ensure_ascii=False)[1:-1])
        return self._select(where, roughly=roughly, pattern=glob_for(needle), limit=limit)

    def _select(self, where: str, **parameters: object) -> list[Decision]:
        return self._database.select(_decision, f"{_SELECT} WHERE {where}", **parameters)


def _body(decision: Decision) -> str:
    fields = decision._asdict() | {"marks": [mark._asdict() for mark in decision.marks]}
    del fields["id"], fields["delivery"]
    return json.dumps(fields, ensure_ascii=False)


def _decision(row: int, body: str, result: Any, detail: str | None) -> Decision:
    fields, end = _decode(body)
    if end != len(body) or not _STORED.issuperset(fields):
        raise ValueError(body)
    fields["tasks"] = tuple(fields["tasks"])
    fields["marks"] = tuple([Mark(**mark) for mark in fields["marks"]])
    fields["id"], fields["delivery"] = row, _delivery(result or "unknown", detail or "")
    decision = Decision._make(_in_order(Decision._field_defaults | fields))
    if decision.act not in _ACTS or not isinstance(decision.at, (int, float)):
        raise ValueError(body)
    return decision


@lru_cache(maxsize=64)
def _delivery(result: Result, detail: str) -> Delivery:
    if result not in get_args(Result):
        raise ValueError(result)
    return Delivery(result, detail)
