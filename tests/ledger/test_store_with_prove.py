"""A project as the first release with `prove` left it. It is never regenerated.

history.bundle is its git repository, with the config and a waiver. store/ is the history, which git ignores there.
"""

import shutil
from pathlib import Path

import pytest

from shop import missed, on_base, survivors

SAVED = Path(__file__).with_name("store-4-with-prove")
TAX = "test_shop.Shop.test_tax"


@pytest.fixture(params=["with its index", "without"])
def saved(request, project):
    project.git("clone", "-qb", "tax", str(SAVED / "history.bundle"), ".")
    project.git("branch", "main", "origin/main")
    project.git("remote", "remove", "origin")
    shutil.copytree(SAVED / "store", project.store, dirs_exist_ok=True)
    if request.param == "without":
        (project.store / "wicked-testing.db").unlink()
    return project


def test_it_opens_whole(saved):
    assert [run["intact"] for run in saved.json("verify", "--all", exit_code=0)["runs"]] == [True] * 4
    history = saved.json("insight", "--query", "test_history", "--test", TAX)["rows"]
    assert [row["outcome"] for row in history] == ["passed", "passed"]


def test_its_proofs_comparisons_waiver_and_mutants_still_count(saved):
    proof = saved.json("prove", "--mutants", exit_code=0)
    assert (proof["ran"], proof["reused"]) == ([], ["free", "unit"])
    assert proof["waived"] == [{"id": "unit-ba36", "reason": "The tax is 6%.", "tests": [TAX]}]
    change = saved.json("gate", exit_code=0)["change"]
    assert (on_base(change), missed(change)) == ({TAX: "fails"}, ["shop.py:3"])
    assert survivors(change) == ["if price >= 1000:", "if False:", "return None"]
    assert sorted(path.name for path in (saved.store / "comparisons").iterdir()) == sorted(
        path.name for path in (SAVED / "store/comparisons").iterdir()
    )
