"""The doubt for a test runner that found no tests or skipped them all."""

import re
from itertools import islice

from wicked_testing.model.observation import Observation
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Block
from wicked_testing.model.text import one_line
from wicked_testing.verdict.doubts import output_origin
from wicked_testing.verdict.doubts.expectations import expected_text
from wicked_testing.verdict.doubts.runner_summaries import read
from wicked_testing.verdict.doubts.tally import Summary, Tally

KIND = "nothing-tested"

_IN_SECTIONS = ("go", "cargo", "maven")  # one summary for each package, target or module
_NO_TESTS_EXIT_CODE = 5  # of pytest and unittest


def find(observation: Observation) -> list[Doubt]:
    block, tally = observation.block, read(observation.output)
    for runner in dict.fromkeys(summary.runner for summary in tally.summaries if _is_empty(summary)):
        for nth, summary in _empty_invocations(runner, tally, block):
            if _is_meant(summary, observation) or output_origin.only_displays(block, summary.line):
                continue
            offset = output_origin.likeliest(block, runner, summary.line, nth)
            finding = f"ran no test: it printed `{one_line(' '.join(summary.line.strip('= ').split()), 200)}`"
            return [output_origin.doubt(KIND, block, offset, finding, "Correct the path, the filter or the skips")]
    return []


def _is_empty(summary: Summary) -> bool:
    return summary.ran == 0 and not summary.failed


def _empty_invocations(runner: str, tally: Tally, block: Block) -> list[tuple[int, Summary]]:
    summaries = [summary for summary in tally.summaries if summary.runner == runner]
    invocations = _invocations(runner, summaries, tally)
    empty = [(nth, sections[0]) for nth, sections in enumerate(invocations) if all(map(_is_empty, sections))]
    if not empty and runner in ("go", "cargo"):
        # The output may not show where an invocation ends, but each needs a section with tests of its own.
        calls = sum(
            bool(re.match(rf"(?:\w+=\S* +)*{runner} test\b(?!.*(?:--no-run|-list|>))", command))
            for _, command in output_origin.commands(block)
        )
        one_of_several = re.search(r"\belse\b|\|\||\bcase\b", block.code)
        if not one_of_several and sum(not _is_empty(each) for each in summaries) < calls <= len(summaries):
            return [next((nth, each) for nth, each in enumerate(summaries) if _is_empty(each))]
    return empty


def _invocations(runner: str, summaries: list[Summary], tally: Tally) -> list[list[Summary]]:
    if runner not in _IN_SECTIONS:
        return [[summary] for summary in summaries]
    if runner == "cargo" and sum(tally.cargo_sections) == len(summaries):
        rest = iter(summaries)
        return [list(islice(rest, count)) for count in tally.cargo_sections if count]
    invocations: list[list[Summary]] = [[]]
    units: set[str] = set()
    for summary in summaries:
        if summary.unit and summary.unit in units:  # One invocation names a package once.
            invocations.append([])
            units.clear()
        invocations[-1].append(summary)
        units.add(summary.unit)
    return invocations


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
