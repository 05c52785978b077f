"""One SQLite file that several processes share, and that is never overwritten."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from apm_tui.core.errors import Refusal
from apm_tui.system.files import Stamp, names_in, stamp_of

FORMAT_VERSION = 1
_BUSY_SECONDS = 10
_TABLES = {"projects", "decisions", "deliveries", "versions", "shelves"}
_SCHEMA = (
    """CREATE TABLE projects (
        id INTEGER PRIMARY KEY, scope TEXT NOT NULL, archives TEXT NOT NULL, began REAL NOT NULL)""",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL, message TEXT NOT NULL, act TEXT NOT NULL,
        recipient TEXT NOT NULL, tasks TEXT NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX decisions_by_message ON decisions (project, message)",
    "CREATE INDEX decisions_by_recipient ON decisions (project, recipient, act)",
    "CREATE INDEX decisions_by_tasks ON decisions (project, tasks)",
    "CREATE INDEX decisions_on_batches ON decisions (project, tasks) WHERE instr(tasks, ',')",
    """CREATE TABLE deliveries (
        id INTEGER PRIMARY KEY, decision INTEGER NOT NULL, at REAL NOT NULL, result TEXT NOT NULL,
        detail TEXT NOT NULL)""",
    "CREATE INDEX deliveries_by_decision ON deliveries (decision)",
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL, source TEXT NOT NULL, revision TEXT NOT NULL,
        at REAL NOT NULL, kind TEXT NOT NULL, tasks TEXT NOT NULL, text TEXT NOT NULL)""",
    "CREATE INDEX versions_by_source ON versions (project, source)",
    "CREATE INDEX versions_by_tasks ON versions (project, tasks)",
    "CREATE INDEX versions_of_batches ON versions (project, tasks) WHERE instr(tasks, ',')",
    """CREATE TABLE shelves (
        project INTEGER NOT NULL, shelf TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (project, shelf, key))""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)

T = TypeVar("T")


class _Damage(sqlite3.DatabaseError):
    """SQLite can read it, but it is not what we wrote."""


class Connection(sqlite3.Connection):
    def run(self, query: str, **parameters: object) -> sqlite3.Cursor:
        bound = {name: storable(one) if isinstance(one, str) else one for name, one in parameters.items()}
        return self.execute(query, bound)

    def insert(self, table: str, *values: object) -> int:
        """Add a row with the next id, and return that."""
        named = {f"v{place}": value for place, value in enumerate(values)}
        return self.run(f"INSERT INTO {table} VALUES (NULL, :{', :'.join(named)})", **named).lastrowid or 0


def storable(text: str) -> str:
    """A file's name that is not UTF-8 holds surrogates, which SQLite refuses and JSON can spell."""
    return text.encode(errors="backslashreplace").decode()


class Database:
    """Reading creates nothing and never raises: what went wrong stays in `fault` until that is cleared.

    Rows belong to a project, which is a `scope` from one archiving to the next. Each call opens its own
    connection, so any thread may call. `distrust` gives a reason not to use the file at all.
    """

    def __init__(self, path: Path, scope: str = "", distrust: Callable[[], str] = str) -> None:
        self.path = path
        self.scope = scope
        self.archives: Sequence[str] = ()
        self.fault = ""
        self._distrust = distrust
        self._damaged: tuple[Stamp | None, str] | None = None  # the file as it was found damaged, and why

    def select(self, read: Callable[..., T], query: str, **parameters: object) -> list[T]:
        """`read` of each row that can be read. `:project` stands for the current project."""
        found: list[T] = []
        stamp = None
        try:
            self._require_trusted()
            if not (stamp := self._stamp()):
                return []
            if self._damaged and self._damaged[0] == stamp:
                self.fault = self._damaged[1]
            with self._connect("rw") as connection:
                if self._has_schema(connection):
                    for row in connection.run(query, project=self._project(connection), **parameters):
                        try:
                            found.append(read(*row))
                        except (ValueError, TypeError, LookupError, RecursionError):
                            self._note_damage(stamp, "a row is malformed")
        except Refusal as refusal:
            self.fault = str(refusal)
        except (OSError, sqlite3.Error) as error:
            if _is_damage(error):
                self._note_damage(stamp, error)
            else:
                self.fault = f"{self.path.name} cannot be read: {error}"
        return found

    @contextmanager
    def writing(self) -> Iterator[tuple[Connection, int]]:
        """One transaction, and the current project's id. Raises Refusal if it cannot be stored."""
        stamp = None
        try:
            self.make_folder()
            self.began()  # the read finds damage to what every write needs
            self._set_aside_if_damaged()
            with self._connect("rwc") as connection:
                connection.execute("BEGIN IMMEDIATE")
                stamp = self._stamp()
                if not self._has_schema(connection):
                    for statement in _SCHEMA:
                        connection.execute(statement)
                yield connection, self._project(connection) or self._add_project(connection)
                connection.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            self.fault = f"Nothing was recorded: {self.path} cannot be written ({error})"
            if _is_damage(error):
                self._note_damage(stamp, error)
                with suppress(OSError):
                    self._set_aside_if_damaged()
                raise Refusal(f"Nothing was recorded: {self.path} is damaged. Try again") from error
            raise Refusal(self.fault) from error

    def make_folder(self) -> None:
        """Create the folder, hidden from git."""
        self._require_trusted()
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        ignore = self.path.parent / ".gitignore"
        # One look, since another process may be replacing it. An empty one is what a full disk leaves.
        with suppress(FileNotFoundError):
            if ignore.lstat().st_size:
                return
            ignore.unlink()
        ignore.write_text("*\n")

    def began(self) -> float | None:
        """When we first stored anything about the current project."""
        return next(iter(self.select(float, "SELECT began FROM projects WHERE id = :project")), None)

    def set_aside(self) -> list[Path]:
        names = names_in(self.path.parent)
        aside = (name for name in names if name.startswith(f"{self.path.stem}.damaged-"))
        return [self.path.with_name(name) for name in sorted(aside)]

    def _require_trusted(self) -> None:
        if reason := self._distrust():
            raise Refusal(reason)

    def _stamp(self) -> Stamp | None:
        try:
            return stamp_of(self.path.stat())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _connect(self, mode: str) -> closing[Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        return closing(
            sqlite3.connect(
                address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, factory=Connection
            )
        )

    def _has_schema(self, connection: Connection) -> bool:
        # One statement, since another process may create the tables between two.
        query = "SELECT user_version, (SELECT group_concat(name) FROM sqlite_master) FROM pragma_user_version"
        version, names = connection.execute(query).fetchone()
        if version > FORMAT_VERSION:
            raise Refusal(
                f"{self.path.name} was written by a newer apm-tui (format {version}; this one reads "
                f"{FORMAT_VERSION}). Upgrade apm-tui to use it"
            )
        if (version or names) and not (version > 0 and _TABLES.issubset((names or "").split(","))):
            raise _Damage("its tables are not a journal's")
        return bool(version)

    def _note_damage(self, stamp: Stamp | None, cause: object) -> None:
        self.fault = (
            f"{self.path.name} is damaged ({cause}). A write that meets the damage keeps the file aside "
            "and starts a new one; so does moving it away"
        )
        self._damaged = stamp, self.fault

    def _set_aside_if_damaged(self) -> None:
        """Only the very file that was found damaged: another process may have begun a new one since."""
        if self._damaged and self._damaged[0] == self._stamp():
            with suppress(FileNotFoundError):
                self.path.rename(self.path.with_name(f"{self.path.stem}.damaged-{time.time_ns()}.sqlite"))
            self._damaged, self.fault = None, ""

    def _project(self, connection: Connection) -> int | None:
        """The latest project that knew every archive there is now; deleting an old one changes nothing."""
        query = "SELECT id, archives FROM projects WHERE scope = :scope ORDER BY id DESC"
        rows = connection.run(query, scope=self.scope).fetchall()
        try:
            return next((one for one, known in rows if set(self.archives) <= set(json.loads(known))), None)
        except (ValueError, TypeError) as error:
            raise _Damage("a row is malformed") from error

    def _add_project(self, connection: Connection) -> int:
        return connection.insert("projects", self.scope, json.dumps(list(self.archives)), time.time())


def _is_damage(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return (
        isinstance(error, _Damage)
        or name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        or str(error).startswith(("Could not decode to UTF-8", "malformed JSON", "unsupported file format"))
    )
