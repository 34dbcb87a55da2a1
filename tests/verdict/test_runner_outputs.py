"""What real runners printed, replayed with no runner there: all that is known of such a run is its console."""

import json
from pathlib import Path

import pytest

from observed import observed
from wicked_testing.verdict.doubts import nothing_tested, reported_failure
from wicked_testing.verdict.test_account import count_tests

CORPUS = Path(__file__).with_name("runner-outputs")
CASES = {
    f"{path.parent.name}/{name}": case
    for path in sorted(CORPUS.glob("*/expected.json"))
    for name, case in json.loads(path.read_text()).items()
}
# These print the same whether their tests pass or are skipped. Only the runner's own report can tell, and
# tests/runners holds that it does.
SAME_AS_A_PASS = {"go/all-skipped", "go/reporter-cover-all-skipped", "node/reporter-dot-all-skipped"}


def replay(name):
    case = CASES[name]
    seen = observed((CORPUS / f"{name}.txt").read_bytes().decode(), case["command"], exit_code=case["exit_code"])
    account = count_tests(seen)
    return account, [*reported_failure.find(seen, account), *nothing_tested.find(seen, account)]


@pytest.mark.parametrize("name", sorted(CASES.keys() - SAME_AS_A_PASS))
def test_the_verdict(name):
    should, doubts = CASES[name]["should"], replay(name)[1]
    # Fewer tests than before is for the gate to notice.
    passes = should == "pass" or "tests ran before" in should
    assert (not doubts and not CASES[name]["exit_code"]) == passes, doubts


@pytest.mark.parametrize("name", sorted(CASES.keys() - SAME_AS_A_PASS))
def test_the_counts(name):
    case, account = CASES[name], replay(name)[0]
    wanted = (case["passed"], case["failed"], case["skipped"])
    if "cached" in name:
        assert account.gaps
    elif account.counts:
        assert (account.counts.passed, account.counts.failed, account.counts.skipped) == wanted
    elif name.startswith("go/"):  # Without -v, go does not count the tests that pass.
        assert sum(summary.failed for summary in account.summaries) == case["failed"]
    else:
        assert wanted == (0, 0, 0)
