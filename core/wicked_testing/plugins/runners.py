"""Typed calls into the plugins of test runners."""

import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from wicked_testing.model.console import Console, ConsoleRule
from wicked_testing.model.lines import LineReport
from wicked_testing.model.suite import Suite
from wicked_testing.model.tests import RunnerReport, RunnerSetup, TestPart, TreeSetup
from wicked_testing.model.text import inline
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.registry import PluginError, Registry

T = TypeVar("T")

GROUP = "runners"


class Runners:
    """Every command is offered to every plugin, so a third party's that is broken is named and left out."""

    def __init__(self) -> None:
        self._registry = Registry()
        self._left_out: set[str] = set()
        self.names = self._registry.names(GROUP)
        self._mixed: list[tuple[str, TestPart]] | None = None
        self._rules: tuple[ConsoleRule, ...] | None = None

    def console_rules(self) -> tuple[ConsoleRule, ...]:
        if self._rules is None:
            self._rules = tuple(rule for rules in self._ask_all("wicked_console_rules", tuple) for rule in rules)
        return self._rules

    def end_console(self, console: Console) -> None:
        for name in self.names:
            self._ask(name, "wicked_console_end", object, console=console)

    def silent_failure(self, command: str, output: str) -> str | None:
        return next(self._ask_all("wicked_silent_failure", str, command=command, output=output), None)

    def prepare(self, name: str, setup: RunnerSetup) -> dict[str, str]:
        return self._ask(name, "wicked_prepare", dict, setup=setup) or {}

    def collect(self, name: str, results: Path, root: Path) -> list[RunnerReport]:
        """A failure is passed on: without these results, a failed test might go unseen."""
        return self._registry.call(GROUP, name, "wicked_collect", list, results=results, root=root) or []

    def collect_lines(self, name: str, setup: RunnerSetup) -> LineReport | None:
        return self._ask(name, "wicked_collect_lines", LineReport, setup=setup)

    def test_part_of(self, file_name: str) -> TestPart | None:
        """Several runners may each have a part in one file."""
        if self._mixed is None:
            self._mixed = [pair for each in self._ask_all("wicked_mixed_files", dict) for pair in each.items()]
        parts = [part for pattern, part in self._mixed if fnmatchcase(file_name, pattern)]

        def take_all(with_tests: str, with_code: str) -> str:
            for part in parts:
                with_code = part(with_tests, with_code)
            return with_code

        return take_all if parts else None

    def prepare_tree(self, tree: TreeSetup) -> dict[str, str]:
        return {
            name: value for env in self._ask_all("wicked_prepare_tree", dict, tree=tree) for name, value in env.items()
        }

    def find_suites(self, folder: Path, last_resort: bool) -> list[Suite]:
        found = self._ask_all("wicked_find_suites", list, folder=folder, last_resort=last_resort)
        return [suite for suites in found for suite in suites]

    def _ask_all(self, hook: str, returns: type[T], **arguments: Any) -> Iterator[T]:
        return filter(None, (self._ask(name, hook, returns, **arguments) for name in self.names))

    def _ask(self, name: str, hook: str, returns: type[T], **arguments: Any) -> T | None:
        try:
            return None if name in self._left_out else self._registry.call(GROUP, name, hook, returns, **arguments)
        except PluginError as error:
            if self._registry.package(GROUP, name) == OUR_PACKAGE:
                raise
            self._left_out.add(name)
            print(inline(f"warning: {error.message} {error.hint}"), file=sys.stderr)
            return None


@cache
def installed_runners() -> Runners:
    return Runners()
