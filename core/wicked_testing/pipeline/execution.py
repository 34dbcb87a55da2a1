"""Carries out a scenario's steps in one shell and keeps what they leave."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from shlex import quote

from attrs import define, evolve, field

from wicked_testing import verbose
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.test_results import mask_tests
from wicked_testing.model.lines import LineReport
from wicked_testing.model.observation import Observation
from wicked_testing.model.result import BlockResult, CheckResult, StepResult
from wicked_testing.model.scenario import Block, Scenario, Step
from wicked_testing.model.subject import Subject
from wicked_testing.model.tests import TestResult
from wicked_testing.model.text import one_line
from wicked_testing.pipeline.agent_steps import StepAgent, build_task
from wicked_testing.pipeline.checking import Checker
from wicked_testing.pipeline.known_secrets import find_env_files
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.workplace import Workplace
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.capture import Spool
from wicked_testing.runner.syntax import syntax_problem
from wicked_testing.verdict.rules import VerdictLimit
from wicked_testing.verdict.steps import BlockReport, judge_step, list_tests, skip_reason

_INTERPRETERS = {"python": "python3", "javascript": "node"}
_LATER_CODE = 1 << 16


@define
class Executed:
    """What a scenario's steps left, before the run is judged."""

    setup: StepResult | None = None
    steps: list[StepResult] = field(factory=list)
    cleanup: StepResult | None = None
    findings: list[VerdictLimit] = field(factory=list)
    notes: list[str] = field(factory=list)
    interrupted: bool = False
    kept: tuple[str, ...] = ()  # the captured and attested files
    tests: list[TestResult] = field(factory=list)  # masked
    elsewhere: tuple[str, ...] = ()  # the project's code that was loaded from another place
    lines: LineReport | None = None  # None when none were watched
    timed_out: bool = False


def _as_written(block: Block) -> Block:
    """Without a plan's checks, which must not excuse anything."""
    own = tuple(check for check in block.checks if check.origin == "scenario")
    return block if own == block.checks else evolve(block, checks=own)


class Execution:
    """One run of a scenario's steps."""

    def __init__(
        self,
        scenario: Scenario,
        root: Path,
        operators: Operators,
        evidence: EvidenceFolder,
        progress: Progress,
        agent: StepAgent | None = None,
        reviewed: bool = False,
    ) -> None:
        self._tests: list[TestResult] = []
        self._timed_out = False
        self._reviewed = reviewed
        self._scenario, self._root, self._operators = scenario, root, operators
        self._evidence, self._progress = evidence, progress
        self._agent = agent
        self._kept: dict[str, Subject] = {}
        self._code = scenario.code
        self._code_done = 0
        self._at_line_start = True

    def run(self, place: Workplace) -> Executed:
        """The workplace is closed afterwards."""
        shell, self._recording = place.shell, place.recording
        with place, closing(Spool()) as files:
            self._shell, shell.on_variable = shell, self._evidence.secrets.note
            if self._progress.is_live:
                shell.listen(self._show_last_line)
            self._checker = Checker(self._operators, self._root, self._scenario, shell, files, self._reviewed)
            executed = self._sections(lambda: place.interrupts.count > 0)
            shell.stop()
            executed.lines = self._recording.collect_lines(self._checker.started_ns)
            if shell.background_output.size:
                self._keep("background", "log", shell.background_output)
            # Only now is every secret known, also one that was printed before it was exported.
            for path in {*find_env_files(self._root), *find_env_files(shell.directory)}:
                self._evidence.secrets.note_env_file(path)
            self._evidence.write_subjects(self._kept)
        return evolve(
            executed,
            kept=tuple(self._kept),
            timed_out=self._timed_out,
            tests=mask_tests(self._tests, self._evidence.secrets),
            elsewhere=tuple(self._recording.elsewhere),
        )

    def _show_last_line(self, data: bytes) -> None:
        """Only a whole line, since part of a secret could not be masked."""
        lines = Subject.of(data[-4096:].decode(errors="replace")).text().split("\n")
        whole = [line for line in lines[0 if self._at_line_start and len(data) <= 4096 else 1 : -1] if line.strip()]
        self._at_line_start = data.endswith(b"\n")
        if whole:
            self._progress.step_printed(self._evidence.secrets.mask(whole[-1]).rpartition("\r")[2])

    def _sections(self, interrupted: Callable[[], bool]) -> Executed:
        scenario, executed = self._scenario, Executed()
        runs = not scenario.manual
        executed.findings += [VerdictLimit("PARTIAL", f"Line {each.line}: {each.message}.") for each in scenario.unrun]
        try:
            if runs and scenario.setup and scenario.setup.blocks:
                executed.setup = self._step(scenario.setup, "Setup", interrupted)
            missing = list(self._missing()) if runs else []
            for step in scenario.steps:
                if not interrupted():
                    executed.steps.append(self._step(step, step.name, interrupted))
            # A step may have installed or set it.
            executed.findings += [finding for finding in self._missing() if finding in missing] if missing else []
            executed.interrupted = interrupted()
        finally:
            if runs and scenario.cleanup and scenario.cleanup.blocks:
                executed.cleanup = self._step(scenario.cleanup, "Cleanup", lambda: False)
        return executed

    def _missing(self) -> Iterator[VerdictLimit]:
        for tool in self._scenario.required_tools:
            if not self._shell.has_command(tool):
                yield VerdictLimit("PARTIAL", f"The required tool {tool} is not installed.")
        for name in self._scenario.required_env:
            if not self._shell.variables.get(name):
                yield VerdictLimit("PARTIAL", f"The required variable {name} is not set.")

    def _step(self, step: Step, name: str, interrupted: Callable[[], bool]) -> StepResult:
        title = f"{step.number}. {name}" if step.number else name
        self._progress.step_started(title)
        label = f"step-{step.number}" if step.number else name.lower()
        reports: list[BlockReport] = []
        for block in step.blocks:
            self._code_done += len(block.code) + 1
            # A step that skips itself stops there, but all of Cleanup always runs.
            stopped = reports and reports[-1].ending in ("skipped", "interrupted") and name != "Cleanup"
            if interrupted():
                reports.append(
                    BlockReport(BlockResult(block.kind, block.line, block.code), "interrupted", "interrupted")
                )
            elif block.kind == "skill" and self._agent and not (stopped or self._scenario.manual):
                reports += self._ask_agent(self._agent, step, block, label)
            elif not stopped:
                reports.append(self._block(step, block, label))
        if not step.blocks and self._agent and not self._scenario.manual:
            reports += self._ask_agent(self._agent, step, None, label)
        result = judge_step(step, reports, name, has_file=bool(self._scenario.path))
        self._tests += list_tests(reports) if step.number else ()
        self._progress.step_ended(title, result.status, result.duration_ms)
        return result

    def _ask_agent(self, agent: StepAgent, step: Step, skill: Block | None, label: str) -> list[BlockReport]:
        block = skill or Block("skill", "", step.line, step.checks)
        result = BlockResult("skill" if skill else "prose", block.line, block.code)
        said = agent(build_task(self._scenario, step, skill, self._shell, self._evidence.secrets), self._shell.idle)
        if isinstance(said, str):
            return [BlockReport(result, "unattended", said)]
        keep, account = partial(self._keep, label), Subject.of(said.output, "stdout")
        streams = {"stdout": keep("attested.txt", account)} if account.size else {}
        try:
            attested = (*streams.values(), *(self._checker.attach(name, keep) for name in said.attachments))
        except (OSError, ValueError) as error:
            return [BlockReport(result, "unattended", str(error))]
        if said.status == "manual":
            return [BlockReport(result, "manual", f"it needs a person: {one_line(said.output)}", attested=attested)]
        # With commands, the step's checks are about what code captured, not about the agent's account.
        seen = Observation(_as_written(block), 0, account, Subject("stderr"))
        checks = () if said.commands else self._checker.check(block, seen, streams, keep)
        if said.status == "failed":
            found = f"the agent reports that it failed\n{account.excerpt()}".strip()
            checks = (CheckResult(block.line, "the step succeeds", "FAIL", "the step to succeed", found), *checks)
        reports = [BlockReport(result, "attested", "", seen, checks, attested)]
        if said.commands:
            reports.append(self._block(step, evolve(block, kind="bash", code="\n".join(said.commands)), label))
        return reports

    def _block(self, step: Step, block: Block, label: str) -> BlockReport:
        result = BlockResult(block.kind, block.line, block.code)
        if self._scenario.manual:
            return BlockReport(result, "manual", "the scenario says `execution: manual`")
        if block.kind == "skill":
            return BlockReport(result, "manual", f"{block.code.split()[0]} needs an agent")
        if problem := syntax_problem(self._shell, block):
            return BlockReport(evolve(result, line=problem.line), "unparsed", problem.message)
        if tool := self._missing_tool(step, block):
            return BlockReport(result, "skipped", f"{tool} is not installed")
        timeout = self._scenario.timeout
        if verbose.is_on():
            code = one_line(self._evidence.secrets.mask(block.code).replace("\n", "; "), 200)
            verbose.log(f"{self._scenario.name}, {label}, in {self._root}: {code}")
        seen, ending, duration_ms = self._shell.run(self._runnable(block), timeout)
        verbose.log(f"{self._scenario.name}, {label}: {ending} with exit code {seen.exit_code}, in {duration_ms} ms")
        later = self._code[self._code_done : self._code_done + _LATER_CODE]
        seen = evolve(
            seen,
            block=_as_written(block),
            questions=tuple(q for q in step.questions if not q.planned),
            later_code=later,
            reports=self._recording.collect(),
        )
        if block.kind != "bash":
            seen = evolve(seen, transitions=(), scripts=())
        streams = {s.name: self._keep(label, f"{s.name}.txt", s) for s in (seen.stdout, seen.stderr) if s.size}
        result = evolve(
            result,
            exit_code=seen.exit_code,
            duration_ms=duration_ms,
            stdout=streams.get("stdout"),
            stderr=streams.get("stderr"),
            cut=seen.output.cut,
        )
        if ending != "finished":
            self._timed_out |= ending == "timed-out"
            why = f"it timed out after {timeout:g} s" if ending == "timed-out" else "interrupted"
            return BlockReport(result, ending, why, seen)
        if reason := skip_reason(seen):
            return BlockReport(result, "skipped", reason, seen)
        checks = self._checker.check(block, seen, streams, partial(self._keep, label))
        if self._scenario.suite and self._scenario.suite.report:
            from wicked_testing.pipeline.suite_report import read_suite_report

            report, check = read_suite_report(self._scenario.suite, self._root, self._checker.started_ns)
            seen, checks = evolve(seen, reports=(*seen.reports, *filter(None, [report]))), (*checks, check)
        return BlockReport(result, "finished", "", seen, checks)

    def _runnable(self, block: Block) -> Block:
        if block.kind == "bash":
            return block
        # On stdin, so that the code imports from the working directory as it would at a prompt.
        script = self._shell.folder / "script"
        script.write_text(block.code + "\n", encoding="utf-8")
        is_module = block.kind == "javascript" and re.search(
            r"(?m)^(?:import[ {]|export |(?:\w+ \w+ = )?await )", block.code
        )
        flags = "--input-type=module " if is_module else ""
        return evolve(block, code=f"{_INTERPRETERS[block.kind]} {flags}- <{quote(str(script))}")

    def _missing_tool(self, step: Step, block: Block) -> str | None:
        if block.kind in _INTERPRETERS:
            return None if self._shell.has_command(_INTERPRETERS[block.kind]) else _INTERPRETERS[block.kind]
        declared = (*self._scenario.required_tools, *self._scenario.optional_tools, *step.tools)
        absent = [tool for tool in declared if tool in block.code and not self._shell.has_command(tool)]
        if not absent:
            return None
        from wicked_testing.shell_syntax.tree import parse

        called = {name for command in parse(block.code).commands() for name in command.arguments[:1]}
        return next((tool for tool in absent if tool in called), None)

    def _keep(self, label: str, name: str, subject: Subject) -> str:
        relative = self._evidence.claim(label, name)
        self._kept[relative] = subject
        return relative
