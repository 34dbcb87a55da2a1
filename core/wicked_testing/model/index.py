"""The contract between the ledger and a store backend."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

Record = dict[str, Any]

SCHEMA_VERSION = 4


class IndexEntry(NamedTuple):
    """One JSON file of the ledger."""

    id: str
    signature: str  # changes whenever the file does
    record: Record | None  # None when the file cannot be read
    problem: str | None = None


class IndexDamagedError(Exception):
    """The index is corrupt. The ledger calls `reset` and fills it again."""


class Index(Protocol):
    """A disposable copy of the JSON records that can answer questions.

    One that several machines fill has `shared = True`, and the query `record` (by `table` and `id`). Only questions
    about the team then go to it. It keeps stamps and signatures for each machine, and drops no other's records.
    """

    @property
    def schema_version(self) -> int:
        """Above SCHEMA_VERSION when a later release wrote the index. The ledger then refuses to write."""

    def stamps(self) -> Mapping[str, str]:
        """For each table, the stamp of the last `put`."""

    def signatures(self, table: str) -> Mapping[str, str]:
        """The signature of every entry, by id."""

    def put(self, table: str, entries: Iterable[IndexEntry], removed: Iterable[str], stamp: str) -> None:
        """Add or replace entries, drop others and keep the stamp: all of it or none."""

    def query(self, name: str, params: Mapping[str, Any]) -> list[Record]:
        """The rows of a named query."""

    def reset(self) -> None:
        """Forget everything that this ledger put."""

    def close(self) -> None: ...
