"""Changed lines under other Pythons, and with several workers."""

import pytest

from change.test_lines import MANY_FORMS, marked
from shop import missed, start_change


@pytest.mark.parametrize("run", ["pytest -q", "python -m unittest", "pytest -q -n 2"])
def test_the_same_lines_are_missed(either, run):
    start_change(either, run, {".gitignore": "__pycache__\n.pytest_cache\n"})
    either.write("grades.py", MANY_FORMS)
    test = "import unittest, grades\nclass T(unittest.TestCase):\n def test_b(self): assert grades.grade(60) == 'B'\n"
    either.write("test_grades.py", test)
    assert missed(either.json("prove", exit_code=0)["change"]) == marked("grades.py", MANY_FORMS)
    assert not list(either.root.glob("__pycache__/grades*"))
