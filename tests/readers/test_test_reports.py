"""The traps of the formats that report tests."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from wicked_testing import api
from wicked_testing.builtin.readers import ctrf, dbt, junit, playwright, tap

CASES = Path(__file__).parent / "cases"
OK = '<testcase name="a"/>'


def read(reader, content):
    text = content if isinstance(content, str) else json.dumps(content)
    return reader.wicked_read(api.ReportFile(api.Subject.of(text)))


def counts(report):
    """Passed, failed, errors, skipped."""
    return tuple(report.measures[name] for name in ("passed", "failed", "errors", "skipped"))


def check(report, expected, problem):
    assert counts(report) == expected
    assert problem in " ".join(report.problems) if problem else not report.problems, report.problems


def suite(body, header=""):
    return f"<testsuite {header}>{body}</testsuite>"


JUNIT = {
    "namespace": (
        '<j:testsuite xmlns:j="u"><j:testcase name="a"><j:failure/></j:testcase></j:testsuite>',
        (0, 1, 0, 0),
        "",
    ),
    "not run": (
        suite(OK + '<testcase name="b" status="notrun"/><testcase name="c" status="run" result="skipped"/>'),
        (1, 0, 0, 2),
        "",
    ),
    "status alone": (suite('<testcase name="a" status="fail"/>', 'failures="1"'), (0, 1, 0, 0), ""),
    "no executable": (
        suite(OK + '<testcase name="b" status="notrun"><skipped message="Unable to find executable"/></testcase>'),
        (1, 0, 1, 0),
        "",
    ),
    "fault of the suite": (suite(OK + "<error>no database</error>", 'errors="1"'), (1, 0, 1, 0), ""),
    "worse header": (suite(OK, 'tests="1" failures="1"'), (1, 0, 0, 0), "counts 1 failed"),
    "worse inner header": (
        f'<testsuites errors="0">{suite(OK)}<testsuite errors="1"/></testsuites>',
        (1, 0, 0, 0),
        "counts 1 failed",
    ),
    "kinder header": (suite('<testcase name="a"><failure/></testcase>', 'failures="0"'), (0, 1, 0, 0), ""),
    "lost cases": (suite(OK, 'tests="3"'), (1, 0, 0, 0), "count 3 tests"),
    "unlisted pending": (f'<testsuites tests="3" skipped="2">{suite(OK)}</testsuites>', (1, 0, 0, 2), ""),
    "header only": (
        '<testsuites tests="4" failures="1"><testsuite tests="4" failures="1"/></testsuites>',
        (3, 1, 0, 0),
        "",
    ),
    "one name twice": (suite(OK * 2, 'tests="2"'), (2, 0, 0, 0), ""),
    "failure then pass": (suite('<testcase name="a"><failure/></testcase>' + OK, 'tests="1"'), (1, 1, 0, 0), ""),
    "failed every retry": (
        suite('<testcase name="a"><failure/><rerunFailure/><rerunError/></testcase>'),
        (0, 1, 0, 0),
        "",
    ),
    "quoted XML": (
        suite('<testcase name="a"><system-out><![CDATA[<failure/>]]></system-out></testcase>'),
        (1, 0, 0, 0),
        "",
    ),
    "no tests": ("<testsuites/>", (0, 0, 0, 0), "no tests"),
}
TAP = {
    "unmet plan": ("1..3\nok 1\nok 2\n", (2, 0, 0, 0), "planned 3"),
    "no plan": ("TAP version 13\nok 1\n", (1, 0, 0, 0), "no plan"),
    "repeated number": ("1..3\nok 1\nok 2\nok 2\n", (3, 0, 0, 0), "repeats"),
    "skip all": ("1..0 # SKIP no database\n", (0, 0, 0, 0), "no tests"),
    "directives": (
        "1..5\nok 1 a \\# SKIP\nok 2 # Skipped: x\nnot ok 3 # TODO\nok 4 # todo\nnot ok 5 b \\# TODO\n",
        (1, 1, 0, 3),
        "",
    ),
    "no numbers": ("1..2\nok\nnot ok - b\n", (1, 1, 0, 0), ""),
    "TAP in YAML": ("ok 1\n  ---\n  out: |\n    not ok 1\n    ...\n    Bail out!\n  ...\n1..1\n", (1, 0, 0, 0), ""),
    "cut in YAML": ("1..1\nok 1\n  ---\n  a: b\n", (1, 0, 0, 0), "cut short"),
    "hook failed": ("    ok 1 - a\n    1..1\nnot ok 1 - group\n1..1\n", (1, 0, 1, 0), ""),
    "kind parent": ("    not ok 1 - a\n    1..1\nok 1 - group\n1..1\n", (0, 1, 0, 0), ""),
    "todo parent": ("ok 1\n    not ok 1\n    1..1\nnot ok 2 # TODO\n1..2\n", (1, 0, 0, 1), ""),
    "inner plan": ("    1..2\n    ok 1\nok 1 - group\n1..1\n", (1, 0, 0, 0), "group planned 2"),
    "inner bail out": ("1..1\n    ok 1\n    1..1\n    Bail out! x\nok 1\n", (1, 0, 0, 0), "stopped early"),
    "no parent": ("1..1\nok 1\n    not ok 1\n", (1, 1, 0, 0), "cut short"),
    "braces": (
        "1..2\nok 1 - a {\n    1..1\n    ok 1\n}\nok 2 - b {\n    ok 1\n    ok 2\n    1..2\n}\n",
        (3, 0, 0, 0),
        "",
    ),
    "empty group": ("ok 1 - a\n  ---\n  type: 'suite'\n  ...\n1..1\n", (0, 0, 0, 0), "no tests"),
    "joined": ("1..1\nok 1\nTAP version 14\nok 1\nok 2\n1..2\n", (3, 0, 0, 0), ""),
    "joined and cut": ("1..1\nok 1\n1..2\nok 1\n", (2, 0, 0, 0), "planned 2"),
    "banner": (
        "> shop@1 test\n\nTAP version 13\n# adds\nok 1 equal\nokay then\n\n1..1\n# pass  1\n\n# ok\n",
        (1, 0, 0, 0),
        "",
    ),
    "worse footer": ("ok 1\n1..1\n# cancelled 1\n", (1, 0, 0, 0), "counts 1 failed"),
}


@pytest.mark.parametrize("name", JUNIT)
def test_junit(name):
    text, expected, problem = JUNIT[name]
    check(read(junit, text), expected, problem)


@pytest.mark.parametrize("name", TAP)
def test_tap(name):
    text, expected, problem = TAP[name]
    check(read(tap, text), expected, problem)


@pytest.mark.parametrize("text", ["ok  \texample.com/shop\t0.1s\n", "<a>\n1..1\nok 1\n</a>", "all ok\n"])
def test_other_text_is_not_tap(text):
    assert read(tap, text) is None


def test_interleaved_attempts_are_one_test_and_retries_are_otherwise_unknown():
    report = read(junit, suite(OK + '<testcase name="b"/>' + OK, 'tests="2"'))
    assert [(case.name, case.flaky) for case in report.cases()] == [("b", False), ("a", True)]
    assert report.measures["flaky"] == 1
    assert "flaky" not in read(junit, suite(OK)).measures


def test_a_report_with_no_retry_marks_does_not_hide_the_flaky_test_of_another(tmp_path):
    (tmp_path / "a.xml").write_text(suite(OK))
    (tmp_path / "b.xml").write_text(suite('<testcase name="b"><flakyFailure/></testcase>'))
    assessed = api.assess("e2e-orchestrator", ["a.xml", "b.xml"], root=tmp_path)
    assert (assessed.verdict, assessed.measures["flaky"]) == ("FAIL", 1)


def test_findings_are_capped_and_counts_are_not():
    report = read(junit, suite('<testcase name="a"><failure/></testcase>' * 1500))
    assert (len(report.findings), report.measures["failed"]) == (1000, 1500)


@pytest.mark.parametrize(
    ("reader", "name", "place"),
    [
        (junit, "junit/pytest-mixed.xml", ("tests/test_cart.py", 20)),
        (junit, "junit/node-no-suite.xml", ("/project/nodetest/toplevel.mjs", 4)),
        (ctrf, "ctrf/pytest-mixed.json", ("tests/test_cart.py", 20)),
        (tap, "tap/node-nested.tap", ("/project/nodetest/cart.mjs", 7)),
        (tap, "tap/vitest-nested.tap", ("/project/test/cart.test.js", 6)),
        (playwright, "playwright/retry.json", ("/project/e2e/shop.spec.js", 3)),
    ],
)
def test_a_failure_says_where_and_why(reader, name, place):
    finding = read(reader, (CASES / name).read_text()).findings[0]
    assert (finding.file, finding.line) == place
    assert ": " in finding.message
    assert "\x1b" not in finding.message


def test_the_tests_own_frame_is_preferred_to_the_frameworks():
    trace = "at org.junit.Assert.fail(Assert.java:99)\nat shop.CartTest.adds(CartTest.java:29)"
    text = suite(f'<testcase classname="shop.CartTest" name="adds"><failure>{trace}</failure></testcase>')
    (finding,) = read(junit, text).findings
    assert (finding.file, finding.line) == ("CartTest.java", 29)


def run_pytest(project, code):
    project.write("test_it.py", code)
    project.call(sys.executable, "-m", "pytest", "--junitxml=out.xml")
    return read(junit, project.read("out.xml"))


def test_real_pytest_with_hypothesis_and_subtests(project):
    code = (
        "import unittest\nfrom hypothesis import given, settings, strategies\n"
        "@settings(max_examples=37)\n@given(strategies.integers())\ndef test_a(n): pass\n"
        "class TestB(unittest.TestCase):\n def test_b(self):\n  for n in range(3):\n   with self.subTest(n): pass\n"
    )
    report = run_pytest(project, code)
    check(report, (2, 0, 0, 0), "")
    assert report.measures["examples"] == 37


def test_real_pytest_with_teardown_errors(project):
    code = "import pytest\n@pytest.fixture\ndef f():\n yield\n 1 / 0\ndef test_a(f): pass\ndef test_b(f): assert 0\n"
    report = run_pytest(project, code)
    check(report, (0, 1, 2, 0), "")
    assert not report.measures.get("flaky")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(("reader", "reporter"), [(tap, "tap"), (junit, "junit")])
def test_real_node(project, reader, reporter):
    code = (
        "import {describe, it} from 'node:test';\n"
        "describe('a', () => { it('b # SKIP {', () => {}); describe('c', () => { it.skip('d'); it('e', () => {}) }) })"
    )
    project.write("a.test.mjs", code)
    check(read(reader, project.call("node", "--test", f"--test-reporter={reporter}").stdout), (2, 0, 0, 1), "")


@pytest.mark.parametrize(
    ("statuses", "summary", "expected", "problem"),
    [
        (["passed", "pending"], {}, (1, 0, 0, 1), ""),
        (["passed", "other"], {}, (1, 0, 0, 1), "status other"),
        (["passed"], {"failed": 1}, (1, 0, 0, 0), "counts 1 failed"),
        (["passed"], {"tests": 2}, (1, 0, 0, 0), "counts 2 tests"),
        (["failed"], {"failed": 0}, (0, 1, 0, 0), ""),
        ([], {"tests": 0}, (0, 0, 0, 0), "no tests"),
    ],
)
def test_ctrf(statuses, summary, expected, problem):
    tests = [{"name": status, "status": status} for status in statuses]
    report = read(ctrf, {"results": {"tool": {}, "summary": summary, "tests": tests}})
    check(report, expected, problem)
    assert "flaky" not in report.measures


@pytest.mark.parametrize(
    ("status", "wanted", "attempts", "rest", "expected", "problem"),
    [
        ("skipped", "skipped", ["skipped"], {}, (1, 0, 0, 1), ""),
        ("skipped", "passed", ["interrupted"], {}, (1, 0, 0, 1), "interrupted"),
        ("skipped", "passed", [], {}, (1, 0, 0, 1), "did not run"),
        ("expected", "failed", ["failed"], {}, (1, 0, 0, 1), ""),
        ("unexpected", "failed", ["passed"], {}, (1, 1, 0, 0), ""),
        ("unexpected", "passed", ["timedOut"], {}, (1, 1, 0, 0), ""),
        ("expected", "passed", ["passed"], {"errors": [{"message": "no module"}]}, (2, 0, 1, 0), ""),
        ("expected", "passed", ["passed"], {"stats": {"unexpected": 1}}, (2, 0, 0, 0), "counts 1 failed"),
    ],
)
def test_playwright(status, wanted, attempts, rest, expected, problem):
    tests = [
        {"status": "expected", "expectedStatus": "passed", "results": [{"status": "passed"}]},
        {"status": status, "expectedStatus": wanted, "results": [{"status": each} for each in attempts]},
    ]
    suites = [{"title": "a.js", "suites": [{"title": "b", "specs": [{"title": "c", "tests": tests}]}]}]
    check(read(playwright, {"config": {}, "suites": suites, **rest}), expected, problem)


@pytest.mark.parametrize(
    ("arguments", "results", "expected", "problem"),
    [
        ({"which": "build"}, {"model.a": "success", "test.b": "pass", "unit_test.c": "pass"}, (2, 0, 0, 0), ""),
        ({"which": "build"}, {"model.a": "error", "test.b": "skipped", "test.c": "pass"}, (1, 0, 1, 1), ""),
        ({"which": "run"}, {"model.a": "success"}, (0, 0, 0, 0), "dbt run wrote it"),
        ({"which": "compile"}, {"test.a": "success"}, (0, 0, 0, 1), "dbt compile wrote it"),
        ({"which": "build", "empty": True}, {"test.a": "pass"}, (1, 0, 0, 0), "no rows"),
        ({"which": "test"}, {"test.a": "pass", "test.b": "odd"}, (1, 0, 0, 1), "status odd"),
    ],
)
def test_dbt(arguments, results, expected, problem):
    document = {
        "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json"},
        "args": arguments,
        "results": [{"unique_id": name, "status": status} for name, status in results.items()],
    }
    check(read(dbt, document), expected, problem)
