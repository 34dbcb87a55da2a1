"""Sends this machine's records to an index that several machines share. The caller holds the lock.

Nothing but a question about the team depends on that index, so an outage is only a warning at the end.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from wicked_testing.ledger.indexer import Indexer, IndexUnavailableError
from wicked_testing.model.index import IndexEntry, Record

T = TypeVar("T")

# After a failure, writes leave the server alone for this long. After a slow one, everything does.
_REST_SECONDS = 60
_SLOW_SECONDS = 2


class Team:
    def __init__(self, indexer: Indexer, warn: Callable[[str], None]) -> None:
        self.store = indexer.store
        self._indexer, self._warn = indexer, warn
        self._connected = self._was_slow = self._reported = False
        self._failure: IndexUnavailableError | None = None
        self._rest_until = 0.0

    def put(self, table: str, entry: IndexEntry, before: str, after: str) -> None:
        def send() -> None:
            if self._connected:
                self._indexer.put(table, entry, before, after)
            else:  # The records that this one refers to may not be there yet.
                self._indexer.level()

        if time.monotonic() >= self._rest_until:
            with suppress(IndexUnavailableError):
                self._use(send)

    def query(self, name: str, params: Mapping[str, Any]) -> list[Record]:
        return self._demand(lambda: self._indexer.query(name, params))

    def compare_every_file(self) -> None:
        self._demand(lambda: self._indexer.level(every_file=True))

    def rebuild(self) -> None:
        self._demand(self._indexer.rebuild)

    def close(self) -> None:
        """A CI machine may have no next command, so what is still unsent goes now."""
        try:
            self._use(self._indexer.level)
        except IndexUnavailableError as error:
            if not self._reported:
                self._warn(f"{error.message} This machine's records are kept here. {error.hint}")
        finally:
            self._indexer.close()
            self._connected = False

    def _demand(self, action: Callable[[], T]) -> T:
        try:
            return self._use(action)
        except IndexUnavailableError:
            self._reported = True
            raise

    def _use(self, action: Callable[[], T]) -> T:
        started = time.monotonic()
        if self._failure and self._was_slow and started < self._rest_until:
            raise self._failure
        try:
            answer = action()
        except IndexUnavailableError as error:
            self._indexer.forget_failure()
            was_connected, self._connected = self._connected, False
            self._failure, self._was_slow = error, time.monotonic() - started >= _SLOW_SECONDS
            self._rest_until = time.monotonic() + _REST_SECONDS
            if not was_connected:
                raise
            # A restart, or a firewall, may have dropped the connection during a long step.
            return self._use(action)
        self._connected, self._failure, self._rest_until, self._reported = True, None, 0.0, False
        return answer
