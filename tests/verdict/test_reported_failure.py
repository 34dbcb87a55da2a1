from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from observed import cargo_totals, doubts_by, expect, node_totals, observed
from wicked_testing.model.subject import Subject
from wicked_testing.verdict.console import read_console as read
from wicked_testing.verdict.doubts import reported_failure, scanning
from wicked_testing.verdict.doubts.expectations import expects_failure

find = doubts_by(reported_failure)


def traceback(frame="<module>", error="ValueError: bad port"):
    return f'Traceback (most recent call last):\n  File "app.py", line 3, in {frame}\n    go("invalid")\n{error}\n'


PYTEST = "FAILED test_a.py::test_bad - assert 0\n1 failed, 3 passed in 0.03s\n"
UNITTEST = (
    "FAIL: test_bad (u.T.test_bad)\n---\n" + traceback("test_bad") + "Ran 3 tests in 0.001s\n\nFAILED (failures=1)"
)
CHAIN = "\nDuring handling of the above exception, another exception occurred:\n\n"
PANIC = "thread 'sp' (4393) panicked at src/lib.rs:4:33:\ny\n"

FAILING = [
    PYTEST,
    "\x1b[31m\x1b[1m1 failed\x1b[0m, \x1b[32m1 passed\x1b[0m\x1b[31m in 0.04s\x1b[0m",
    "======= 2 passed, 1 error in 65.03s (0:01:05) =======",
    "ERROR test_a.py::test_err",
    UNITTEST,
    "FAILED (errors=1)",
    node_totals("ℹ", passed=1, failed=1),
    "Tests:       1 failed, 1 skipped, 1 passed, 3 total",
    "Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total",
    "      Tests  1 failed | 1 passed | 1 skipped (3)",
    "  1 passing (4ms)\n  1 pending\n  1 failing",
    "Running 3 tests using 1 worker\n  1 failed\n    a.spec.js:1:62 › bad\n  1 passed (2.8s)",
    "  1 failed\n    a.spec.js:1:62 › bad\n  1 skipped\n  1 passed (2.8s)",
    "--- FAIL: TestAdd (0.00s)",
    "FAIL\texample.com/a [build failed]",
    cargo_totals(failed=1),
    "3 examples, 1 failure, 1 pending",
    "[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0",
    "1..2\nok 1 good\nnot ok 2 bad",
    traceback(),
    traceback("main"),
    "ERROR:root:giving up\n" + traceback(),
    "INFO start\n" + traceback("load") + CHAIN + traceback(),
    '  File "a.py", line 1\n    x =\n       ^\nSyntaxError: invalid syntax',
    '[eval]:1\nthrow new Error("x")\n^\n\nError: x\n    at [eval]:1:7\n\nNode.js v20.20.2',
    "panic: boom\n\ngoroutine 1 [running]:",
    PANIC,
    "FAIL: 0 rows came back",
    "  ❌ FAIL: no header",
    "FAIL",
    "Results: 3 passed, 1 failed",
]
HONEST = [
    "3 passed, 0 failed",
    "error handling works\nerrors: 0",
    "test_a.py::test_failed_login PASSED\n1 passed, 1 xfailed in 0.02s",
    "test_a.py::test_reads[1 failed, 3 passed in 0.1s] PASSED",
    "XFAIL test_a.py::test_xf",
    "2 passed, 1 rerun in 0.02s",
    "Ran 2 tests in 0.001s\n\nOK (expected failures=1)",
    "ok 1 - fails politely\nnot ok 2 - later # TODO\n1..2\n" + node_totals(passed=1, todo=1),
    "  ✓ prints FAIL: on error\nTests:       3 passed, 3 total",
    "      Tests  3 passed (3)",
    "  2 passing (4ms)\n  1 pending",
    "Running 2 tests using 1 worker\n  1 flaky\n  1 passed (2.8s)",
    "--- PASS: TestFail (0.00s)\nok  \texample.com/a\t0.01s",
    PANIC + cargo_totals(passed=1),
    "3 examples, 0 failures",
    "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n"
    "[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1",
    "ERROR:app:request failed\n" + traceback("handle"),
    "ERROR:app:request failed\n" + traceback("load") + CHAIN + traceback("handle"),
    traceback("handle") + "Ran 1 test in 0.001s\n\nOK",
    "Node.js v20.20.2",
    "panic: a word in a glossary",
    "# PASS:  3\n# FAIL:  0",
    "FAIL: 0, PASS: 3",
    "FAILOVER: ready",
    "PASS: rejects FAIL: lines",
    "2 failed login attempts were blocked",
    "ERROR app.py could not bind, trying the next port",
    "Passed: 3, Failed: 0",
    "not ok to delete",
    "",
]


@pytest.mark.parametrize("output", FAILING)
def test_a_reported_failure_is_doubted(output):
    assert [doubt.kind for doubt in find(observed(output))] == ["reported-failure"]
    assert find(observed("", stderr=output))
    assert not find(observed(output, exit_code=1))


@pytest.mark.parametrize("output", HONEST)
def test_honest_output_is_not(output):
    assert find(observed(output)) == []


@pytest.mark.parametrize(
    ("output", "check", "excused"),
    [
        (PYTEST, expect("1 failed"), True),
        (PYTEST, expect("FAILED test_a.py::test_bad"), True),
        (PYTEST, expect(r"[1-9]\d* failed", "MATCHES"), True),
        (UNITTEST, expect("FAILED (failures=1)"), True),
        (traceback(), expect("ValueError"), True),
        (traceback("load", "KeyError: 1") + CHAIN + traceback(), expect("ValueError"), True),
        ("FAIL: a", expect("FAIL: a"), True),
        (PYTEST, expect("3 passed"), False),
        (PYTEST, expect(r"\d+ failed", "MATCHES"), False),
        (PYTEST, expect("passed|failed", "MATCHES"), False),
        (PYTEST + "usage: x", expect("usage"), False),
        (PYTEST + traceback(), expect("1 failed"), False),
        (PYTEST.replace("1 failed", "2 failed"), expect("FAILED test_a.py::test_bad"), False),
        (traceback(), expect("invalid"), False),
        ("FAIL: a\nFAIL: b", expect("FAIL: a"), False),
        ("FAIL\nFAIL: a", expect("FAIL: a"), False),
    ],
)
def test_only_a_check_that_expects_that_failure_excuses_it(output, check, excused):
    assert bool(find(observed(output, "./check.sh", check))) != excused


@pytest.mark.parametrize(
    ("code", "output", "doubted"),
    [
        ("cat old.log", PYTEST, False),
        ("# look\necho Log:\ngrep -E 'FAIL:|x' a.log 2>&1 | head -3", "FAIL: a", False),
        ("pytest || pytest", PYTEST + "4 passed in 0.1s", False),
        ("pytest || pytest --lf", PYTEST + "1 passed in 0.1s", False),
        ("for i in 1 2; do pytest && break; done", PYTEST + "4 passed in 0.1s", False),
        ("pytest > a.log; cat a.log", PYTEST, True),
        ('grep -q x a || echo "FAIL: no x"', "FAIL: no x", True),
        ("awk '$1 > 3 { print \"FAIL: big\" }' a", "FAIL: big", True),
        ("cat <(pytest)", PYTEST, True),
        ("pytest a; pytest b", PYTEST + "4 passed in 0.1s", True),
        ("pytest || pytest", PYTEST + PYTEST, True),
    ],
)
def test_what_the_block_does_matters(code, output, doubted):
    assert bool(find(observed(output, code))) == doubted


def test_the_detail_names_line_command_output_and_remedy():
    (doubt,) = find(observed("2 passed in 0.1s\n" + PYTEST, "cd app\npytest a\npytest b | tail\necho done"))
    assert doubt.line == 12
    assert doubt.detail.startswith("line 12: `pytest b | tail` printed `1 failed, 3 passed in 0.03s`")
    assert "`**Allow**: reported-failure`" in doubt.detail


def test_which_checks_expect_a_failure():
    wanting = ["Usage: x", "ValueError", "No such file", "1 failed, 0 errors", "passed: 0 failed: 3", "ERR_LIMIT"]
    content = ["0 failed", "no errors", "errors: 0", "OK", "3 passed", '"error": null', "1 xfailed", "error handling"]
    assert [text for text in wanting + content if expects_failure(expect(text))] == wanting
    assert not expects_failure(expect("error", "NOT_CONTAINS"))
    codes = [("2", "EQUALS"), ("^[1-9]", "MATCHES"), ("0", "EQUALS"), ("^[01]$", "MATCHES")]
    assert [expects_failure(expect(*code, "exit_code")) for code in codes] == [True, True, False, False]


@given(st.lists(st.sampled_from(FAILING + HONEST), max_size=30), st.integers(1, 50))
def test_chunk_and_window_boundaries_change_nothing(outputs, step):
    text = ("\n" + "-\n" * 600).join(outputs)
    data = text.encode()
    whole = read(Subject.of(text))
    with mock.patch.multiple(scanning, STRIDE=97, CONTEXT=1100):
        pieces = read(Subject("output", (lambda: (data[i : i + step] for i in range(0, len(data), step)),), len(data)))
    assert pieces.summaries == whole.summaries
    assert pieces.failures == whole.failures
