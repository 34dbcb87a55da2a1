"""prove --mutants, with Python's runners."""

import ast
import json
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop import append, blockers, start_change, survivors
from support import CHECKOUT, wait_until
from wicked_testing.builtin.languages import go, javascript, python, rust

FREE = "\n\ndef free(price):\n    return price >= 50\n"
LOOSE = "from shop import free\n\n\ndef test_free():\n    assert free(80) is True and free(10) is False\n"


@pytest.fixture
def loose(shop):
    append(shop, "src/shop.py", FREE)
    shop.write("tests/test_free.py", LOOSE)
    return shop


def test_a_boundary_that_no_test_pins_survives_until_one_does(loose):
    before = loose.read("src/shop.py")
    done = loose.cli("prove", "--mutants-report", "out/mutants.json")
    assert "Mutants: 1 of 3 caught, 2 survived." in done.stdout
    assert "src/shop.py:6  return price >= 50  →  return price > 50  or  return price >= 51" in done.stdout
    first = {
        "file": "src/shop.py",
        "line": 6,
        "before": "return price >= 50",
        "after": "return price > 50",
        "reached": True,
    }
    assert loose.json("gate", "--strict", exit_code=1)["change"]["mutants"]["survivors"][0] == first
    for form in ("markdown", "html"):
        assert "1 of 3 caught" in loose.cli("report", "--format", form).stdout
    report = json.loads(loose.read("out/mutants.json"))["files"]["src/shop.py"]
    assert report["source"] == before == loose.read("src/shop.py")
    place = {"start": {"line": 6, "column": 18}, "end": {"line": 6, "column": 20}}
    assert (report["mutants"][0]["location"], report["mutants"][0]["status"]) == (place, "Survived")
    assert loose.json("measure", "out/mutants.json")["reports"][0]["measures"]["survived"] == 2

    runs = loose.read("../home/other")
    assert loose.json("prove", "--mutants")["change"]["mutants"]["caught"] == 1
    assert loose.read("../home/other") == runs

    append(loose, "tests/test_free.py", "    assert free(50) is True and free(49) is False\n")
    assert loose.json("gate")["change"]["mutants"] is None
    assert loose.json("prove", "--mutants", "-j", "2", "--strict", exit_code=0)["change"]["mutants"]["caught"] == 3


def test_a_survivor_on_a_line_that_was_not_measured_is_not_said_to_be_reached(project):
    start_change(project, "sh check.sh", {"count.py": "", "check.sh": "env -i python3 -B count.py\n"})
    project.write("count.py", "def down(n):\n    return n - 1\n")
    change = project.json("prove", "--mutants", exit_code=0)["change"]
    assert change["lines"] is None
    assert {each["reached"] for each in change["mutants"]["survivors"]} == {None}
    assert "not measured. To measure them, name a coverage report" in project.cli("gate").stdout


def test_one_that_hangs_or_crashes_is_caught_and_one_that_no_test_reaches_is_not_run(project):
    test = "import unittest, count\nclass T(unittest.TestCase):\n  def test_it(self): assert count.up(2) == 2\n"
    code = "import os\n\ndef up(end):\n    n = 0\n    while n < end:\n        n = 1 + n\n    return n\n"
    start_change(project, "python3 -B -m unittest", {"count.py": code, "test_count.py": test})
    code = code.replace("n = 1 + n", "n += True").replace("return n", "return n if end else os._exit(0)")
    project.write("count.py", code + "\ndef down(n):\n    return n - 1\n")
    mutants = project.json("prove", "--mutants-report", "../mutants.json")["change"]["mutants"]
    assert [(each["after"], each["reached"]) for each in mutants["survivors"]] == [
        ("return n if True else os._exit(0)", True),
        ("return n + 1", False),
    ]
    statuses = [each["status"] for each in json.loads(project.read("../mutants.json"))["files"]["count.py"]["mutants"]]
    assert statuses == ["Timeout"] * 3 + ["Killed", "Survived", "Killed", "NoCoverage"]


def test_a_linter_catches_no_mutant(loose):
    loose.configure(suites={"unit": {"run": "! grep -q 'price > 50' src/shop.py && pytest -q"}})
    mutants = loose.json("prove", "--mutants")["change"]["mutants"]
    assert (mutants["caught"], mutants["invalid"], len(mutants["survivors"])) == (1, 1, 1)


def test_tests_that_fail_in_any_copy_catch_nothing(loose):
    append(loose, "tests/test_free.py", "    assert 'wicked-tree' not in __file__\n")
    mutants = loose.json("prove", "--mutants")["change"]["mutants"]
    assert (mutants["caught"], mutants["untried"]) == (0, 3)
    assert "test_free fails in a copy" in mutants["obstacle"]


def test_a_test_that_needs_an_earlier_one_catches_nothing_by_running_alone(loose):
    earlier = "import time\nready = []\n\ndef test_first():\n    time.sleep(0.8)\n    ready.append(1)\n\n"
    loose.write("tests/test_free.py", earlier + LOOSE + "    assert ready\n")
    assert survivors(loose.json("prove", "--mutants")["change"]) == ["return price > 50", "return price >= 51"]


def test_as_a_blocker_they_are_planted_unasked_and_untried_ones_block(loose):
    append(loose, "tests/test_free.py", "    assert free(50) is True and free(49) is False\n")
    loose.configure(blockers=["survivors"])
    loose.cli("capture", "--name", "unit", "--", "pytest -q")
    assert blockers(loose, command="gate") == [("survivors", [])]
    assert "3 untried, since the time ran out" in loose.cli("prove", "--mutants-budget", "0.001").stdout
    assert blockers(loose, command="gate") == [("survivors", [])]
    assert loose.json("prove", exit_code=0)["change"]["mutants"]["caught"] == 3


def test_an_interrupt_leaves_the_rest_untried_and_no_copy_behind(loose):
    wait = "    if not free(50):\n        open(os.environ['HOME'] + '/waiting', 'w')\n        time.sleep(60)\n"
    loose.write("tests/test_free.py", f"import os, time\n{LOOSE}{wait}")
    with loose.start("prove", "--mutants") as process:
        wait_until((loose.root / "../home/waiting").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert loose.json("gate")["change"]["mutants"]["untried"] == 3
    assert not list((loose.root / "../tmp").glob("wicked-tree-*"))


def test_they_need_the_whole_of_the_tests_and_those_must_pass(loose):
    assert loose.json("prove", "unit", "--mutants")["code"] == "ERR_USAGE"
    append(loose, "tests/test_free.py", "    assert False\n")
    assert "No mutants were tried" in loose.cli("prove", "--mutants").stdout


def plant(plugin, path, code):
    found = plugin.wicked_mutants(path, code, range(1, code.count(b"\n") + 2))
    return [code[: each.start] + each.replacement.encode() + code[each.end :] for each in found]


@pytest.mark.parametrize(
    ("plugin", "path", "code"),
    [
        (
            python,
            "a.py",
            "if n > 1:\n    self.log.info('n', n + 1)\ntime.sleep(2)\nTIMEOUT = 30\nx: Literal[1]\nassert n > 1",
        ),
        (python, "a.py", "if TYPE_CHECKING:\n    a.b = 1\ndef __repr__(self):\n    return a + 1"),
        (javascript, "a.ts", "type A = 1; enum B { C = 2 }\nif (n > 1) { logger.debug(n + 1); }\nconst delay = 5 ;"),
        (
            go,
            "a.go",
            'package a\nfunc f() {\nlog.Printf("%d", n+1)\nif err != nil {\nreturn 0, err\n}\nb:=make([]int, 0, 8)\n}',
        ),
        (rust, "a.rs", '#[cfg(test)]\nmod t { fn f() -> bool { 1 < 2 } }\nfn g() { if n > 1 { debug!("n"); } }'),
    ],
)
def test_none_is_planted_where_a_survivor_would_tell_nothing(plugin, path, code):
    assert plant(plugin, path, code.encode()) == []


@given(st.sampled_from(sorted((CHECKOUT / "core/wicked_testing/gate").glob("[a-z]*.py"))), st.integers(1, 150))
def test_a_mutant_of_real_code_is_other_valid_code_on_a_changed_line(path, line):
    code = path.read_bytes()
    for each in python.wicked_mutants(path.name, code, [line]):
        mutated = code[: each.start] + each.replacement.encode() + code[each.end :]
        assert each.line == line
        assert ast.dump(ast.parse(mutated)) != ast.dump(ast.parse(code))
