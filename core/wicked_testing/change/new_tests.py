"""Finds the tests that a change added or edited, among those that a run recorded."""

import re
from collections.abc import Iterable

from wicked_testing.change.edits import Change
from wicked_testing.change.test_texts import find_tests, short_name
from wicked_testing.model.tests import TestResult

# What a table of cases or a template puts into a title.
_PLACEHOLDER = re.compile(r"%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+")


def find_new_titles(change: Change) -> dict[str, list[str]]:
    """By file, the name in the source of each test whose text the base does not have. A moved test is not new."""
    files = [edit for edit in change.edits if edit.kind == "test"]
    known = {test.meaning for edit in files for test in find_tests(edit.old or "")}
    titles = {
        edit.path: [test.name for test in find_tests(edit.new or "") if test.meaning not in known] for edit in files
    }
    return {path: names for path, names in titles.items() if names}


def pick_new_tests(titles: dict[str, list[str]], tests: Iterable[TestResult]) -> list[TestResult]:
    """Those that passed. A runner may not say which file a test is in."""
    patterns = {path: _compile_titles(names) for path, names in titles.items()}
    patterns[""] = _compile_titles([name for names in titles.values() for name in names])
    return [
        test
        for test in tests
        if test.passed and test.file in patterns and patterns[test.file].fullmatch(short_name(test.name))
    ]


def _compile_titles(titles: list[str]) -> re.Pattern[str]:
    plain = (re.sub(r"\\(.)", r"\1", title) for title in titles)
    return re.compile("|".join(".*".join(map(re.escape, _PLACEHOLDER.split(title, 4))) for title in plain), re.DOTALL)
