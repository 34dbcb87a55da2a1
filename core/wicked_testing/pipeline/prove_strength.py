"""The runs by which `prove` tells whether the tests test the change. When none is due, none of this is imported."""

from contextlib import suppress
from pathlib import Path

from wicked_testing.change.lines import find_changed_code
from wicked_testing.evidence.files import explain_write_errors, json_bytes, write_atomically
from wicked_testing.gate.strength import TestStrength
from wicked_testing.ledger.comparisons import write_comparison
from wicked_testing.model.lines import LineReport
from wicked_testing.pipeline.mutants.campaign import MutantCampaign
from wicked_testing.pipeline.mutants.stryker import build_stryker_report
from wicked_testing.pipeline.new_tests import run_new_tests_on_base
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import Stopped, try_in_tree
from wicked_testing.pipeline.work_tree import work_tree


def run_in_copies(strength: TestStrength, made: set[str], progress: Progress) -> bool:
    """Tries the new tests on the base, and measures lines. Adds the results' keys to `made`. True when interrupted."""
    against = strength.promises.against
    ledger, files, change = against.statuses.ledger, against.statuses.content.source.files, against.change
    assert change
    with Session(ledger, progress=progress) as session, suppress(Stopped):
        for due in strength.new_tests_to_try():
            assert due.status.item.scenario
            progress.waiting(f"{due.status.item.name}: its new tests on {against.base.label}")
            with work_tree(ledger.root, files) as tree:
                on_base = run_new_tests_on_base(session, tree, change, due.status.item.scenario, due.tests)
            write_comparison(ledger.folder, {"key": due.key, "on_base": on_base})
            made.add(due.key)
        for status in strength.suites_to_measure():
            assert status.item.scenario
            progress.waiting(f"{status.item.name}: measuring the changed lines")
            changed, key = find_changed_code(change), strength.key_of("lines", [status])
            watch = changed.watch(status.item.inputs, own_run=True)
            report = LineReport(unsure=frozenset(watch.lines))
            if watch.lines:
                with work_tree(ledger.root, files) as tree:
                    trial = try_in_tree(session, tree, status.item.scenario, watch=watch)
                if trial.lines and not trial.elsewhere and (trial.passed or status.state == "failed"):
                    report = trial.lines
            write_comparison(ledger.folder, {"key": key, **changed.measured(report).stored()})
            made.add(key)
    return session.interrupted


def run_mutants(strength: TestStrength, budget: float, at_once: int, report: Path | None, progress: Progress) -> bool:
    """Writes them to `report` too, in Stryker's format. True when interrupted."""
    against = strength.promises.against
    ledger = against.statuses.ledger
    assert against.change
    with Session(ledger, progress=progress) as session, suppress(Stopped):
        results = MutantCampaign(session, strength, find_changed_code(against.change)).run(budget, at_once)
        if report:
            with explain_write_errors(report):
                report.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(
                report, json_bytes(build_stryker_report(ledger.root, results.planted, session.secrets.mask))
            )
            against.statuses.reader.note_output(report)
    return session.interrupted
