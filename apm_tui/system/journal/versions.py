"""The bus keeps no history, so we keep each version that we saw."""

import json
from collections.abc import Iterable, Sequence

from apm_tui.core.timeline import Version
from apm_tui.system.journal.database import Database
from apm_tui.system.journal.queries import as_json, glob_for, like_for, naming_tasks

_SELECT = "SELECT source, revision, at, kind, tasks, {text} FROM versions WHERE"


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, versions: Sequence[Version]) -> None:
        """Store those that differ from their source's latest, which another instance may have added."""
        latest = """SELECT revision FROM versions WHERE project = :project AND source = :source
            ORDER BY id DESC LIMIT 1"""
        with self._database.writing() as (connection, project):
            for version in versions:
                known = connection.run(latest, project=project, source=version.source).fetchone()
                if known != (version.revision,):
                    connection.insert("versions", project, *version[:4], as_json(version.tasks), version.text)

    def latest(self) -> dict[str, Version]:
        """Without their texts."""
        where = "id IN (SELECT max(id) FROM versions WHERE project = :project GROUP BY source)"
        return {version.source: version for version in self._select(where, text="''")}

    def last_cleared(self, sources: Iterable[str]) -> dict[str, float]:
        where = """id IN (SELECT (SELECT id FROM versions WHERE project = :project AND source = value
            AND revision = '' ORDER BY id DESC LIMIT 1) FROM json_each(:sources))"""
        return {version.source: version.at for version in self._select(where, sources=as_json(sources))}

    def about_tasks(self, tasks: Iterable[str]) -> list[Version]:
        return self._select(f"{naming_tasks('versions')} ORDER BY id", tasks=as_json(tasks))

    def containing(self, needle: str, limit: int) -> list[Version]:
        """Messages, newest first."""
        where = """project = :project AND kind != 'log' AND text LIKE :roughly AND text GLOB :pattern
            ORDER BY id DESC LIMIT :limit"""
        return self._select(where, roughly=like_for(needle), pattern=glob_for(needle), limit=limit)

    def _select(self, where: str, text: str = "text", **parameters: object) -> list[Version]:
        return self._database.select(_version, f"{_SELECT.format(text=text)} {where}", **parameters)


def _version(source: str, revision: str, at: float, kind: str, tasks: str, text: str) -> Version:
    return Version(source, revision, float(at), kind, tuple(json.loads(tasks)), text)
