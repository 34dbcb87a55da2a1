"""`pytest --wicked`: each scenario is a test, run and recorded as by `wicked-testing run`."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from wicked_testing.errors import WickedError
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.model.result import RunResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.text import printable
from wicked_testing.pipeline.run import run_scenario
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.files import DEFAULT_FOLDER, is_markdown
from wicked_testing.scenario.selection import Selection, select


class Scenarios:
    """One in each process: pytest-xdist's workers and their controller all have their own."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            self._ledger = open_ledger(config.invocation_params.dir)
            paths, validate = self._paths(config), Operators(self._ledger.registry).problem
            selection = select(paths, self._ledger.root, validate) if paths else Selection()
            if not selection.scenarios and not selection.malformed:
                raise WickedError("ERR_NO_SCENARIOS", "No scenario was found.", "Name a Markdown file or its folder.")
            self._session = Session(self._ledger, selection.scenarios)
            # Now, when no worker has started a scenario whose output would look like a change to the source.
            self._session.watch.start()
        except WickedError as error:
            raise pytest.UsageError(_described(error)) from None
        found: dict[str, Scenario | WickedError] = {each.path: each for each in selection.scenarios}
        found.update(selection.malformed)
        self._found = {(self._ledger.root / path).resolve(): each for path, each in found.items()}
        self._folders = {folder for path in self._found for folder in path.parents}

    def _paths(self, config: pytest.Config) -> list[str]:
        if config.args_source != config.ArgsSource.ARGS:
            # Not every Markdown file of the project: a README's commands are not meant to be run.
            folder = self._ledger.root / DEFAULT_FOLDER
            config.args = [*config.args, str(folder)]
            return [str(folder)] if folder.is_dir() else []
        paths = [
            Path(config.invocation_params.dir, argument.partition("::")[0]) for argument in config.args if argument
        ]
        return [str(path) for path in paths if path.is_dir() or is_markdown(path)]

    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        """pytest passes over folders with names such as build, and the scenarios in them would never run."""
        passed_over = any(fnmatch(collection_path.name, pattern) for pattern in config.getini("norecursedirs"))
        return False if passed_over and collection_path.resolve() in self._folders else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        found = self._found.get(file_path.resolve())
        return ScenarioFile.from_parent(parent, path=file_path, scenarios=self, found=found) if found else None

    def pytest_unconfigure(self) -> None:
        with self._ledger:
            self._session.watch.stop()

    def run(self, scenario: Scenario) -> tuple[RunResult, str]:
        with self._session.interrupts:
            result = run_scenario(Job(self._session, scenario))
        if self._session.interrupted:
            raise KeyboardInterrupt
        return result, self._ledger.registry.report("markdown", [result])


class ScenarioFile(pytest.File):
    def __init__(self, *, scenarios: Scenarios, found: Scenario | WickedError, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._scenarios, self._found = scenarios, found

    def collect(self) -> Iterator[pytest.Item]:
        name = self._found.name if isinstance(self._found, Scenario) else self.path.stem
        yield ScenarioItem.from_parent(self, name=printable(name), scenarios=self._scenarios, found=self._found)


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenarios: Scenarios, found: Scenario | WickedError, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._scenarios, self._found = scenarios, found
        self.extra_keyword_matches.update(found.tags if isinstance(found, Scenario) else ())

    def runtest(self) -> None:
        if isinstance(self._found, WickedError):
            raise self._found
        result, text = self._scenarios.run(self._found)
        self.user_properties += [(key, getattr(result, key)) for key in ("run_id", "verdict", "evidence_path")]
        said = printable(f"{result.verdict}: {result.reason}")
        if result.verdict == "PARTIAL":
            raise pytest.skip.Exception(said, _use_item_location=True)
        if result.verdict != "PASS":
            pytest.fail(f"{said}\n\n{text}", pytrace=False)
        self.add_report_section("call", "wicked-testing", text)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, WickedError):
            return _described(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _described(error: WickedError) -> str:
    return printable(f"{error.code}: {error.message}\n{error.hint}")
