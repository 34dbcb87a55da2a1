"""A file of tests that is run as a script."""

import pytest

FUNCTION = "def test_it():\n    assert True\n"
CASE = "import unittest\nclass Case(unittest.TestCase):\n    def test_it(self): pass\n"
SCRIPTS = {
    FUNCTION: "INCONCLUSIVE",
    f"import sys\nsys.path.insert(0, '.')\nLIMIT = 5\n{FUNCTION}": "INCONCLUSIVE",
    CASE: "INCONCLUSIVE",
    f"{CASE}unittest.main()\n": "PASS",
    f"{FUNCTION}test_it()\n": "PASS",
    f"{FUNCTION}for each in list(globals()): pass\n": "PASS",
    f"def now(test): test()\n@now\n{FUNCTION}": "PASS",
    "assert 1 + 1 == 2\n": "PASS",
}


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_it_proves_nothing_when_it_only_defines_them(project, script):
    project.write("test_it.py", script)
    assert project.json("capture", "--init", "--", "python3", "test_it.py")["verdict"] == SCRIPTS[script]
