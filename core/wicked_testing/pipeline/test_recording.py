"""Has the test runners that a scenario starts report on each test."""

import filecmp
import shutil
from collections.abc import Mapping
from pathlib import Path

from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestFilter
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.runner.plain import lone_program
from wicked_testing.source.kinds import belongs_to_tests, is_code
from wicked_testing.source.listing import read_source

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
        self.elsewhere: dict[str, None] = {}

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
        for report in (report for report in reports if not report.nested):
            self.elsewhere |= dict.fromkeys(filter(None, (_differing_copy(*pair) for pair in report.copies)))
        return tuple(reports)


def _differing_copy(own: Path, loaded: Path) -> str | None:
    """A copy that is the same as the project's code, as a fresh install is, proves as much."""
    if not own.is_dir():
        return None if loaded.is_file() and filecmp.cmp(own, loaded, shallow=False) else str(loaded)
    names = (name for name in read_source(own).files if is_code(name) and not name.startswith("../"))
    for name in (name for name in names if not belongs_to_tests(name) and (own / name).is_file()):
        if not (loaded / name).is_file():
            return str(loaded)
        if not filecmp.cmp(own / name, loaded / name, shallow=False):
            return str(loaded / name)
    return None
