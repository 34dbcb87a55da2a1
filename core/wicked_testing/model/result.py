"""A judged run, as it is stored in the evidence and shown to users."""

from typing import Literal

from attrs import frozen

from wicked_testing.model.scenario import StepType

Verdict = Literal["PASS", "FAIL", "PARTIAL", "INCONCLUSIVE"]
StepStatus = Literal["PASS", "FAIL", "INCONCLUSIVE", "SKIPPED", "MANUAL"]

RUN_STATUS = {"PASS": "passed", "FAIL": "failed", "PARTIAL": "partial", "INCONCLUSIVE": "inconclusive"}


@frozen
class Doubt:
    kind: str
    detail: str  # names the line, the command and the remedy
    line: int = 0


@frozen
class CheckResult:
    line: int
    text: str
    status: Literal["PASS", "FAIL", "INCONCLUSIVE"]
    expected: str
    found: str
    criteria: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()


@frozen
class BlockResult:
    kind: str
    line: int
    code: str
    exit_code: int | None = None
    duration_ms: int = 0
    stdout: str | None = None  # a path in the run's folder; None when nothing was printed
    stderr: str | None = None
    cut: bool = False


@frozen
class StepResult:
    number: int
    name: str
    type: StepType
    line: int
    status: StepStatus
    exit_code: int | None = None
    duration_ms: int = 0
    details: str = ""
    doubts: tuple[Doubt, ...] = ()
    allowed: tuple[Doubt, ...] = ()  # raised, and lifted by the author
    checks: tuple[CheckResult, ...] = ()
    blocks: tuple[BlockResult, ...] = ()
    tests: int | None = None  # how many tests a test runner said that it ran

    @property
    def label(self) -> str:
        """The stem of the step's files: step-1, setup or cleanup."""
        return f"step-{self.number}" if self.number else self.name.lower()


@frozen
class OpenQuestion:
    id: str
    text: str
    step: int | None
    line: int
    criteria: tuple[str, ...] = ()


@frozen
class RunResult:
    run_id: str
    scenario: str
    scenario_path: str
    verdict: Verdict
    status: str
    reason: str
    unreviewed: int
    evidence_path: str
    started_at: str
    finished_at: str
    duration_ms: int
    steps: tuple[StepResult, ...]
    setup: StepResult | None = None
    cleanup: StepResult | None = None
    questions: tuple[OpenQuestion, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def sections(self) -> tuple[StepResult, ...]:
        return tuple(step for step in (self.setup, *self.steps, self.cleanup) if step)
