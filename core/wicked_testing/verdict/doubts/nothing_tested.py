"""The doubt for a block whose tests did not run, did not finish or compared nothing."""

import re

from wicked_testing.model.console import UNFINISHED, Gap, Summary
from wicked_testing.model.observation import Observation
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Block
from wicked_testing.model.text import one_line
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.shell_syntax.plain import has_jobs
from wicked_testing.verdict.doubts import output_origin
from wicked_testing.verdict.doubts.empty_loops import find_empty_loop
from wicked_testing.verdict.doubts.expectations import expected_text
from wicked_testing.verdict.test_account import Account

KIND = "nothing-tested"

_NO_TESTS_EXIT_CODE = 5  # of pytest and unittest
_NEARLY_SILENT = 4096  # bytes
_REMEDY = "Correct the path, the filter or the skips"


def find(observation: Observation, account: Account) -> list[Doubt]:
    doubt = (
        _from_gaps(observation, account)
        or _from_summaries(observation, account)
        or _from_silence(observation, account)
        or _from_empty_loop(observation)
    )
    return [doubt] if doubt else []


def _from_gaps(observation: Observation, account: Account) -> Doubt | None:
    block = observation.block
    for gap in account.gaps:
        if not _is_excused(gap, observation, account):
            finding = f"{gap.finding}: it printed `{one_line(gap.line, 200)}`" if gap.line else gap.finding
            return output_origin.doubt(
                KIND, block, output_origin.likeliest(block, gap.runner, gap.line), finding, gap.remedy
            )
    return None


def _is_excused(gap: Gap, observation: Observation, account: Account) -> bool:
    block = observation.block
    if gap.excused_by_tests and account.some_passed:
        return True
    if gap.finding == UNFINISHED:
        # It was meant to be stopped or to go on, or a filter may have dropped its totals.
        stopped = observation.exit_code or has_jobs(block.code) or re.search(r"\btimeout\b", block.code)
        if stopped or (gap.line and re.search(r"\| *(?:head|[efz]?grep|rg|sed|awk|cut)\b", block.code)):
            return True
    if not gap.line:
        return False
    quoted = any(len(text) > 5 and text in gap.line for text in map(expected_text, block.checks))
    return quoted or output_origin.only_displays(block, gap.line)


def _from_summaries(observation: Observation, account: Account) -> Doubt | None:
    block = observation.block
    for runner in dict.fromkeys(summary.runner for summary in account.counted if summary.is_empty):
        # One package of a monorepo may have no tests, as it may in Go and cargo.
        named = len(output_origin.calls(block, runner))
        if account.some_passed and len(account.packages) > 1 and named < 2:
            continue
        for nth, summary in _empty_starts(runner, account, block):
            if _is_meant(summary, observation) or (
                summary.printed and output_origin.only_displays(block, summary.line)
            ):
                continue
            said = one_line(" ".join(summary.line.strip("= ").split()), 200)
            finding = (
                f"ran no test: it printed `{said}`" if summary.printed else f"passed no test: its report has {said}"
            )
            return output_origin.doubt(
                KIND, block, output_origin.likeliest(block, runner, summary.line, nth), finding, _REMEDY
            )
    return None


def _from_silence(observation: Observation, account: Account) -> Doubt | None:
    if observation.output.size > _NEARLY_SILENT or account.counted or "test" not in observation.block.code:
        return None
    for offset, command in output_origin.commands(observation.block):
        finding = installed_runners().silent_failure(command, observation.output.text())
        if finding and not command.startswith("test "):
            return output_origin.doubt(KIND, observation.block, offset, finding, "Correct the name")
    return None


def _from_empty_loop(observation: Observation) -> Doubt | None:
    block, loop = observation.block, find_empty_loop(observation)
    if not loop:
        return None
    finding = f"`{one_line(loop.text)}` had nothing to go through, so its checks never ran"
    return Doubt.of(KIND, block.line + block.code.count("\n", 0, loop.start), finding, "Correct its list")


def _empty_starts(runner: str, account: Account, block: Block) -> list[tuple[int, Summary]]:
    summaries = [summary for summary in account.counted if summary.runner == runner]
    starts: dict[object, list[Summary]] = {}
    for index, summary in enumerate(summaries):
        starts.setdefault(("alone", index) if summary.start is None else summary.start, []).append(summary)
    empty = [(nth, each[0]) for nth, each in enumerate(starts.values()) if all(part.is_empty for part in each)]
    if not empty and summaries[0].start is not None:
        # The output may not show where one start ends, but each needs a section with tests of its own.
        calls = sum(
            bool(re.match(rf"(?:\w+=\S* +)*{runner} test\b(?!.*(?:--no-run|-list|>))", command))
            for _, command in output_origin.commands(block)
        )
        one_of_several = re.search(r"\belse\b|\|\||\bcase\b", block.code)
        if not one_of_several and sum(not each.is_empty for each in summaries) < calls <= len(summaries):
            return [next((nth, each) for nth, each in enumerate(summaries) if each.is_empty)]
    return empty


def _is_meant(summary: Summary, observation: Observation) -> bool:
    """Whether the step says in so many words that no test is to run."""
    code, checks = observation.block.code, observation.block.checks
    if summary.listed:
        # Listing tests is a step on the way, or has checks of its own. Alone, it is a way to run none.
        leads_on = checks or observation.questions or observation.later_code.strip()
        return bool(leads_on and re.search(r"--(?:co|collect-?only)\b", code))
    if summary.runner == "maven" and re.search(r"-D(?:skipTests|maven\.test\.skip)", code):
        return not re.search(r"\s(?:test|verify)(?:\s|$)", code)  # a build, not a test run
    if observation.exit_code == _NO_TESTS_EXIT_CODE and any(
        (check.subject, check.operator) == ("exit_code", "EQUALS") for check in checks
    ):
        return True
    says_none = r"(?i)\bno tests?\b|\b0 (?:tests|examples|passing|passed)\b|\btests 0\b"
    return any(re.search(says_none, text) and text in summary.line for text in map(expected_text, checks))
