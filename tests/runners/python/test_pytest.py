from typing import ClassVar

import pytest

from support import steps
from wicked_testing.api import TestFilter
from wicked_testing.testing.runners import RunnerContract

PASSING = "def test_a(): pass\ndef test_b(): pass\n"
PRICES = """
import unittest, pytest

@pytest.fixture
def bad_setup(): raise OSError("no till")
@pytest.fixture
def bad_teardown():
    yield
    raise OSError("till left open")

@pytest.mark.parametrize("n", [1, "a b"])
def test_adds(n): pass
def test_discount(): assert 140 == 105
@pytest.mark.skip(reason="later")
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.xfail(strict=True)
def test_fixed(): pass
def test_setup(bad_setup): pass
def test_teardown(bad_teardown): pass

class Parts(unittest.TestCase):
    def test_parts(self):
        for n in (1, 2, 3):
            with self.subTest(n=n): self.assertNotEqual(n, 2)
"""
OUTCOMES = {
    "tests/test_prices.py::test_adds[1]": "passed",
    "tests/test_prices.py::test_adds[a b]": "passed",
    "tests/test_prices.py::test_discount": "failed",
    "tests/test_prices.py::test_skipped": "skipped",
    "tests/test_prices.py::test_known": "expected-failure",
    "tests/test_prices.py::test_fixed": "failed",
    "tests/test_prices.py::test_setup": "failed",
    "tests/test_prices.py::test_teardown": "failed",
    "tests/test_prices.py::Parts::test_parts": "failed",
}


def outcomes(report):
    return {test.name: test.outcome for test in report.tests}


class TestPytest(RunnerContract):
    name = "pytest"
    command = "pytest"
    outcomes: ClassVar = OUTCOMES
    message = "assert 140 == 105"

    @pytest.fixture(autouse=True)
    def _use(self, either):
        self.env = either.env

    def environment(self):
        return self.env

    def write_project(self, root):
        (root / "tests").mkdir()
        (root / "tests/test_prices.py").write_text(PRICES)


def test_xdist_behind_make_gives_each_test_once(either):
    either.write("tests/test_prices.py", PRICES.partition("class Parts")[0])
    either.write("tests/test_absent.py", "import pytest\npytest.importorskip('no_such_module')\n")
    either.write("Makefile", "test:\n\tpytest -n 2\n")
    run = either.run(steps("make test"))
    tests = either.recorded(run)
    expected = {name: outcome for name, outcome in OUTCOMES.items() if "Parts" not in name}
    assert {name: test.outcome for name, test in tests.items()} == expected | {"tests/test_absent.py": "skipped"}
    assert run["tests"] == {"passed": 2, "failed": 4, "skipped": 3}
    failed = tests["tests/test_prices.py::test_discount"]
    assert (failed.file, failed.message) == ("tests/test_prices.py", "assert 140 == 105")
    assert failed.duration_ms > 0
    assert tests["tests/test_absent.py"].file == "tests/test_absent.py"


@pytest.mark.parametrize(("python", "mark"), [("new", "pytest.mark.flaky(reruns=2)"), ("old", "flaky(max_runs=3)")])
def test_a_retry_is_told_from_a_pass(request, python, mark):
    project = request.getfixturevalue(python)
    head = "import pytest\n" if python == "new" else "from flaky import flaky\n"
    tests = f"@{mark}\ndef test_late(tries=[]):\n  tries.append(1)\n  assert len(tries) == 2\n"
    project.write("test_x.py", f"{head}{tests}@{mark}\ndef test_never(): assert 0\n@{mark}\ndef test_good(): pass\n")
    run = project.run(steps("pytest"))
    found = {name.partition("::")[2]: test.outcome for name, test in project.recorded(run).items()}
    assert found == {"test_late": "passed-on-retry", "test_never": "failed", "test_good": "passed"}
    assert run["tests"] == {"passed": 2, "failed": 1, "skipped": 0}


@pytest.mark.parametrize("file", ["test_bad.py", "conftest.py"])
def test_a_file_that_cannot_be_imported_is_broken(either, record, file):
    either.write(f"api/{file}", "import no_such_module\n")
    _, (report,) = record(either, "cd api && pytest")
    (test,) = report.tests
    assert (test.broken, test.file, report.finished, report.folder) == (True, f"api/{file}", True, "api")
    assert test.message.startswith("ModuleNotFoundError: No module named 'no_such_module'")


@pytest.mark.parametrize(
    ("code", "finished"),
    [
        ("pytest.exit('bye', returncode=0)", False),
        ("os._exit(0)", False),
        ("os.kill(os.getpid(), 9)", False),
        ("raise KeyboardInterrupt", False),
        ("assert False", True),
    ],
)
def test_an_early_end_is_known(new, record, code, finished):
    new.write("test_x.py", f"import os, pytest\ndef test_a(): pass\ndef test_b(): {code}\ndef test_c(): pass\n")
    _, (report,) = record(new, "pytest -x")
    assert report.finished is finished
    assert list(outcomes(report).values()) == (["passed", "failed"] if finished else ["passed"])


def test_an_early_exit_with_success_is_no_pass(new):
    new.write("test_x.py", "import os\ndef test_a(): pass\ndef test_b(): os._exit(0)\n")
    assert new.run(steps("pytest -q"))["verdict"] == "INCONCLUSIVE"


def test_questions_give_no_report(new, record):
    new.write("test_x.py", PASSING)
    done, reports = record(new, "pytest --version && pytest --help && pytest --collect-only && pytest --fixtures")
    assert (done.returncode, reports) == (0, [])


def test_a_runner_that_a_test_starts_is_nested_and_not_filtered(new, record):
    new.write("inner/check.py", "def test_inner(): assert False\n")
    new.write(
        "test_x.py",
        """
import os, subprocess, sys
def test_child():
    env = {"PYTHONPATH": os.environ["PYTHONPATH"]}
    assert subprocess.call([sys.executable, "-m", "pytest", "inner/check.py"], env=env) == 1
def test_inline(pytester):
    pytester.makepyfile("def test_inner(): assert False")
    pytester.runpytest_inprocess().assert_outcomes(failed=1)
""",
    )
    done, reports = record(new, "pytest -p pytester", TestFilter(files=("test_x.py",)))
    assert done.returncode == 0, done.stdout
    assert [(each.nested, len(each.tests)) for each in reports] == [(False, 2), (True, 1), (True, 1)]


@pytest.mark.parametrize("arguments", ["", "-n 2", "a/test_a.py b/test_b.py test_bad.py"])
def test_only_the_chosen_files_are_collected(either, record, arguments):
    for name in ("a/test_a.py", "b/test_b.py", "ignored/test_c.py"):
        either.write(name, PASSING)
    either.write("test_bad.py", "import no_such_module\n")
    only = TestFilter(("a/test_a.py", "ignored/test_c.py"), ("b/test_b.py::test_b",))
    done, (report,) = record(either, f"pytest --ignore ignored {arguments}", only)
    assert done.returncode == 0, done.stdout
    assert sorted(outcomes(report)) == ["a/test_a.py::test_a", "a/test_a.py::test_b", "b/test_b.py::test_b"]


def test_a_start_that_matches_nothing_succeeds(either, record):
    either.write("test_x.py", PASSING)
    done, reports = record(either, "pytest && pytest test_x.py::test_a", TestFilter(files=("other.py",)))
    assert (done.returncode, [report.tests for report in reports]) == (0, [[], []])
