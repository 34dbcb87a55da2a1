import pytest

from wicked_testing.plugins.runners import installed_runners

PLAIN = "def test_a(): pass\n"
CASE = "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n"
EXTRA = "[project.optional-dependencies]\ntest = ['pytest>=8']\n"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"tests/test_a.py": PLAIN}, "python3 -m pytest"),
        ({"tests.py": PLAIN}, "python3 -m pytest tests.py"),
        ({"test_a.py": CASE}, "python3 -m unittest"),
        ({"tests/test_a.py": CASE}, "python3 -m unittest discover -s tests"),
        ({"tests/test_a.py": CASE, "tests/__init__.py": ""}, "python3 -m unittest"),
        ({"a_test.py": CASE}, "python3 -m unittest discover -p '*_test.py'"),
        ({"test_a.py": CASE, "requirements-dev.txt": "pytest\n"}, "python3 -m pytest"),
        ({"shop/tests.py": CASE, "manage.py": "import django"}, "python3 manage.py test"),
        ({"test_a.py": PLAIN, "uv.lock": ""}, "uv run pytest"),
        ({"test_a.py": PLAIN, "uv.lock": "", "pyproject.toml": EXTRA}, "uv run --extra test pytest"),
        ({"test_a.py": CASE, "poetry.lock": ""}, "poetry run python -m unittest"),
        ({"test_a.py": PLAIN, "venv/bin/python": ""}, 'PATH="$PWD/venv/bin:$PATH" python3 -m pytest'),
        ({"pyproject.toml": "[tool.pytest]", "tests/test_a.py": "# none yet"}, None),
        ({"__init__.py": "", "tests/test_a.py": PLAIN}, None),
        ({"setup.py": "", "env/pyvenv.cfg": "", "env/lib/test_a.py": PLAIN}, None),
    ],
)
def test_the_command_fits_the_project(project, files, command):
    for name, text in files.items():
        project.write(name, text)
    found = installed_runners().find_suites(project.root, last_resort=False)
    assert [(suite.name, suite.run) for suite in found] == ([("python", command)] if command else [])


def test_prove_runs_the_projects_own_python_and_a_clone_needs_none(new, project, pythons):
    project.write("tests/test_a.py", "import sys\ndef test_a(): print(sys.version_info, file=open('../python', 'w'))\n")
    (project.root / ".venv").symlink_to(pythons["old"].parent)
    for place, is_old in ((project, True), (new, False)):
        done = place.cli("prove", "--init")
        assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout + done.stderr
        assert ("minor=8," in project.read("../python")) is is_old
        (project.root / ".venv").unlink(missing_ok=True)
        project.write("tests/test_a.py", project.read("tests/test_a.py") + "\n")


def test_a_lock_file_of_a_tool_that_is_missing_gives_way_to_the_environment(project, monkeypatch):
    for name, text in {"test_a.py": PLAIN, "uv.lock": "", ".venv/bin/python": ""}.items():
        project.write(name, text)
    monkeypatch.setenv("PATH", "")
    (suite,) = installed_runners().find_suites(project.root, last_resort=False)
    assert suite.run == 'PATH="$PWD/.venv/bin:$PATH" python3 -m pytest'
