"""The default index: one SQLite file beside the JSON records."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from wicked_testing.api import SCHEMA_VERSION, Index, IndexDamagedError, IndexEntry, Record
from wicked_testing.builtin.stores.queries import COLUMNS, build_row, statement, storable

_MIGRATIONS = Path(__file__).with_name("migrations")
_DAMAGE = (
    "malformed",
    "not a database",
    "no such table",
    "no such column",
    "no such index",
    "unsupported file format",
    "already exists",
    "has no column named",
    "constraint failed",
    "Could not decode",
)


def open_index(folder: Path) -> Index:
    return SqliteIndex(folder / "wicked-testing.db")


class SqliteIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._version = SCHEMA_VERSION
        self._damaged = False

    @property
    def schema_version(self) -> int:
        with self._database():
            return self._version

    def stamps(self) -> Mapping[str, str]:
        with self._database() as database:
            return dict(database.execute("SELECT tbl, stamp FROM stamps"))

    def signatures(self, table: str) -> Mapping[str, str]:
        with self._database() as database:
            return dict(database.execute("SELECT id, signature FROM files WHERE tbl = ?", [table]))

    def put(self, table: str, entries: Iterable[IndexEntry], removed: Iterable[str], stamp: str) -> None:
        columns, remaining = COLUMNS[table], iter(entries)
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._database() as database, database:
            database.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?)", [table, stamp])
            for record_id in removed:
                database.execute("DELETE FROM files WHERE tbl = ? AND id = ?", [table, record_id])
                database.execute(f"DELETE FROM {table} WHERE id = ?", [record_id])
            while batch := list(islice(remaining, 1000)):
                files = [(table, entry.id, entry.signature, storable(entry.problem)) for entry in batch]
                database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", files)
                database.executemany(f"DELETE FROM {table} WHERE id = ?", [(entry.id,) for entry in batch])
                live = [entry.record for entry in batch if entry.record and not entry.record.get("deleted")]
                database.executemany(insert, [build_row(table, record) for record in live])

    def query(self, name: str, params: Mapping[str, Any]) -> list[Record]:
        with self._database() as database:
            rows = database.execute(*statement(name, params))
            columns = [column[0] for column in rows.description]
            return [dict(zip(columns, row, strict=True)) for row in rows]

    def reset(self) -> None:
        self.close()
        self._damaged = True
        if self._version == SCHEMA_VERSION and _is_writable(self._path):
            for suffix in ("-wal", "-shm", ""):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._connection or self._connect()
        except sqlite3.DatabaseError as error:
            if any(sign in str(error) for sign in _DAMAGE):
                raise IndexDamagedError(str(error)) from error
            raise
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes.
            raise IndexDamagedError("malformed text") from error

    def _connect(self) -> sqlite3.Connection:
        # The ledger's lock already lets one thread in at a time.
        if not _is_writable(self._path):
            return self._connect_to_a_copy()
        self._connection = database = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        version = _version_of(database)
        if version > SCHEMA_VERSION:
            # A later release's file is left as it is, and questions are answered from a passing copy.
            database.close()
            self._connection = database = sqlite3.connect(":memory:", check_same_thread=False)
            self._version, version = version, 0
        if 0 < version < SCHEMA_VERSION:
            with closing(sqlite3.connect(f"{self._path}.schema-{version}")) as backup:
                database.backup(backup)
        database.execute("PRAGMA synchronous = NORMAL")
        # Up to 256 MB, taken as needed. With the default 2 MB, a large rebuild writes each page again and again.
        database.execute("PRAGMA cache_size = -262144")
        if version < SCHEMA_VERSION:
            _migrate(database, version)
        return database

    def _connect_to_a_copy(self) -> sqlite3.Connection:
        """In a read-only checkout. What the file lacks, the ledger adds from the JSON records."""
        self._connection = database = sqlite3.connect(":memory:", check_same_thread=False)
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{self._path.as_uri()}?immutable=1&mode=ro", uri=True)) as stored,
        ):
            if _version_of(stored) == SCHEMA_VERSION and not self._damaged:
                stored.backup(database)
        if not _version_of(database):
            _migrate(database, 0)
        return database


def _is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def _version_of(database: sqlite3.Connection) -> int:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'schema_migrations'").fetchone():
        return 0
    return int(database.execute("SELECT COALESCE(MAX(version), 0) FROM schema_migrations").fetchone()[0])


def _migrate(database: sqlite3.Connection, version: int) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    for script in sorted(_MIGRATIONS.glob("*.sql")):
        number, _, description = script.stem.partition("_")
        if int(number) > version:
            database.executescript(f"""
                BEGIN IMMEDIATE;
                CREATE TABLE IF NOT EXISTS schema_migrations (
                    version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL, description TEXT NOT NULL);
                {script.read_text()}
                INSERT INTO schema_migrations (version, applied_at, description)
                    VALUES ({int(number)}, strftime('%Y-%m-%dT%H:%M:%fZ'), '{description.replace("_", " ")}');
                COMMIT;""")
