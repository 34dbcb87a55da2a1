"""Applies a block's checks to what it left behind."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from attrs import evolve

from wicked_testing.model.checks import CheckContext, Outcome
from wicked_testing.model.observation import Observation
from wicked_testing.model.result import CheckResult
from wicked_testing.model.scenario import Block, Check
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.capture import CHUNK, Recording, Spool
from wicked_testing.runner.shell import Shell

FILE_LIMIT = 500 << 20

Keep = Callable[[str, Subject], str]  # given a name and content, returns its path in the evidence


def snapshot(name: str, path: Path, spool: Spool) -> Subject:
    """The file as it is now, so that the evidence holds what was checked."""
    if not path.is_file():
        return Subject(name, exists=path.exists(), cut=path.exists(), path=path)
    recording = Recording(name, spool, FILE_LIMIT)
    with path.open("rb") as file:
        while not recording.cut and (chunk := file.read(CHUNK)):
            recording.add(chunk)
    return evolve(recording.subject(), path=path)


class Checker:
    def __init__(self, operators: Operators, root: Path, scenario_folder: Path, shell: Shell, files: Spool) -> None:
        self._operators, self._root, self._scenario_folder = operators, root, scenario_folder
        self._shell, self._files = shell, files

    def check(self, block: Block, seen: Observation, streams: Mapping[str, str], keep: Keep) -> tuple[CheckResult, ...]:
        """`streams` has the evidence paths of stdout and stderr, where there was any."""
        subjects = {
            "exit_code": (Subject.of(str(seen.exit_code), "exit_code"), ()),
            "output": (seen.output, tuple(streams.values())),
            "stdout": (seen.stdout, tuple(path for name, path in streams.items() if name == "stdout")),
            "stderr": (seen.stderr, tuple(path for name, path in streams.items() if name == "stderr")),
        }
        context: CheckContext = CheckContext(
            self._root,
            self._scenario_folder,
            self._shell.directory,
            lambda operator, subject, operands: self._operators.apply(operator, subject, operands, context),
        )
        results = []
        for check in block.checks:
            try:
                if check.subject not in subjects:
                    subjects[check.subject] = self._file(check.subject, keep)
            except (OSError, ValueError) as error:
                results.append(_result(check, Outcome("INCONCLUSIVE", f"to read {check.subject}", str(error)), ()))
                continue
            subject, evidence = subjects[check.subject]
            outcome = context.apply(check.operator, subject, check.operands)
            if outcome.status == "FAIL" and check.subject == "exit_code" and seen.output.size:
                outcome = evolve(outcome, found=f"{outcome.found}\n{seen.output.excerpt()}")
            if outcome.status == "FAIL" and check.origin == "gate":
                outcome = evolve(outcome, status="INCONCLUSIVE")
            attached = (keep(name, Subject.of(text)) for name, text in outcome.attachments.items())
            results.append(_result(check, outcome, (*evidence, *attached)))
        return tuple(results)

    def attach(self, name: str, keep: Keep) -> str:
        """Raises OSError."""
        path = self._shell.directory / name
        if not path.is_file():
            raise FileNotFoundError(f"there is no file {name} to attach")
        return keep(f"attested.{path.name}", snapshot(name, path, self._files))

    def _file(self, name: str, keep: Keep) -> tuple[Subject, tuple[str, ...]]:
        typed = re.sub(r"^~(?=/)", "$HOME", name.removeprefix("file:"))
        variables = self._shell.variables if "$" in typed else {}
        expanded = re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda found: variables.get(found[1] or found[2], found[0]), typed)
        path = self._shell.directory / expanded
        subject = snapshot(name, path, self._files)
        return subject, (keep(path.name, subject),) if subject.parts else ()


def _result(check: Check, outcome: Outcome, evidence: tuple[str, ...]) -> CheckResult:
    return CheckResult(
        check.line, check.text, outcome.status, outcome.expected, outcome.found, check.criteria, evidence
    )
