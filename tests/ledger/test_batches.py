"""A command's runs are indexed in batches, and nobody can tell."""

import random
import sqlite3
from contextlib import closing

import pytest

from ledgers import add_run, on_disk, seed
from support import steps
from wicked_testing.api import open_ledger


def stored_statuses(project):
    return {name: run["status"] for name, run in on_disk(project, "runs").items()}


def indexed_statuses(project):
    """Past the ledger, which would catch the index up first."""
    with closing(sqlite3.connect(project.store / "wicked-testing.db")) as database:
        return dict(database.execute("SELECT id, status FROM runs"))


def test_a_step_sees_the_runs_before_it_and_the_index_is_whole_afterwards(project):
    project.json("setup")
    for number in range(6):
        project.write(f"scenarios/a-{number}.md", steps(("echo no", "**Expect**: `yes`")))
    assert project.cli("run").returncode == 1
    assert indexed_statuses(project) == stored_statuses(project)
    count = "wicked-testing insight --query row_counts --json"
    project.write("scenarios/b.md", steps((count, '**Assert**: stdout CONTAINS `"runs": 13, "verdicts": 12`')))
    assert project.json("run")["runs"][-1]["verdict"] == "PASS"
    assert indexed_statuses(project) == stored_statuses(project)


@pytest.mark.parametrize("number", range(20))
def test_no_write_is_missed_whoever_writes_or_asks_meanwhile(project, number):
    scenario, chance = seed(project.root)["scenarios"], random.Random(number)
    with open_ledger(project.root) as batching, open_ledger(project.root) as other, batching.indexing_in_batches():
        for _ in range(12):
            (ledger,) = chance.choices([batching, other], [8, 1])
            (action,) = chance.choices(["add", "update", "ask", "copy"], [5, 5, 1, 1])
            name = chance.choice(list(stored_statuses(project)))
            if action == "add":
                add_run(ledger, scenario, "FAIL")
            elif action == "update":
                ledger.update("runs", name, status=chance.choice(["passed", "failed", "errored"]))
            elif action == "copy":  # as a pull does
                text, new = (project.store / f"runs/{name}.json").read_text(), f"copy-{chance.getrandbits(32)}"
                (project.store / f"runs/{new}.json").write_text(text.replace(name, new))
            else:
                assert {row["id"]: row["status"] for row in ledger.query("recent_runs", {})} == stored_statuses(project)
        add_run(batching, scenario, "PASS")
    assert indexed_statuses(project) == stored_statuses(project)
