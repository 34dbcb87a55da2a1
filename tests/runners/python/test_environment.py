"""The recorder reaches a runner wherever it can, and is harmless where it cannot."""

import json

import pytest

from support import steps

NAMES = ["tests/test_x.py::test_a"]


@pytest.fixture
def shop(new):
    new.write("src/shop.py", "")
    new.write("tests/test_x.py", "def test_a(): import shop\n")
    return new


def test_a_python_that_is_not_on_path(project, pythons):
    project.write("tests/test_x.py", "def test_a(): pass\n")
    (project.root / ".venv").symlink_to(pythons["old"].parent)
    assert list(project.recorded(project.run(steps(".venv/bin/python -m pytest")))) == NAMES


@pytest.mark.parametrize(
    ("makefile", "command"),
    [
        ("", "PYTHONPATH=src pytest"),
        ("", "PYTHONPATH=src python -m pytest"),
        ("", "PYTHONPATH=${PYTHONPATH:-src} pytest"),
        ("test:\n\tPYTHONPATH=src python -m pytest\n", "make test"),
        ("export PYTHONPATH ?= src\ntest:\n\tpytest\n", "make test"),
    ],
)
def test_a_command_that_sets_pythonpath(shop, makefile, command):
    shop.write("Makefile", makefile)
    run = shop.run(steps(command))
    assert (run["verdict"], list(shop.recorded(run))) == ("PASS", NAMES)


def test_tox_and_uv(shop, record, pythons):
    settings = "[testenv]\nskip_install=1\nallowlist_externals=*\npass_env=PYTHONPATH\n"
    shop.write("tox.ini", f"{settings}commands={pythons['new']}/pytest\n")
    shop.write("pytest.ini", "[pytest]\npythonpath = src\n")
    done, reports = record(shop, "VIRTUALENV_NO_SEED=1 tox -q && uv run --offline --no-project pytest")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [[test.name for test in report.tests] for report in reports] == [NAMES, NAMES]


@pytest.mark.parametrize("python", ["python -I", "python -E", "env -i $(command -v python)"])
def test_a_python_that_ignores_the_environment_is_counted_from_its_console(new, python):
    new.write("test_x.py", "def test_a(): pass\n")
    run = new.run(steps(f"{python} -m pytest"))
    assert (run["verdict"], run["tests"]["passed"]) == ("PASS", 1)


@pytest.mark.parametrize("prefix", ["", "PYTHONPATH=$PYTHONPATH:src", "PYTHONPATH=src"])
def test_python_starts_as_it_would_without_us(either, record, prefix):
    code = "import sys; print(sys.executable, sys.path, [n in sys.modules for n in ('sitecustomize', 'json')])"
    command = f'{prefix} python -c "{code}" && python -S -c "import unittest"'
    plain, recorded = either.call("bash", "-c", command), record(either, command)[0]
    assert (recorded.returncode, recorded.stdout, recorded.stderr) == (0, plain.stdout, "")


def test_an_existing_sitecustomize_still_runs(either):
    either.write("site/sitecustomize.py", "MARK = 7\n")
    either.write("tests/test_x.py", "import sys\ndef test_a(): assert sys.modules['sitecustomize'].MARK == 7\n")
    run = either.with_env(PYTHONPATH=str(either.root / "site")).run(steps("pytest"))
    assert (run["verdict"], list(either.recorded(run))) == ("PASS", NAMES)


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_coverage_does_not_measure_the_recorder(new, record, runner):
    new.write("test_x.py", "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n")
    done, (report,) = record(new, f"coverage run -m {runner} >&2 && coverage json -q -o -")
    assert (list(json.loads(done.stdout)["files"]), len(report.tests)) == (["test_x.py"], 1)


def test_a_fake_file_system_hides_no_result(new, record):
    new.write("test_x.py", "def test_a(fs): pass\n")
    _, (report,) = record(new, "pytest -W error")
    assert [(test.file, test.outcome) for test in report.tests] == [("test_x.py", "passed")]


def test_a_run_that_a_test_starts_has_its_own_tests(new):
    new.write("inner/check.py", "def test_inner(): pass\n")
    new.write("inner/case.md", steps("pytest check.py"))
    inner = new.root.parent / "inner"
    (new.root / "inner").rename(inner)
    start = f"wicked-testing run --json --init case.md > {inner.parent}/inner.json"
    new.write("tests/test_x.py", f"import os\ndef test_a(): assert os.system('cd {inner} && {start}') == 0\n")
    run = new.run(steps("pytest"))
    assert (run["verdict"], list(new.recorded(run))) == ("PASS", NAMES)
    (inner_run,) = json.loads((inner.parent / "inner.json").read_text())["runs"]
    assert list(type(new)(inner, new.env).recorded(inner_run)) == ["check.py::test_inner"]
