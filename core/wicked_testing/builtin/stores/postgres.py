"""An index that a team's machines share. It answers over the records of them all, each record once."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from wicked_testing.api import SCHEMA_VERSION, Index, IndexEntry, Record, WickedError, hookimpl
from wicked_testing.builtin.stores.machine import identify_machine
from wicked_testing.builtin.stores.postgres_dialect import fitted_row, get_column_type, translate, without_booleans
from wicked_testing.builtin.stores.postgres_server import Server
from wicked_testing.builtin.stores.queries import COLUMNS, storable

_BATCH = 1000
_PROGRESS = {"running": 0, "errored": 1}

_KEEP_STAMP = """INSERT INTO stamps VALUES (%(machine)s, %(table)s, %(stamp)s, now())
    ON CONFLICT (machine, tbl) DO UPDATE SET stamp = excluded.stamp, sent_at = now() RETURNING xmax = 0 AS is_new"""
_KEEP_FILES = """INSERT INTO files
    SELECT %(machine)s, %(table)s, * FROM unnest(%(ids)b::text[], %(signatures)b::text[], %(problems)b::text[])
    ON CONFLICT (machine, tbl, id) DO UPDATE SET signature = excluded.signature, problem = excluded.problem"""
_SHARE = """UPDATE records SET owner = NULL
    WHERE tbl = %(table)s AND id = ANY (%(ids)b::text[]) AND owner != %(machine)s"""
# A record that one machine alone has follows its file, even back in time. An equal one is taken again,
# so that `reindex` fixes its row.
_OFFER = """INSERT INTO records SELECT %(table)s, id, version, %(machine)s, json
    FROM unnest(%(ids)b::text[], %(versions)b::text[], %(texts)b::text[]) AS offered (id, version, json)
    ON CONFLICT (tbl, id) DO UPDATE SET version = excluded.version, json = excluded.json
    WHERE records.owner = excluded.owner OR records.version < excluded.version OR records.json = excluded.json
    RETURNING id"""
# Most CI machines never come back. Each new one clears the bookmarks of two such, and never their records.
_FORGET_IDLE = """WITH idle AS (DELETE FROM stamps WHERE tbl = %(table)s AND machine IN (
        SELECT machine FROM stamps WHERE tbl = %(table)s AND sent_at < now() - interval '7 days' LIMIT 2)
        RETURNING machine)
    DELETE FROM files WHERE tbl = %(table)s AND machine = ANY (ARRAY(SELECT machine FROM idle))"""
_OWN_QUERIES = {
    "unreadable_records": """SELECT id, problem FROM files
        WHERE machine = %(machine)s AND tbl = %(table)s AND problem IS NOT NULL""",
    "record": "SELECT json FROM records WHERE tbl = %(table)s AND id = %(id)s",
}


@hookimpl
def wicked_open_index(folder: Path) -> Index:
    return PostgresIndex(folder)


class PostgresIndex:
    shared = True

    def __init__(self, folder: Path) -> None:
        self._folder, self._server = folder, Server()

    @property
    def schema_version(self) -> int:
        with self._server.transaction():
            return self._server.version()

    def stamps(self) -> Mapping[str, str]:
        with self._transaction():
            rows = self._execute("SELECT tbl, stamp FROM stamps WHERE machine = %(machine)s")
        return {row["tbl"]: row["stamp"] for row in rows}

    def signatures(self, table: str) -> Mapping[str, str]:
        with self._transaction():
            sql = "SELECT id, signature FROM files WHERE machine = %(machine)s AND tbl = %(table)s"
            rows = self._execute(sql, table=table)
        return {row["id"]: row["signature"] for row in rows}

    def put(self, table: str, entries: Iterable[IndexEntry], removed: Iterable[str], stamp: str) -> None:
        # Read first, so that no other machine waits for our disk.
        given, gone = list(entries), list(removed)
        with self._transaction(lock=table):
            if self._execute(_KEEP_STAMP, table=table, stamp=stamp)[0]["is_new"]:
                self._execute(_FORGET_IDLE, table=table)
            if gone:
                self._withdraw(table, "id = ANY (%(ids)b::text[])", gone)
            for start in range(0, len(given), _BATCH):
                self._add(table, given[start : start + _BATCH])
            if len(given) >= _BATCH:  # Until the server gets round to it, it would plan for empty tables.
                self._execute(f"ANALYZE (SKIP_LOCKED) {table}")

    def query(self, name: str, params: Mapping[str, Any]) -> list[Record]:
        sql, bound = (_OWN_QUERIES[name], params) if name in _OWN_QUERIES else translate(name, params)
        with self._transaction():
            rows = self._execute(sql, **bound)
        return [json.loads(row["json"]) if name == "record" else without_booleans(row) for row in rows]

    def reset(self) -> None:
        for table in COLUMNS:
            with self._transaction(lock=table):
                self._execute("DELETE FROM stamps WHERE machine = %(machine)s AND tbl = %(table)s", table=table)
                self._withdraw(table, "TRUE")

    def close(self) -> None:
        self._server.close()

    def _add(self, table: str, entries: Sequence[IndexEntry]) -> None:
        if unreadable := [entry.id for entry in entries if not entry.record]:
            self._withdraw(table, "id = ANY (%(ids)b::text[])", unreadable)
        ids, signatures, _, problems = map(list, zip(*entries, strict=True))
        self._execute(_KEEP_FILES, table=table, ids=ids, signatures=signatures, problems=list(map(storable, problems)))
        records = {entry.id: entry.record for entry in entries if entry.record}
        versions = [_version(table, record) for record in records.values()]
        texts = [json.dumps(record) for record in records.values()]
        self._execute(_SHARE, table=table, ids=list(records))
        won = [r["id"] for r in self._execute(_OFFER, table=table, ids=list(records), versions=versions, texts=texts)]
        if won:
            self._execute(f"DELETE FROM {table} WHERE id = ANY (%(ids)b::text[])", ids=won)
        if rows := [fitted_row(table, records[name]) for name in won if not records[name].get("deleted")]:
            columns = dict(zip(COLUMNS[table], map(list, zip(*rows, strict=True)), strict=True))
            arrays = ", ".join(f"%({column})b::{get_column_type(column)}[]" for column in columns)
            self._execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT * FROM unnest({arrays})", **columns)

    def _withdraw(self, table: str, which: str, ids: Sequence[str] = ()) -> None:
        """A record stays if any other machine has ever sent it."""
        sql = f"""WITH sent AS (DELETE FROM files WHERE machine = %(machine)s AND tbl = %(table)s AND {which}),
            own AS (DELETE FROM records WHERE owner = %(machine)s AND tbl = %(table)s AND {which} RETURNING id)
            DELETE FROM {table} WHERE id = ANY (ARRAY(SELECT id FROM own))"""
        self._execute(sql, table=table, ids=list(ids))

    @contextmanager
    def _transaction(self, lock: str = "") -> Iterator[None]:
        with self._server.transaction(lock):
            # Each time: another machine may upgrade the server while we run.
            if (version := self._server.version()) > SCHEMA_VERSION:
                message = f"It has schema {version}, and this release knows only up to {SCHEMA_VERSION}."
                raise WickedError("ERR_SCHEMA_NEWER", message, "Upgrade wicked-testing.")
            yield

    def _execute(self, sql: str, /, **params: object) -> list[Record]:
        return self._server.execute(sql, {**params, "machine": self._machine})

    @cached_property
    def _machine(self) -> str:
        return identify_machine(self._folder)


def _version(table: str, record: Record) -> str:
    """The greater wins. Whatever the clocks say, a run's outcome beats a guess that it died, and that beats running."""
    progress = _PROGRESS.get(record["status"], 2) if table == "runs" else 2
    return f"{progress} {storable(record.get('updated_at') or record.get('created_at') or '')}"
