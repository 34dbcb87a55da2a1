"""A change that brings the first config, with a command that leaves tests out."""

import pytest

from shop import BUG, CODE, TAX, TESTS, blockers, edit

SMALL = ["tests/test_shop.py::test_small[1]", "tests/test_shop.py::test_small[2]"]


@pytest.fixture
def first(shop):
    shop.git("rm", "-rq", "--cached", ".wicked-testing")
    shop.git("commit", "-qm", "No config")
    shop.git("branch", "-f", "main")
    return shop


@pytest.mark.parametrize("flags", [f"--deselect {TAX}", "-k 'not tax'"])
def test_the_failing_test_that_it_leaves_out_is_named(first, flags):
    first.write("src/shop.py", BUG)
    first.configure(suites={"unit": {"run": f"pytest {flags}"}})
    assert blockers(first) == blockers(first, command="gate") == [("old-tests-fail", [TAX])]


def test_the_gate_is_closed_until_the_tests_that_are_left_out_have_run(first):
    first.write("src/shop.py", BUG)
    first.configure(suites={})
    first.cli("capture", "--name", "unit", "--", "pytest", "--deselect", TAX)
    assert blockers(first, command="gate") == [("uncompared", [])]


def test_a_waiver_for_passing_tests_covers_no_other(first):
    first.write("src/shop.py", f"{CODE}RATE = 5\n")
    first.configure(suites={"unit": {"run": "pytest -k 'not small'"}})
    (blocker,) = first.json("prove", exit_code=1)["blockers"]
    assert (blocker["reason"], blocker["tests"]) == ("tests-dropped", SMALL)
    first.json("waive", blocker["id"], "--reason", "They are slow.", exit_code=0)
    assert blockers(first) == []
    first.write("src/shop.py", BUG)
    first.configure(suites={"unit": {"run": "pytest -k 'not small and not tax'"}})
    assert blockers(first) == [("old-tests-fail", [TAX])]


def test_the_command_is_named_when_the_usual_one_does_not_run(first):
    first.write("tests/test_broken.py", "import not_installed\n")
    first.git("add", "tests")
    first.git("commit", "-qm", "A file that cannot be loaded")
    first.git("branch", "-f", "main")
    run = "pytest --ignore tests/test_broken.py"
    first.configure(suites={"unit": {"run": run}})
    first.write("src/shop.py", BUG)
    edit(first, "tests/test_shop.py", "== 105", "> 0")
    assert sorted(blockers(first)) == [("old-tests-fail", [TAX]), ("tests-dropped", [run])]


def test_with_no_change_to_code_it_is_a_note_and_nothing_more_runs(first):
    first.write("tests/test_more.py", TESTS)
    first.configure(suites={"unit": {"run": "pytest -k 'not other'"}})
    assert "its command leaves tests out" in first.json("prove", exit_code=0)["notes"][0]["detail"]
    assert not (first.root.parent / "home/other").exists()
