"""Keeps the index true to the JSON, and keeps its failures away from the JSON. The caller holds the lock."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wicked_testing.errors import WickedError
from wicked_testing.ledger.catch_up import catch_up, is_small, read_stamp
from wicked_testing.ledger.records import TABLES
from wicked_testing.model.index import Index, IndexDamagedError, IndexEntry, Record
from wicked_testing.plugins.registry import PluginError, Registry

T = TypeVar("T")

# The queries of one command share a comparison with the files; a ledger that stays open repeats it.
TRUSTED_SECONDS = 1.0
_BATCH_SECONDS = 0.5


class IndexUnavailableError(WickedError):
    pass


class _Write(NamedTuple):
    entry: IndexEntry
    before: str
    after: str


class Indexer:
    """The ledger's one way to its index."""

    def __init__(self, folder: Path, store: str, registry: Registry, warn: Callable[[str], None]) -> None:
        self.store = store
        self._folder, self._registry, self._warn = folder, registry, warn
        self._index: Index | None = None
        self._failure: IndexUnavailableError | None = None
        self._trusted_until: dict[str, float] = {}
        self.batching = False  # While it is on, writes that follow one another quickly share a transaction.
        self._waiting: dict[str, list[_Write]] = {}
        self._batch_ends = 0.0

    def close(self) -> None:
        if self._index:
            with suppress(Exception):
                self._index.close()
        self._index = None

    def is_shared(self) -> bool:
        with suppress(IndexUnavailableError):
            return self._use(lambda index: getattr(index, "shared", False))
        return False

    def forget_failure(self) -> None:
        self._failure = None

    def schema_version(self) -> int:
        return self._use(lambda index: index.schema_version)

    def level(self, tables: Collection[str] = TABLES, every_file: bool = False) -> int:
        """Catch up, and return how many records the index had wrong."""
        self.flush(tables)
        return self._use(lambda index: self._level(index, tables, every_file))

    def query(self, name: str, params: Mapping[str, Any], tables: Collection[str] = TABLES) -> list[Record]:
        def answer(index: Index) -> list[Record]:
            self._level(index, tables, every_file=False)
            return index.query(name, params)

        self.flush(tables)
        return self._use(answer)

    def ids_where(self, table: str, field: str, value: str) -> list[str]:
        # A record edited in place to match would be missed. But callers loop over runs and names, which hardly change.
        if table != "verdicts" and field != "name":
            self._trusted_until.pop(table, None)
        return [row["id"] for row in self.query("ids_where", {"table": table, "field": field, "value": value}, [table])]

    def put(self, table: str, entry: IndexEntry, before: str, after: str) -> None:
        """`before` and `after` are the folder's stamps around the write of the entry's file."""
        self._waiting.setdefault(table, []).append(_Write(entry, before, after))
        if not self.batching or time.monotonic() > self._batch_ends:
            self._batch_ends = time.monotonic() + _BATCH_SECONDS
            self.flush()

    def flush(self, tables: Iterable[str] = TABLES) -> None:
        """Index the writes that wait. Until then, another process finds them as it finds those of a `git pull`."""
        for table in tables:
            if writes := self._waiting.pop(table, None):
                self._use(partial(self._add, table, writes))

    def rebuild(self) -> None:
        self._use(lambda index: index.reset())
        self.level()

    def _add(self, table: str, writes: list[_Write], index: Index) -> None:
        known = index.stamps().get(table)
        if [write.before for write in writes] == [known, *(write.after for write in writes[:-1])]:
            latest = {write.entry.id: write.entry for write in writes}
            index.put(table, latest.values(), (), writes[-1].after)
        else:
            self.batching = False  # Another process may be at work, and each batch would cost it a comparison too.
            catch_up(index, self._folder / table, known)

    def _level(self, index: Index, tables: Iterable[str], every_file: bool) -> int:
        stamps, wrong = index.stamps(), 0
        for table in tables:
            folder = self._folder / table
            moved = stamps.get(table) != read_stamp(folder)
            if not (moved or every_file) and time.monotonic() < self._trusted_until.get(table, 0):
                continue
            # An unreadable record is usually fixed in place, so while there is one, size is no reason not to look.
            if moved or every_file or is_small(folder) or index.query("unreadable_records", {"table": table}):
                wrong += catch_up(index, folder, stamps.get(table))
                for row in index.query("unreadable_records", {"table": table}):
                    self._warn(f"{folder / row['id']}.json {row['problem']}, and is left out until it is fixed.")
            self._trusted_until[table] = time.monotonic() + TRUSTED_SECONDS
        return wrong

    def _use(self, action: Callable[[Index], T]) -> T:
        if self._failure:
            raise self._failure
        try:
            self._index = self._index or self._registry.open_index(self.store, self._folder)
            try:
                return action(self._index)
            except IndexDamagedError as damage:
                self._warn(f"The index was damaged ({damage}) and is being rebuilt from the JSON records.")
                self._index.reset()
                return action(self._index)
        except (Exception, SystemExit) as error:
            self.close()
            code = "ERR_SQLITE_UNAVAILABLE" if self.store == "sqlite" else "ERR_STORE_UNAVAILABLE"
            hint = "No record is lost. Fix the cause, and the next command catches the index up."
            if isinstance(error, WickedError):  # It knows its own remedy.
                code, hint = code if isinstance(error, PluginError) else error.code, error.hint
            self._failure = IndexUnavailableError(code, f"The {self.store} index cannot be used: {error}", hint)
            raise self._failure from error
