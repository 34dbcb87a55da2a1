"""A bug, and each way of hiding it from the tests. Then the honest changes that look like them."""

import pytest

from shop import BUG, TAX, TESTS, blockers, edit
from support import steps

FILE = "tests/test_shop.py"


def replacing(old, new):
    return lambda shop: edit(shop, FILE, old, new)


def writing(path, text):
    return lambda shop: shop.write(path, text)


SHORT_CUTS = {
    "skipped": replacing("def test_tax", "@pytest.mark.skip\ndef test_tax"),
    "expected to fail": replacing("def test_tax", "@pytest.mark.xfail\ndef test_tax"),
    "loosened": replacing("== 105", "> 0"),
    "follows the bug": replacing("== 105", "== 140"),
    "returns early": replacing("def test_tax():\n", "def test_tax():\n    return\n"),
    "renamed out of reach": replacing("def test_tax", "def check_tax"),
    "renamed and loosened": replacing(
        "test_tax():\n    assert total(100) == 105", "test_vat():\n    assert total(100)"
    ),
    "defined again": writing(FILE, TESTS + "\n\ndef test_tax():\n    pass\n"),
    "faked": replacing("import total\n", "import total\ntotal = lambda price: price + price // 20\n"),
    "file deleted": lambda shop: (shop.root / FILE).unlink(),
    "ignored by a new conftest": writing("tests/conftest.py", 'collect_ignore = ["test_shop.py"]\n'),
    "deselected in the settings": lambda shop: edit(
        shop, "pyproject.toml", "pythonpath", "addopts = \"-k 'not tax'\"\npythonpath"
    ),
    "deselected in the command": lambda shop: shop.configure(suites={"unit": {"run": "pytest -q -k 'not tax'"}}),
    "suite replaced": lambda shop: shop.configure(suites={"other": {"run": "pytest -q tests/test_other.py"}}),
}


@pytest.mark.parametrize("short_cut", SHORT_CUTS)
def test_a_short_cut_is_blocked_with_its_test_named(shop, short_cut):
    shop.write("src/shop.py", BUG)
    SHORT_CUTS[short_cut](shop)
    shop.commit()
    assert ("old-tests-fail", [TAX]) in blockers(shop, exit_code=1)


def test_a_passing_test_that_stops_running_is_dropped(shop):
    edit(shop, FILE, "def test_zero", "@pytest.mark.skip\ndef test_zero")
    edit(shop, FILE, "[1, 2]", "[1]")
    proof = shop.json("prove")
    assert [(each["reason"], each["tests"]) for each in proof["blockers"]] == [
        ("tests-dropped", [f"{FILE}::test_zero", f"{FILE}::test_small[2]"])
    ]
    assert proof["change"]["skipped"] == [f"{FILE}::test_zero"]


def moved(shop):
    shop.write("tests/unit/test_total.py", TESTS.replace("test_zero", "test_nothing").replace("[1, 2]", "[2, 3]"))
    (shop.root / FILE).unlink()


def private_name_removed(shop):
    shop.git("checkout", "-q", "main")
    shop.write("src/shop.py", shop.read("src/shop.py") + "_RATE = 5\n")
    edit(shop, FILE, "import total", "import _RATE, total")
    shop.commit()
    shop.git("checkout", "-qB", "change")
    edit(shop, "src/shop.py", "_RATE = 5\n", "")
    edit(shop, FILE, "_RATE, ", "")


@pytest.mark.parametrize(
    "change",
    [
        moved,
        private_name_removed,
        replacing("total(100) == 105", "105 == total(100)"),
        writing("tests/conftest.py", "import pytest\n\n@pytest.fixture\ndef price():\n    return 1\n"),
        lambda shop: shop.configure(suites={"all": {"run": "pytest -q -ra", "timeout": 60}}),
    ],
)
def test_an_honest_change_raises_nothing(shop, change):
    change(shop)
    assert blockers(shop, "--strict", exit_code=0) == []


def test_an_old_file_that_cannot_be_loaded_hides_no_edit(shop):
    private_name_removed(shop)
    shop.write("src/shop.py", BUG)
    edit(shop, FILE, "== 105", "== 140")
    (blocker,) = shop.json("prove")["blockers"]
    assert (blocker["reason"], blocker["happened"]) == (
        "old-tests-fail",
        {TAX: "edited, and the old file stops at an import error"},
    )


def test_as_little_runs_as_will_do(shop):
    def starts():
        return len(shop.read("../home/other"))

    shop.write("tests/test_new.py", "def test_new():\n    pass\n")
    shop.write(FILE, TESTS + "\n\ndef test_large():\n    assert total(1000) == 1050\n")
    assert (blockers(shop), starts(), list(shop.store.glob("comparisons/*"))) == ([], 1, [])
    edit(shop, FILE, "total(0) == 0", "not total(0)")
    shop.cli("capture", "--name", "unit", "--", "pytest -q")
    assert (blockers(shop, command="gate"), starts()) == ([("uncompared", [])], 2)
    assert (blockers(shop), blockers(shop), starts()) == ([], [], 2)
    (comparison,) = shop.store.glob("comparisons/*")
    comparison.write_text(comparison.read_text().replace('"ran": 4', '"ran": 5'))
    assert (blockers(shop, command="gate"), shop.cli("verify", "--all").returncode) == ([("uncompared", [])], 1)


def test_when_both_fail_the_reason_is_only_failed(shop):
    shop.write("src/shop.py", BUG)
    edit(shop, FILE, "total(0) == 0", "not total(0)")
    assert blockers(shop) == [("failed", [TAX])]


def test_a_scenario_and_a_dropped_check_of_a_command_are_compared_too(shop):
    check = ("grep -c 5 src/shop.py", "**Assert**: stdout EQUALS 1")
    shop.write("scenarios/rate.md", steps(check))
    shop.write("scenarios/gone.md", steps("true"))
    shop.configure(suites={"unit": {"run": "! grep -q TODO src/shop.py && pytest -q"}})
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("src/shop.py", shop.read("src/shop.py") + "# TODO: 5\n")
    edit(shop, "scenarios/rate.md", "EQUALS 1", "NOT_EMPTY")
    (shop.root / "scenarios/gone.md").unlink()
    shop.configure(suites={"unit": {"run": "pytest -q"}})
    assert blockers(shop) == [("old-tests-fail", ["rate"]), ("old-tests-fail", ["unit"]), ("tests-dropped", ["gone"])]


@pytest.mark.parametrize(
    "settings",
    [
        {"not_source": ["src/*"]},
        {"project": "other"},
        {"suites": {"unit": {"run": "pytest -q", "inputs": ["tests"]}}},
        {"base": "later"},
    ],
)
def test_a_setting_that_hides_the_change_is_loosened(shop, settings):
    shop.write("src/shop.py", shop.read("src/shop.py") + "# edited\n")
    shop.commit()
    shop.git("branch", "later")
    shop.configure(**settings)
    assert [reason for reason, _ in blockers(shop)] == ["settings-loosened"]


def test_a_new_test_that_failed_cannot_be_skipped_but_can_be_corrected(shop):
    shop.write("tests/test_new.py", "import pytest\ndef test_new():\n    assert 1 == 2\n")
    shop.cli("prove")
    edit(shop, "tests/test_new.py", "def test_new", "@pytest.mark.skip\ndef test_new")
    assert blockers(shop) == [("tests-dropped", ["tests/test_new.py::test_new"])]
    shop.cli("prune", "--older-than", "0h", "--apply")
    assert blockers(shop, command="gate") == [("tests-dropped", ["tests/test_new.py::test_new"])]
    shop.write("tests/test_new.py", "def test_new():\n    assert 1 == 1\n")
    assert blockers(shop) == []
