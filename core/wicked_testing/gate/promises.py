"""Holds a change to what the base's tests promise. It reads what `prove` and the other runs have recorded."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from wicked_testing.change.waivers import Waiver, read_waivers
from wicked_testing.gate.against_base import AgainstBase, OldTests
from wicked_testing.gate.dropped import DroppedTests
from wicked_testing.gate.loosened import find_loosened_settings
from wicked_testing.gate.objection import about_files, about_tests
from wicked_testing.gate.status import Status
from wicked_testing.ledger.comparisons import Comparison, Fields, comparison_key, read_comparison
from wicked_testing.model.gate import Objection

# After such a failure the rest of the command does not run, so nothing is known of it.
_STOPS_EARLY = re.compile(
    r"&&|\bset -\w*e|\s(?:-x|--exitfirst|--maxfail|--bail|-{1,2}fail-?fast)\b|\bcargo test\b(?!.*--no-fail-fast)"
)
_NARROWED = "its command leaves tests out, and the base has no command to compare it with"


class Promises:
    """What the base's tests promise, and whether the change keeps to it.

    With `trusted`, only the comparisons with those keys count.
    """

    def __init__(
        self, against: AgainstBase, found: Sequence[Status], with_removed: bool, trusted: Collection[str] | None = None
    ) -> None:
        self.against, self.found, self._with_removed, self._trusted = against, found, with_removed, trusted
        self._ledger = against.statuses.ledger
        self.history = DroppedTests(against, found)
        self.used: dict[Waiver, list[str]] = {}  # each waiver that counts, and the tests that it covers now
        self.notes: list[Objection] = []
        self.compared: dict[str, Comparison] = {}

    @cached_property
    def waivers(self) -> list[Waiver]:
        return read_waivers(self._ledger.root, self.against.base.commit)

    def comparison(self, key: str) -> Comparison | None:
        fields = self.stored(key)
        return Comparison(**fields) if fields else None

    def stored(self, key: str) -> Fields | None:
        """What `prove` found in a copy. A result that is damaged is made again."""
        with suppress(ValueError):
            return read_comparison(self._ledger.folder, key) if self._trusted is None or key in self._trusted else None
        return None

    def due(self) -> Iterator[OldTests]:
        """A suite is compared once today's tests pass. Until then, their failure is all that there is to say."""
        for old in self.against.old_tests(self.found, self._with_removed):
            status = old.status
            if not status or (status.current and status.run and status.run.passed) or self.excuses(status):
                yield old

    def blockers(self, others: Sequence[Status]) -> list[Objection]:
        """Those that no waiver covers."""
        due = list(self.due())
        raised = [objection for old in due if not old.assumed for objection in self._from_comparison(old)]
        raised += self._object_to_narrow_suites({old.name: old for old in due if old.assumed})
        from_history = [*filter(None, map(self.history.of, self.found)), *self.history.forgotten(others)]
        for objection in from_history:
            # A test that the comparison names is named once.
            named = {test for each in raised if each.scenario == objection.scenario for test in each.tests}
            if rest := {test: said for test, said in objection.happened.items() if test not in named}:
                raised += [] if named and objection.scenario in rest else [objection.only(rest)]
        if self._with_removed:
            raised += filter(None, [find_loosened_settings(self.against)])
        return [left for objection in _merge_objections(raised) if (left := self._waive(objection))]

    def _object_to_narrow_suites(self, usual: Mapping[str, OldTests]) -> Iterator[Objection]:
        """The tests that are left out may be those that the change breaks. With no change to code, it is a note."""
        passing = {each.item.name for each in self.found if each.state == "proven"} | usual.keys()
        for suite in (suite for suite in self.against.find_narrow_suites() if suite.name in passing):
            name = suite.name
            comparison = self.comparison(usual[name].key) if name in usual else None
            named = comparison.failed | comparison.dropped if comparison else {}
            if not self.against.edits_old_code:
                self.notes.append(Objection(name, "comparison", _NARROWED))
            elif name in usual and not comparison:
                yield Objection(name, "uncompared", "its command leaves tests out, and `prove` has not run them")
            elif comparison and named and name not in named:
                yield from self._object_to_results(name, comparison)
            else:  # The usual command did not tell which tests they are.
                yield about_tests(name, "tests-dropped", _NARROWED, {suite.run: "it picks its tests"})

    def failing_tests(self, status: Status) -> dict[str, str]:
        if status.state != "failed" or not status.run:
            return {}
        tests = self.against.statuses.read_tests(status.run)
        return {test.name: test.gist for test in tests if test.outcome == "failed"}

    def why_not_waivable(self, status: Status) -> str | None:
        """For a failed run. Only its failed tests can be waived, and only when they are all that is wrong."""
        assert status.run and status.item.scenario
        result, failing = self.against.statuses.read_result(status.run), self.failing_tests(status)
        if not self.against.change:
            return "there is no base to try its tests on"
        if not result or not result.tests or not failing or len(failing) != result.tests.failed:
            return "its runner did not name every failed test, or a file of tests could not be loaded"
        unmet = [check for step in result.sections for check in step.checks if check.status != "PASS"]
        if status.item.path or not result.tests.passed or [check.text for check in unmet] != ["exit code 0"]:
            return "more is wrong with it than its failed tests"
        if _STOPS_EARLY.search(status.item.scenario.text):
            return "its command stops at the first failure, so the rest of it did not run"
        return None

    def base_key(self, status: Status, tests: Collection[str]) -> str:
        return comparison_key(
            "on the base", self.against.base.commit, self.against.statuses.definition_of(status.item), sorted(tests)
        )

    def is_covered(self, status: Status) -> bool:
        """True when waivers name every failed test. They count once the tests are seen to fail on the base too."""
        covered = {
            test
            for each in self.waivers
            if (each.blocker, each.suite) == ("failed", status.item.name)
            for test in each.tests
        }
        failing = self.failing_tests(status) if covered else {}
        return bool(failing) and failing.keys() <= covered and not self.why_not_waivable(status)

    def excuses(self, status: Status) -> bool:
        if not self.is_covered(status):
            return False
        failing = self.failing_tests(status)
        on_base = self.comparison(self.base_key(status, failing))
        if not on_base or not failing.keys() <= on_base.failed.keys():
            return False
        self._waive(about_tests(status.item.name, "failed", "", failing))
        return True

    def _from_comparison(self, old: OldTests) -> Iterator[Objection]:
        comparison, label = self.comparison(old.key), self.against.base.label
        if not comparison:
            if old.alters:
                files = [edit.path for edit in old.edits if edit.alters]
                what = (
                    "it was removed" if not old.status else "its definition changed" if old.redefined else "{} changed"
                )
                yield about_files(
                    old.name, "uncompared", f"{what}, and `prove` has not run the base's tests on this code", files
                )
            return
        if comparison.obstacle:
            detail = f"today's tests do not run in a copy of the project, so those of {label} could not be tried"
            if old.alters:
                files = [edit.path for edit in old.edits if edit.alters] or [old.name]
                yield about_tests(
                    old.name, "uncompared", f"{detail}. {comparison.obstacle}", dict.fromkeys(files, "changed")
                )
            else:
                self.notes.append(Objection(old.name, "comparison", f"{detail}. {comparison.obstacle}"))
            return
        self.compared[old.name] = comparison
        self.notes += (Objection(old.name, "comparison", note) for note in comparison.notes)
        yield from self._object_to_results(old.name, comparison)

    def _object_to_results(self, name: str, comparison: Comparison) -> Iterator[Objection]:
        label = self.against.base.label
        if comparison.failed:
            whole = name in comparison.failed
            detail = (
                f"as {label} has it, it fails on this code"
                if whole
                else f"tests, as {label} has them, fail on this code"
            )
            yield about_tests(name, "old-tests-fail", detail, comparison.failed)
        if comparison.dropped:
            yield about_tests(name, "tests-dropped", f"fewer of the tests of {label} run", comparison.dropped)

    def _waive(self, objection: Objection) -> Objection | None:
        left = dict(objection.happened)
        for waiver in self.waivers:
            # What a waiver lets fail may also stop running, and the history sees that before the comparison does.
            fits = waiver.blocker == objection.reason or (waiver.blocker, objection.reason) == (
                "old-tests-fail",
                "tests-dropped",
            )
            if fits and waiver.suite == (objection.scenario or "") and (own := [t for t in waiver.tests if t in left]):
                self.used[waiver] = list(dict.fromkeys([*self.used.get(waiver, ()), *own]))
                left = {test: said for test, said in left.items() if test not in own}
        return objection.only(left) if left or not objection.happened else None


def _merge_objections(objections: Sequence[Objection]) -> list[Objection]:
    """One for each suite and reason."""
    merged: dict[tuple[str | None, str], Objection] = {}
    for each in objections:
        first = merged.setdefault((each.scenario, each.reason), each)
        merged[each.scenario, each.reason] = first.only({**each.happened, **first.happened})
    return list(merged.values())
