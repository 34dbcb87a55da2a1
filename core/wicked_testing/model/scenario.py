"""A scenario as read from its file. Every `line` counts from 1 in that file."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, Literal

from attrs import field, frozen

from wicked_testing.model.suite import Suite

BlockKind = Literal["bash", "python", "javascript", "skill"]
StepType = Literal["bash", "python", "javascript", "skill", "prose"]

DOUBT_KINDS = ("hidden-failure", "reported-failure", "nothing-tested", "stale-report", "cannot-fail")


@frozen
class Operand:
    """A value after the operator of an Assert line."""

    text: str
    # string: "JSON", already decoded; raw: `backticks`; word: anything bare that is no number.
    form: Literal["number", "string", "raw", "word"] = "raw"


# Given an operator's name and operands, says what is wrong with them, or None.
OperandValidator = Callable[[str, tuple[Operand, ...]], str | None]


@frozen
class Check:
    """An expectation that code can decide."""

    line: int
    text: str
    subject: str  # exit_code, stdout, stderr, output or file:PATH
    operator: str  # upper case
    operands: tuple[Operand, ...] = ()
    criteria: tuple[str, ...] = ()
    # A plan's check never excuses a doubt or an exit code. An unmet gate is missing evidence, not a failure.
    origin: Literal["scenario", "plan", "gate"] = "scenario"


@frozen
class Question:
    """An expectation that only a reviewer can decide."""

    line: int
    text: str
    criteria: tuple[str, ...] = ()
    planned: bool = False


@frozen
class Block:
    """One fence of code, or one command of a transcript, with its checks."""

    kind: BlockKind
    code: str
    line: int  # of the first line of code
    checks: tuple[Check, ...] = ()
    shown: range | None = None  # in a transcript, the lines under the command; its first check is about them


@frozen
class Step:
    """One step of a scenario, or its Setup or Cleanup."""

    number: int  # from 1, in file order; 0 for Setup and Cleanup
    name: str
    line: int
    text: str = ""  # the step's Markdown, for whoever has to carry it out
    blocks: tuple[Block, ...] = ()
    checks: tuple[Check, ...] = ()  # only in a prose step, which has no block to hold them
    questions: tuple[Question, ...] = ()
    allow: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()  # named in the heading's parenthesis
    planned: bool = False  # a prose step whose commands a plan chose

    @property
    def type(self) -> StepType:
        kinds = [block.kind for block in self.blocks]
        if "skill" in kinds:
            return "skill"
        return kinds[0] if kinds and not self.planned else "prose"

    @property
    def all_checks(self) -> tuple[Check, ...]:
        return (*self.checks, *(check for block in self.blocks for check in block.checks))


@frozen
class Criterion:
    """An acceptance criterion."""

    id: str
    text: str
    line: int


@frozen
class Problem:
    """A mistake in a scenario file."""

    severity: Literal["error", "warning"]
    line: int
    message: str


@frozen
class Scenario:
    """A scenario file, or a suite in the same form."""

    name: str
    path: str
    text: str  # with plain line ends and no BOM, so that its hash is the same on every system
    steps: tuple[Step, ...]
    setup: Step | None = None
    cleanup: Step | None = None
    criteria: tuple[Criterion, ...] = ()
    description: str = ""
    version: str = "1.0"
    tags: tuple[str, ...] = ()
    required_tools: tuple[str, ...] = ()
    optional_tools: tuple[str, ...] = ()
    required_env: tuple[str, ...] = ()
    env: Mapping[str, str] = field(factory=dict)
    timeout: float = 120
    manual: bool = False
    frontmatter: Mapping[str, Any] = field(factory=dict)
    inputs: tuple[str, ...] = ()  # patterns for the files that make it stale; none means every file
    suite: Suite | None = None  # what it was made from, when it has no file
    warnings: tuple[Problem, ...] = ()  # parts of the file that will not run
    unrun: tuple[Problem, ...] = ()  # the warnings about a step or transcript, which rule out a PASS
    scratch: bool = False  # it starts in an empty temporary folder

    @property
    def kind(self) -> Literal["scenario", "suite", "command"]:
        if not self.suite:
            return "scenario"
        return "suite" if self.suite.name else "command"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()

    @property
    def all_checks(self) -> list[Check]:
        return [check for step in self.sections for check in step.all_checks]

    @property
    def code(self) -> str:
        """That of every block, in the order that they run."""
        return "\n".join(block.code for step in self.sections for block in step.blocks)

    @property
    def sections(self) -> tuple[Step, ...]:
        """Setup, the steps and Cleanup, in the order that they run."""
        return tuple(step for step in (self.setup, *self.steps, self.cleanup) if step)
