"""Has the test runners that a scenario starts report on each test."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestFilter
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.runner.plain import lone_program

# These start no other program.
_INERT = {
    "cat",
    "cmp",
    "cp",
    "curl",
    "diff",
    "echo",
    "false",
    "grep",
    "ls",
    "mkdir",
    "rm",
    "sleep",
    "test",
    "touch",
    "true",
}


class TestRecording:
    """It works through the environment, so that it reaches a runner behind `make` or `npm test`."""

    __test__ = False

    def __init__(self, scenario: Scenario, root: Path, only: TestFilter | None = None) -> None:
        self._root, self._only = root, only
        blocks = [block for step in scenario.sections for block in step.blocks]
        self._needed = any(block.kind != "bash" or lone_program(block.code) not in _INERT for block in blocks)
        self._code = "\n".join(block.code for block in blocks)
        self._results: dict[str, Path] = {}

    def prepare(self, scratch: Path, env: Mapping[str, str]) -> dict[str, str]:
        """The shell's environment, with what the plugins add."""
        found = dict(env)
        for name in installed_runners().names if self._needed else ():
            self._results[name] = scratch / "runners" / "results" / name
            self._results[name].mkdir(parents=True)
            setup = RunnerSetup(self._root, found, scratch / "runners", self._results[name], self._only, self._code)
            found = found | installed_runners().prepare(name, setup)
        return found

    def collect(self) -> tuple[RunnerReport, ...]:
        """What the runners have reported since the last call."""
        reports: list[RunnerReport] = []
        for name, folder in self._results.items():
            if entries := list(folder.glob("*")):
                reports += installed_runners().collect(name, folder, self._root)
                for entry in entries:
                    if entry.is_dir():
                        shutil.rmtree(entry, ignore_errors=True)
                    else:
                        entry.unlink(missing_ok=True)
        return tuple(reports)
