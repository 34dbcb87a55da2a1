import pytest

from shop import CODE, TESTS


@pytest.fixture
def shop(project):
    """A Python project with its suite committed on main, and a branch for the change. `runs` logs each start."""
    project.git("init", "-qb", "main")
    project.write(".gitignore", "__pycache__/\n.pytest_cache/\n")
    project.write("pyproject.toml", '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n')
    project.write("src/shop.py", CODE)
    project.write("tests/test_shop.py", TESTS)
    project.write(
        "tests/test_other.py",
        'def test_other():\n    print(file=open(__import__("os").environ["HOME"] + "/other", "a"))\n',
    )
    project.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    project.cli("setup")
    project.configure(suites={"unit": {"run": "pytest -q"}})
    project.commit()
    project.git("checkout", "-qb", "change")
    return project
