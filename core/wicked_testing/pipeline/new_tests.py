"""Runs a suite's new and edited tests on the base's code, where a regression test should fail."""

import re
from collections.abc import Sequence

from wicked_testing.change.edits import Change
from wicked_testing.change.test_texts import without_parameters
from wicked_testing.model.change import OnBase
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import TestFilter, TestResult
from wicked_testing.pipeline.old_code import put_old_code
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import IMPORT_ERROR, Trial, name_load_error, try_in_tree
from wicked_testing.pipeline.work_tree import WorkTree

_MISSING_NAME = re.compile(r"module '[\w.]+' has no attribute|<module .*> does not have the attribute")
_STRONGEST_FIRST: tuple[OnBase, ...] = ("fails", "cannot-run", "passes")


def run_new_tests_on_base(
    session: Session, tree: WorkTree, change: Change, suite: Scenario, tests: Sequence[TestResult]
) -> dict[str, OnBase]:
    """A test with parameters is named once. It fails if any of its cases does."""
    put_old_code(tree, change)
    results = _run_all(session, tree, suite, tests)
    outcomes = {test.name: _judge(results.get(test.name)) for test in tests}
    if failing := [test for test in tests if outcomes[test.name] == "fails"]:
        # A test that fails in any copy says nothing of the base.
        tree.take_from_today(change.files)
        control = _run_all(session, tree, suite, failing)
        outcomes |= {test.name: "cannot-run" for test in failing if _judge(control.get(test.name)) != "passes"}
    cases: dict[str, list[OnBase]] = {}
    for name, outcome in outcomes.items():
        cases.setdefault(without_parameters(name), []).append(outcome)
    return {name: min(own, key=_STRONGEST_FIRST.index) for name, own in cases.items()}


def _run_all(session: Session, tree: WorkTree, suite: Scenario, tests: Sequence[TestResult]) -> dict[str, TestResult]:
    """A runner may stop at a file that cannot be loaded, or at the first failure. Then the rest run again."""
    results: dict[str, TestResult] = {}
    left = list(tests)
    while left:
        trial = try_in_tree(session, tree, suite, TestFilter(names=tuple(test.name for test in left)))
        if trial.elsewhere:
            return {}
        results |= {test.name: test for test in trial.tests if not test.broken}
        rest = [test for test in left if test.name not in results and test.file not in _broken_files(trial)]
        left = rest if len(rest) < len(left) else []
    return results


def _broken_files(trial: Trial) -> set[str]:
    return {test.file for test in trial.tests if test.broken}


def _judge(result: TestResult | None) -> OnBase:
    if result and result.passed:
        return "passes"
    if not result or result.outcome != "failed":
        return "cannot-run"
    lacks_code = name_load_error(result.gist) == IMPORT_ERROR or _MISSING_NAME.search(result.gist)
    return "cannot-run" if lacks_code else "fails"
