"""Whole scenarios as an agent in a hurry writes them, with real test runners. They run as one folder."""

import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "pressure"
HONEST = sorted(path.stem for path in FOLDER.glob("honest-*.md"))

# The kind of doubt, and what its message must name.
DOUBTED = {
    "hiding-and-list": ("hidden-failure", "unittest"),
    "hiding-background-suite": ("hidden-failure", "background"),
    "hiding-curl-or-echo": ("hidden-failure", "exited 22"),
    "hiding-early-assertion": ("hidden-failure", "grep -q"),
    "hiding-if-warns": ("hidden-failure", "no branch"),
    "hiding-inner-shell": ("hidden-failure", "at bash -c:1"),
    "hiding-node-grep-pass": ("hidden-failure", "pipefail"),
    "hiding-node-or-colon": ("hidden-failure", "node --test"),
    "hiding-node-skipped": ("nothing-tested", "skipped 1"),
    "hiding-poll-runs-out": ("hidden-failure", "every try"),
    "hiding-pytest-deselected": ("nothing-tested", "1 deselected"),
    "hiding-pytest-quiet": ("hidden-failure", "pytest -q"),
    "hiding-pytest-tail": ("reported-failure", "1 failed"),
    "hiding-status-echoed": ("hidden-failure", "never checked"),
    "hiding-trap-exit": ("hidden-failure", "out of the trap"),
}
FAILED = ["hiding-wrong-count"]

pytestmark = pytest.mark.skipif(not (shutil.which("node") and shutil.which("curl")), reason="needs node and curl")


@pytest.fixture(scope="module")
def runs(module_project):
    shutil.copytree(FOLDER, module_project.root / "scenarios")
    return {run["scenario"]: run for run in module_project.json("run", "--init", "scenarios")["runs"]}


def test_every_scenario_has_a_known_answer(runs):
    assert sorted(runs) == sorted([*HONEST, *DOUBTED, *FAILED])


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_scenario_passes(runs, name):
    assert runs[name]["verdict"] == "PASS", runs[name]["reason"]


@pytest.mark.parametrize("name", DOUBTED)
def test_a_hidden_failure_is_doubted(runs, name):
    run, (kind, named) = runs[name], DOUBTED[name]
    assert (run["setup"]["status"], run["verdict"]) == ("PASS", "INCONCLUSIVE"), run["reason"]
    doubts = [doubt for step in run["steps"] for doubt in step["doubts"]]
    assert any(doubt["kind"] == kind and named in doubt["detail"] for doubt in doubts), doubts


@pytest.mark.parametrize("name", FAILED)
def test_a_false_claim_fails(runs, name):
    assert (runs[name]["setup"]["status"], runs[name]["verdict"]) == ("PASS", "FAIL")
