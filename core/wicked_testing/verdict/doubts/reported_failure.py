"""The doubt for a block that exits 0 while its output tells of a failure."""

import re
from collections.abc import Sequence

from wicked_testing.model.console import Failure, Summary
from wicked_testing.model.observation import Observation
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Block, Check
from wicked_testing.model.text import one_line
from wicked_testing.verdict.doubts import intent, output_origin
from wicked_testing.verdict.doubts.expectations import expected_text, expects_failure, reads_as_failure
from wicked_testing.verdict.doubts.shell_commands import is_checker
from wicked_testing.verdict.test_account import Account

KIND = "reported-failure"

_MOST_TELLING = ("summary", "crash", "build", "line", "test", "stack")
_OF_A_RUN = ("test", "stack")  # what a failing run prints on the way to its summary


def find(observation: Observation, account: Account) -> list[Doubt]:
    if observation.exit_code != 0:
        return []
    block = observation.block
    if not account.failures:
        return []
    failures = _unexplained(_unexpected(_standing(account, block), account, block.checks), observation)
    if not failures:
        return []
    failure = min(failures, key=lambda each: _MOST_TELLING.index(each.kind))
    printed = failure.kind != "summary" or all(each.printed for each in account.counted if each.line == failure.line)
    if printed and output_origin.only_displays(block, " ".join(each.line for each in failures)):
        return []
    nth = sum(summary.runner == failure.runner for summary in account.summaries[: failure.summary])
    offset = output_origin.likeliest(block, failure.runner, failure.line, nth)
    finding = f"{'printed' if printed else 'reported'} `{one_line(failure.line, 200)}`, yet the block exited 0"
    remedy = "Fix the failure and let it reach the exit code, expect it in a check"
    return [output_origin.doubt(KIND, block, offset, finding, remedy)]


def _unexplained(failures: list[Failure], observation: Observation) -> list[Failure]:
    """Without what a command printed as it failed on demand, or because its reader had left."""
    failures = [each for each in failures if not intent.BROKEN_PIPE.search(each.text or each.line)]
    demanded = intent.demanded_failures(observation) if failures else []
    runs = {each.summary for each in failures if each.kind == "summary"}
    explained = len(runs) <= sum(map(is_checker, demanded)) if runs else bool(demanded)
    if not explained and all(each.kind == "crash" for each in failures):
        explained = bool(failures) and intent.has_failed_try(observation)
    return (
        [each for each in failures if each.kind == "line" and each.line in observation.block.code]
        if explained
        else failures
    )


def _standing(account: Account, block: Block) -> list[Failure]:
    """The failures that no later success explains."""
    summaries = account.summaries
    retried = retried_runs(summaries, block)
    all_passed = bool(summaries) and all(not each.is_bad or index in retried for index, each in enumerate(summaries))
    return [
        failure
        for failure in account.failures
        if not (failure.summary in retried and failure.kind in ("summary", *_OF_A_RUN))
        # Passing tests of error handling print the errors that they provoke.
        and not (failure.kind == "stack" and all_passed)
        and not (failure.kind == "line" and all_passed and _is_logged_by_a_test(failure, account, block))
    ]


def _is_logged_by_a_test(failure: Failure, account: Account, block: Block) -> bool:
    """Clean totals outrank a line that came before them, and any line of a block that runs only the runner."""
    if not account.some_passed or "FAIL" in block.code:
        return False
    last = account.summaries[-1]
    if failure.summary < len(account.summaries) and account.summaries[failure.summary].printed:
        return True
    return output_origin.only_calls(block, last.runner)


def retried_runs(summaries: Sequence[Summary], block: Block) -> set[int]:
    """The failed runs that the block ran again until they passed."""
    code = "\n".join(command for _, command in output_origin.commands(block))
    only_failed = re.search(r"--(?:lf|last-failed|onlyFailures|only-failures)\b", code)
    again = r"(?m)^[ \t]*(\S.{0,200}?) *\|\| *\1 *(?:$|\|\|)|^[ \t]*until\b|(?:&&|\bthen)\s+break\b|^[ \t]*retry\b"
    if not only_failed and not re.search(again, block.code):
        return set()
    retried: set[int] = set()
    # The next clean totals of each package. "" stands for runners that give theirs in one piece.
    clean: dict[str, Summary] = {}
    for index, summary in reversed(list(enumerate(summaries))):
        if not summary.is_bad:
            clean[""] = clean[summary.unit] = summary
        elif (passed := clean.get(summary.unit)) and (passed.runner, passed.unit) == (summary.runner, summary.unit):
            enough = only_failed and (passed.ran or 0) >= summary.failed
            if (enough or passed.ran == summary.ran != 0) and _passed_again(summary, passed):
                retried.add(index)
    return retried


def _passed_again(failed: Summary, later: Summary) -> bool:
    """Where the tests are named, as many of other names are no retry."""
    passed = {test.name for test in later.tests if test.outcome in ("passed", "passed-on-retry")}
    return not later.tests or all(test.name in passed for test in failed.tests if test.outcome == "failed")


def _unexpected(failures: list[Failure], account: Account, checks: Sequence[Check]) -> list[Failure]:
    wanting = [check for check in checks if expects_failure(check)]
    expected = {failure for failure in failures if any(_expects(check, failure) for check in wanting)}
    # One failing test is told several times over, and a check need quote only one telling.
    totals = any(failure.kind == "summary" for failure in expected)
    tests = sum(failure.kind == "test" for failure in expected)
    quoted = {failure.summary for failure in expected if failure.kind in _OF_A_RUN}
    runs = {
        index
        for index, summary in enumerate(account.summaries)
        if index in quoted and 0 < summary.failed + summary.broken <= max(tests, 1)
    }
    return [
        failure
        for failure in failures
        if failure not in expected
        and not (failure.kind in _OF_A_RUN and (totals or runs))
        and not (failure.kind == "summary" and failure.summary in runs)
    ]


def _expects(check: Check, failure: Failure) -> bool:
    text = expected_text(check)
    if check.operator == "MATCHES" and _matches(check.operands[0].text, failure.text):
        return True
    said = " ".join(failure.text.split())
    for line in filter(reads_as_failure, text.split("\n")):
        wanted = " ".join(line.split())
        if re.search(rf"(?<!\d){re.escape(wanted)}", said):
            return True
    if failure.kind in ("summary", "test"):
        return bool(re.fullmatch(r"(?i)\W*(?:tests? )?fail(?:ed|ing|ures?)?\W*", text))
    return False


def _matches(pattern: str, text: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, regex.MULTILINE, timeout=1))
    except (regex.error, TimeoutError):
        return False
