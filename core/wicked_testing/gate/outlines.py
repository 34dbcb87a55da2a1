"""The little that the gate must know of a scenario. It is kept, so that a file is parsed only when it has changed."""

import hashlib
import json
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import write_atomically
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.scenario import Operand, Scenario
from wicked_testing.model.suite import Suite
from wicked_testing.plugins.discovery import stamp_installation
from wicked_testing.scenario.files import ScenarioFile, read_text
from wicked_testing.shell_syntax.plain import may_run_code

_TEST_SCRIPT = re.compile(r"(?i)[\w./-]*(?:test|check|spec|verify|lint|\bci)[\w./-]*\.(?:sh|bash)\b")


class Outline(NamedTuple):
    """A scenario or suite without its steps. It holds none of their text, so it holds no secret."""

    name: str
    sha256: str
    inputs: tuple[str, ...]
    test_inputs: tuple[str, ...]  # its baselines, and the scripts that start a suite's tests, wherever they lie
    may_run_code: bool
    get_scenario: Callable[[], Scenario]  # What is run always comes from the file, never from a kept outline.
    suite: Suite | None = None


def make_outline(scenario: Scenario) -> Outline:
    suite = scenario.suite
    folders = (".", suite.dir if suite else posixpath.dirname(scenario.path))
    baselines = [check for check in scenario.all_checks if check.operator == "EQUIVALENT_TO_BASELINE"]
    names = [operand.text for check in baselines for operand in check.operands[:1]]
    names += _TEST_SCRIPT.findall(suite.run) if suite else []
    files = tuple(posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders)
    return Outline(
        scenario.name, scenario.sha256, scenario.inputs, files, may_run_code(scenario), lambda: scenario, suite
    )


def parse_text(ledger: Ledger, text: str, path: str) -> Scenario:
    from wicked_testing.scenario.reader import parse_scenario

    return parse_scenario(text, path, partial(find_operand_problem, ledger))


def find_operand_problem(ledger: Ledger, operator: str, operands: tuple[Operand, ...]) -> str | None:
    from wicked_testing.plugins.operators import Operators

    return Operators(ledger.registry).problem(operator, operands)


class Outlines:
    """The kept outlines, by each file's path and text. Installing any package drops them, as it may add operators."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._installation = ledger, stamp_installation()
        self._known: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self._known = dict(json.loads((ledger.folder / "local/outlines/all.json").read_bytes()))

    def read(self, file: ScenarioFile) -> Outline:
        """Raises the parser's error for a file that holds no sound scenario."""
        text = read_text(file.path, file.shown)
        key = hashlib.sha256(json.dumps([self._installation, file.shown, text]).encode()).hexdigest()
        parse = cache(partial(parse_text, self._ledger, text, file.shown))
        try:
            name, sha256, inputs, test_inputs, runs_code = self._known[key]
            outline = Outline(name, sha256, tuple(inputs), tuple(test_inputs), runs_code, parse)
        except (KeyError, ValueError, TypeError):
            outline = make_outline(parse())
        self._used[key] = outline[:5]
        return outline

    def save(self) -> None:
        """Keeps those that were read, and no others."""
        if self._used.keys() != self._known.keys():
            with suppress(WickedError):  # The checkout may be read-only.
                data = json.dumps(self._used).encode()
                write_atomically(self._ledger.local("outlines") / "all.json", data, synced=False)
