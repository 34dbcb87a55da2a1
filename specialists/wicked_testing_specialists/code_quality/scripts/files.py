"""Which scripts hold tests, and what is wrong in one."""

import re
from pathlib import Path

from wicked_testing.api import SCRIPT_SUFFIXES, in_test_folder
from wicked_testing_specialists.code_quality.rules import Flaw
from wicked_testing_specialists.code_quality.scripts.assertions import Assertions
from wicked_testing_specialists.code_quality.scripts.declarations import find_declarations
from wicked_testing_specialists.code_quality.scripts.modules import Script
from wicked_testing_specialists.code_quality.scripts.rules import find_flaws
from wicked_testing_specialists.code_quality.scripts.syntax import get_text
from wicked_testing_specialists.source_files import UnreadableError, read_text


def is_nested_test(path: Path, name: str) -> bool:
    """mocha and node:test also run the scripts further down in a test folder, whatever their names."""
    if path.suffix not in SCRIPT_SUFFIXES or not in_test_folder(name) or re.search(r"fixture|testdata", name):
        return False
    try:
        return bool(re.search(r"(?m)^\s*(t\.)?[fx]?(it|test|describe)(\.\w+)*\(", read_text(path)))
    except UnreadableError:
        return True  # so that the audit reports it


def audit_script(path: Path, assertions: Assertions) -> tuple[int, list[Flaw]]:
    """The number of tests, and their flaws."""
    script = Script(path)
    declarations = list(find_declarations(script))
    count = sum(not each.is_suite for each in declarations)
    flaws = list(find_flaws(script, declarations, assertions))
    if not count and not flaws and not _is_helper(script, assertions):
        raise UnreadableError("no `it` or `test` was found in it")
    return count, flaws


def _is_helper(script: Script, assertions: Assertions) -> bool:
    if re.search(r"[._-](test|spec|cy)$", script.path.stem):
        return False
    exports = re.search(r"(?m)^(export|module\.exports|exports\.)", get_text(script.root))
    return bool(exports) or not any(assertions.find(script, script.root))
