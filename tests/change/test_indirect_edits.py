"""A bug stays caught when the test's own text is left alone, and something beside it is edited."""

import pytest

from shop import BUG, CODE, blockers, edit, start_change

TEST = "from shop import total\nWANT = 105\n\n\ndef test_tax():\n    assert total(100) == WANT\n"
DOCTEST = CODE.replace(":\n", ':\n    """With tax.\n\n    >>> total(100)\n    105\n    """\n', 1)


@pytest.fixture(autouse=True)
def quick_pytest(project):
    project.env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    project.write(".gitignore", "__pycache__/\n.pytest_cache/\n")


@pytest.mark.parametrize("hidden", ["    140\n", ""], ids=["edited", "removed"])
def test_a_doctest(project, hidden):
    start_change(project, "pytest -q --doctest-modules", {"shop.py": DOCTEST, "test_it.py": "def test_it(): pass\n"})
    edit(project, "shop.py", "With tax.\n", "With the tax.\n\n    >>> total(0)\n    0\n")
    assert blockers(project) == []
    edit(project, "shop.py", "* 5", "* 40")
    edit(project, "shop.py", "    105\n" if hidden else "    >>> total(100)\n    105\n", hidden)
    assert blockers(project) == [("old-tests-fail", ["shop.py::shop.total"])]


@pytest.mark.parametrize("path", ["README.md", "docs/guide.rst"])
@pytest.mark.parametrize("hidden", ["140", None], ids=["edited", "deleted"])
def test_an_example_in_a_document(project, path, hidden):
    files = {"shop.py": CODE, path: "With tax:\n\n>>> from shop import total\n>>> total(100)\n105\n"}
    run = "python -m pytest -q --doctest-glob='*.md' --doctest-glob='*.rst'"
    start_change(project, run, files | {"test_it.py": "def test_it(): pass\n"})
    edit(project, path, "With tax:\n", "With the tax:\n\n>>> 1 + 1\n2\n")
    proof = project.json("prove", exit_code=0)
    assert proof["change"]["test_files"] == 0
    project.write("shop.py", BUG)
    if hidden:
        edit(project, path, "105", hidden)
    else:
        (project.root / path).unlink()
    assert blockers(project) == [("old-tests-fail", [f"{path}::{path.rpartition('/')[2]}"])]


def test_an_example_that_no_suite_runs_may_change(project):
    start_change(project, "pytest -q", {"README.md": ">>> 1 + 1\n3\n", "test_it.py": "def test_it(): pass\n"})
    edit(project, "README.md", "3", "2")
    assert blockers(project) == []


def test_a_value_in_a_file_that_can_no_longer_be_imported(project):
    start_change(project, "pytest -q", {"shop.py": CODE, "test_shop.py": TEST})
    project.git("mv", "shop.py", "store.py")
    edit(project, "test_shop.py", "from shop", "from store")
    assert blockers(project) == []
    project.write("store.py", BUG)
    edit(project, "test_shop.py", "105", "140")
    assert blockers(project) == [("old-tests-fail", ["test_shop.py::test_tax"])]


def test_a_fixture_of_a_test_that_cannot_pass_in_a_copy(project):
    test = f"import os\n{TEST}".replace("105", "int(open('tests/want.txt').read())")
    test = test.replace("():\n", f"():\n    assert os.getcwd() == '{project.root}'\n") + "def test_other(): pass\n"
    files = {"shop.py": CODE, "tests/test_shop.py": test, "tests/want.txt": "105", "tests/notes.json": "1"}
    start_change(project, "python -m pytest -q", files)
    project.write("tests/notes.json", "2")
    assert blockers(project) == []
    project.write("shop.py", BUG)
    project.write("tests/want.txt", "140")
    assert blockers(project) == [("old-tests-fail", ["tests/test_shop.py::test_tax"])]


def test_a_first_command_that_leaves_the_broken_test_out(project):
    project.git("init", "-qb", "main")
    project.write("shop.py", CODE)
    project.write("test_shop.py", TEST + "def test_other(): pass\n")
    project.commit()
    project.git("checkout", "-qb", "change")
    project.cli("capture", "--init", "--name", "unit", "--", "pytest -q -k other")
    assert blockers(project) == []
    project.write("shop.py", BUG)
    (blocker,) = project.json("prove", exit_code=1)["blockers"]
    assert (blocker["reason"], blocker["tests"]) == ("old-tests-fail", ["test_shop.py::test_tax"])
    project.json("waive", blocker["id"], "--reason", "The others need a database.", exit_code=0)
    assert blockers(project) == []


def test_a_sound_copy_of_a_namespace_package(project):
    test = TEST.replace("from shop", "from acme.shop")
    start_change(project, "pytest -q", {"src/acme/shop.py": CODE, "test_shop.py": test})
    project.env["PYTHONPATH"] = str(project.write("../installed/acme/shop.py", CODE).parents[1])
    assert blockers(project) == []
    project.write("src/acme/shop.py", BUG)
    assert blockers(project) == [("wrong-code", [])]
