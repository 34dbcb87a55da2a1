"""A project as release 1.0.0 left it, at schema 4. It is never regenerated: a later format gets a folder of its own."""

import shutil
from pathlib import Path

import pytest

from ledgers import TABLES, on_disk

SAVED = Path(__file__).with_name("store-4")


@pytest.fixture(params=["with its index", "as a clone"])
def released(request, project):
    shutil.copytree(SAVED / "project", project.root, dirs_exist_ok=True)
    index = project.store / "wicked-testing.db"
    assert index.exists()
    if request.param == "as a clone":
        index.unlink()
    return project


def test_it_opens_whole(released):
    before = {table: on_disk(released, table) for table in TABLES}
    runs = released.json("insight", "--query", "recent_runs")["rows"][::-1]
    assert [(run["scenario_name"], run["status"]) for run in runs] == [
        ("total", "failed"),
        ("doubt", "inconclusive"),
        ("manual", "partial"),
        ("total", "passed"),
        ("total", "passed"),
        ("price", "passed"),
        ("assess integration-test-engineer junit.xml", "passed"),
    ]
    assert [(run["intact"], run["note"]) for run in released.json("verify", "--all")["runs"]] == [(True, "")] * 7
    failed, doubted, _, _, reviewed, *_ = (released.json("show", run["id"]) for run in runs)
    assert failed["steps"][0]["checks"][-1]["found"] == "total: 41"
    assert doubted["steps"][0]["doubts"][0]["kind"] == "hidden-failure"
    assert reviewed["answers"][0]["quotes"] == [{"file": "artifacts/step-1.stdout.txt", "text": "total: 42"}]
    assert [task["title"] for task in released.json("tasks", "list")["tasks"]] == ["Cover refunds"]
    assert released.cli("strategy", "show").stdout == "Refunds first.\n"
    assert released.json("report", "--format", "html", "--since", "2026-01-01")["count"] == 7
    assert {table: on_disk(released, table) for table in TABLES} == before


def test_its_proofs_still_count_and_its_history_goes_on(released):
    gate = released.json("gate")
    assert (gate["proven"], [each["scenario"] for each in gate["blockers"]]) == (
        ["total", "price"],
        ["doubt", "manual"],
    )
    released.cli("run", "scenarios/total.md")
    assert released.json("insight", "--query", "recent_runs", "--scenario", "total")["count"] == 4


def test_its_install_receipt_is_read(project):
    project.write("../host/skills/.wicked-testing-receipt.toml", (SAVED / "receipt.toml").read_bytes())
    assert project.json("uninstall", "--path", "../host", exit_code=0)["targets"][0]["status"] == "uninstalled"
    assert not list((project.root.parent / "host").rglob("*.toml"))
