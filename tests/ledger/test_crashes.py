"""Many kills and many writers: afterwards the oracle says what the JSON says."""

import json
import random
import sys
import time
from pathlib import Path

from ledgers import TABLES, on_disk
from support import steps, wait_until
from wicked_testing.api import Filters, Ledger, ask

WRITERS = str(Path(__file__).with_name("writers.py"))


def check_the_oracle_against_the_files(project):
    files = {table: on_disk(project, table) for table in TABLES}
    assert len(files["projects"]) == 1
    warnings = []
    with Ledger(project.root, warn=warnings.append) as ledger:
        for query, table, key in (("recent_runs", "runs", "status"), ("verdicts_since", "verdicts", "verdict")):
            answered = {row["id"]: row[key] for row in ledger.query(query, {})}
            assert answered == {name: record[key] for name, record in files[table].items()}
        (counts,) = ask(ledger, "row_counts", Filters()).rows
        assert [counts[table] for table in TABLES] == [len(files[table]) for table in TABLES]
    assert warnings == []
    return files


def test_200_kills_lose_no_acknowledged_write(project):
    project.json("setup")
    done = project.call(sys.executable, WRITERS, "kill", "200")
    assert (done.returncode, done.stderr) == (0, "")
    files = check_the_oracle_against_the_files(project)
    acknowledged = [line.split() for line in done.stdout.splitlines()]
    assert sum(table == "verdicts" for table, _, _ in acknowledged) >= 10
    for table, name, status in acknowledged:
        assert name in files[table]
        assert status in ("running", files[table][name].get("status", "-"))
    names = [scenario["name"] for scenario in files["scenarios"].values()]
    assert len(names) == len(set(names))
    print(len(acknowledged), "acknowledged;", len(files["runs"]) - len(files["verdicts"]), "runs cut short")


def test_killed_runs_end_errored_or_with_their_own_verdict(project):
    project.json("setup")
    for number in range(20):
        project.write(f"scenarios/case-{number}.md", steps(("echo goodbye", "**Expect**: `hello`")))
    moments = random.Random(7)
    for _ in range(6):
        known = len(on_disk(project, "runs"))
        running = project.start("run")
        wait_until(lambda known=known: len(on_disk(project, "runs")) > known)
        time.sleep(moments.uniform(0, 0.1))
        running.kill()
        running.communicate()
    assert json.loads(project.cli("run", "scenarios/case-0.md", "--json").stdout)["verdict"] == "FAIL"
    project.json("verify", "--all", exit_code=0)
    files = check_the_oracle_against_the_files(project)
    assert {run["status"] for run in files["runs"].values()} <= {"failed", "errored"}
    failed = sorted((name, "FAIL") for name, run in files["runs"].items() if run["status"] == "failed")
    assert sorted((verdict["run_id"], verdict["verdict"]) for verdict in files["verdicts"].values()) == failed


def test_8_writers_lose_none_of_800_updates(project):
    project.json("setup")
    done = project.call(sys.executable, WRITERS, "race", "8", "100")
    assert (done.returncode, done.stderr) == (0, "")
    (record,) = check_the_oracle_against_the_files(project)["projects"].values()
    assert sum(key.startswith("mark-") for key in record) == 800
    with Ledger(project.root) as ledger:
        assert ask(ledger, "most_recent_project").rows[0]["updated_at"] == record["updated_at"]
