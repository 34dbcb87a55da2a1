"""The traps of TRX and NUnit. The XML in this file follows the formats' documents, and no tool wrote it."""

from pathlib import Path

import pytest

from wicked_testing.assess.reading import read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry

CASES = Path(__file__).parent / "cases"
PASSED = '<UnitTestResult testName="a" outcome="Passed"/>'
FAILED = '<UnitTestResult testName="b" outcome="Failed"/>'
OK = '<test-case fullname="a" result="Passed" duration="0.5"/>'


def read(text):
    return read_report(Registry(), Subject.of(text))


def trx(results, outcome="Completed", counters=""):
    summary = f'<ResultSummary outcome="{outcome}"><Counters {counters}/></ResultSummary>'
    return f"<TestRun><Results>{results}</Results>{summary}</TestRun>"


def rows(results):
    return f'<UnitTestResult testName="r" outcome="Failed"><InnerResults>{results}</InnerResults></UnitTestResult>'


def nunit(body, header="", suite='result="Passed"'):
    return f'<test-run {header}><test-suite fullname="s" {suite}>{body}</test-suite></test-run>'


REPORTS = {
    "trx rows": (trx(rows(PASSED + FAILED), "Failed", 'total="3" failed="2"'), (1, 1, 0, 0), ""),
    "trx parent alone": (trx(rows(PASSED), "Failed"), (1, 1, 0, 0), ""),
    "trx no outcome": (trx('<UnitTestResult testName="a"/>', "Failed"), (0, 0, 1, 0), ""),
    "trx running": (trx(PASSED + PASSED.replace("Passed", "InProgress")), (1, 0, 0, 1), "InProgress"),
    "trx aborted": (trx(PASSED, "Aborted"), (1, 0, 0, 0), "did not finish"),
    "trx pending": (trx(PASSED, counters='pending="1"'), (1, 0, 0, 0), "did not finish"),
    "trx failed run": (trx(PASSED, "Failed"), (1, 0, 0, 0), "lists no failure"),
    "trx worse counters": (trx(PASSED, counters='timeout="1"'), (1, 0, 0, 0), "counts 1 failed"),
    "trx lost tests": (trx(PASSED, counters='total="2"'), (1, 0, 0, 0), "counts 2 tests"),
    "trx no summary": (f"<TestRun><Results>{PASSED}</Results></TestRun>", (1, 0, 0, 0), "no summary"),
    "trx empty": (trx(""), (0, 0, 0, 0), "no tests"),
    "nunit filtered": (nunit(OK, 'testcasecount="9" total="1"'), (1, 0, 0, 0), ""),
    "nunit outcomes": (
        nunit(
            '<test-case name="a" result="Failed"/><test-case name="b" result="Failed" label="Error"/>'
            '<test-case name="c" result="Skipped" label="Ignored"/><test-case name="d" result="Inconclusive"/>'
            '<test-case name="e" result="Warning"/>',
            'result="Failed" total="5" failed="2"',
            'result="Failed" site="Child"',
        ),
        (1, 1, 1, 2),
        "",
    ),
    "nunit teardown": (nunit(OK, 'result="Failed"', 'result="Failed" site="TearDown"'), (1, 0, 1, 0), ""),
    "nunit not loaded": (nunit("", "", 'result="Failed" label="Invalid"'), (0, 0, 1, 0), ""),
    "nunit cancelled": (nunit(OK, 'result="Failed" label="Cancelled"'), (1, 0, 1, 0), ""),
    "nunit only listed": (nunit(OK + '<test-case name="b" runstate="Runnable"/>'), (1, 0, 0, 1), "neither pass"),
    "nunit worse header": (nunit(OK, 'failed="1"'), (1, 0, 0, 0), "counts 1 failed"),
    "nunit lost tests": (nunit(OK, 'total="2"'), (1, 0, 0, 0), "counts 2 tests"),
    "nunit empty": (nunit(""), (0, 0, 0, 0), "no tests"),
    "nunit 2.4": (
        '<test-results><test-suite><results><test-case name="a" executed="True" success="False"/>'
        '<test-case name="b" executed="False"/></results></test-suite></test-results>',
        (0, 1, 0, 1),
        "",
    ),
}


@pytest.mark.parametrize("name", REPORTS)
def test_counts_and_problems(name):
    text, expected, problem = REPORTS[name]
    report = read(text)
    assert tuple(report.measures[each] for each in ("passed", "failed", "errors", "skipped")) == expected
    assert problem in " ".join(report.problems) if problem else not report.problems, report.problems


def test_nunit_names_times_and_messages():
    cases = {case.name: case for case in read((CASES / "nunit/nunit2.xml").read_text()).cases()}
    assert cases["Shop.CartTests.Totals"][3:] == ("/project/T.cs", 1, 7, "Expected: 3\nBut was:  4")
    assert (cases["OrderTests"].outcome, cases["OrderTests"].message) == ("error", "it failed outside its tests")
    assert [case.duration_ms for case in read(nunit(OK)).cases()] == [500]
