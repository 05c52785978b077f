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
        rows = self._database.select(query, shelf=self._name, key=key)
        return json.loads(rows[0][0]) if rows else None

    def all(self) -> dict[str, Any]:
        """Everything, in the order it was first put."""
        query = "SELECT key, body FROM shelves WHERE project = :project AND shelf = :shelf ORDER BY rowid"
        return {key: json.loads(body) for key, body in self._database.select(query, shelf=self._name)}

    def put(self, key: str, value: object) -> None:
        with self._database.writing() as (connection, project):
            connection.execute(
                "INSERT INTO shelves VALUES (?, ?, ?, ?) "
                "ON CONFLICT (project, shelf, key) DO UPDATE SET body = excluded.body",
                (project, self._name, key, json.dumps(value)),
            )

    def delete(self, key: str) -> None:
        with self._database.writing() as (connection, project):
            query = "DELETE FROM shelves WHERE project = ? AND shelf = ? AND key = ?"
            connection.execute(query, (project, self._name, key))
