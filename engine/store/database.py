"""The SQLite file: one connection a thread, transactions, and numbered migrations."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.store.migrations import Migration

_OLDEST_SQLITE = (3, 37)  # for STRICT tables
_BUSY_SECONDS = 120  # an erasure can hold the write lock for about a minute
# A command does all its work on the first connection. A server opens another for each thread.
_FIRST_CACHE_KIB, _LATER_CACHE_KIB = 32_000, 8_000


class StoreError(NazeError):
    """The file cannot be read or written: the disk is full, say."""


class Database:
    def __init__(self, path: Path, migrations: Sequence[Migration], settings: str = "") -> None:
        _require_sqlite()
        self.path = path
        self._settings = f"PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; {settings}"
        self.on_rollback: list[Callable[[], None]] = []
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # SQLite gives its side files the same mode
        except OSError as error:
            raise NazeError(f"Cannot create the store in {path.parent}: {error.strerror}.") from error
        try:
            self._migrate(migrations)
        except NazeError:
            self.close()  # or its side files would stay
            raise

    @property
    def connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            cache = _LATER_CACHE_KIB if self._connections else _FIRST_CACHE_KIB
            connection.executescript(f"PRAGMA cache_size = -{cache}; {self._settings}")
            self._local.connection = connection
            self._connections.append(connection)
        return connection

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """Commit everything inside, or nothing. A reading one sees a single moment. They may nest."""
        with self._explaining():
            connection = self.connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                yield connection
                connection.commit()
            except BaseException:
                for forget in self.on_rollback:
                    forget()
                connection.rollback()
                raise

    def wait_for_writers(self) -> None:
        with self.transaction():
            pass

    def empty_log(self) -> None:
        """Waits for readers, who may still be looking at the log."""
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StoreError(f"Another process kept reading {self.path}, so its log could not be emptied.")

    def faults(self) -> list[str]:
        return [fault for (fault,) in self.rows("PRAGMA quick_check(3)") if fault != "ok"]

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.Error) -> StoreError:
        return StoreError(f"Cannot use the store {self.path}: {error}.")

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(migrations):
            raise NazeError(f"The store {self.path} was written by a newer naze. Upgrade naze to open it.")
        self.rows("PRAGMA journal_mode = WAL")
        if version == len(migrations):
            return
        with self.transaction() as connection:
            # Read again under the lock: another process may have got here first.
            for migrate in migrations[self.value("PRAGMA user_version") :]:
                migrate(connection)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")


def _require_sqlite() -> None:
    advice = "naze needs SQLite 3.37 or newer, with FTS5 and JSON. Use a Python that has it, such as python.org's."
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise NazeError(f"This Python has SQLite {sqlite3.sqlite_version}. {advice}")
    try:
        with closing(sqlite3.connect(":memory:")) as probe:
            probe.executescript("CREATE VIRTUAL TABLE probe USING fts5 (text); SELECT json('1')")
    except sqlite3.OperationalError as error:
        raise NazeError(f"This Python's SQLite {sqlite3.sqlite_version} has {error}. {advice}") from error
