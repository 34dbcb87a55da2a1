"""A PASS that is recorded late must not hide a FAIL of a later run."""

from ledgers import add_run, on_disk, seed
from support import steps
from wicked_testing.api import open_ledger


def test_a_verdict_recovered_after_a_crash_keeps_its_time(project):
    scenario = steps("grep good state.txt")
    project.write("state.txt", "good")
    assert project.run(scenario)["verdict"] == "PASS"
    (passed,) = on_disk(project, "verdicts").values()
    project.write("state.txt", "bad")
    assert project.run(scenario)["verdict"] == "FAIL"
    # What a kill between the seal and the verdict record leaves behind.
    (project.store / "verdicts" / f"{passed['id']}.json").unlink()
    (project.store / "local/running" / passed["run_id"]).touch()

    rows = project.json("insight", "--query", "verdicts_since")["rows"]

    assert [row["verdict"] for row in rows] == ["FAIL", "PASS"]
    assert f'"{rows[1]["created_at"]}"' in project.read(f"{passed['evidence_path']}/manifest.json")
    assert project.json("insight", "did case pass?")["rows"][0]["verdict"] == "FAIL"
    assert project.cli("verify", "--all").returncode == 0


def test_the_last_verdict_is_that_of_the_last_run(project):
    records = seed(project.root)
    with open_ledger(project.root) as ledger:
        add_run(ledger, records["scenarios"], "FAIL", day=2)
        ledger.create("verdicts", run_id=records["runs"]["id"], verdict="PASS", reviewer="slow")
    assert project.json("insight", "did login pass?")["rows"][0]["verdict"] == "FAIL"


def test_of_one_runs_verdicts_the_newest_counts(project):
    records = seed(project.root)
    with open_ledger(project.root) as ledger:
        ledger.create("verdicts", run_id=records["runs"]["id"], verdict="FAIL", reviewer="second")
    assert project.json("insight", "did login pass?")["rows"][0]["verdict"] == "FAIL"
