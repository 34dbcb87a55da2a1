"""From what a step's blocks did to the step's status."""

import re
from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from wicked_testing.model.observation import Observation
from wicked_testing.model.result import BlockResult, CheckResult, Doubt, StepResult, StepStatus
from wicked_testing.model.scenario import Step
from wicked_testing.model.subject import Subject
from wicked_testing.model.text import one_line
from wicked_testing.verdict.doubts import hidden_failure, nothing_tested, reported_failure, runner_summaries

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
            raised += [*(each.doubt for each in hidden), *_output_doubts(report.observation)]
            raised += [check.doubt for check in report.checks if check.doubt]
            if hidden_failure.KIND not in step.allow:
                checks += [_missing(each, report.observation.stderr) for each in hidden if each.missing_command]
    if not reports:
        findings.append(("MANUAL", "nothing to run: it needs an agent or a person"))
    if not has_file:
        raised = [doubt.for_command() for doubt in raised]
    doubts = tuple(doubt for doubt in raised if doubt.kind not in step.allow)
    findings += [(check.status, _summary(check, has_file)) for check in checks if check.status != "PASS"]
    findings += [("INCONCLUSIVE", f"{doubt.kind}: {doubt.detail}") for doubt in doubts]
    vouched = step.number and (step.planned or any(report.ending == "attested" for report in reports))
    awaits_review = bool(vouched) and not findings
    if awaits_review:
        findings.append(("MANUAL", "a model chose how to carry it out, which only a review can make a PASS"))
    status, details = min(findings, key=lambda finding: _WORST_FIRST.index(finding[0]), default=("PASS", ""))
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
        tests=_tests(reports),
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


def _output_doubts(observation: Observation) -> list[Doubt]:
    if not observation.output.size:
        return []
    return [*reported_failure.find(observation), *nothing_tested.find(observation)]


def _tests(reports: Sequence[BlockReport]) -> int | None:
    counts = [
        runner_summaries.tests_run(r.observation.output) for r in reports if r.observation and r.ending != "attested"
    ]
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _summary(check: CheckResult, has_file: bool) -> str:
    said = f"expected {one_line(check.expected)}, found {one_line(check.found)}"
    return f"line {check.line}: {said}" if has_file else said
