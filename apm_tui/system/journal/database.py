"""One SQLite file that several processes share, and that is never overwritten."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from apm_tui.core.errors import Refusal

FORMAT_VERSION = 1
_BUSY_SECONDS = 10
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SCHEMA = (
    """CREATE TABLE projects (
        id INTEGER PRIMARY KEY, scope TEXT NOT NULL, archives TEXT NOT NULL, began REAL NOT NULL)""",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL, message TEXT NOT NULL, act TEXT NOT NULL,
        recipient TEXT NOT NULL, tasks TEXT NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX decisions_by_message ON decisions (project, message)",
    "CREATE INDEX decisions_by_recipient ON decisions (project, recipient)",
    "CREATE INDEX decisions_by_tasks ON decisions (project, tasks)",
    """CREATE TABLE deliveries (
        id INTEGER PRIMARY KEY, decision INTEGER NOT NULL, at REAL NOT NULL, result TEXT NOT NULL,
        detail TEXT NOT NULL)""",
    "CREATE INDEX deliveries_by_decision ON deliveries (decision)",
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL, source TEXT NOT NULL, revision TEXT NOT NULL,
        at REAL NOT NULL, kind TEXT NOT NULL, tasks TEXT NOT NULL, text TEXT NOT NULL)""",
    "CREATE INDEX versions_by_source ON versions (project, source)",
    "CREATE INDEX versions_by_tasks ON versions (project, tasks)",
    """CREATE TABLE shelves (
        project INTEGER NOT NULL, shelf TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (project, shelf, key))""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Database:
    """Reading creates nothing and never raises: what went wrong is left in `fault`.

    Rows belong to a project, which is a `scope` from one archiving to the next. Each call opens its own
    connection, so any thread may call. `distrust` gives a reason not to use the file at all.
    """

    def __init__(self, path: Path, scope: str = "", distrust: Callable[[], str] = str) -> None:
        self.path = path
        self.scope = scope
        self.archives: Sequence[str] = ()
        self.fault = ""
        self._distrust = distrust

    def select(self, query: str, **parameters: object) -> list[Any]:
        """Rows of a query in which `:project` stands for the current project."""
        self.fault = ""
        if not self.path.exists():
            return []
        try:
            with self._connect("rw") as connection:
                if not self._has_schema(connection):
                    return []
                return connection.execute(
                    query, {"project": self._project(connection), **parameters}
                ).fetchall()
        except Refusal as refusal:
            self.fault = str(refusal)
        except sqlite3.Error as error:
            self.fault = f"{self.path.name} cannot be read: {error}"
            if _is_damage(error):
                self.fault += ". The next decision moves it aside and starts a new one"
        return []

    @contextmanager
    def writing(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        """One transaction, and the current project's id. Raises Refusal if it cannot be stored."""
        try:
            self.make_folder()
            self._set_aside_if_damaged(thorough=bool(self.fault))
            with self._connect("rwc") as connection:
                connection.execute("BEGIN IMMEDIATE")
                if not self._has_schema(connection):
                    for statement in _SCHEMA:
                        connection.execute(statement)
                yield connection, self._project(connection) or self._add_project(connection)
                connection.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            self.fault = f"Nothing was recorded: {self.path} cannot be written ({error})"
            raise Refusal(self.fault) from error

    def make_folder(self) -> None:
        """Create the folder, hidden from git."""
        if reason := self._distrust():
            raise Refusal(reason)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        ignore = self.path.parent / ".gitignore"
        if not ignore.is_symlink() and not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n")

    def began(self) -> float | None:
        """When we first stored anything about the current project."""
        rows = self.select("SELECT began FROM projects WHERE id = :project")
        return rows[0][0] if rows else None

    def set_aside(self) -> list[Path]:
        return sorted(self.path.parent.glob(f"{self.path.stem}.damaged-*.sqlite"))

    def _connect(self, mode: str) -> closing[sqlite3.Connection]:
        if reason := self._distrust():
            raise Refusal(reason)
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        return closing(sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None))

    def _has_schema(self, connection: sqlite3.Connection) -> bool:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise Refusal(
                f"{self.path.name} was written by a newer apm-tui (format {version}; this one reads "
                f"{FORMAT_VERSION}). Upgrade apm-tui to use it"
            )
        return bool(version)

    def _set_aside_if_damaged(self, *, thorough: bool) -> None:
        try:
            with self._connect("rwc") as connection:
                connection.execute("SELECT count(*) FROM sqlite_master")
                if not thorough or connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                    return
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
        self.path.rename(self.path.with_name(f"{self.path.stem}.damaged-{time.time_ns()}.sqlite"))

    def _project(self, connection: sqlite3.Connection) -> int | None:
        """The latest project that knew every archive there is now; deleting an old one changes nothing."""
        query = "SELECT id, archives FROM projects WHERE scope = ? ORDER BY id DESC"
        rows = connection.execute(query, (self.scope,)).fetchall()
        return next(
            (project for project, known in rows if set(self.archives) <= set(json.loads(known))), None
        )

    def _add_project(self, connection: sqlite3.Connection) -> int:
        query = "INSERT INTO projects VALUES (NULL, ?, ?, ?)"
        return (
            connection.execute(query, (self.scope, json.dumps(list(self.archives)), time.time())).lastrowid
            or 0
        )


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)
