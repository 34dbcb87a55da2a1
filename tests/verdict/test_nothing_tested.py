import pytest

from observed import cargo_totals, count_run, doubts_by, expect, node_totals, observed
from wicked_testing.verdict.doubts import nothing_tested

find = doubts_by(nothing_tested)

GO_OK = "ok  \texample.com/a\t0.01s\n"
GO_NO_FILES = "?   \texample.com/b\t[no test files]\n"
GO_FILTERED = "ok  \texample.com/a\t0.01s [no tests to run]\n"
CARGO_LOG = (
    "    Finished `test` profile [unoptimized + debuginfo] target(s) in 1.09s\n"
    "     Running unittests src/lib.rs (target/debug/deps/c-d4fd)\n   Doc-tests c\n"
)


@pytest.mark.parametrize(
    "output",
    [
        "no tests ran in 0.00s",
        "======= 1 skipped, 4 deselected in 0.01s =======",
        "5 deselected in 0.01s",
        "4 deselected, 1 xfailed in 0.02s",
        "1 warning in 0.01s",
        "no tests collected (5 deselected) in 0.01s",
        "1/5 tests collected (4 deselected) in 0.01s",
        "ss                  [100%]",
        "Ran 0 tests in 0.000s\n\nOK",
        "s\n-----\nRan 1 test in 0.000s\n\nOK (skipped=1)",
        "1..0\n" + node_totals(),
        node_totals("ℹ", skipped=4),
        "# Subtest: /app/e.test.js\nok 1 - /app/e.test.js\n1..1\n" + node_totals(passed=1),
        "✔ /app/e.test.js (80.615014ms)\n" + node_totals("ℹ", passed=1),
        "Tests:       3 skipped, 3 total",
        "No tests found, exiting with code 0",
        "      Tests  3 skipped (3)",
        "No test files found, exiting with code 0",
        "  0 passing (2ms)\n  1 pending",
        "Running 1 test using 1 worker\n\n  1 skipped",
        GO_NO_FILES,
        GO_FILTERED + GO_NO_FILES,
        "--- SKIP: TestA (0.00s)\nPASS\n" + GO_OK,
        cargo_totals(filtered=4) + cargo_totals(),
        "2 examples, 0 failures, 2 pending",
        "[INFO] No tests to run.",
        "1..0",
        "1..1\nok 1 a # skip",
    ],
)
def test_nothing_ran(output):
    assert [doubt.kind for doubt in find(observed(output))] == ["nothing-tested"]
    assert count_run(output) == 0


@pytest.mark.parametrize(
    ("output", "tests"),
    [
        ("1 passed, 9 skipped in 0.01s", 1),
        ("=== 2 passed, 1 warning in 0.02s ===\n3 passed in 0.1s", 5),
        ("....  [ 80%]\ns   [100%]\n4 passed, 1 skipped in 0.1s", 4),
        ("Ran 3 tests in 0.000s\n\nOK (skipped=1)", 2),
        ("s.\n-----\nRan 1 test in 0.000s\n\nOK (skipped=1)", 1),
        ("ok 1 - a\nok 2 - b # SKIP\n1..2\n" + node_totals(passed=1, skipped=1), 1),
        ("✔ loads index.js (1ms)\n" + node_totals("ℹ", passed=1), 1),
        ("✔ /app/e.test.js (8ms)\n✔ adds (1ms)\n" + node_totals("ℹ", passed=2), 1),
        ("Tests:       2 skipped, 1 passed, 3 total", 1),
        ("      Tests  2 passed | 1 skipped (3)", 2),
        ("  10 passing (2ms)\n  1 pending", 10),
        ("Running 3 tests using 1 worker\n  1 flaky\n  1 skipped\n  1 passed (2.8s)", 2),
        (GO_OK, None),
        ("--- PASS: TestA (0.00s)\n--- SKIP: TestB (0.00s)\n" + GO_OK + GO_NO_FILES, 1),
        (cargo_totals(passed=2) + cargo_totals(), 2),
        ("3 examples, 0 failures, 2 pending", 1),
        ("[INFO] No tests to run.\n[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1", 2),
        ("1..2\nok 1 a\nok 2 b # skip\n1..1\nok 1 c", 2),
        ("ok 1 a\nok 2 b\n1..2", 2),
        ("1..5", None),
        ("  3 skipped", None),
        ("copied 0 files in 0.1s", None),
        ("warns when no tests ran in 0.00s", None),
        ("", None),
    ],
)
def test_something_ran_or_no_runner_spoke(output, tests):
    assert find(observed(output)) == []
    assert count_run(output) == tests


@pytest.mark.parametrize(
    ("observation", "line"),
    [
        (observed("2 passed in 0.1s\nno tests ran in 0.00s", "pytest a\npytest b"), 11),
        (observed(GO_OK + GO_FILTERED, "go test ./a\ngo test -run X ./a"), 11),
        (observed(GO_OK + GO_NO_FILES, "go test ./a\ngo test ./b"), 11),
        (observed(cargo_totals(2) * 2 + cargo_totals() * 2, "cargo test\ncargo test x", stderr=CARGO_LOG * 2), 11),
        (observed("no tests ran in 0.00s", "pytest", expect("^[1-9]", "MATCHES", "exit_code"), exit_code=5), 10),
        (observed(cargo_totals(), "cargo test", expect("0 failed")), 10),
        (observed(GO_OK + GO_NO_FILES, "go test ./..."), None),
        (observed((cargo_totals(2) + cargo_totals()) * 2, "cargo test\ncargo test x", stderr=CARGO_LOG * 2), None),
        (observed("5 tests collected in 0.00s", "pytest --collect-only -q", expect("5 tests")), None),
        (observed("no tests ran in 0.00s", "pytest", expect("5", "EQUALS", "exit_code"), exit_code=5), None),
        (observed("no tests ran in 0.00s", "./wrapper", expect("no tests ran")), None),
        (observed("no tests ran in 0.00s", "tail -1 old.log"), None),
        (observed("[INFO] Tests are skipped.", "mvn package -DskipTests"), None),
    ],
)
def test_each_invocation_counts_unless_it_was_meant(observation, line):
    doubts = find(observation)
    assert [doubt.line for doubt in doubts] == ([line] if line else [])
    assert all(d.detail.startswith(f"line {line}: ") and "`**Allow**: nothing-tested`" in d.detail for d in doubts)
