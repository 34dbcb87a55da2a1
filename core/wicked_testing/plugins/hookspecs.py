"""The hooks, one class for each entry-point group. A plugin is a module, an object or a class."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path

    from wicked_testing.model.assessment import Assessment
    from wicked_testing.model.checks import CheckContext, Outcome
    from wicked_testing.model.console import Console, ConsoleRule
    from wicked_testing.model.event import Event, RunHistory
    from wicked_testing.model.gate import Gate
    from wicked_testing.model.hosts import Host, Launch, Role, Scope, StopEvent, StopHook, StopScript
    from wicked_testing.model.index import Index
    from wicked_testing.model.lines import LineReport
    from wicked_testing.model.mutants import Mutant
    from wicked_testing.model.report import Report
    from wicked_testing.model.report_file import ReportFile
    from wicked_testing.model.result import RunResult
    from wicked_testing.model.scenario import Operand, OperandValidator
    from wicked_testing.model.skill import Skill
    from wicked_testing.model.subject import Subject
    from wicked_testing.model.suite import Suite
    from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestPart, TreeSetup

PROJECT = "wicked_testing"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class CheckHooks:
    """wicked_testing.checks: an assertion operator, named by its entry point."""

    @hookspec(firstresult=True)
    def wicked_operand_problem(self, operands: tuple[Operand, ...], validate: OperandValidator) -> str | None:
        """Called as a scenario is read, for each Assert line with this operator.

        operands: the values after the operator.
        validate: asks the same of another operator, for one that wraps it.
        Return what is wrong with the operands, which makes the scenario malformed, or None.
        """

    @hookspec(firstresult=True)
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome | None:
        """Called after a block has run.

        subject: the unmasked text or file that the Assert line names.
        operands: the values after the operator.
        context: the folders, the config, and a way to apply another operator.
        Return the check's result. An exception makes the check INCONCLUSIVE.
        """


class SpecialistHooks:
    """wicked_testing.specialists: a skill. Its SKILL.md gives its tier, its workflow and the tools that it needs."""

    @hookspec(firstresult=True)
    def wicked_skill(self) -> Path | None:
        """Called to list or install the skill.

        Return the folder that holds its SKILL.md.
        """

    @hookspec(firstresult=True)
    def wicked_assessment(self) -> Assessment | None:
        """Called for `assess` and SATISFIES.

        Return what the specialist computes, or None when its job is only judgement.
        """


class ReaderHooks:
    """wicked_testing.readers: a report format."""

    @hookspec(firstresult=True)
    def wicked_read(self, file: ReportFile) -> Report | None:
        """Called for a report, for each reader until one answers.

        file: the report.
        Return what it says, or None when it is not in this format. Raise ValueError when it is, but is broken.
        """


class RunnerHooks:
    """wicked_testing.runners: a test runner, or a tool that starts one. Each hook is optional."""

    @hookspec(firstresult=True)
    def wicked_find_suites(self, folder: Path, last_resort: bool) -> list[Suite] | None:
        """Called when there is nothing to prove, for the project's root and the folders just below it.

        folder: look at the files in it, and run nothing.
        last_resort: True in a second round, for the root alone, when no plugin found anything.
        Return the commands that run its tests from there, named after the language or runner.
        """

    @hookspec(firstresult=True)
    def wicked_prepare(self, setup: RunnerSetup) -> dict[str, str] | None:
        """Called before the shell of any scenario that could start a runner, in the order of the plugins' names.

        setup: the project, the environment so far, folders to write in, and the tests to keep to, if any.
        Return variables for the shell that make the runner write its results to `setup.results`, and turn its result
        cache off. They must change nothing else that a command does or prints.
        """

    @hookspec(firstresult=True)
    def wicked_collect(self, results: Path, root: Path) -> list[RunnerReport] | None:
        """Called after each block that left something in the plugin's folder for results.

        results: that folder. It is emptied afterwards.
        root: the project's root, from which each test's file is named.
        Return a report for each start of the runner, oldest first.
        """

    @hookspec(firstresult=True)
    def wicked_collect_lines(self, setup: RunnerSetup) -> LineReport | None:
        """Called when a scenario has ended, if `setup.watch` named changed lines to measure.

        setup: the same that `wicked_prepare` was given.
        Return which of those lines ran, or None when the runner saw none of their files.
        """

    @hookspec(firstresult=True)
    def wicked_mixed_files(self) -> dict[str, TestPart] | None:
        """Called when a change is compared with its base.

        Return, by a pattern for the file's name, how to take the part about tests from a file that holds more.
        """

    @hookspec(firstresult=True)
    def wicked_prepare_tree(self, tree: TreeSetup) -> dict[str, str] | None:
        """Called when a temporary copy of the project has been made, to run tests on other files than today's.

        tree: the original and the copy. Put in the copy what must not simply be copied, such as installed packages.
        Return variables that make the copy's own code run, and that keep builds out of the user's caches.
        """

    @hookspec(firstresult=True)
    def wicked_console_rules(self) -> tuple[ConsoleRule, ...] | None:
        """Called once, when a block has printed something that could be a runner's.

        Return the rules that read this runner's output.
        """

    @hookspec(firstresult=True)
    def wicked_console_end(self, console: Console) -> None:
        """Called when the rules have seen all of a block's output. It returns nothing.

        console: what they found. Add the totals of a report that has no last line of its own.
        """

    @hookspec(firstresult=True)
    def wicked_silent_failure(self, command: str, output: str) -> str | None:
        """Called for each command of a block that speaks of tests, printed little or nothing, and reported nothing.

        command: its text.
        output: all that the block printed.
        Return why that silence means that nothing ran, in words that can follow the command, or None.
        """


class LanguageHooks:
    """wicked_testing.languages: a programming language."""

    @hookspec(firstresult=True)
    def wicked_mutants(self, path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
        """Called by `prove --mutants` for each changed file of code, until a plugin answers.

        path: the file's name, from the project's root.
        code: its content.
        lines: its changed lines in order, counted from 1.
        Return the bugs to plant there, the most telling first, or None for a file in another language.
        """


class StoreHooks:
    """wicked_testing.stores: an index of the ledger, chosen by `store` in the config."""

    @hookspec(firstresult=True)
    def wicked_open_index(self, folder: Path) -> Index | None:
        """Called once a command, when it first needs the index.

        folder: the project's .wicked-testing folder.
        Return the open index. The ledger closes it.
        """


class InstallerHooks:
    """wicked_testing.installers: an AI CLI."""

    @hookspec(firstresult=True)
    def wicked_host(self) -> Host | None:
        """Called by the installer commands.

        Return where the host keeps its files, after the variables that move them.
        """

    @hookspec(firstresult=True)
    def wicked_frontmatter(self, skill: Skill) -> dict[str, str] | None:
        """Called for each skill that is installed.

        skill: that skill.
        Return the frontmatter fields that only this host understands.
        """

    @hookspec(firstresult=True)
    def wicked_files(self, skills: Sequence[Skill], folder: Path) -> dict[str, str] | None:
        """Called once an install.

        skills: all that are installed.
        folder: where they go.
        Return the text of more files to write, by path inside the host's folder.
        """

    @hookspec(firstresult=True)
    def wicked_stop_hook(self, command: str, scope: Scope) -> StopHook | StopScript | None:
        """Called for `install --hooks`.

        command: what the host must run when its agent stops.
        scope: whether it is installed for the user or for one project.
        Return the setting or script that does so, or None when the host has no such hook.
        """

    @hookspec(firstresult=True)
    def wicked_read_stop(self, event: dict[str, Any]) -> StopEvent | None:
        """Called by `gate --hook`, for each host until one answers.

        event: the JSON that the hook was given.
        Return what it means, or None when it is not this host's.
        """

    @hookspec(firstresult=True)
    def wicked_stop_reply(self, reason: str, message: str) -> dict[str, Any] | None:
        """Called for the host that read the event, when there is something to say.

        reason: why the agent must go on. It is empty when the agent may stop.
        message: what to show the person then.
        Return the JSON for the host, or None to say nothing.
        """

    @hookspec(firstresult=True)
    def wicked_launch(self, role: Role, scratch: Path) -> Launch | None:
        """Called for each role of `accept --host`.

        role: the writer, the executor or the reviewer.
        scratch: a private folder outside the working directory.
        Return how to start the host for that role.
        """

    @hookspec(firstresult=True)
    def wicked_read_reply(self, stdout: str, stderr: str) -> str | None:
        """Called when the process of a role has ended.

        stdout: what it printed there.
        stderr: what it printed there.
        Return the model's final text. Raise WickedError when the host reports an error.
        """


class ReporterHooks:
    """wicked_testing.reporters: an output format."""

    @hookspec(firstresult=True)
    def wicked_report(self, runs: Sequence[RunResult], root: Path | None, gate: Gate | None) -> str | None:
        """Called with finished runs.

        runs: those to report.
        root: under `report`, the project's folder.
        gate: under `report`, the gate's answer, unless the user chose the runs.
        Return the whole document.
        """


class SinkHooks:
    """wicked_testing.sinks: a destination for events."""

    @hookspec(firstresult=True)
    def wicked_sink_present(self, root: Path) -> bool | None:
        """Called before each delivery, so keep it cheap.

        root: the project's folder.
        Return False to drop the event quietly.
        """

    @hookspec(firstresult=True)
    def wicked_deliver(self, event: Event, root: Path, history: Callable[[], RunHistory | None]) -> None:
        """Called for each event in order, in a new process with a time limit. An exception becomes a warning.

        event: what happened.
        root: the project's folder.
        history: for a completed run, gives how it stands to its scenario's earlier runs.
        """


GROUPS: dict[str, type] = {
    "specialists": SpecialistHooks,
    "readers": ReaderHooks,
    "runners": RunnerHooks,
    "languages": LanguageHooks,
    "checks": CheckHooks,
    "installers": InstallerHooks,
    "stores": StoreHooks,
    "reporters": ReporterHooks,
    "sinks": SinkHooks,
}
