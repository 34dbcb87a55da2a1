"""The traps of `go test -json` and of Go's cover profiles."""

import json
from pathlib import Path

import pytest

from wicked_testing.assess.reading import open_subject, read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry

CASES = Path(__file__).parent / "cases"
PASSING = (CASES / "gotest/pass.jsonl").read_text()
PROFILE = (CASES / "gocover/cover.out").read_text()


def read(text):
    return read_report(Registry(), Subject.of(text))


def events(*steps):
    """Each step is an action and, for a test, its name."""
    rows = [dict(zip(("Action", "Test"), step.split(), strict=False), Package="p") for step in steps]
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def test_each_failure_has_its_own_name_and_message():
    cases = read((CASES / "gotest/mixed.jsonl").read_text()).cases()
    assert {case.name.removeprefix("example.com/shop/"): case.message for case in cases if case.message} == {
        "broken": "broken/a_test.go:3:28: undefined: missing",
        "main": "teardown failed\nFAIL\texample.com/shop/main\t0.004s",
        "cart::TestTable/bad": "cart_test.go:9: got 2, want 3",
        "cart::TestParent": "cart_test.go:13: cleanup failed",
    }


def test_a_timeout_fails_the_test_that_was_running():
    (case,) = read((CASES / "gotest/timeout.jsonl").read_text()).cases()
    assert case[:2] == ("example.com/shop/crash::TestSlow", "failed")
    assert case.message.startswith("panic: test timed out")


def test_elapsed_is_in_seconds():
    text = '{"Action":"pass","Package":"p","Test":"TestA","Elapsed":1.25}\n' + events("pass")
    assert [case.duration_ms for case in read(text).cases()] == [1250]


def test_the_order_of_the_keys_does_not_matter():
    lines = [json.dumps(dict(reversed(json.loads(line).items()))) for line in PASSING.splitlines()]
    report = read("\n".join(lines))
    assert (report.measures["passed"], report.problems) == (1, ())


def test_plain_text_among_the_events():
    report = read(f"{PASSING}go: downloading x\nFAIL\texample.com/shop/old [build failed]\n")
    assert (report.measures["passed"], report.measures["errors"], report.problems) == (1, 1, ())


def test_a_build_failure_that_no_package_names_is_an_error():
    assert read('{"ImportPath":"q","Action":"build-fail"}\n' + PASSING).measures["errors"] == 1


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (events("run TestA", "pass TestA"), "the package p has no result"),
        (events("run TestA", "pass TestA", "run TestB", "pass"), "TestB in p did not finish"),
        (events("start", "pass"), "no tests"),
        (events("run TestA", "run TestA/b", "skip TestA/b", "pass TestA", "pass"), "every test was skipped"),
        ((CASES / "gotest/cached.jsonl").read_text(), "-count=1"),
        (PASSING[:-9], "cut short"),
        ("mode: set\n", "no lines"),
        (PROFILE[:-4], "cut short"),
    ],
)
def test_what_cannot_prove_a_pass(text, problem):
    assert problem in " ".join(read(text).problems)


def test_a_block_that_is_listed_again_counts_once():
    report = read(PROFILE + PROFILE.replace(" 1 1", " 1 0"))
    assert (report.measures["lines_covered"], report.measures["lines_total"]) == (2, 3)


def test_import_paths_become_files_of_the_module(tmp_path):
    (tmp_path / "go.mod").write_text("module example.com/shop\n")
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/cover.out").write_text(PROFILE + "example.com/shopping/a.go:1.1,1.9 1 0\n")
    assert read_report(Registry(), open_subject(tmp_path / "reports/cover.out", "cover.out")).lines == {
        f"{tmp_path.as_posix()}/cart/cart.go": {3: True, 4: True, 5: False, 6: False, 7: True},
        "example.com/shopping/a.go": {1: False},
    }
