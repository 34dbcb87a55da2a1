"""The comparisons that `prove` and `waive` make. When none is due, none of this is imported."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from wicked_testing.gate.against_base import OldTests
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.status import Status
from wicked_testing.ledger.comparisons import Comparison, write_comparison
from wicked_testing.model.tests import TestResult
from wicked_testing.pipeline.compare import compare, fail_on_base
from wicked_testing.pipeline.old_test_results import Today
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import Stopped


def make_comparisons(promises: Promises, due: Sequence[OldTests], progress: Progress) -> tuple[list[Comparison], bool]:
    """Those that were made, and whether an interrupt stopped the rest."""
    ledger, made = promises.against.statuses.ledger, list[Comparison]()
    with Session(ledger, progress=progress) as session, suppress(Stopped):
        for old in due:
            if not session.interrupted:
                made.append(compare(session, promises.against, old, _today(promises, old)))
                write_comparison(ledger.folder, made[-1]._asdict())
    return made, session.interrupted


def try_on_base(promises: Promises, status: Status, tests: Collection[str], progress: Progress) -> Comparison:
    ledger = promises.against.statuses.ledger
    with Session(ledger, progress=progress) as session:
        try:
            comparison = fail_on_base(session, promises.against, status, tests, promises.base_key(status, tests))
        except Stopped:
            raise KeyboardInterrupt from None
    write_comparison(ledger.folder, comparison._asdict())
    return comparison


def _today(promises: Promises, old: OldTests) -> Today:
    against = promises.against

    def tests_of(status: Status) -> list[TestResult]:
        run = status.run if status.current else None
        return list(against.statuses.read_tests(run)) if run else []

    others = [test for status in promises.found if status is not old.status for test in tests_of(status)]
    elsewhere = {test.name for test in others if test.passed}
    if old.status and old.status.run:
        return Today(tests_of(old.status), sum(old.status.run.facts.tests.values()), elsewhere)
    added = {edit.path for edit in (against.change.edits if against.change else ()) if edit.old is None}
    new = [
        item
        for item in against.statuses.scope.items
        if (item.name, item.path) not in against.predecessors and (item.path in added or not item.path)
    ]
    removed = len(against.old_definitions) - len(against.predecessors)
    return Today(others, len(elsewhere), elsewhere, has_successor=len(new) >= removed)
