"""Has the test runners that a scenario starts report on each test."""

import filecmp
import shutil
from collections.abc import Mapping
from pathlib import Path

from wicked_testing.model.lines import LineReport, LineWatch, merge_line_reports
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestFilter
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.shell_syntax.plain import may_run_code
from wicked_testing.source.kinds import belongs_to_tests, is_code
from wicked_testing.source.listing import read_source


class TestRecording:
    """It works through the environment, so that it reaches a runner behind `make` or `npm test`."""

    __test__ = False

    def __init__(
        self,
        scenario: Scenario,
        root: Path,
        only: TestFilter | None = None,
        watch: LineWatch | None = None,
        stop_at_failure: bool = False,
    ) -> None:
        self._scenario, self._root = scenario, root
        self._only, self._watch, self._stop_at_failure = only, watch, stop_at_failure
        self._setups: dict[str, RunnerSetup] = {}
        self.elsewhere: dict[str, None] = {}

    def prepare(self, scratch: Path, env: Mapping[str, str]) -> dict[str, str]:
        """The shell's environment, with what the plugins add."""
        found, shared = dict(env), scratch / "runners"
        code = self._scenario.code
        for name in installed_runners().names if may_run_code(self._scenario) else ():
            results = shared / "results" / name
            results.mkdir(parents=True)
            setup = RunnerSetup(
                self._root, found, shared, results, self._only, code, self._watch, self._stop_at_failure
            )
            self._setups[name] = setup
            found = found | installed_runners().prepare(name, setup)
        return found

    def collect_lines(self, started_ns: int) -> LineReport | None:
        """Which of the watched lines ran, by the runners and by a coverage report written since `started_ns`."""
        if not self._watch:
            return None
        reports = (installed_runners().collect_lines(name, setup) for name, setup in self._setups.items())
        measured, suite = merge_line_reports(list(filter(None, reports))), self._scenario.suite
        if not suite or not suite.coverage:
            return measured
        from wicked_testing.pipeline.suite_report import add_suite_coverage

        return add_suite_coverage(measured, suite, self._root, started_ns, self._watch)

    def collect(self) -> tuple[RunnerReport, ...]:
        """What the runners have reported since the last call."""
        reports: list[RunnerReport] = []
        for name, setup in self._setups.items():
            if entries := list(setup.results.glob("*")):
                reports += installed_runners().collect(name, setup.results, self._root)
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
