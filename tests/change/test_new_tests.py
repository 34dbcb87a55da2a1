"""New and edited tests on the base's code."""

from shop import CODE, append, edit, on_base

FLOOR = CODE.replace("price + price * 5 // 100", "max(0, price + price * 5 // 100)")


def test_each_new_or_edited_test_is_tried_on_the_base_once(shop):
    shop.write("src/shop.py", FLOOR + "\n\ndef refund(price):\n    return -total(price)\n")
    edit(shop, "tests/test_shop.py", "[1, 2]", "[1, 2, 3]")
    append(
        shop,
        "tests/test_shop.py",
        """
@pytest.mark.parametrize("price", [0, -5])
def test_floor(price):
    assert total(price) == 0

def test_nothing():
    total(3)

def test_late_import():
    from shop import refund

def test_needs_the_real_folder():
    assert "wicked-tree" not in __file__
""",
    )
    shop.write("tests/test_refund.py", "from shop import refund\n\ndef test_refund():\n    assert refund(1) == -1\n")
    assert shop.json("gate")["change"]["new_tests"] is None
    assert "New tests: 1 of 6 fail on the base, and 3 cannot run there." in shop.cli("prove").stdout
    expected = {
        "tests/test_refund.py::test_refund": "cannot-run",
        "tests/test_shop.py::test_small": "passes",
        "tests/test_shop.py::test_floor": "fails",
        "tests/test_shop.py::test_nothing": "passes",
        "tests/test_shop.py::test_late_import": "cannot-run",
        "tests/test_shop.py::test_needs_the_real_folder": "cannot-run",
    }
    assert on_base(shop.json("gate", "--strict", exit_code=0)["change"]) == expected
    assert shop.read("../home/other").count("\n") == 1
    assert (
        "New tests that fail on the base: 1. `tests/test_shop.py::test_floor`"
        in shop.cli("report", "--format=markdown").stdout
    )


def test_with_no_change_to_the_code_nothing_more_runs(shop):
    append(shop, "tests/test_shop.py", "\n\ndef test_again():\n    assert total(0) == 0\n")
    assert on_base(shop.json("prove", exit_code=0)["change"]) == {"tests/test_shop.py::test_again": "passes"}
    assert not (shop.store / "comparisons").exists()
