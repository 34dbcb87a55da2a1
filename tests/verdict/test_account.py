"""The console and the runners' own reports, put together."""

from itertools import chain

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from observed import cargo_totals, observed
from wicked_testing.api import RunnerReport, TestCounts, TestResult
from wicked_testing.verdict.doubts import nothing_tested, reported_failure
from wicked_testing.verdict.test_account import count_tests

GO_OK = "ok  \texample.com/a\t0.01s\n"


def report(runner, *outcomes, **more):
    return RunnerReport(runner, [TestResult(f"test_{n}", outcome) for n, outcome in enumerate(outcomes)], **more)


def judge(output, *reports, code="make test", stderr=""):
    seen = evolve(observed(output, code, stderr=stderr), reports=reports)
    account = count_tests(seen)
    doubts = [*reported_failure.find(seen, account), *nothing_tested.find(seen, account)]
    return account.counts, [doubt.kind for doubt in doubts]


@pytest.mark.parametrize(
    ("output", "reports", "counts", "kinds"),
    [
        ("2 passed in 0.1s", [report("pytest", "passed", "passed")], (2, 0, 0), []),
        ("1..1\nok 1 a", [report("mocha", "passed")], (1, 0, 0), []),
        ("", [report("node", "passed", "failed")], (1, 1, 0), ["reported-failure"]),
        (GO_OK, [report("go", "skipped")], (0, 0, 1), ["nothing-tested"]),
        ("1 passed in 0.1s", [report("pytest", "passed", finished=False)], (1, 0, 0), ["nothing-tested"]),
        # The first start was out of the plugin's reach.
        ("1 failed in 0.1s\n1 passed in 0.1s", [report("pytest", "passed")], (1, 1, 0), ["reported-failure"]),
        (
            "FAILED a.py::test_0\n1 failed in 0.1s\n1 passed in 0.1s",
            [report("pytest", "passed"), report("pytest", "failed", nested=True)],
            (1, 0, 0),
            [],
        ),
        ("", [report("jest", "passed", folder="a"), report("jest", folder="b")], (1, 0, 0), []),
        ("", [report("jest", "passed", folder="a"), report("jest", folder="a")], (1, 0, 0), ["nothing-tested"]),
        ("9 passed in 0.1s", [report("report", "passed", "expected-failure")], (1, 0, 1), []),
        ("9 passed in 0.1s", [report("report", "failed")], (0, 1, 0), ["reported-failure"]),
    ],
)
def test_reports_outrank_the_console(output, reports, counts, kinds):
    assert judge(output, *reports) == (TestCounts(*counts), kinds)


def go_events(package, *results):
    head = '{{"Action":"{}","Package":"' + package + '"'
    end = "fail" if "fail" in results else "pass"
    tests = [f'{head.format(result)},"Test":"Test{n}"}}\n' for n, result in enumerate(results)]
    return [*tests, f'{head.format(end)},"Elapsed":0.1}}\n']


PACKAGES = st.lists(st.lists(st.sampled_from(["pass", "fail", "skip"]), min_size=1, max_size=3), min_size=2, max_size=3)


@given(PACKAGES, st.data(), st.booleans())
def test_the_order_in_which_go_packages_print_changes_nothing(packages, data, retried):
    events = [go_events(f"p{n}", *results) for n, results in enumerate(packages)]
    turns = [n for n, lines in enumerate(events) for _ in lines]
    code = "go test -json ./..." + " || go test -json ./..." * retried
    again = [go_events(f"p{n}", *(each.replace("fail", "pass") for each in p)) for n, p in enumerate(packages)]

    def judge_in(order):
        left = [iter(lines) for lines in events]
        return judge("".join([*(next(left[n]) for n in order), *chain(*again * retried)]), code=code)

    assert judge_in(data.draw(st.permutations(turns))) == judge_in(turns)


def test_a_go_package_is_not_given_the_failure_of_one_beside_it():
    (failure, slow_end), quick = go_events("slow", "fail"), go_events("quick", "pass")
    reports = report("go", "failed", folder="slow"), report("go", "passed", folder="quick")
    assert judge("".join([failure, *quick, slow_end]), *reports)[0] == TestCounts(1, 1, 0)


@pytest.mark.parametrize(("second", "kinds"), [("pass", []), ("fail", ["reported-failure"])])
def test_a_retry_clears_only_the_packages_that_passed_in_it(second, kinds):
    events = [*go_events("a", "pass"), *go_events("b", "fail"), *go_events("a", second), *go_events("b", "pass")]
    assert judge("".join(events), code="go test -json ./... || go test -json ./...")[1] == kinds


STARTS = st.tuples(st.integers(0, 3), st.integers(0, 2), st.sampled_from(["printed", "reported", "both"]))


@given(st.lists(STARTS, min_size=1, max_size=4))
def test_a_failed_test_is_never_lost_wherever_it_is_told(starts):
    output = "".join(f"{bad} failed, {good} passed in 0.1s\n" for good, bad, told in starts if told != "reported")
    reports = [
        report("pytest", *["passed"] * good, *["failed"] * bad) for good, bad, told in starts if told != "printed"
    ]
    assert ("reported-failure" in judge(output, *reports)[1]) == any(bad for _, bad, _ in starts)


@pytest.mark.parametrize(
    ("output", "stderr", "code", "kinds"),
    [
        ("FAILED: attempt 1\n3 passed in 0.1s", "", "make test", []),
        (cargo_totals(passed=1), "FAILED: attempt 1", "cargo test -- --nocapture", []),
        ("3 passed in 0.1s\nFAILED: smoke check", "", "./check.sh", ["reported-failure"]),
        ("FAILED: lint\n=== test session starts ===\n3 passed in 0.1s", "", "./check.sh", ["reported-failure"]),
        ("Found 2 errors.\n3 passed in 0.1s", "", "./check.sh", ["reported-failure"]),
        ("Found 2 errors (2 fixed, 0 remaining).\n3 passed in 0.1s", "", "./check.sh", []),
        ("=== test session starts ===\ntest_a.py .", "", "pytest", ["nothing-tested"]),
        ("=== test session starts ===", "", "pytest | head -1", []),
        ("1..3\nok 1 a", "", "bats test", ["nothing-tested"]),
        ("make: 'app' is up to date.", "", "make app", []),
        ("make: Nothing to be done for 'check'.\n3 passed in 0.1s", "", "make check unit", []),
        ("pkill server\n3 passed in 0.1s", "make: [Makefile:2: test] Error 1 (ignored)", "make test", []),
        ("a:build: cache hit, replaying logs 3c\na:test: cache miss\na:test: 1 passed in 1s", "", "turbo test", []),
    ],
)
def test_positive_evidence(output, stderr, code, kinds):
    assert judge(output, code=code, stderr=stderr)[1] == kinds


def test_a_failure_names_its_tests_first_and_they_are_sealed(project):
    project.env["API_TOKEN"] = "made-up-0123456789"
    run = project.json("capture", "--init", "--", 'printf "1..2\\nok 1 adds\\nnot ok 2 tax[$API_TOKEN]\\n"; false')[
        "runs"
    ][0]
    assert (run["tests"], run["failed_tests"][0]["name"]) == ({"passed": 1, "failed": 1, "skipped": 0}, "tax[[masked]]")
    assert run["reason"].endswith(": tax[[masked]]")
    assert {name: test.outcome for name, test in project.recorded(run).items()} == {
        "adds": "passed",
        "tax[[masked]]": "failed",
    }
    project.write(f"{run['evidence_path']}/tests.jsonl", "")
    project.json("verify", exit_code=1)


def test_a_broken_plugin_of_a_third_party_harms_no_run(project):
    project.add_plugin("bad-runner", "runners", {"bad": ""}, "raise RuntimeError('no')")
    done = project.cli("capture", "--init", "--", "sh", "-c", "echo 1 passed in 0.1s")
    assert (done.returncode, done.stderr.count("bad-runner"), "**Tests**: 1 passed" in done.stdout) == (0, 1, True)


def test_prove_finds_commands_below_the_root_and_setup_only_suggests_them(project):
    project.write("server/pom.xml", "<project/>")
    project.write("examples/demo/pom.xml", "<project/>")
    project.write("Makefile", "lint test:\n\t@echo 1 passed in 0.1s; true\n")
    assert project.json("setup")["suggested"] == [{"name": "unit", "run": "mvn -B test", "dir": "server"}]
    assert ("suites" in project.config, project.json("gate")["command"]) == (False, "wicked-testing prove")
    (project.root / "server/pom.xml").unlink()
    assert project.json("prove", exit_code=0)["ran"] == ["unit"]
    assert project.config["suites"] == {"unit": {"run": "make test"}}
