"""A suite's `report` gives its tests, for a runner that prints nothing that is known."""

import os
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
GREEN = '<testsuite><testcase name="adds"/></testsuite>'


def prove(project, run, report):
    project.git("init", "-q")
    project.write(".gitignore", "out*\n")
    project.cli("setup")
    project.configure(suites={"unit": {"run": run, "report": report}})
    project.commit()
    (result,) = project.json("prove")["runs"]
    return result


@pytest.mark.parametrize(("exit_code", "verdict"), [(1, "FAIL"), (0, "INCONCLUSIVE")])
def test_the_report_names_the_failures(project, exit_code, verdict):
    project.write("saved", (CASES / "trx/mixed.trx").read_bytes())
    run = prove(project, f"cp saved out.trx; exit {exit_code}", "out.trx")
    assert run["verdict"] == verdict
    assert [run["tests"][name] for name in ("passed", "failed", "skipped")] == [1, 1, 1]
    failed = [(test["name"], test["message"], test["duration_ms"]) for test in run["failed_tests"]]
    assert failed == [("Shop.CartTests.Totals", "3 != 4", 12.5)]


@pytest.mark.parametrize("stale", [True, False], ids=["stale", "missing"])
def test_a_report_that_the_run_did_not_write_proves_nothing(project, stale):
    if stale:
        os.utime(project.write("out.xml", GREEN), (1e9, 1e9))
    run = prove(project, "echo done", "out.xml")
    assert run["verdict"] == "INCONCLUSIVE"
    assert ("did not write it" if stale else "no such file") in str(run)


def test_a_pattern_adds_up_its_files(project):
    project.write("a", GREEN)
    project.write("b", (CASES / "gotest/pass.jsonl").read_bytes())
    run = prove(project, "mkdir out; cp a out/a.xml; cp b out/b.jsonl", "out/*")
    assert (run["verdict"], run["tests"]["passed"]) == ("PASS", 2)
    assert set(project.recorded(run)) == {"adds", "example.com/shop/cart::TestTotal"}
