"""The project's records. JSON is written first and always wins; the index follows."""

import builtins
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors, json_bytes, start_writing, sync
from wicked_testing.ledger import records
from wicked_testing.ledger.catch_up import ABSENT, make_signature, read_stamp, record_files, settle
from wicked_testing.ledger.config import FOLDER, get_store_name, read_config, refuse_if_newer, require_root
from wicked_testing.ledger.git_rules import add_git_rules
from wicked_testing.ledger.indexer import Indexer, IndexUnavailableError
from wicked_testing.ledger.lock import FolderLock
from wicked_testing.model.clock import timestamp
from wicked_testing.model.index import SCHEMA_VERSION, IndexEntry, Record
from wicked_testing.model.text import inline
from wicked_testing.plugins.registry import Registry

if TYPE_CHECKING:
    from wicked_testing.ledger.events.publisher import Publisher
    from wicked_testing.ledger.team import Team

_INDEXED = ("run_id", "scenario_id", "project_id", "name", "status")


class _Staged(NamedTuple):
    table: str
    record: Record
    previous: Record | None
    file: Path


@lru_cache(64)  # A run asks for the same few paths thirty times, and pathlib is slow.
def _inside(folder: Path, *names: str) -> Path:
    return folder.joinpath(*names)


def warn_on_stderr(message: str) -> None:
    print(f"warning: {inline(message)}", file=sys.stderr)


class Ledger:
    """The ledger of the nearest project at or above `path`. Without `share`, a shared index is left alone."""

    def __init__(
        self, path: str | os.PathLike[str] = ".", *, warn: Callable[[str], None] = warn_on_stderr, share: bool = True
    ) -> None:
        self.root = require_root(Path(path).resolve())
        self.folder = self.root / FOLDER
        self.config = read_config(self.root)
        self.registry = Registry()
        self._report = warn
        self._warned: set[str] = set()
        self._lock = FolderLock(self.folder)
        self._waiting: builtins.list[_Staged] | None = None
        self.indexer = Indexer(self.folder, get_store_name(self.config), self.registry, self.warn)
        self.team: Team | None = None
        if self.indexer.store != "sqlite":
            self._split_if_shared(share)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.exclusive():
            self.indexer.close()
            if self.team:
                self.team.close()

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._report(message)

    def exclusive(self) -> AbstractContextManager[None]:
        """No other process or thread uses the ledger meanwhile: for a read and the write that depends on it."""
        return self._lock

    @contextmanager
    def together(self, first: Path) -> Iterator[None]:
        """Records written inside are synced at the end, after the file `first`. Only then do they appear, in order."""
        with self.exclusive():
            waiting: builtins.list[_Staged] = []
            self._waiting = waiting
            try:
                yield
            finally:
                self._waiting = None
            with explain_write_errors(first):
                sync(first)
            self._commit(waiting)

    @contextmanager
    def indexing_in_batches(self) -> Iterator[None]:
        """For many writes in a row. Each record is still synced by itself, and no question misses one."""
        self.indexer.batching = True
        try:
            yield
        finally:
            self.indexer.batching = False
            with self.exclusive(), self._index_is_optional():
                self.indexer.flush()

    def create(self, table: str, /, **fields: Any) -> Record:
        import uuid

        now = timestamp()
        record = {"id": str(uuid.uuid4()), **fields}
        for key, default in {"created_at": now, "updated_at": now, "deleted": 0, "deleted_at": None}.items():
            record.setdefault(key, default)
        records.check_record(table, record)
        with self.exclusive():
            if self._path(table, record["id"]).exists():
                raise records.invalid(f"{table} already has {record['id']}.", "Update it, or leave the id out.")
            return self._write(table, record, fields)

    def get(self, table: str, record_id: str, /, *, deleted: bool = False) -> Record | None:
        path = self._path(table, record_id)
        try:
            record = records.read_record(path)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as problem:
            self.warn(f"{path} {problem}, and is left out until it is fixed.")
            return None
        return record if deleted or not record.get("deleted") else None

    def list(self, table: str, /, **equal: Any) -> builtins.list[Record]:
        """The records whose fields equal those given, oldest first."""
        found = (self.get(table, record_id) for record_id in self._candidates(table, equal))
        matching = [r for r in found if r and all(r.get(key) == value for key, value in equal.items())]
        return sorted(matching, key=lambda record: (str(record.get("created_at")), record["id"]))

    def search(self, table: str, text: str, /) -> builtins.list[Record]:
        """The records with `text` in any field, in any letter case."""
        wanted = text.casefold()
        return [r for r in self.list(table) if any(isinstance(v, str) and wanted in v.casefold() for v in r.values())]

    def update(self, table: str, record_id: str, /, **fields: Any) -> Record:
        if table == "verdicts" or {"id", "created_at"} & fields.keys():
            raise records.invalid("A verdict, an id and created_at never change.", "Create a new record instead.")
        return self._change(table, record_id, fields)

    def delete(self, table: str, record_id: str, /) -> Record:
        """Soft: the file stays, marked as deleted."""
        return self._change(table, record_id, {"deleted": 1, "deleted_at": timestamp()})

    def query(self, name: str, params: Mapping[str, Any]) -> builtins.list[Record]:
        with self.exclusive():
            return self.indexer.query(name, params)

    def runs_on(self, fingerprint: str) -> builtins.list[Record]:
        """The ended runs on that source, newest first: id, scenario_id, scenario_sha256, status and started_at."""
        if self.indexer.store == "sqlite":
            return self.query("runs_on_source", {"fingerprint": fingerprint})
        # The contract with other stores has no such query.
        ended = [run for run in self.list("runs", source_fingerprint=fingerprint) if run["status"] != "running"]
        return sorted(ended, key=lambda run: run["started_at"], reverse=True)

    def local(self, name: str) -> Path:
        """A folder for what belongs to this machine alone and is ignored by git."""
        path = _inside(self.folder, "local", name)
        with explain_write_errors(path), suppress(FileExistsError):
            if not path.is_dir():
                path.mkdir(parents=True)
                add_git_rules(self.folder)
        return path

    def require_writable(self) -> None:
        refuse_if_newer(self.config.get("schema_version", SCHEMA_VERSION))
        with self.exclusive(), self._index_is_optional():
            refuse_if_newer(self.indexer.schema_version())

    def _split_if_shared(self, share: bool) -> None:
        """A gate must go by the records and evidence that are here, so this machine keeps an index of its own."""
        from wicked_testing.ledger.team import Team

        with self.exclusive():
            if self.indexer.is_shared():
                self.team = Team(self.indexer, self.warn) if share else None
                self.indexer = Indexer(self.folder, "sqlite", self.registry, self.warn)

    def _change(self, table: str, record_id: str, fields: Record) -> Record:
        with self.exclusive():
            if not (previous := self.get(table, record_id)):
                code = "ERR_TASK_NOT_FOUND" if table == "tasks" else "ERR_RECORD_NOT_FOUND"
                raise WickedError(code, f"There is no {record_id} in {table}.", f"List the {table} to see their ids.")
            record = {**previous, "updated_at": timestamp(), **fields}
            records.check_record(table, record)
            return self._write(table, record, fields, previous)

    def _write(self, table: str, record: Record, changed: Record, previous: Record | None = None) -> Record:
        self.require_writable()
        for key, other in records.REFERENCES.items():
            if changed.get(key) is not None and not self._path(other, changed[key]).exists():
                raise records.invalid(f"There is no {changed[key]} in {other}.", f"Create it before this {key}.")
        try:
            data = json_bytes(record)
        except (TypeError, ValueError) as error:
            raise records.invalid(f"The record is not JSON: {error}.", "Use text, numbers, lists and dicts.") from None
        path = self._path(table, record["id"])
        with explain_write_errors(path):
            staged = _Staged(table, record, previous, self.local("staging") / f"record-{len(self._waiting or ())}")
            start_writing(staged.file, data)
        if self._waiting is None:
            self._commit([staged])
        else:
            self._waiting.append(staged)
        return record

    def _commit(self, staged: builtins.list[_Staged]) -> None:
        for each in staged:
            with explain_write_errors(self._path(each.table, each.record["id"])):
                sync(each.file)
        for each in staged:
            self._place(each)

    def _place(self, staged: _Staged) -> None:
        table, record, previous, file = staged
        path = self._path(table, record["id"])
        with explain_write_errors(path):
            folder = _inside(self.folder, table)
            if (before := read_stamp(folder)) == ABSENT:
                folder.mkdir()
                before = read_stamp(folder)
            file.replace(path)
            after, signature = settle(folder), make_signature(path.stat())
        entry = IndexEntry(record["id"], signature, record)
        with self._index_is_optional():
            self.indexer.put(table, entry, before, after)
        if self.team:
            self.team.put(table, entry, before, after)
        self._publisher.written(table, record, previous)

    @cached_property
    def _publisher(self) -> "Publisher":
        # Imported at the first write, so that a command that only reads pays nothing.
        from wicked_testing.ledger.events.publisher import Publisher

        return Publisher(self)

    def _candidates(self, table: str, equal: Record) -> builtins.list[str]:
        records.check_place(table)
        key = next((k for k in _INDEXED if k in records.TABLES[table] and isinstance(equal.get(k), str)), None)
        if key:
            with self.exclusive(), suppress(IndexUnavailableError):
                return [name for name in self.indexer.ids_where(table, key, equal[key]) if records.is_id(name)]
        names = (entry.name.removesuffix(".json") for entry in record_files(self.folder / table))
        return [name for name in names if records.is_id(name)]

    def _path(self, table: str, record_id: str) -> Path:
        records.check_place(table, record_id)
        return _inside(self.folder, table, f"{record_id}.json")

    @contextmanager
    def _index_is_optional(self) -> Iterator[None]:
        try:
            yield
        except IndexUnavailableError as error:
            self.warn(f"{error.message} Records are kept as JSON only.")


def evidence_folder(ledger: Ledger, run_id: str) -> Path:
    """Always inside the store, whatever path a record names."""
    return _inside(ledger.folder, "evidence", run_id)
