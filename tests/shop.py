"""A small project, and ways to change it."""

CODE = "def total(price):\n    return price + price * 5 // 100\n"
BUG = CODE.replace("* 5", "* 40")
TESTS = """import pytest

from shop import total


def test_zero():
    assert total(0) == 0


@pytest.mark.parametrize("price", [1, 2])
def test_small(price):
    assert total(price) == price


def test_tax():
    assert total(100) == 105
"""
TAX = "tests/test_shop.py::test_tax"


def edit(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write(path, text.replace(old, new))


def blockers(project, *flags, command="prove", **options):
    return [(each["reason"], each["tests"]) for each in project.json(command, *flags, **options)["blockers"]]


def start_change(project, run, files, **suite):
    """Commits a suite and `files` on main, and goes to a branch."""
    project.git("init", "-qb", "main")
    for path, text in files.items():
        project.write(path, text)
    project.cli("setup")
    project.configure(suites={"unit": {"run": run, **suite}})
    project.commit()
    project.git("checkout", "-qb", "change")


def append(project, path, text):
    project.write(path, project.read(path) + text)


def missed(change):
    return [f"{each['file']}:{each['line']}" for each in change["lines"]["missed"]]


def survivors(change):
    return [each["after"] for each in change["mutants"]["survivors"]]


def on_base(change):
    return {each["name"]: each["on_base"] for each in change["new_tests"]}
