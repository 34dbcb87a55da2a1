"""Where a scenario or suite stands. The gate, `prove`, reports, `run --failed` and the specialists all ask here."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from wicked_testing.evidence.verify import read_manifest, sealed_facts
from wicked_testing.gate.content import ContentReader, Patterns
from wicked_testing.gate.order import Run, not_replaced, pick_latest
from wicked_testing.gate.scope import Item, hash_definition, hash_settings, read_scope
from wicked_testing.ledger.audit import audit_run
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.index import Record
from wicked_testing.source.globs import Globs

if TYPE_CHECKING:
    from wicked_testing.model.result import RunResult
    from wicked_testing.model.review import ReviewAnswer
    from wicked_testing.model.tests import TestResult

State = Literal["proven", "never-run", "failed", "stale", "tampered", "unreviewed", "wrong-code"]

# Any such record may be, or lead to, the FAIL that stands.
_TABLES_READ = ("projects", "scenarios", "runs", "verdicts")


class Status(NamedTuple):
    """Where one scenario or suite stands on the code as it is now."""

    item: Item
    state: State
    run: Run | None = None  # the one that decides; when none is current, the last one
    current: bool = False  # that run has today's inputs, definition and settings
    runs: Sequence[Run] = ()  # the current runs that the answer rests on
    problems: Sequence[str] = ()  # with that run's evidence
    rejection: "ReviewAnswer | None" = None  # a reviewer's FAIL that only another review can replace

    @property
    def fails_on(self) -> str | None:
        """The commit that its run had to fail on, while that is still to be shown."""
        return self.run.facts.fails_on or None if self.run and self.run.status == "inconclusive" else None


class Statuses:
    """The status of everything in a project, or of the scenarios under `paths`.

    With `trusted`, only those runs can be a proof.
    """

    def __init__(self, ledger: Ledger, paths: Sequence[str] = (), trusted: Collection[str] | None = None) -> None:
        self.ledger, self._trusted, self.is_whole = ledger, trusted, not paths
        self.scope = read_scope(ledger, paths)
        self.reader = ContentReader(ledger, (item.path for item in self.scope.items))
        self.content = self.reader.read()
        self.settings = hash_settings(ledger.config)
        self._rows: dict[str, dict[str, list[Record]]] = {}

    @cached_property
    def unreadable(self) -> list[str]:
        return [
            f"{self.ledger.folder.name}/{table}/{row['id']}.json {row['problem']}"
            for table in _TABLES_READ
            for row in self.ledger.query("unreadable_records", {"table": table})
        ]

    def of(self, item: Item) -> Status:
        last = self._last_run(item)
        if item.problem or not last:
            return Status(item, "never-run", self._views(last)[0] if last else None)
        views = self._views(last)
        inputs = item.inputs if item.outline else views[0].facts.inputs
        runs = self._current_runs(item, inputs)
        if all(run.id != last["id"] for run in runs):
            runs += [view for view in views if self.is_current(item, view)]
        status = self._decide(item, runs) if runs else Status(item, "stale", views[0])
        # A PASS that replaced a FAIL must be sound too, when an earlier, reviewed one is the proof.
        checked = [status.run, pick_latest(runs) if status.state == "proven" else None]
        for run in {run.id: run for run in checked if run}.values():
            if problems := audit_run(self.ledger, run.record)["problems"]:
                return status._replace(state="tampered", run=run, problems=problems)
        return status

    def is_stale(self, record: Record) -> bool:
        """For any run of the history. One that did not record its source is not known to be."""
        run = Run(record, record["status"], RunFacts.read(record))
        item = self._owners.get(record["scenario_id"]) or Item("other", "", run.facts.scenario_path)
        return bool(run.facts.elsewhere) or (bool(run.facts.source_fingerprint) and not self.is_current(item, run))

    @cached_property
    def _owners(self) -> dict[str, Item]:
        return {record: item for item in (*self.scope.items, *self.scope.others) for record in item.records}

    def is_current(self, item: Item, run: Run) -> bool:
        facts = run.facts
        if not facts.source_fingerprint or self.is_redefined(item, run) or (run.passed and self.is_moved(item, run)):
            return False
        if run.passed and (facts.changed_during or self.has_empty_inputs(item)):
            return False
        if run.passed and self._trusted is not None and run.id not in self._trusted:
            return False
        return self.content.changed_since(facts, item.inputs if item.outline else facts.inputs) == []

    def is_redefined(self, item: Item, run: Run) -> bool:
        """True when the scenario, the suite or the settings have changed since the run."""
        definition = self.definition_of(item)
        return run.facts.scenario_sha256 != definition if definition else run.facts.settings_sha256 != self.settings

    def has_empty_inputs(self, item: Item) -> bool:
        return bool(item.inputs) and not any(map(Globs(item.inputs).match, self.content.files(item.inputs)))

    def is_moved(self, item: Item, run: Run) -> bool:
        """A scenario finds its baselines from its folder."""
        was = run.facts.scenario_path
        return bool(was) and posixpath.dirname(was) != posixpath.dirname(item.path)

    def definition_of(self, item: Item) -> str | None:
        """None for what only the history defines."""
        return hash_definition(item.outline, self.settings) if item.outline and (item.path or item.in_config) else None

    def rows_on(self, item: Item, fingerprint: str) -> list[Record]:
        """The index's rows of an item's runs on one source, whatever their definition. Newest first."""
        if fingerprint not in self._rows:
            self._rows[fingerprint] = {}
            for row in self.ledger.runs_on(fingerprint):
                self._rows[fingerprint].setdefault(row["scenario_id"], []).append(row)
        rows = [row for record in item.records for row in self._rows[fingerprint].get(record, ())]
        return sorted(rows, key=lambda row: row["started_at"], reverse=True)

    def load(self, run_id: str) -> Run | None:
        record = self.ledger.get("runs", run_id)
        return Run(record, record["status"], RunFacts.read(record)) if record else None

    def read_result(self, run: Run) -> "RunResult | None":
        """This, and `read_tests`, import much that an open gate does not need."""
        from wicked_testing.evidence.stored import read_result

        return read_result(evidence_folder(self.ledger, run.id))

    def read_tests(self, run: Run) -> "Iterator[TestResult]":
        from wicked_testing.evidence.test_results import read_tests

        return read_tests(evidence_folder(self.ledger, run.id))

    def rejection_in(self, run: Run) -> "ReviewAnswer | None":
        result = self.read_result(run) if run.status == "failed" else None
        return next((answer for answer in result.answers if answer.verdict == "FAIL"), None) if result else None

    def _decide(self, item: Item, runs: list[Run]) -> Status:
        passes, unproven = [run for run in runs if run.passed], [run for run in runs if not run.passed]
        if standing := not_replaced(unproven, passes):
            return Status(item, "failed", pick_latest(standing), True, runs)
        proofs = [run for run in passes if not run.pruned]
        if not proofs:
            return Status(item, "stale", pick_latest(passes), False, runs)
        if all(run.facts.elsewhere for run in proofs):
            return Status(item, "wrong-code", pick_latest(proofs), False, runs)
        proofs = [run for run in proofs if not run.facts.elsewhere]
        if not pick_latest(proofs).facts.unreviewed:
            return Status(item, "proven", pick_latest(proofs), True, runs)
        # A plain rerun undoes no review, whether that passed or failed.
        reviewed = [run for run in proofs if not run.facts.unreviewed]
        rejection = next(filter(None, map(self.rejection_in, not_replaced(unproven, reviewed))), None)
        if reviewed and not rejection:
            return Status(item, "proven", pick_latest(reviewed), True, runs)
        return Status(item, "unreviewed", pick_latest(proofs), True, runs, rejection=rejection)

    def _current_runs(self, item: Item, inputs: Patterns) -> list[Run]:
        definition = self.definition_of(item)
        rows = self.rows_on(item, self.content.fingerprint(inputs))
        rows = [row for row in rows if definition in (None, row.get("scenario_sha256"))]
        only_passes = all(row["status"] == "passed" for row in rows)
        runs: list[Run] = []
        for record in self._records(rows):
            runs += [view for view in self._views(record) if self.is_current(item, view)]
            if (
                only_passes
                and runs
                and not runs[-1].facts.unreviewed
                and not (runs[-1].pruned or runs[-1].facts.elsewhere)
            ):
                break  # Of many clean passes, one is enough.
        return runs

    def _records(self, rows: Sequence[Record]) -> Iterator[Record]:
        return filter(None, (self.ledger.get("runs", row["id"]) for row in rows))

    def _last_run(self, item: Item) -> Record | None:
        rows = [self._last_rows[record] for record in item.records if record in self._last_rows]
        return next(self._records(sorted(rows, key=lambda row: row["started_at"], reverse=True)), None)

    @cached_property
    def _last_rows(self) -> dict[str, Record]:
        rows = self.ledger.query("latest_runs", {"project": self.ledger.config["project"]})
        return {row["scenario_id"]: row for row in rows}

    def _views(self, record: Record) -> list[Run]:
        """The run as its record has it and, if that differs, as it was sealed. So editing one of them hides no FAIL."""
        views = [Run(record, record["status"], RunFacts.read(record))]
        with suppress(ValueError):
            manifest = read_manifest(evidence_folder(self.ledger, record["id"]))[0]
            sealed = Run(record, manifest["status"], RunFacts.read({**record, **sealed_facts(manifest)}))
            if sealed != views[0]:
                views.append(sealed)
        return views
