"""One run of a suite or scenario in a temporary work tree. It is no run of the history."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from attrs import asdict, evolve

from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.stored import mask_fields
from wicked_testing.model.lines import LineReport, LineWatch
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import TestCounts, TestFilter, TestResult
from wicked_testing.model.text import one_line
from wicked_testing.model.verdicts import Verdict
from wicked_testing.pipeline.execution import Execution
from wicked_testing.pipeline.known_secrets import with_scenario
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.test_recording import TestRecording
from wicked_testing.pipeline.work_tree import WorkTree
from wicked_testing.pipeline.workplace import Workplace
from wicked_testing.plugins.operators import Operators
from wicked_testing.verdict.rules import conclude, judge_steps

_OUTPUT_READ = 1 << 18
IMPORT_ERROR, COMPILE_ERROR = "an import error", "a compile error"
_NOT_LOADED = {
    IMPORT_ERROR: r"\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND|LoadError)\b"
    r"|Cannot find (?:module|package)|does not provide an export named|Failed to (?:load|resolve) (?:url|import)",
    COMPILE_ERROR: r"could not compile|\[(?:build|setup) failed\]|\berror TS\d+|COMPILATION ERROR|\bSyntaxError\b",
}
_NOT_THERE = r"Missing script|No rule to make target|can't open file|(?:command|: \d+: .*|Command \S+) not found"


class Stopped(Exception):
    """An interrupt. What did not finish is not kept."""


class Trial(NamedTuple):
    """What one run in a work tree showed."""

    verdict: Verdict
    reason: str
    tests: list[TestResult]
    counts: TestCounts | None
    doubts: list[Doubt]
    exit_codes: list[int]
    output: str  # the end of it
    interrupted: bool
    elsewhere: tuple[str, ...]  # the project's code that it loaded from outside the tree
    lines: LineReport | None
    timed_out: bool

    @property
    def failed_tests(self) -> list[TestResult]:
        return [test for test in self.tests if test.outcome == "failed" and not test.broken]

    @property
    def passed(self) -> bool:
        """Open questions do not matter here."""
        return self.verdict not in ("FAIL", "INCONCLUSIVE")

    @property
    def ran(self) -> int:
        return self.counts.passed + self.counts.failed if self.counts else 0

    @property
    def names_every_test(self) -> bool:
        return bool(self.counts) and TestCounts.of(self.tests) == self.counts

    @property
    def load_error(self) -> str | None:
        """Which kind of error kept tests from being loaded. That is no failure of a test."""
        broken = [test for test in self.tests if test.broken]
        if not broken and (self.ran or self.verdict == "PASS"):
            return None
        text = "\n".join([*(test.message for test in broken), self.output])
        return name_load_error(text) or ("an error" if broken else None)

    @property
    def first_error(self) -> str:
        """The copy's output is not kept, so a message must carry the line that matters."""
        said = [test.gist for test in self.tests if test.broken and test.message]
        said += re.findall(r"(?im)^.*(?:error\b[:\[ ]|not found|no such|cannot|missing|undefined).*", self.output)
        return one_line([*said, self.reason][0], 300)

    @property
    def lacks_a_script(self) -> bool:
        return (
            self.verdict != "PASS"
            and not self.ran
            and (127 in self.exit_codes or bool(re.search(_NOT_THERE, self.output)))
        )


def name_load_error(text: str) -> str | None:
    """IMPORT_ERROR or COMPILE_ERROR, when the text tells of one."""
    return next((kind for kind, pattern in _NOT_LOADED.items() if re.search(pattern, text)), None)


def run_trial(
    session: Session,
    tree: WorkTree,
    scenario: Scenario,
    evidence: EvidenceFolder,
    only: TestFilter | None = None,
    config: Mapping[str, Any] | None = None,
    watch: LineWatch | None = None,
    stop_at_failure: bool = False,
) -> Trial:
    """What it printed is kept in `evidence`, masked."""
    operators = Operators(session.ledger.registry, config or session.ledger.config)
    in_tree = evolve(scenario, env={**tree.env, **scenario.env})
    recording = TestRecording(in_tree, tree.root, only, watch, stop_at_failure)
    execution = Execution(in_tree, tree.root, operators, evidence, Progress())
    executed = execution.run(Workplace(in_tree, tree.root, session.interrupts, recording))
    sections = [
        mask_fields(step, evidence.secrets) for step in (executed.setup, *executed.steps, executed.cleanup) if step
    ]
    for step in sections:
        evidence.write_json(f"{step.label}.json", asdict(step))
    worst = conclude([*executed.findings, *judge_steps(executed.setup, executed.steps)], executed.steps, 0)
    counts = [step.counts for step in executed.steps if step.counts]
    streams = [name for step in sections for block in step.blocks for name in (block.stdout, block.stderr) if name]
    return Trial(
        worst.verdict,
        evidence.secrets.mask(worst.reason),
        executed.tests,
        sum(counts, TestCounts()) if counts else None,
        [doubt for step in sections for doubt in step.doubts],
        [step.exit_code for step in sections if step.exit_code is not None],
        "\n".join(_end_of(evidence.path / name) for name in streams),
        executed.interrupted,
        executed.elsewhere,
        executed.lines,
        executed.timed_out,
    )


def try_in_tree(
    session: Session, tree: WorkTree, scenario: Scenario, only: TestFilter | None = None, **options: Any
) -> Trial:
    """As `run_trial`, but its output is not kept. Raises Stopped at an interrupt."""
    with TemporaryDirectory(dir=tree.scratch) as folder:
        evidence = EvidenceFolder(Path(folder), with_scenario(session.secrets, scenario))
        trial = run_trial(session, tree, scenario, evidence, only, **options)
    if trial.interrupted:
        raise Stopped
    return trial


def _end_of(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _OUTPUT_READ))
        return re.sub(r"\x1b\[[\d;]*m", "", file.read().decode(errors="replace"))
