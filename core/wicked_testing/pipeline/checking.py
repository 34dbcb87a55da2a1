"""Applies a block's checks to what it left behind."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from attrs import evolve

from wicked_testing.model.checks import CheckContext, Outcome
from wicked_testing.model.observation import Observation
from wicked_testing.model.result import CheckResult, Doubt
from wicked_testing.model.scenario import Block, Check, Scenario
from wicked_testing.model.subject import Subject
from wicked_testing.pipeline.file_checks import (
    is_private,
    is_small_image,
    snapshot,
    with_size_and_hash,
    without_content,
)
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.capture import Spool
from wicked_testing.runner.shell import Shell

Keep = Callable[[str, Subject], str]  # given a name and content, returns its path in the evidence


class Checker:
    def __init__(
        self, operators: Operators, root: Path, scenario: Scenario, shell: Shell, files: Spool, reviewed: bool
    ) -> None:
        self._reviewed = reviewed  # A reviewer may need to read a file that code only looks for.
        self._operators, self._root, self._scenario_folder = operators, root, (root / scenario.path).parent
        self._shell, self._files = shell, files
        # A report that the run before wrote a moment ago must not look like this run's.
        subjects = (check.subject for step in scenario.sections for check in step.all_checks)
        self.started_ns = shell.file_time(
            distinct=bool(scenario.suite and scenario.suite.report)
            or any(subject.startswith("file:") for subject in subjects)
        )

    def check(self, block: Block, seen: Observation, streams: Mapping[str, str], keep: Keep) -> tuple[CheckResult, ...]:
        """`streams` has the evidence paths of stdout and stderr, where there was any."""
        exit_code = Subject.of(str(seen.exit_code), "exit_code")
        subjects = {"exit_code": exit_code, "output": seen.output, "stdout": seen.stdout, "stderr": seen.stderr}
        kept: dict[str, tuple[str, ...]] = {name: (streams[name],) if name in streams else () for name in subjects}
        kept["output"] = tuple(streams.values())
        context: CheckContext = CheckContext(
            self._root,
            self._scenario_folder,
            self._shell.directory,
            lambda operator, subject, operands: self._operators.apply(operator, subject, operands, context),
            self._operators.config,
            self.started_ns,
        )
        results = []
        for check in block.checks:
            try:
                if check.subject not in subjects:
                    subjects[check.subject] = self._file(check.subject)
            except (OSError, ValueError) as error:
                results.append(_result(check, Outcome("INCONCLUSIVE", f"to read {check.subject}", str(error)), ()))
                continue
            subject = subjects[check.subject]
            outcome = self._for_evidence(context.apply(check.operator, subject, check.operands), subject)
            if check.subject not in kept and subject.parts and subject.path and not outcome.private:
                kept[check.subject] = (keep(subject.path.name, subject),)
            if outcome.status == "FAIL" and check.subject == "exit_code" and seen.output.size:
                outcome = evolve(outcome, found=f"{outcome.found}\n{seen.output.excerpt()}")
            if outcome.status == "FAIL" and check.origin == "gate":
                outcome = evolve(outcome, status="INCONCLUSIVE")
            attached = (
                keep(name, evolve(Subject.of(text), mode=subject.mode)) for name, text in outcome.attachments.items()
            )
            results.append(_result(check, outcome, (*kept.get(check.subject, ()), *attached)))
        return tuple(results)

    def attach(self, name: str, keep: Keep) -> str:
        """Raises OSError."""
        path = self._shell.directory / name
        if not path.is_file():
            raise FileNotFoundError(f"there is no file {name} to attach")
        subject = snapshot(name, path, self._files)
        if is_private(subject):
            raise PermissionError(f"{name} may hold secrets, and is not kept as evidence")
        return keep(f"attested.{path.name}", subject)

    def _for_evidence(self, outcome: Outcome, subject: Subject) -> Outcome:
        if is_private(subject):
            return without_content(outcome, subject)
        if outcome.needs_content or not (subject.path and subject.parts):
            return outcome
        return evolve(with_size_and_hash(outcome, subject), private=not (self._reviewed or is_small_image(subject)))

    def _file(self, name: str) -> Subject:
        typed = re.sub(r"^~(?=/)", "$HOME", name.removeprefix("file:"))
        variables = self._shell.variables if "$" in typed else {}
        expanded = re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda found: variables.get(found[1] or found[2], found[0]), typed)
        return snapshot(name, self._shell.directory / expanded, self._files)


def _result(check: Check, outcome: Outcome, evidence: tuple[str, ...]) -> CheckResult:
    doubt = None
    if outcome.stale:
        doubt = Doubt.of("stale-report", check.line, outcome.stale, "Delete it in Setup, and have a step write it")
    return CheckResult(
        check.line, check.text, outcome.status, outcome.expected, outcome.found, check.criteria, evidence, doubt
    )
