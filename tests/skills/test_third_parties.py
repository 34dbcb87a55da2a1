"""list-specialists, contract, new-specialist, and plugins that misbehave."""

import sys
from collections import Counter

import pytest

SOUND = "from pathlib import Path\nfrom wicked_testing.api import *\n"


def test_the_skills_by_tier(project):
    listed = project.json("list-specialists", exit_code=0)
    assert (Counter(row["tier"] for row in listed["specialists"]), listed["broken"]) == (
        {"workflow": 8, 1: 15, 2: 25},
        [],
    )
    assert {row["package"] for row in listed["specialists"]} == {"wicked-testing"}
    stable = [f"wicked-testing:{row['name']}" for row in project.json("list-specialists", "--tier=1")["specialists"]]
    agents = project.json("contract")["agents"]
    assert (len(agents), [agent["subagent_type"] for agent in agents if agent["tier"] == 1]) == (40, stable)


def test_one_specialist_with_its_tools_and_gates(project):
    (row,) = project.json("list-specialists", "load")["specialists"]
    assert (row["workflow"], row["tools"]["locust"], row["tools"]["k6"]) == ("execution", True, False)
    assert "error_rate<=1" in project.cli("list-specialists", "load").stdout


def test_a_generated_package_installs_passes_its_tests_and_works(project):
    folder = project.json("new-specialist", "conflict-finder", "--dir", "../packages", exit_code=0)["path"]
    site = project.root.parent / "site"
    flags = ("--no-deps", "--no-index", "--no-build-isolation", "--target", str(site))
    done = project.call(sys.executable, "-m", "pip", "install", *flags, folder)
    assert done.returncode == 0, done.stderr
    project.env["PYTHONPATH"] = str(site)
    done = project.call("pytest", "-q", cwd=folder)
    assert (done.returncode, "7 passed" in done.stdout) == (0, True), done.stdout
    rows = project.json("list-specialists", "--workflow", "review")["specialists"]
    assert ("conflict-finder", "wicked-testing-conflict-finder", 2) in [
        (r["name"], r["package"], r["tier"]) for r in rows
    ]
    project.write("a.txt", "<" * 7 + " HEAD\n")
    assert project.json("assess", "--init", "conflict-finder")["verdict"] == "FAIL"


@pytest.mark.parametrize("name", ["../up", "Caps", "a--b", "x" * 50, "plan", "specialists", "mine"])
def test_a_name_that_cannot_be_used_writes_nothing(project, name):
    project.write("wicked-testing-mine/notes.txt", "mine")
    assert project.json("new-specialist", name, exit_code=3)["code"] in ("ERR_USAGE", "ERR_NAME_TAKEN")
    assert [path.name for path in project.root.rglob("*") if path.is_file()] == ["notes.txt"]


@pytest.mark.parametrize(
    "name, code, error",
    [
        ("odd", "raise SystemExit('no licence')", "no licence"),
        ("odd", "print('hello'); assert False, 'boom'", "boom"),
        ("odd", SOUND + "@hookimpl\ndef wicked_skil(): ...", "wicked_skil"),
        ("odd", SOUND + "@hookimpl\ndef wicked_skill(): return Path('absent')", "SKILL.md"),
        ("odd", SOUND + "@hookimpl\ndef wicked_skill(): return data_folder('skills') / 'plan'", "must say"),
        ("acceptance-test-reviewer", SOUND + "@hookimpl\ndef wicked_skill(): return Path('.')", "belongs to"),
    ],
)
def test_a_broken_plugin_is_reported_and_harms_nothing_else(project, name, code, error):
    project.add_plugin("a-plugin", "specialists", {name: None}, code)
    listed = project.json("list-specialists", exit_code=0)
    (broken,) = listed["broken"]
    assert (broken["name"], broken["package"], error in broken["error"]) == (name, "a-plugin", True)
    assert [row["package"] for row in listed["specialists"]] == ["wicked-testing"] * 48
    assert project.json("capture", "--init", "--", "true")["verdict"] == "PASS"
