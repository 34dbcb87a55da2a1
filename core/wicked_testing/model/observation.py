"""What was seen while a block ran. The runner records it and the doubts read it."""

from collections.abc import Mapping
from functools import cached_property

from attrs import field, frozen

from wicked_testing.model.scenario import Block, Question
from wicked_testing.model.subject import Subject
from wicked_testing.model.tests import RunnerReport

SUITE_REPORT = "report"  # stands for the runner, in a report that the suite's definition names


@frozen
class Position:
    """A command that bash was about to run."""

    source: str  # a key of Observation.sources
    line: int  # in the scenario file; 0 where a shell or subshell ends
    subshell: int
    callers: tuple[int, ...]  # the line of each function call that led here, innermost first
    command: str


@frozen
class Transition:
    """bash went from one command to the next while a status was not zero, or on to a `break`."""

    before: Position
    after: Position
    status: int
    pipe_statuses: tuple[int, ...]
    ended: Position | None = None  # the last command of a subshell that has just ended with this status
    entered: Position | None = None  # the first command of a subshell that ran between the two


# A command, and the exit status of the job that was started at or after it, or the HTTP status that curl got.
ExitStatus = tuple[Position, int]


@frozen
class Script:
    """A bash script of the project's that a block started, watched like the block itself."""

    name: str
    seen: "Observation"  # Its output is among the block's.


@frozen
class Observation:
    block: Block
    exit_code: int
    stdout: Subject
    stderr: Subject
    questions: tuple[Question, ...] = ()  # of the block's step
    transitions: tuple[Transition, ...] = ()
    sources: Mapping[str, Block] = field(factory=dict)  # all code that the shell has read
    watched: bool = True  # False when the block switched the watcher off
    later_code: str = ""
    reports: tuple[RunnerReport, ...] = ()  # of the test runners that it started
    failed_jobs: tuple[ExitStatus, ...] = ()
    http_errors: tuple[ExitStatus, ...] = ()
    scripts: tuple[Script, ...] = ()
    caller: Block | None = None  # of a script
    unwatched: tuple[tuple[str, str], ...] = ()  # the name and text of code that it had another shell run
    ended_at: str = ""  # the block's command that led to an `exit` in a sourced file
    looped: bool = False  # some `for … in` or `while read` had something to go through

    @cached_property
    def output(self) -> Subject:
        out, err = self.stdout, self.stderr
        return Subject("output", out.parts + err.parts, out.size + err.size, cut=out.cut or err.cut)
