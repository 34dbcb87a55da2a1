"""A store that the Node.js package wrote, with made-up data, and the answers that it gave."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ledgers import TABLES, edit, on_disk
from support import steps

LEGACY = Path(__file__).with_name("legacy-store")
EXPECTED = json.loads((LEGACY / "expected.json").read_bytes())
FLAGS = {"project_name": "project", "scenario_name": "scenario"}
# The column that each later schema added to the verdicts.
ADDED = {2: ("equivalence_json", '{"matched": true}'), 3: ("vault_payload_sha", "ab" * 32)}


def install(project, schema=1):
    shutil.copytree(LEGACY / ".wicked-testing", project.store)
    with closing(sqlite3.connect(project.store / "wicked-testing.db")) as database, database:
        for version in range(2, schema + 1):
            column, value = ADDED[version]
            database.execute(f"ALTER TABLE verdicts ADD COLUMN {column} TEXT")
            database.execute(f"UPDATE verdicts SET {column} = ?", [value])
            database.execute(
                "INSERT INTO schema_migrations VALUES (?, '2026-05-01T00:00:00.000Z', ?)", [version, column]
            )
            for verdict in on_disk(project, "verdicts").values():
                edit(project, "verdicts", verdict, **{column: value})
    return project


@pytest.fixture(scope="module")
def legacy(module_project):
    return install(module_project)


def ask(project, /, query, **params):
    flags = [f"--{FLAGS.get(name, name)}={value}" for name, value in params.items()]
    return project.json("insight", "--query", query, *flags, exit_code=0)


@pytest.mark.parametrize(
    "case", [case for case in EXPECTED["cases"] if case["query"] != "schema_version"], ids=lambda case: case["query"]
)
def test_each_answer_is_the_originals(legacy, case):
    rows = case["rows"]
    if case["query"] == "row_counts":
        rows = [rows[0] | {"schema_migrations": 2}]  # Theirs, and ours.
    assert ask(legacy, case["query"], **case["params"])["rows"] == rows


def test_the_schema_is_ours_once_the_store_is_open(legacy):
    assert [row["version"] for row in ask(legacy, "schema_version")["rows"]] == [4]


def test_one_projects_pass_does_not_hide_the_others_fail(project):
    install(project)
    question = {"query": "last_verdict_for_scenario", "scenario_name": "login-valid"}
    assert ask(project, **question)["params"]["project"] == "shop-api"
    assert ask(project, **question, project="shop-web")["rows"][0]["verdict"] == "FAIL"
    project.cli("setup", "--project", "shop-web")
    assert ask(project, **question)["rows"][0]["verdict"] == "FAIL"


def test_health_shows_each_history(legacy):
    rows = ask(legacy, "suite_health")["rows"]
    histories = {f"{row['project_name']}/{row['scenario_name']}": row["history"] for row in rows if row["runs"]}
    assert histories == {name: runs for name, runs in EXPECTED["history_oldest_first"].items() if name != "legend"}


def test_runs_with_no_fingerprint_are_flaky_by_repeated_flips(legacy):
    answer = ask(legacy, "flaky_scenarios")
    assert [(row["scenario_name"], row["basis"]) for row in answer["rows"]] == [("checkout-total", "repeated-flips")]


def test_a_regression_does_not_claim_what_was_never_recorded(legacy):
    rows = ask(legacy, "regressions")["rows"]
    assert [(row["scenario_name"], row["changed_files"], row["scenario_changed"]) for row in rows] == [
        ("refund-partial", None, None),
        ("login-valid", None, None),
    ]


@pytest.mark.parametrize("schema", [1, 2, 3])
def test_a_store_opens_whole_and_takes_new_runs(project, schema):
    install(project, schema)
    before = {table: on_disk(project, table) for table in TABLES}

    stats = project.json("stats", exit_code=0)

    assert {key: stats[key] for key in EXPECTED["stats"]} == EXPECTED["stats"] | {"schema_version": 4}
    assert {table: on_disk(project, table) for table in TABLES} == before
    assert all(before[table][each]["deleted"] for table, ids in EXPECTED["soft_deleted"].items() for each in ids)
    with closing(sqlite3.connect(project.store / f"wicked-testing.db.schema-{schema}")) as backup:
        assert backup.execute("SELECT MAX(version) FROM schema_migrations").fetchone() == (schema,)
        assert backup.execute("SELECT COUNT(*) FROM verdicts").fetchone() == (len(before["verdicts"]),)
    assert project.run(steps("echo fine | grep fine"), name="refund-partial")["verdict"] == "PASS"
    health = ask(project, "suite_health", scenario="refund-partial")["rows"]
    assert [row["history"] for row in health] == ["PPPFFFP"]


@pytest.mark.parametrize("schema", [1, 2, 3])
def test_its_evidence_can_still_be_verified(project, schema):
    install(project, schema)
    folders = [Path(manifest).parent for manifest in EXPECTED["manifests"]]
    audits = project.json("verify", "--all", exit_code=0)["runs"]
    assert {audit["run_id"] for audit in audits if not audit["note"]} == {folder.name for folder in folders}

    project.write(folders[0] / "step-1.json", "{}")

    audits = project.json("verify", "--all", exit_code=1)["runs"]
    damaged = {audit["run_id"]: audit["problems"] for audit in audits if not audit["intact"]}
    assert damaged == {folders[0].name: ["step-1.json was edited"]}
