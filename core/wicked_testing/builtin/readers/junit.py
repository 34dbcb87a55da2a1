"""JUnit XML, streamed. The cases are counted, and the headers only checked against them."""

import base64
import re
from collections import Counter
from collections.abc import Callable

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, whole
from wicked_testing.builtin.readers.junit_attempts import RETRIED, SUPERSEDED, Attempts
from wicked_testing.builtin.readers.junit_case import OpenCase

_SUITES = ("testsuites", "testsuite")
_FAULTS = ("failure", "error")
_EXAMPLES = re.compile(rb"^\s*- (\d+) passing\b[^\d\n]*(\d+) failing", re.M)
_NODE_TOTAL = re.compile(r"\s*(fail|cancelled) (\d{1,18})\s*")
_Marks = dict[int, bytearray]  # by the number of the suite


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if file.xml_root not in _SUITES:
        return None
    walk = _Walk(file, {})
    # Only at a suite's end does it show that some of its cases were attempts.
    if marks := walk.found_marks:
        walk = _Walk(file, marks)

    def cases() -> list[Case]:
        found: list[Case] = []
        _Walk(file, marks, found.append)
        return found

    return walk.tally.report("junit", cases)


class _Suite:
    def __init__(self, number: int, attributes: dict[str, str]) -> None:
        self.number, self.name = number, attributes.get("name", "")
        self.declared = whole(attributes.get("tests"))
        self.header = Counter(
            tests=self.declared,
            failed=whole(attributes.get("failures")),
            errors=whole(attributes.get("errors")),
            skipped=whole(attributes.get("skipped", attributes.get("skips"))) + whole(attributes.get("disabled")),
        )
        self.inner_headers: Counter[str] = Counter()
        self.attempts = Attempts()
        self.own = 0  # cases directly in it
        self.cases = self.skipped = self.faults = self.retries = 0  # at any depth


class _Walk:
    def __init__(self, file: ReportFile, marks: _Marks, keep: Callable[[Case], None] | None = None) -> None:
        self.tally, self.found_marks = CaseCounter(), _Marks()
        self._marks, self._keep = marks, keep
        self._suites: list[_Suite] = []
        self._cases: list[OpenCase] = []
        self._opened = 0
        self._is_pytest = self._in_suite_fault = False
        self._disagreement = ""
        self._node_totals: dict[str, int] = {}
        file.walk_xml(self._start, self._end, self._text, self._comment)
        # Node writes a test with subtests as a suite. When that test fails, only the closing comments count it.
        if (unlisted := sum(self._node_totals.values())) and not self.tally.bad:
            message = f"Node counts {unlisted} failed or cancelled, and its report does not name them"
            self._add(Case("a test with subtests", "error", message=message))

    def _comment(self, text: str) -> None:
        if len(self._suites) == 1 and (found := _NODE_TOTAL.fullmatch(text)):
            self._node_totals[found[1]] = int(found[2])

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "testcase":
            self._cases.append(OpenCase(attributes))
        elif tag in _SUITES:
            self._open_suite(attributes)
        elif tag == "property":
            if attributes.get("name", "").startswith("hypothesis-statistics-"):
                self._count_examples(attributes.get("value", ""))
        elif self._cases:
            self._cases[-1].start(tag, attributes)
        elif tag in _FAULTS:
            # A suite that could not be set up has its fault outside any case.
            self._in_suite_fault = True
            self._cases.append(OpenCase({"name": self._suites[-1].name or "the suite"}))
            self._cases[-1].start("error", attributes)

    def _text(self, text: str) -> None:
        if self._cases:
            self._cases[-1].text(text)

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "testcase" or (self._in_suite_fault and tag in _FAULTS and self._cases):
            self._in_suite_fault = False
            self._close_case(self._cases.pop())
        elif tag in _SUITES:
            self._close_suite(self._suites.pop())
        elif tag in _FAULTS and self._cases:
            self._cases[-1].in_fault = False

    def _open_suite(self, attributes: dict[str, str]) -> None:
        self._opened += 1
        self._suites.append(_Suite(self._opened, attributes))
        self._is_pytest |= attributes.get("name") in ("pytest", "pytest tests")
        if "surefire" in attributes.get("xsi:noNamespaceSchemaLocation", ""):
            self.tally.count("flaky", 0)  # it marks every retry; most tools mark none

    def _close_case(self, open_case: OpenCase) -> None:
        if open_case.is_stub:
            self.tally.problem("it holds a test with no name, as an interrupted run leaves")
            return
        suite, marks = self._suites[-1], self._marks.get(self._suites[-1].number)
        mark = marks[suite.own] if marks else 0
        suite.own += 1
        if not self._marks:
            suite.attempts.add(open_case.name, open_case.outcome == "passed")
        if mark or open_case.retries:
            self.tally.count("flaky", 0)
        if mark == SUPERSEDED:
            return
        case = open_case.closed(mark == RETRIED, locate=not self.tally.is_full)
        suite.cases += 1
        suite.skipped += case.outcome == "skipped"
        suite.faults += open_case.faults or case.outcome in ("failed", "error")
        suite.retries += open_case.retries
        self._add(case)

    def _add(self, case: Case) -> None:
        self.tally.add(case)
        if self._keep:
            self._keep(case)

    def _close_suite(self, suite: _Suite) -> None:
        if marks := suite.attempts.marks(suite.declared):
            self.found_marks[suite.number] = marks
        header = suite.header | suite.inner_headers  # the larger of each: nested headers repeat each other
        self._check(suite, header)
        if self._suites:
            outer = self._suites[-1]
            outer.inner_headers += header
            outer.cases += suite.cases
            outer.skipped += suite.skipped
            outer.faults += suite.faults
            outer.retries += suite.retries
        elif not suite.cases:
            self._use_header(header)
        else:
            unlisted = _unlisted_skips(suite, header)
            self.tally.count("tests", unlisted)
            self.tally.count("skipped", unlisted)
            if self._disagreement:
                self.tally.problem(self._disagreement)

    def _check(self, suite: _Suite, header: Counter[str]) -> None:
        if (bad := header["failed"] + header["errors"]) > suite.faults:
            self._disagreement = f"a header counts {bad} failed, and its cases show {suite.faults}"
        # Only the outermost header has Mocha's skips, and pytest's counts subtests, which have no case.
        elif not (self._suites or self._is_pytest or self._disagreement):
            listed = suite.cases + _unlisted_skips(suite, header)
            if header["tests"] > listed + suite.retries:
                self._disagreement = f"its headers count {header['tests']} tests, and it lists {listed}"

    def _use_header(self, header: Counter[str]) -> None:
        others = {name: header[name] for name in ("failed", "errors", "skipped")}
        tests = max(header["tests"], sum(others.values()))
        self.tally.counts |= {**others, "tests": tests, "passed": tests - sum(others.values())}
        if tests:
            self.tally.notes.append("It lists no test, so the counts are its header's.")

    def _count_examples(self, encoded: str) -> None:
        try:
            statistics = base64.b64decode(encoded)
        except ValueError:
            return
        for passing, failing in _EXAMPLES.findall(statistics):
            self.tally.count("examples", int(passing) + int(failing))


def _unlisted_skips(suite: _Suite, header: Counter[str]) -> int:
    """Mocha and Cypress count pending tests in the header, and leave their cases out."""
    return max(0, min(header["skipped"] - suite.skipped, header["tests"] - suite.cases))
