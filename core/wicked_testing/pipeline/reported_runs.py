"""Recorded runs as a report shows them: checked against their seals, and against the project as it is now."""

from contextlib import suppress

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.gate.order import Run
from wicked_testing.gate.scope import Item
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.results import result_of
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.index import Record
from wicked_testing.model.result import AuditedRun

_STALE = "This run is not about the code, the scenario and the settings as they are now."


class ReportedRuns:
    """Recorded runs as a report shows them. It reads the source once, for any number of runs."""

    def __init__(self, ledger: Ledger) -> None:
        self.statuses = Statuses(ledger)
        items = (*self.statuses.scope.items, *self.statuses.scope.others)
        self._items = {record: item for item in items for record in item.records}
        self._found: dict[str, Status | None] = {}

    def read(self, record: Record) -> AuditedRun:
        """As `result_of`, and with `stale`, `pruned`, `removed` and `rejected`."""
        result = result_of(self.statuses.ledger, record)
        run, item = Run(record, record["status"], RunFacts.read(record)), self._items.get(record["scenario_id"])
        stale = self._is_stale(run, item)
        rejected = any(answer.verdict == "FAIL" for answer in result.answers)
        if run.passed and result.unreviewed and not stale and (status := self._status(run, item)):
            rejected = status.rejection is not None  # A plain rerun undoes no review.
        return evolve(
            result,
            stale=stale,
            pruned=run.pruned,
            removed=bool(item and _is_removed(item, run)),
            rejected=rejected,
            notes=(*result.notes, _STALE) if stale else result.notes,
        )

    def changed_between(self, older: Record, newer: Record) -> list[str] | None:
        """The source files that differ between two runs. None when they are not known."""
        return self.statuses.reader.sources.changed_between(older, newer)

    def _is_stale(self, run: Run, item: Item | None) -> bool:
        source = run.facts.source_fingerprint
        # Comparing files for each run of a long history is slow. Of the other sources, the gate tries only the last.
        if source and source != self.statuses.content.fingerprint(run.facts.inputs):
            status = self._status(run, item)
            if status and status.run and status.run.facts.source_fingerprint != source:
                return True
        return self.statuses.is_stale(run.record)

    def _status(self, run: Run, item: Item | None) -> Status | None:
        key = run.record["scenario_id"]
        if key not in self._found:
            self._found[key] = None
            with suppress(WickedError):  # A run that is named can be reported with no index.
                self._found[key] = self.statuses.of(item) if item else None
        return self._found[key]


def _is_removed(item: Item, run: Run) -> bool:
    """A scenario from outside the project, an unnamed capture and an assessment were never in the gate."""
    was_in_gate = run.facts.kind == "suite" or (bool(item.path) and not item.path.startswith(".."))
    return item.kind == "other" and was_in_gate
