"""The writer's side: queues a write's events and sees that a deliverer is at work. It never waits for a sink."""

import os
import sys
from functools import cached_property

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record
from wicked_testing.plugins.discovery import OUR_PACKAGE


class Publisher:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def written(self, table: str, record: Record, previous: Record | None) -> None:
        """The caller holds the ledger's lock. The record is already safe, so trouble here is only a warning."""
        try:
            if self._sinks:
                self._queue(table, record, previous)
        except Exception as error:
            self._ledger.warn(f"Events could not be sent: {error}")

    @cached_property
    def _sinks(self) -> list[str]:
        self._report_failures()
        names = self._ledger.registry.names("sinks")
        present = [name for name in names if self._is_present(name)]
        if len(present) < len(names):
            _debug(f"not found, so sent no events: {', '.join(name for name in names if name not in present)}")
        return present

    def _is_present(self, name: str) -> bool:
        registry = self._ledger.registry
        # Another package's import may hang or crash, so only the deliverer asks it.
        if registry.package("sinks", name) != OUR_PACKAGE:
            return True
        try:
            return registry.call("sinks", name, "wicked_sink_present", bool, root=self._ledger.root) is not False
        except WickedError as error:
            self._ledger.warn(error.message)
            return False

    def _report_failures(self) -> None:
        if (folder := self._ledger.folder / "local" / "outbox").is_dir():
            from wicked_testing.ledger.events.outbox import Outbox

            for sink, why in Outbox(folder).take_failures().items():
                self._ledger.warn(f"An earlier event did not reach {sink}. {why}")

    def _queue(self, table: str, record: Record, previous: Record | None) -> None:
        from wicked_testing.ledger.events.derive import derive_events
        from wicked_testing.ledger.events.outbox import CAPACITY, Outbox

        if not (events := list(derive_events(self._ledger, table, record, previous))):
            return
        outbox = Outbox(self._ledger.local("outbox"))
        for sink in self._sinks:
            for event in events:
                if not outbox.add(sink, event):
                    self._ledger.warn(f"{CAPACITY} events are waiting for {sink}, so new ones are dropped.")
        if (claim := outbox.claim()) is not None:
            try:
                self._start_deliverer(str(outbox.folder), claim)
            finally:
                os.close(claim)

    def _start_deliverer(self, outbox: str, claim: int) -> None:
        import subprocess

        # -P: the project's own files must not stand in for our imports.
        deliverer = [sys.executable, "-P", "-m", "wicked_testing.ledger.events.deliverer"]
        # The shell leaves at once, so the deliverer is not our child, to be reaped or taken for a scenario's.
        # It inherits the claim, so that no second one is started while it boots.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", *deliverer, str(self._ledger.root), outbox, str(claim)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[claim],
            start_new_session=True,
            check=True,
        )


def _debug(message: str) -> None:
    shown = os.environ.get("WICKED_TESTING_DEBUG")
    if shown or "logging" in sys.modules:
        import logging

        logger = logging.getLogger("wicked_testing.events")
        if shown:
            logger.setLevel(logging.DEBUG)
            if not logger.hasHandlers():
                logger.addHandler(logging.StreamHandler())
        logger.debug(message)
