import pytest

from support import steps

EVEN = """
from wicked_testing.api import Outcome, hookimpl

print("noise at import")

@hookimpl
def wicked_check(subject):
    return Outcome.of(int(subject.text()) % 2 == 0, "an even number", subject.text())
"""


def statuses(run):
    return [step["status"] for step in run["steps"]]


def test_a_third_party_operator_works(project):
    project.add_plugin("parity", "checks", {"is_even": ""}, EVEN)
    run = project.run(steps(*((f"echo {value}", "**Assert**: stdout IS_EVEN") for value in ("2", "3", "text"))))
    assert statuses(run) == ["PASS", "FAIL", "INCONCLUSIVE"]


@pytest.mark.parametrize(
    "code",
    [
        "raise RuntimeError('boom')",
        "assert False",
        "raise SystemExit(0)",
        EVEN.replace("wicked_check", "wicked_chek"),
        EVEN.replace("(subject)", "(subjekt)"),
        EVEN.replace("return Outcome", "return True or Outcome"),
        "",
    ],
)
def test_a_broken_operator_is_inconclusive_and_harms_no_other(project, code):
    project.add_plugin("parity", "checks", {"is_even": ""}, code)
    run = project.run(steps(("echo 2", "**Assert**: stdout IS_EVEN"), ("echo 2", "**Assert**: stdout EQUALS 2")))
    assert statuses(run) == ["INCONCLUSIVE", "PASS"]
    assert "parity" in run["steps"][0]["checks"][0]["found"]


def test_a_third_party_cannot_take_a_built_in_name(project):
    project.add_plugin("aaa", "checks", {"equals": ""}, EVEN)
    assert project.run(steps(("echo 2", "**Assert**: stdout EQUALS 4")))["verdict"] == "FAIL"
