from typing import ClassVar

import pytest

from support import steps
from wicked_testing.api import TestFilter
from wicked_testing.testing.runners import RunnerContract

PASSING = "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n  def test_b(self): pass\n"
PRICES = """
import unittest

class Prices(unittest.TestCase):
    def test_adds(self): pass
    def test_discount(self): self.assertEqual(140, 105)
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.expectedFailure
    def test_fixed(self): pass
    def test_parts(self):
        for n in (1, 2, 3):
            with self.subTest(n=n): self.assertNotEqual(n, 2)

class NoTill(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no till")
    def test_a(self): pass
    def test_b(self): pass

class OpenTill(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): raise OSError("till left open")
    def test_a(self): pass
"""


class TestUnittest(RunnerContract):
    name = "unittest"
    command = "python -m unittest"
    outcomes: ClassVar = {
        "test_prices.Prices.test_adds": "passed",
        "test_prices.Prices.test_discount": "failed",
        "test_prices.Prices.test_skipped": "skipped",
        "test_prices.Prices.test_known": "expected-failure",
        "test_prices.Prices.test_fixed": "failed",
        "test_prices.Prices.test_parts": "failed",
        "test_prices.NoTill.test_a": "failed",
        "test_prices.NoTill.test_b": "failed",
        "test_prices.OpenTill.test_a": "failed",
    }
    message = "AssertionError: 140 != 105"

    @pytest.fixture(autouse=True)
    def _use(self, either):
        self.env = either.env

    def environment(self):
        return self.env

    def write_project(self, root):
        (root / "test_prices.py").write_text(PRICES)


def test_a_script_and_pytest_each_count_a_test_once(new):
    new.write("test_x.py", f"{PASSING}if __name__ == '__main__': unittest.main()\n")
    run = new.run(steps("python test_x.py", "pytest"))
    names = ["test_x.T.test_a", "test_x.T.test_b", "test_x.py::T::test_a", "test_x.py::T::test_b"]
    assert (sorted(new.recorded(run)), run["tests"]["passed"], run["verdict"]) == (names, 4, "PASS")


def test_modules_that_are_broken_or_skipped(either, record):
    either.write("tests/__init__.py", "")
    either.write("tests/test_bad.py", "def broken(:\n")
    either.write("tests/test_absent.py", "import unittest\nraise unittest.SkipTest('not here')\n")
    _, (report,) = record(either, "python -m unittest")
    assert [(test.name, test.file, test.outcome, test.broken) for test in report.tests] == [
        ("tests.test_absent", "tests/test_absent.py", "skipped", False),
        ("tests.test_bad", "tests/test_bad.py", "failed", True),
    ]
    assert report.tests[1].message.startswith("SyntaxError: ")


@pytest.mark.parametrize(
    ("code", "finished"),
    [("os._exit(0)", False), ("raise KeyboardInterrupt", False), ("self._outcome.result.stop()", False), ("1/0", True)],
)
def test_an_early_end_is_known(new, record, code, finished):
    new.write("test_x.py", f"import os\n{PASSING}  def test_aa(self): {code}\n")
    _, (report,) = record(new, "python -m unittest --failfast")
    assert (report.finished, report.tests[0].name) == (finished, "test_x.T.test_a")


def test_only_the_chosen_files_are_imported(either, record):
    either.write("test_x.py", PASSING)
    either.write("test_other.py", "print('imported')\n")
    done, (report,) = record(either, "python -m unittest", TestFilter(files=("test_x.py",)))
    assert (done.returncode, done.stdout, len(report.tests)) == (0, "", 2)
    done, (report,) = record(either, "python -m unittest", TestFilter(files=("test_gone.py",)))
    assert (done.returncode, report.tests) == (0, [])


@pytest.mark.parametrize("options", ["", "--parallel 2"])
def test_django(new, record, options):
    new.write("settings.py", "SECRET_KEY = 'test'\n")
    new.write("manage.py", "from django.core.management import execute_from_command_line as run\nrun()\n")
    new.write("shop/__init__.py", "")
    new.write("shop/tests.py", f"{PASSING}class U(T): pass\nclass V(T): pass\n")
    only = TestFilter(names=("shop.tests.T.test_a", "shop.tests.U.test_b"))
    done, (report,) = record(new, f"python manage.py test --settings settings {options}", only)
    assert done.returncode == 0, done.stderr
    assert sorted((test.name, test.file) for test in report.tests) == [(name, "shop/tests.py") for name in only.names]
