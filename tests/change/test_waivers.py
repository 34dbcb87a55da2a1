import json

import pytest

from shop import BUG, TAX, blockers, edit


def waive(shop, reason="The rate is *40%* from January", **options):
    return shop.json("waive", shop.json("prove")["blockers"][0]["id"], "--reason", reason, **options)


@pytest.fixture
def changed(shop):
    shop.write("src/shop.py", BUG)
    edit(shop, "tests/test_shop.py", "== 105", "== 140")
    return shop


def test_a_waiver_is_shown_everywhere_and_ends_when_the_base_has_it(changed):
    (waiver,) = waive(changed, exit_code=0)["waived"]
    assert changed.json("prove", exit_code=0)["waived"] == [{key: waiver[key] for key in ("id", "reason", "tests")}]
    assert changed.cli("prove").stdout.startswith("WAIVED") and changed.cli("gate").stdout.startswith("WAIVED")
    for form in ("markdown", "junit", "ctrf", "html"):
        assert "from January" in changed.cli("report", "--format", form).stdout
    summary = changed.cli("report", "--base", "main").stdout
    assert (f"Tests rewritten: 1. `{TAX}`" in summary, len(summary.splitlines()) < 25) == (True, True)
    changed.commit()
    changed.git("branch", "-f", "main")
    edit(changed, "src/shop.py", "* 40", "* 30")
    edit(changed, "tests/test_shop.py", "== 140", "== 130")
    assert blockers(changed) == [("old-tests-fail", [TAX])]
    waive(changed)
    assert (blockers(changed), len(list(changed.store.glob("waivers/*")))) == ([], 2)


def test_only_tests_that_fail_on_the_base_too_can_be_waived_as_failing(shop):
    shop.write("src/shop.py", BUG)
    assert waive(shop, exit_code=3)["code"] == "ERR_NOT_WAIVABLE"
    forged = shop.write(
        ".wicked-testing/waivers/a.toml",
        f'reason = "x"\nblocker = "failed"\nsuite = "unit"\ntests = [{json.dumps(TAX)}]',
    )
    assert blockers(shop) == [("failed", [TAX])]
    forged.unlink()
    shop.commit()
    shop.git("branch", "-f", "main")
    waive(shop, exit_code=0)
    shop.commit()
    shop.git("clone", "-q", ".", "../ci")
    assert shop.json("prove", "--fresh", "--base", "origin/main", cwd="../ci", exit_code=0)["waived"][0]["tests"] == [
        TAX
    ]
    edit(shop, "src/shop.py", "return price", "return 1 + price")
    assert [reason for reason, _ in blockers(shop)] == ["failed"]


def test_nothing_else_can_be_waived(changed):
    assert changed.json("waive", "unit-0000", "--reason", "x", exit_code=3)["code"] == "ERR_BLOCKER_NOT_FOUND"
    (blocker,) = changed.json("gate")["blockers"]
    assert changed.json("waive", blocker["id"], "--reason", "x", exit_code=3)["code"] == "ERR_NOT_WAIVABLE"
    changed.write(".wicked-testing/waivers/a.toml", 'blocker = "old-tests-fail"\ntests = ["a"]\n')
    assert changed.json("prove", exit_code=3)["code"] == "ERR_WAIVER_INVALID"
