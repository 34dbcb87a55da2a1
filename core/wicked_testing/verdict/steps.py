"""From what a step's blocks did to the step's status."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from attrs import frozen

from wicked_testing.model.observation import Observation
from wicked_testing.model.result import BlockResult, CheckResult, Doubt, StepResult, StepStatus
from wicked_testing.model.scenario import Step
from wicked_testing.model.subject import Subject
from wicked_testing.model.tests import TestCounts, TestResult
from wicked_testing.model.text import one_line
from wicked_testing.verdict.doubts import hidden_failure, nothing_tested, reported_failure
from wicked_testing.verdict.test_account import Account, count_tests

_WORST_FIRST: tuple[StepStatus, ...] = ("FAIL", "INCONCLUSIVE", "MANUAL", "SKIPPED", "PASS")
_SKIP = re.compile(r"\nSKIP:([^\n]{0,200})")


@frozen
class BlockReport:
    """`why` explains any ending but finished."""

    result: BlockResult
    ending: Literal["finished", "timed-out", "interrupted", "unparsed", "skipped", "manual", "attested", "unattended"]
    why: str = ""
    observation: Observation | None = None
    checks: tuple[CheckResult, ...] = ()
    attested: tuple[str, ...] = ()

    @cached_property
    def account(self) -> Account | None:
        return count_tests(self.observation) if self.observation else None

    @property
    def captured(self) -> Account | None:
        """Of output that code captured. An agent's own account counts no tests."""
        return None if self.ending == "attested" else self.account


def skip_reason(observation: Observation) -> str | None:
    if observation.exit_code:
        return None
    tail = "\n"
    for chunk in observation.output.chunks():
        if found := _SKIP.search(tail + chunk):
            return f"SKIP:{found[1]}"
        tail = (tail + chunk)[-5:]
    return None


def judge_step(step: Step, reports: Sequence[BlockReport], label: str, has_file: bool = True) -> StepResult:
    """Without a file, as for a suite, messages name no line."""
    findings: list[tuple[StepStatus, str]] = []
    checks: list[CheckResult] = []
    raised: list[Doubt] = []
    for report in reports:
        own = _own_checks(report)
        checks += [*own, *report.checks]
        if report.ending in ("skipped", "manual", "interrupted", "unattended"):
            statuses: dict[str, StepStatus] = {"skipped": "SKIPPED", "manual": "MANUAL"}
            findings.append((statuses.get(report.ending, "INCONCLUSIVE"), report.why))
        elif report.observation and all(check.status == "PASS" for check in (*own, *report.checks)):
            hidden = hidden_failure.find(report.observation)
            raised += [*(each.doubt for each in hidden), *_output_doubts(report)]
            raised += [check.doubt for check in report.checks if check.doubt]
            if hidden_failure.KIND not in step.allow:
                checks += [_missing(each, report.observation.stderr) for each in hidden if each.missing_command]
    if not reports:
        findings.append(("MANUAL", "nothing to run: it needs an agent or a person"))
    if not has_file:
        raised = [doubt.for_command() for doubt in raised]
    doubts = tuple(doubt for doubt in raised if doubt.kind not in step.allow)
    # The tests that failed say more than the exit code does.
    named = [_failed_tests(report) for report in reports if any(c.status == "FAIL" for c in _own_checks(report))]
    findings += [("FAIL", said) for said in named if said]
    findings += [(check.status, _summary(check, has_file)) for check in checks if check.status != "PASS"]
    findings += [("INCONCLUSIVE", f"{doubt.kind}: {doubt.detail}") for doubt in doubts]
    vouched = step.number and (step.planned or any(report.ending == "attested" for report in reports))
    awaits_review = bool(vouched) and not findings
    if awaits_review:
        findings.append(("MANUAL", "a model chose how to carry it out, which only a review can make a PASS"))
    status, details = min(findings, key=lambda finding: _WORST_FIRST.index(finding[0]), default=("PASS", ""))
    known = [report.captured.counts for report in reports if report.captured and report.captured.counts]
    counts = sum(known, TestCounts()) if known else None
    blocks = tuple(report.result for report in reports)
    exits = [block.exit_code for block in blocks if block.exit_code is not None]
    return StepResult(
        *(step.number, label, step.type, step.line, status),
        checks=tuple(checks),
        blocks=blocks,
        exit_code=next(filter(None, exits), 0) if exits else None,
        duration_ms=sum(block.duration_ms for block in blocks),
        details=details or ("the output was cut at the size limit" if any(block.cut for block in blocks) else ""),
        doubts=doubts,
        allowed=tuple(doubt for doubt in raised if doubt.kind in step.allow),
        tests=counts.passed + counts.failed if counts else None,
        counts=counts,
        retried=sum(map(_retried, reports)),
        attested=tuple(path for report in reports for path in report.attested),
        awaits_review=awaits_review,
    )


def _own_checks(report: BlockReport) -> list[CheckResult]:
    """What every block must do, whatever its Expect lines say."""
    seen, line = report.observation, report.result.line
    if report.ending == "unparsed":
        return [CheckResult(line, "the block is valid bash", "FAIL", "code that bash can parse", report.why)]
    if report.ending == "timed-out" and seen:
        return [CheckResult(line, "the block ends in time", "FAIL", "the block to end", _with_output(report.why, seen))]
    if report.ending != "finished" or not seen:
        return []
    stated = [check for check in seen.block.checks if check.subject == "exit_code"]
    # "A non-zero exit" is not met by a command that does not exist.
    unmeant = seen.exit_code == 127 and not any("127" in operand.text for c in stated for operand in c.operands)
    if stated and not unmeant:
        return []
    expected = "every command to exist" if stated else "exit code 0"
    if seen.exit_code:
        return [CheckResult(line, expected, "FAIL", expected, _with_output(f"exit code {seen.exit_code}", seen))]
    return [CheckResult(line, expected, "PASS", expected, expected)]


def _with_output(text: str, seen: Observation) -> str:
    return f"{text}\n{seen.output.excerpt(1200)}".strip()


def _missing(hidden: hidden_failure.Hidden, stderr: Subject) -> CheckResult:
    found = f"`{hidden.missing_command}` was not found\n{stderr.excerpt()}"
    return CheckResult(hidden.doubt.line, "every command exists", "FAIL", "every command to exist", found.strip())


def _output_doubts(report: BlockReport) -> list[Doubt]:
    assert report.observation and report.account
    return [
        *reported_failure.find(report.observation, report.account),
        *nothing_tested.find(report.observation, report.account),
    ]


def list_tests(reports: Sequence[BlockReport]) -> list[TestResult]:
    return [test for report in reports if report.captured for test in report.captured.tests]


def _retried(report: BlockReport) -> int:
    """By the runner itself, or by the block, which ran it again."""
    if not (report.captured and report.observation):
        return 0
    summaries = report.captured.summaries
    again = reported_failure.retried_runs(summaries, report.observation.block) if len(summaries) > 1 else ()
    return sum(each.retried for each in report.captured.counted) + sum(summaries[index].failed for index in again)


def _failed_tests(report: BlockReport) -> str:
    failed = [test for test in list_tests([report]) if test.outcome == "failed"]
    if not failed:
        return ""
    first = ": ".join(filter(None, [failed[0].name, failed[0].gist]))
    return f"{first} (and {len(failed) - 1} more)" if failed[1:] else first


def _summary(check: CheckResult, has_file: bool) -> str:
    said = f"expected {one_line(check.expected)}, found {one_line(check.found)}"
    return f"line {check.line}: {said}" if has_file else said
