"""Reads a run's tests for the history, with what may be concluded from them."""

from typing import NamedTuple, get_args

from wicked_testing.evidence.test_results import read_tests
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.results import result_of
from wicked_testing.model.console import UNFINISHED
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.index import Record
from wicked_testing.model.result import RunResult
from wicked_testing.model.tests import TestOutcome, TestResult


class SealedTests(NamedTuple):
    tests: list[TestResult]
    source: str
    names_all: bool
    is_whole: bool


def read_sealed_tests(ledger: Ledger, run: Record) -> SealedTests | None:
    """None when no seal vouches for them."""
    result = result_of(ledger, run)
    if result.seal == "broken":
        ledger.warn(f"The seal of run {run['id'][:8]} is broken, so its tests are left out.")
    if result.seal != "holds":
        return None
    outcomes = get_args(TestOutcome)
    tests = [test for test in read_tests(evidence_folder(ledger, run["id"])) if test.outcome in outcomes]
    facts = RunFacts.read(run)
    is_known = facts.source_fingerprint and facts.scenario_sha256 and not facts.changed_during
    source = f"{facts.source_fingerprint} {facts.scenario_sha256}" if is_known else ""
    counts = result.tests
    named = sum(not test.broken for test in tests)
    names_all = counts is not None and named >= counts.passed + counts.failed + counts.skipped
    is_whole = names_all and named == len(tests) and _ran_to_its_end(result)
    return SealedTests(tests, source, names_all, is_whole)


def _ran_to_its_end(result: RunResult) -> bool:
    """Only a pass shows this. After a failure many runners stop early, and count only the tests that they reached."""
    allowed = (doubt.finding for step in result.sections for doubt in step.allowed)
    return result.verdict == "PASS" and not any(UNFINISHED in finding for finding in allowed)
