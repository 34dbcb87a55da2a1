"""What became of each of the base's tests."""

from collections.abc import Sequence
from functools import cached_property

from wicked_testing.change.edits import Edit
from wicked_testing.change.test_texts import altered_tests, find_tests, short_name, without_parameters
from wicked_testing.gate.against_base import OldTests
from wicked_testing.model.tests import TestResult
from wicked_testing.model.text import plural
from wicked_testing.pipeline.trial import Trial
from wicked_testing.source import kinds

_NOT_RUN = {"skipped": "skipped", "expected-failure": "marked as expected to fail"}


class Today:
    """Today's results for one suite or scenario. `elsewhere` are the names that any of the others ran."""

    def __init__(self, tests: Sequence[TestResult], ran: int, elsewhere: set[str], has_successor: bool = False) -> None:
        self.tests, self.ran, self.elsewhere = {test.name: test for test in tests}, ran, elsewhere
        self.has_successor = has_successor  # for one that was removed: the change also adds one
        self.failed = {test.name for test in tests if test.outcome == "failed"}
        self.running = [test for test in tests if test.outcome not in _NOT_RUN]
        self.names_every_test = len(self.running) >= ran > 0
        self.names_every_file = self.names_every_test and all(test.file for test in tests)

    def may_run(self, path: str) -> bool:
        """False when the suite is known to leave that file to some other."""
        return not self.names_every_file or any(test.file == path for test in self.tests.values())

    @cached_property
    def may_have_loader(self) -> bool:
        return not all(map(kinds.is_test, {test.file for test in self.tests.values()}))

    @cached_property
    def functions(self) -> set[str]:
        return {without_parameters(test.name) for test in self.running}


def describe_fate(test: TestResult, today: Today, edits: Sequence[Edit]) -> str | None:
    """What the change did to one of the base's tests. None when it left the test itself alone."""
    now, name = today.tests.get(test.name), short_name(test.name)
    if now and now.outcome in _NOT_RUN:
        return _NOT_RUN[now.outcome]
    own = [edit for edit in edits if edit.kind == "test" and edit.old and (edit.path == test.file or not test.file)]
    texts = [edit.new for edit in edits if edit.kind == "test" and edit.new]
    is_altered = any(name in altered_tests(edit.old or "", *texts) for edit in own)
    if now or not today.names_every_test:
        return "edited" if is_altered else None
    if is_altered:
        return "edited" if any(each.name == name for text in texts for each in find_tests(text)) else "removed"
    if any(short_name(each.name) == name for each in today.running):
        return "moved, or given other parameters"
    return "removed" if any(edit.new is None for edit in own) else "left out"


def dropped_tests(
    old: OldTests, trial: Trial, today: Today, edits: Sequence[Edit], files: list[str] | None
) -> dict[str, str]:
    """The base's tests that pass on today's code and no longer run. Moved and renamed ones are only counted."""
    if not old.status and not trial.names_every_test:
        return {} if today.has_successor else {old.name: "removed"}
    if not trial.names_every_test or (old.status and today.ran and not today.names_every_test):
        fewer = files is None and trial.ran > today.ran
        return {old.name: f"it runs {plural(today.ran, 'test')}, and the base's would be {trial.ran}"} if fewer else {}
    stopped = [test for test in trial.tests if test.passed and test.name not in today.elsewhere]
    dropped, missing = {}, []
    for test in stopped:
        now = today.tests.get(test.name)
        if now and now.outcome not in _NOT_RUN:
            continue
        fate = describe_fate(test, today, edits) or "left out"
        if now or (
            fate == "left out" and _has_own_text(test, edits) and without_parameters(test.name) not in today.functions
        ):
            dropped[test.name] = fate
        else:
            missing.append(test)
    known, edited = {test.name for test in trial.tests}, {edit.path for edit in edits}
    gained = [test for test in today.running if test.name not in known and (files is None or test.file in edited)]
    # A test that was renamed to fit new behaviour is among the failures, and uses up its successor.
    replaced = sum(test.name not in today.tests for test in trial.failed_tests)
    if len(missing) > max(0, len(gained) - replaced):
        successors = {short_name(test.name) for test in gained}
        lost = [test for test in missing if short_name(test.name) not in successors] or missing
        dropped |= {test.name: describe_fate(test, today, edits) or "left out" for test in lost}
    return dropped


def _has_own_text(test: TestResult, edits: Sequence[Edit]) -> bool:
    """True when the test is still written down. One that a table or a loop makes may have changed its name."""
    edit = next((edit for edit in edits if edit.path == test.file), None)
    return bool(test.file) and (
        not edit or any(each.name == short_name(test.name) for each in find_tests(edit.new or ""))
    )
