"""Builds what the runner would have seen, for tests of the doubts that read output."""

from wicked_testing.model.observation import Observation
from wicked_testing.model.scenario import Block, Check, Operand
from wicked_testing.model.subject import Subject
from wicked_testing.verdict.test_account import count_tests


def expect(text, operator="CONTAINS", subject="output"):
    return Check(1, text, subject, operator, (Operand(text),))


def observed(stdout, code="./check.sh", *checks, stderr="", exit_code=0):
    block = Block("bash", code, 10, checks)
    return Observation(block, exit_code, Subject.of(stdout, "stdout"), Subject.of(stderr, "stderr"))


def node_totals(mark="#", passed=0, failed=0, skipped=0, todo=0):
    counts = {"tests": passed + failed + skipped + todo, "suites": 0, "pass": passed, "fail": failed, "cancelled": 0}
    counts |= {"skipped": skipped, "todo": todo, "duration_ms": 95.7}
    return "".join(f"{mark} {name} {count}\n" for name, count in counts.items())


def cargo_totals(passed=0, failed=0, filtered=0):
    return (
        f"\ntest result: {'FAILED' if failed else 'ok'}. {passed} passed; {failed} failed; 0 ignored; 0 measured; "
        f"{filtered} filtered out; finished in 0.00s\n"
    )


def doubts_by(module):
    return lambda observation: module.find(observation, count_tests(observation))


def count_run(output):
    counts = count_tests(observed(output)).counts
    return counts and counts.passed + counts.failed
