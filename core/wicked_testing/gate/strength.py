"""Do the tests test the change? This reads what `prove` and the runs recorded, and runs nothing."""

from functools import cached_property
from typing import NamedTuple

from wicked_testing.change.lines import list_product_files
from wicked_testing.change.new_tests import find_new_titles, pick_new_tests
from wicked_testing.change.test_texts import without_parameters
from wicked_testing.evidence.lines import MeasuredLines, read_lines
from wicked_testing.gate.against_base import only_checks
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.status import Status
from wicked_testing.ledger.comparisons import comparison_key
from wicked_testing.ledger.ledger import evidence_folder
from wicked_testing.ledger.mutants import MutantResults
from wicked_testing.model.change import ChangedLines, Line, NewTest
from wicked_testing.model.lines import LineReport, merge_line_reports
from wicked_testing.model.tests import TestResult


class NewTestsDue(NamedTuple):
    """One suite's new tests, and the key of their result on the base's code."""

    status: Status
    tests: list[TestResult]
    key: str


class TestStrength:
    """How well the tests test a change.

    Lines and mutants are about all the tests together, so they are known only with `is_whole`, and when all pass.
    """

    __test__ = False

    def __init__(self, promises: Promises, is_whole: bool) -> None:
        self.promises, self._against = promises, promises.against
        self._statuses, self._change = promises.against.statuses, promises.against.change
        runnable = [status for status in promises.found if status.item.is_runnable]
        self.passing = [status for status in runnable if self._passes(status)]
        self.is_known = bool(self._change and is_whole and self.passing and len(self.passing) == len(runnable))

    @cached_property
    def blocking(self) -> set[str]:
        """The warnings that the config makes blockers. A change cannot take one out of the list for itself."""
        return {*self._against.old_config.get("blockers", ()), *self._statuses.ledger.config.get("blockers", ())}

    @cached_property
    def product_files(self) -> list[str]:
        return list_product_files(self._change) if self._change else []

    def key_of(self, what: str, statuses: list[Status]) -> str:
        content = self._statuses.content
        parts = [(self._statuses.definition_of(each.item), content.fingerprint(each.item.inputs)) for each in statuses]
        return comparison_key(what, self._against.base.commit, parts)

    @cached_property
    def new_tests_due(self) -> list[NewTestsDue]:
        titles = find_new_titles(self._change) if self._change else {}
        due = []
        for status in self.passing if titles else ():
            assert status.run
            tests = pick_new_tests(titles, self._statuses.read_tests(status.run))
            if tests and status.item.kind == "suite":
                due.append(NewTestsDue(status, tests, self.key_of("new tests", [status])))
        return due

    def new_tests_to_try(self) -> list[NewTestsDue]:
        if not self._change or not self._change.code_files:
            return []
        return [due for due in self.new_tests_due if not self.promises.stored(due.key)]

    def new_tests(self) -> tuple[NewTest, ...] | None:
        if not self._change or any(
            each.item.kind == "suite" and not self._passes(each) for each in self.promises.found
        ):
            return None
        found: dict[str, NewTest] = {}
        for due in self.new_tests_due:
            if self._change.code_files:
                stored = self.promises.stored(due.key)
            else:  # The base's code is today's.
                stored = {"on_base": {without_parameters(test.name): "passes" for test in due.tests}}
            if not stored:
                return None
            for name, on_base in stored["on_base"].items():
                if name not in found or on_base == "fails":
                    found[name] = NewTest(name, on_base)
        return tuple(found.values())

    def suites_to_measure(self) -> list[Status]:
        """Those that need a run in a copy: Go's, and any whose run was measured against another base."""
        due = []
        for status in self.passing if self.is_known else ():
            has_tests = status.item.kind == "suite" and status.run and status.run.facts.tests
            if has_tests and self._statuses.content.counting(self.product_files, status.item.inputs):
                measured = self._measure_of(status)
                if not measured or measured.report.needs_own_run:
                    due.append(status)
        return due

    def lines(self) -> ChangedLines | None:
        if not self.is_known:
            return None
        files = self._changed_files()
        report = self.line_report
        unknown = [
            path
            for path in files
            if path not in report.hits or (path in report.unsure and not all(report.hits[path].values()))
        ]
        if files and unknown == files:
            return None
        hits = [
            (Line(path, line), ran)
            for path in files
            if path not in unknown
            for line, ran in sorted(report.hits[path].items())
        ]
        missed = tuple(line for line, ran in hits if not ran)
        return ChangedLines(len(hits), len(hits) - len(missed), missed, tuple(unknown))

    @cached_property
    def line_report(self) -> LineReport:
        """Of all the runs together. A file counts only from a run that an edit of it would have made stale."""
        reports = []
        for status in self.passing if self.product_files else ():
            own = frozenset(self._statuses.content.counting(self.product_files, status.item.inputs))
            if measured := self._measure_of(status):
                hits = {path: lines for path, lines in measured.report.hits.items() if path in own}
                reports.append(LineReport(hits, measured.report.unsure & own))
            elif self._may_run_code(status):
                reports.append(LineReport(unsure=own))
        return merge_line_reports(reports)

    def exempt_lines(self) -> tuple[Line, ...]:
        return tuple(Line(*place) for place in dict.fromkeys(place for each in self._fresh for place in each.exempt))

    @cached_property
    def mutants_key(self) -> str:
        return self.key_of(f"mutants in {self._statuses.content.fingerprint()}", self.passing)

    def mutants(self) -> MutantResults | None:
        stored = self.promises.stored(self.mutants_key) if self.is_known else None
        return MutantResults.read(stored) if stored else None

    def _changed_files(self) -> list[str]:
        """A file that only lost lines has nothing to measure. Only a run that was made on it can tell."""
        counting = self._statuses.content.counting
        unchanged = {
            path
            for status in (self.passing if self.product_files else ())
            if (measured := self._measure_of(status))
            for path in set(counting(self.product_files, status.item.inputs)) - set(measured.files)
        }
        return [path for path in counting(self.product_files, ()) if path not in unchanged]

    @property
    def _fresh(self) -> list[MeasuredLines]:
        return list(filter(None, map(self._measure_of, self.passing))) if self.product_files else []

    def _measure_of(self, status: Status) -> MeasuredLines | None:
        return self._measures[status.item.name, status.item.path]

    @cached_property
    def _measures(self) -> dict[tuple[str, str], MeasuredLines | None]:
        return {(status.item.name, status.item.path): self._read_measure(status) for status in self.passing}

    def _read_measure(self, status: Status) -> MeasuredLines | None:
        assert status.run
        measured = read_lines(evidence_folder(self._statuses.ledger, status.run.id))
        if measured and measured.base != self._against.base.commit:
            measured = None
        if not measured or measured.report.needs_own_run:
            stored = self.promises.stored(self.key_of("lines", [status]))
            return MeasuredLines.read(stored) if stored else measured
        return measured

    def _may_run_code(self, status: Status) -> bool:
        outline = status.item.outline
        return bool(outline and outline.may_run_code and not (outline.suite and only_checks(outline.suite)))

    def _passes(self, status: Status) -> bool:
        return status.state in ("proven", "unreviewed") or (status.state == "failed" and self.promises.excuses(status))
