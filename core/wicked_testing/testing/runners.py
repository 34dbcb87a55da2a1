"""What every runner plugin must hold to. Subclass RunnerContract as Test…, and describe a small real project."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

import pytest

from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestFilter, TestResult
from wicked_testing.plugins.runners import Runners
from wicked_testing.source.listing import read_source


class RunnerContract:
    name: str  # the plugin's
    command: str  # runs the project's tests, in bash
    outcomes: ClassVar[Mapping[str, str]]  # of every test, by name. At least one passes, and one fails.
    message: str  # part of what a failed test says
    finds_the_command = True
    runs_named_tests = True

    def write_project(self, root: Path) -> None:
        raise NotImplementedError

    def environment(self) -> Mapping[str, str]:
        """Override it to put the runner on PATH."""
        return os.environ

    @pytest.fixture
    def root(self, tmp_path: Path) -> Path:
        (tmp_path / "a project").mkdir()
        self.write_project(tmp_path / "a project")
        return (tmp_path / "a project").resolve()

    def test_it_reports_each_test(self, root: Path) -> None:
        reports = self._run(root)[1]
        tests = _tests_of(reports)
        assert sorted((test.name, test.outcome) for test in tests) == sorted(self.outcomes.items())
        assert all(report.finished and report.runner == self.name for report in reports)
        assert any(self.message in test.message for test in tests if test.outcome == "failed")
        assert all((root / test.file).is_file() and not Path(test.file).is_absolute() for test in tests if test.file)

    def test_it_changes_neither_the_project_nor_what_the_command_does(self, root: Path) -> None:
        self._run(root, recorded=False)  # A first run may also build.
        plain, files = self._run(root, recorded=False)[0], set(read_source(root).files)
        recorded = self._run(root)[0]
        assert (recorded.returncode, _shape(recorded)) == (plain.returncode, _shape(plain))
        assert set(read_source(root).files) == files

    def test_it_runs_named_tests(self, root: Path) -> None:
        if not self.runs_named_tests:
            pytest.skip("its runner cannot")
        name = next(name for name, outcome in self.outcomes.items() if outcome == "passed")
        done, reports = self._run(root, only=TestFilter(names=(name,)))
        ran = [test.name for test in _tests_of(reports) if test.outcome != "skipped"]
        assert (done.returncode, ran) == (0, [name])

    def test_it_finds_the_command_and_none_in_an_empty_folder(self, root: Path, tmp_path: Path) -> None:
        (tmp_path / "empty").mkdir()
        assert Runners().find_suites(tmp_path / "empty", last_resort=True) == []
        assert Runners().find_suites(root, last_resort=False) or not self.finds_the_command

    def _run(
        self, root: Path, only: TestFilter | None = None, recorded: bool = True
    ) -> tuple[subprocess.CompletedProcess[str], list[RunnerReport]]:
        runners, env, scratch = Runners(), dict(self.environment()), root.parent / "scratch"
        results = scratch / "results" / self.name
        if recorded:
            results.mkdir(parents=True)
            env |= runners.prepare(self.name, RunnerSetup(root, env, scratch, results, only))
        done = subprocess.run(["bash", "-c", self.command], cwd=root, env=env, input="", capture_output=True, text=True)
        return done, runners.collect(self.name, results, root) if recorded else []


def _tests_of(reports: list[RunnerReport]) -> list[TestResult]:
    return [test for report in reports if not report.nested for test in report.tests]


def _shape(done: subprocess.CompletedProcess[str]) -> list[int]:
    """Times differ from run to run, and so may the order. The number of lines does not."""
    return [len(text.splitlines()) for text in (done.stdout, done.stderr)]
