"""A judged run, as it is stored in the evidence and shown to users."""

from typing import Literal

from attrs import evolve, frozen

from wicked_testing.model.review import Isolation, ReviewAnswer
from wicked_testing.model.scenario import StepType
from wicked_testing.model.tests import TestCounts, TestResult
from wicked_testing.model.verdicts import Verdict

StepStatus = Literal["PASS", "FAIL", "INCONCLUSIVE", "SKIPPED", "MANUAL"]
Seal = Literal["holds", "broken", "unverifiable"]


@frozen
class Doubt:
    """A reason why an exit code of 0 may prove nothing."""

    kind: str
    detail: str  # the line, the finding and the remedy in one text
    line: int = 0
    finding: str = ""
    remedy: str = ""

    @classmethod
    def of(cls, kind: str, line: int, finding: str, remedy: str) -> "Doubt":
        detail = f"line {line}: {finding}. {remedy}. If it is meant, add `**Allow**: {kind}` to the step."
        return cls(kind, detail, line, finding, remedy)

    def for_command(self) -> "Doubt":
        """A suite or a capture has no file in which to look a line up, or to add one."""
        return evolve(self, detail=f"{self.finding}. {self.remedy}. If it is meant, add `--allow {self.kind}`.")


@frozen
class CheckResult:
    """One check of a step, with what was expected and what was found."""

    line: int
    text: str
    status: Literal["PASS", "FAIL", "INCONCLUSIVE"]
    expected: str
    found: str
    criteria: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    doubt: Doubt | None = None


@frozen
class BlockResult:
    """One block of code of a step, as it was run."""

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
    """One step of a run, or its Setup or Cleanup."""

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
    counts: TestCounts | None = None
    retried: int = 0  # tests that passed only on a retry
    attested: tuple[str, ...] = ()  # evidence that an agent supplied and code did not capture
    awaits_review: bool = False  # an agent carried it out, and only a review can make it PASS

    @property
    def label(self) -> str:
        """The stem of the step's files: step-1, setup or cleanup."""
        return f"step-{self.number}" if self.number else self.name.lower()


@frozen
class OpenQuestion:
    """An expectation or criterion of a run that only a reviewer can decide."""

    id: str
    text: str
    step: int | None
    line: int
    criteria: tuple[str, ...] = ()


@frozen
class CriterionResult:
    """One acceptance criterion, and whether the run proves it."""

    id: str
    text: str
    status: Literal["PASS", "FAIL", "INCONCLUSIVE", "UNPROVEN"] = "UNPROVEN"
    evidence: tuple[str, ...] = ()


@frozen(kw_only=True)
class RunResult:
    """One run of a scenario or suite, with its verdict."""

    run_id: str
    scenario: str
    scenario_path: str
    verdict: Verdict = "INCONCLUSIVE"
    status: str = "running"
    reason: str = ""
    tests: TestCounts | None = None  # None when no test was recognised
    failed_tests: tuple[TestResult, ...] = ()  # the first few; tests.jsonl has every test
    unreviewed: int = 0
    evidence_path: str
    started_at: str
    finished_at: str = ""
    duration_ms: int
    steps: tuple[StepResult, ...]
    setup: StepResult | None = None
    cleanup: StepResult | None = None
    questions: tuple[OpenQuestion, ...] = ()
    answers: tuple[ReviewAnswer, ...] = ()
    criteria: tuple[CriterionResult, ...] = ()
    notes: tuple[str, ...] = ()
    accepted: bool = False  # made by `accept`, which wants every question answered
    reviewer: str = "wicked-testing"
    isolation: Isolation = "none"

    @property
    def sections(self) -> tuple[StepResult, ...]:
        return tuple(step for step in (self.setup, *self.steps, self.cleanup) if step)

    @property
    def open_questions(self) -> tuple[OpenQuestion, ...]:
        settled = {answer.id for answer in self.answers if answer.verdict != "INCONCLUSIVE"}
        return tuple(question for question in self.questions if question.id not in settled)


@frozen(kw_only=True)
class AuditedRun(RunResult):
    """A recorded run, checked against its seal just now. Never stored: evidence cannot vouch for itself."""

    seal: Seal
    seal_notes: tuple[str, ...] = ()  # what is broken, or why it cannot be verified
    stale: bool = False  # under `report`: the source has changed since
    pruned: bool = False  # under `report`, as are the next two
    removed: bool = False  # its scenario or suite is gone
    rejected: bool = False  # by a reviewer: this run, or an earlier one whose FAIL still stands
    listed_tests: tuple[TestResult, ...] = ()  # under `report --tests`, when the seal holds
