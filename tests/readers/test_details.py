"""What a report says beyond its counts, and the forms in which people save one."""

import json
import shutil
from pathlib import Path

import pytest

from wicked_testing import api
from wicked_testing.assess.reading import read_report
from wicked_testing.plugins.registry import Registry

CASES = Path(__file__).parent / "cases"
COLOURED = '<testsuite><testcase name="a"><failure message="\x1b[31m3 != 4&#x1B;[0m"/></testcase></testsuite>'
JS_LINES = {"/project/cart.js": {1: True, 2: True, 3: False, 5: True}}


def read(content):
    return read_report(Registry(), api.Subject.of(content if isinstance(content, str) else json.dumps(content)))


def text(name):
    return (CASES / name).read_text()


def jest(test=None, **fields):
    result = {"name": "a.test.js", "assertionResults": [{"title": "a", "status": "passed", **(test or {})}]}
    return {"numTotalTests": 1, "success": True, "testResults": [result], **fields}


SPEC = {"title": "a", "tests": [{"status": "unexpected", "results": [{"duration": 12, "error": {"message": "boom"}}]}]}
FAILURES = {
    "junit": '<testsuite><testcase name="a" time="0.012"><failure>\n boom\n</failure></testcase></testsuite>',
    "ctrf": {"results": {"tool": {}, "tests": [{"name": "a", "status": "failed", "duration": 12, "message": "boom"}]}},
    "tap yaml": "1..1\nnot ok 1 - a\n  ---\n  duration_ms: 12\n  error: 'boom'\n  ...\n",
    "tap comments": "1..1\nnot ok 1 a # time=12ms\n# boom\n",
    "playwright": {"config": {}, "suites": [{"specs": [SPEC]}]},
    "jest": jest({"status": "failed", "duration": 12, "failureMessages": ["\x1b[31mboom\x1b[0m\n    at a.js:1:1"]}),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_has_its_time_and_message(name):
    assert [(case.outcome, *case[5:]) for case in read(FAILURES[name]).cases()] == [("failed", 12, "boom")]


@pytest.mark.parametrize("time", ["", "NaN", "inf", "-1", "soon"])
def test_a_time_that_is_not_one_is_unknown(time):
    (case,) = read(f'<testsuite><testcase name="a" time="{time}"/></testsuite>').cases()
    assert case.duration_ms is None


@pytest.mark.parametrize("name", ["jest/jest.json", "jest/vitest.json"])
def test_a_file_that_fails_outside_its_tests_is_an_error(name):
    cases = {case.name: case for case in read(text(name)).cases()}
    assert cases["load.test.js"].message.startswith("Cannot find module './missing.js'")
    assert cases["hook.test.js"].message.startswith("teardown failed")
    assert cases["cart.test.js > cart > totals"][3:5] == ("/project/cart.test.js", 4)


def test_jest_retries_and_expected_failures():
    assert read(jest({"invocations": 2})).measures["flaky"] == 1
    assert read(jest({"failing": True})).measures["skipped"] == 1


def test_a_failing_todo_of_node_is_skipped():
    case = '<testcase name="b"><skipped type="todo"/><failure message="x"/></testcase>'
    report = read(f'<testsuites><testcase name="a"/>{case}<!-- fail 0 --></testsuites>')
    assert ([each.outcome for each in report.cases()], report.problems) == (["passed", "skipped"], ())


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("clover/jest.xml", JS_LINES),
        ("istanbul/final.json", JS_LINES),
        ("istanbul/summary.json", {}),
        ("coveragepy/branches.json", {"cart.py": {1: True, 3: True, 4: False, 5: True, 8: True}}),
    ],
)
def test_which_lines_ran(name, lines):
    assert read(text(name)).lines == lines


def test_clover_counts_neither_methods_nor_the_tests_themselves():
    file = '<file name="a.php"><line num="1" type="method" count="1"/><line num="2" type="stmt" count="0"/></file>'
    tests = file.replace("a.php", "b.php")
    report = read(f"<coverage><project>{file}</project><testproject>{tests}</testproject></coverage>")
    assert report.lines == {"a.php": {2: False}}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (jest(wasInterrupted=True), "interrupted"),
        (jest(wasInterrupted=False, numTotalTestSuites=2), "counts 2 test files"),
        (jest(success=False), "lists no failure"),
        (jest(numFailedTests=1), "counts 1 failed"),
        (jest({"status": "pending"}), "did not finish"),
        (jest(numTotalTests=0, testResults=[]), "no tests"),
        (text("clover/jest.xml").replace('count="0"', 'count="1"'), "1 missed statements"),
        (text("istanbul/final.json").replace('"2":0,', ""), "do not match"),
        (text("istanbul/summary.json").replace('"covered":3', '"covered":4', 1), "not the sum"),
        (text("istanbul/summary.json").replace('"covered":3', '"covered":5'), "more as covered"),
        (text("coveragepy/branches.json").replace('"missing_lines": [4]', '"missing_lines": []'), "does not match"),
        ({"files": {}, "totals": {"num_statements": 4, "covered_lines": 4}}, "not the sum"),
        ({"root_group": {}, "metrics": {"grpc_req_duration": {"p(95)": 0, "thresholds": {"avg<9": False}}}}, "no HTTP"),
        ('<testsuite><testcase name="\x07"/></testsuite>', "control character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_prove_a_pass(content, problem):
    assert problem in " ".join(read(content).problems)


def test_one_run_in_several_formats_keeps_its_branches(tmp_path):
    for name in ("clover/jest.xml", "istanbul/final.json", "istanbul/summary.json"):
        shutil.copy(CASES / name, tmp_path)
    measures = api.assess("coverage-archaeologist", [tmp_path], root=tmp_path).measures
    assert (measures["lines_total"], measures["line_rate"], measures["branch_rate"]) == (4, 75, 50)


@pytest.mark.parametrize(
    ("name", "verdict"), [("grpc-counted", "PASS"), ("websocket", "PASS"), ("grpc", "INCONCLUSIVE")]
)
def test_k6_without_http(name, verdict, tmp_path):
    assert api.assess("load-performance-engineer", [CASES / f"k6/{name}.json"], root=tmp_path).verdict == verdict


def test_k6_without_http_knows_failures_only_from_checks():
    summary = json.loads(text("k6/websocket.json"))
    summary["metrics"]["checks"] = {"passes": 9, "fails": 3}
    assert read(summary).measures["failures"] == 3
    del summary["metrics"]["checks"]
    assert "failures" not in read(summary).measures


def test_colour_codes_in_xml_are_dropped_wherever_a_chunk_ends():
    data = (COLOURED.replace("<testcase", " " * 200 + "<testcase")).encode()
    for cut in range(190, len(data)):
        subject = api.Subject("r.xml", (lambda cut=cut: iter([data[:cut], data[cut:]]),), len(data))
        assert [case.message for case in read_report(Registry(), subject).cases()] == ["3 != 4"]


def test_utf16_is_named_and_is_not_passed_over_in_a_folder(project):
    project.write("reports/good.xml", '<testsuite><testcase name="a"/></testsuite>')
    project.write("reports/saved.xml", COLOURED.encode("utf-16"))
    done = project.cli("assess", "--init", "integration", "reports")
    assert "INCONCLUSIVE" in done.stdout and "UTF-16" in done.stdout


def test_a_folder_stands_for_trx_files_and_cover_profiles(project):
    project.write("reports/unit.trx", text("trx/mixed.trx"))
    project.write("reports/cover.out", text("gocover/cover.out"))
    assert project.json("assess", "--init", "integration", "reports", exit_code=1)["measures"]["failed"] == 1
    assert project.json("assess", "coverage", "reports", exit_code=1)["measures"]["lines_total"] == 3
