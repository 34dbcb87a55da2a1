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
