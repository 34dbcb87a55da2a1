"""The connection to PostgreSQL: opened when first needed, never waited on for long, and with its schema made."""

import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING, Any

from wicked_testing.api import SCHEMA_VERSION, Record, WickedError
from wicked_testing.builtin.stores.postgres_settings import TIMEOUT, URL, Settings, malformed, unavailable

if TYPE_CHECKING:
    from psycopg import Connection

_MIGRATIONS = Path(__file__).with_name("migrations") / "postgres"
_SCHEMA = "wicked_testing"
_CATCHES_UP = "No record is lost: the next command that reaches the server sends what it lacks."
_REMAKE = f"Run DROP SCHEMA {_SCHEMA} CASCADE; each machine then sends the records that it has."
_REMEDIES = {  # by SQLSTATE
    "57014": f"Raise {TIMEOUT}. {_CATCHES_UP}",
    "42501": f"Let the user create the schema {_SCHEMA}, or read and write its tables.",
    **dict.fromkeys(("42P01", "42P07", "42703"), _REMAKE),
}


class Server:
    def __init__(self) -> None:
        self._connection: Connection[Record] | None = None

    @contextmanager
    def transaction(self, lock: str = "") -> Iterator[None]:
        """Machines that name the same lock take turns."""
        try:
            if not self._connection:
                self._connect()
                self._begin()
                self._migrate()
                self.execute("COMMIT")
            self._begin()
            if lock:
                self._lock(lock)
            yield
            self.execute("COMMIT")
        except BaseException:
            self.close()  # The server rolls back, and we need not wait for it.
            raise

    def execute(self, sql: str, params: Mapping[str, Any] | None = None) -> list[Record]:
        import psycopg

        assert self._connection
        try:
            with _cut_off(self._connection.fileno(), self._settings.seconds + 1):
                cursor = self._connection.execute(sql, params)
                return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            raise self._failure(str(error), error.sqlstate) from None

    def version(self) -> int:
        return int(self.execute("SELECT COALESCE(MAX(version), 0) AS found FROM schema_migrations")[0]["found"])

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @cached_property
    def _settings(self) -> Settings:
        return Settings()

    def _connect(self) -> None:
        settings = self._settings
        try:
            import psycopg
            from psycopg.rows import dict_row
        except ImportError:
            hint = "Install the postgres extra, or just: pip install 'psycopg[binary]'."
            raise unavailable("psycopg is not installed.", hint) from None
        try:
            self._connection = psycopg.connect(
                settings.url,
                autocommit=True,
                prepare_threshold=None,  # A plan made for no filter in particular is a slow one.
                row_factory=dict_row,
                connect_timeout=settings.seconds,
                client_encoding="UTF8",
                fallback_application_name="wicked-testing",
            )
        except (psycopg.ProgrammingError, UnicodeError):  # Their text quotes the address.
            raise malformed() from None
        except psycopg.Error as error:
            raise self._failure(str(error), error.sqlstate) from None
        if (encoding := self._connection.info.parameter_status("server_encoding")) != "UTF8":
            raise unavailable(f"The database's encoding is {encoding}.", "Create one with ENCODING 'UTF8'.")

    def _begin(self) -> None:
        # LOCAL, since behind a pooler the next transaction may get another session.
        # The idle limit frees the locks of a machine that vanishes in mid-write.
        limit = self._settings.seconds
        self.execute(f"""BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = {_SCHEMA}; SET LOCAL jit = off;
            SET LOCAL statement_timeout = '{limit}s'; SET LOCAL idle_in_transaction_session_timeout = '{limit}s'""")

    def _lock(self, name: str) -> None:
        self.execute("SELECT pg_advisory_xact_lock(hashtext(%(name)s))", {"name": f"{_SCHEMA}.{name}"})

    def _found_version(self) -> int:
        ours = f"SELECT 1 FROM pg_tables WHERE schemaname = '{_SCHEMA}' AND tablename = 'schema_migrations'"
        return self.version() if self.execute(ours) else 0

    def _migrate(self) -> None:
        if self._found_version() >= SCHEMA_VERSION:
            return
        self._lock("schema")
        version = self._found_version()  # Another machine may have had the lock first.
        # IF NOT EXISTS would need the right to create a schema even when an administrator has made it.
        if not self.execute(f"SELECT 1 FROM pg_namespace WHERE nspname = '{_SCHEMA}'"):
            self.execute(f"CREATE SCHEMA {_SCHEMA}")
        if not version:
            self.execute("""CREATE TABLE IF NOT EXISTS schema_migrations (
                version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL, description TEXT NOT NULL)""")
        for script in sorted(_MIGRATIONS.glob("*.sql")):
            number, _, description = script.stem.partition("_")
            if int(number) > version:
                self.execute(script.read_text().replace(" TEXT", ' TEXT COLLATE "C"'))
                self.execute(
                    """INSERT INTO schema_migrations VALUES (%(number)s,
                        to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'), %(description)s)""",
                    {"number": int(number), "description": description.replace("_", " ")},
                )

    def _failure(self, text: str, state: str | None) -> WickedError:
        said = self._settings.masked(text).strip().partition("\n")[0].rstrip(".")
        return unavailable(f"{said}.", _REMEDIES.get(state or "", f"Check the server and {URL}. {_CATCHES_UP}"))


@contextmanager
def _cut_off(descriptor: int, seconds: float) -> Iterator[None]:
    """The server's own time limit is no help when the server, or the way to it, has frozen."""
    with socket.socket(fileno=os.dup(descriptor)) as line:

        def cut() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        timer = Timer(seconds, cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
