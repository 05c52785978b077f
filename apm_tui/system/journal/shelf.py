"""Small JSON values by key: drafts, marks, gate results, bindings, consent."""

import json
from typing import Any

from apm_tui.system.journal.database import Database


class Shelf:
    """Values are part of the stored format: keep them objects with named fields."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name

    def get(self, key: str) -> Any:
        query = "SELECT body FROM shelves WHERE project = :project AND shelf = :shelf AND key = :key"
        return next(iter(self._database.select(json.loads, query, shelf=self._name, key=key)), None)

    def all(self) -> dict[str, Any]:
        """Everything, in the order it was first put."""
        query = "SELECT key, body FROM shelves WHERE project = :project AND shelf = :shelf ORDER BY rowid"
        rows = self._database.select(lambda key, body: (key, json.loads(body)), query, shelf=self._name)
        return dict(rows)

    def put(self, key: str, value: object) -> None:
        query = """INSERT INTO shelves VALUES (:project, :shelf, :key, :body)
            ON CONFLICT (project, shelf, key) DO UPDATE SET body = excluded.body"""
        with self._database.writing() as (connection, project):
            connection.run(query, project=project, shelf=self._name, key=key, body=json.dumps(value))

    def delete(self, key: str) -> None:
        query = "DELETE FROM shelves WHERE project = :project AND shelf = :shelf AND key = :key"
        with self._database.writing() as (connection, project):
            connection.run(query, project=project, shelf=self._name, key=key)
