"""Test commands that leave tests out, and the usual command to set beside them when the base declares none."""

import re
from pathlib import Path

from attrs import evolve

from wicked_testing.model.suite import Suite

_NARROWS = re.compile(
    r"\s(?:--?(?:skip|deselect|ignore|exclude|grep|run=|testNamePattern|testPathIgnore|test-(?:name|skip)-pattern)"
    r"|-(?:k|t|g|run)\s|\S+\.py::)"
)


def leaves_tests_out(suite: Suite) -> bool:
    return bool(_NARROWS.search(suite.run))


def with_usual_command(root: Path, suite: Suite) -> Suite | None:
    """The suite with the command that `prove --init` finds in its folder. Of several, the one most like its own."""
    from wicked_testing.plugins.runners import installed_runners

    runners, words = installed_runners(), set(re.findall(r"\w+", suite.run))
    found = runners.find_suites(root / suite.dir, False) or runners.find_suites(root / suite.dir, True)
    usual = max(found, key=lambda each: len(words.intersection(re.findall(r"\w+", each.run))), default=None)
    return usual and evolve(suite, run=usual.run, report=usual.report, coverage="", asserts=())
