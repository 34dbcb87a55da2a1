"""Several machines and one index, through the command."""

import json
import shutil

import pytest

from ledgers import edit, on_disk
from support import steps
from wicked_testing.oracle.catalogue import QUERIES
from wicked_testing.testing.history import HISTORY

CHECK = steps(("cat app.py", "**Assert**: stdout CONTAINS `good`"))


def run(machine, code, name="login"):
    machine.write("app.py", code)
    return machine.run(CHECK, name=name)["run_id"]


def rows(machine, query, *flags):
    return machine.json("insight", "--query", query, *flags, exit_code=0)["rows"]


def team_runs(machine):
    return [row["id"] for row in rows(machine, "recent_runs")][::-1]


def test_every_query_gives_a_machine_with_no_records_what_sqlite_gives_their_holder(machine):
    holder, asker = machine("holder"), machine("asker")
    loosened = [
        HISTORY["runs"][1]
        | {"id": name, "scenario_id": "idle", "started_at": day, "status": status, "scenario_sha256": name}
        for name, day, status in [
            ("strict", "2020-02-01T00:00:00.000Z", "failed"),
            ("loose", "2020-02-02T00:00:00.000Z", "passed"),
        ]
    ]
    unrun = HISTORY["scenarios"][0] | {"id": "unrun", "name": "unrun", "created_at": "2020-03-01T00:00:00.000Z"}
    more = {"runs": loosened, "scenarios": [unrun]}
    for table, records in HISTORY.items():
        for record in [*records, *more.get(table, ())]:
            holder.write(f".wicked-testing/{table}/{record['id']}.json", json.dumps(record))
    holder.cli("stats")
    holder.env["WICKED_TESTING_STORE"] = "sqlite"
    needed = {
        "last_verdict_for_scenario": ["--scenario", "login"],
        "runs_by_status": ["--status", "passed"],
        "tasks_by_status": ["--status", "open"],
    }
    for query in QUERIES:
        expected, found = (each.json("insight", "--query", query, *needed.get(query, ())) for each in (holder, asker))
        assert expected["rows"], query
        if query == "schema_version":  # Each index has its own date and description.
            assert found["rows"][0].keys() == expected["rows"][0].keys()
            assert found["summary"] == expected["summary"]
        else:
            assert found == expected
    filters = [
        "--project",
        "shop",
        "--scenario",
        "pay",
        "--since",
        "2020-01-01",
        "--until",
        "2020-01-02",
        "--limit",
        "2",
    ]
    assert rows(asker, "recent_runs", *filters) == rows(holder, "recent_runs", *filters) != []


def test_a_flake_and_its_reason_are_seen_across_machines(machine, project):
    one, two, asker = machine("one"), machine("two"), machine("asker")
    weather = project.root.parent / "weather"
    for each, word in [(one, "good"), (two, "bad")]:
        weather.write_text(word)
        failed = each.run(steps((f"cat {weather}", "**Assert**: stdout CONTAINS `good`")), name="login")
    assert [(row["passed"], row["failed"]) for row in rows(asker, "flaky_scenarios")] == [(1, 1)]
    assert [row["run_id"] for row in rows(asker, "regressions")] == [failed["run_id"]]
    assert [row["reason"] for row in rows(asker, "failure_reason")] == [failed["reason"]]
    assert [row["name"] for row in rows(asker, "scenarios_for_project")] == ["login"]


def test_another_machines_pass_proves_nothing_here(machine):
    here, there, fresh = machine("here"), machine("there"), machine("fresh")
    failed, passed = run(here, "bad"), run(there, "good")
    for each in (here, fresh):  # The very source that passed there.
        each.write("app.py", "good")
        each.write("scenarios/login.md", CHECK)
    assert rows(here, "last_verdict_for_scenario", "--scenario", "login")[0]["verdict"] == "PASS"
    assert there.cli("gate").returncode == 0
    for each, reason in [(here, "stale"), (fresh, "never-run")]:
        assert [blocker["reason"] for blocker in each.json("gate", exit_code=1)["blockers"]] == [reason]
    assert here.json("show")["run_id"] == failed
    assert "ERR_RUN_NOT_FOUND" in here.cli("show", passed).stderr
    assert [fresh.json("report")[key] for key in ("passed", "count")] == [False, 0]
    assert [here.json("report", "--since", "1d")[key] for key in ("verdict", "count")] == ["FAIL", 1]
    assert here.cli("verify", "--all").returncode == 0
    stats = here.json("stats")
    assert (stats["drift_count"], stats["counts"]["runs"], stats["team"]["counts"]["runs"]) == (0, 1, 2)
    assert {c["status"] for c in here.json("doctor")["checks"] if c["name"] in ("store", "postgres")} == {"ok"}
    assert fresh.json("assess", "release-readiness-engineer")["verdict"] != "PASS"
    assert there.json("assess", "release-readiness-engineer")["verdict"] == "PASS"
    assert [each["verdict"] for each in here.json("run", "--failed")["runs"]] == ["PASS"]
    assert "1 run" in here.cli("prune", "--older-than", "0h", "--apply").stdout
    assert passed in team_runs(here)


def test_another_machines_live_run_is_left_running(machine, held_run):
    busy, other = machine("busy"), machine("other")
    with held_run(busy) as process:
        other.cli("reindex")
        assert [row["status"] for row in rows(other, "recent_runs")] == ["running"]
    assert process.returncode == 0
    assert [row["status"] for row in rows(other, "recent_runs")] == ["passed"]


def test_reindex_and_removal_spare_the_rows_of_every_other_machine(machine):
    one, gone = machine("one"), machine("gone")
    committed = run(one, "good")
    copy = machine("copy", copy_of=one)  # With local/, as a CI cache has it.
    later, ephemeral, own = run(one, "bad"), run(gone, "bad"), run(copy, "good")
    shutil.rmtree(gone.root)
    everything = [committed, later, ephemeral, own]
    assert team_runs(copy) == everything
    assert copy.json("reindex")["team"]["counts"]["runs"] == 4
    for name in (committed, own):
        (copy.store / f"runs/{name}.json").unlink()
    assert team_runs(copy) == everything[:3]
    copy.cli("reindex")
    assert team_runs(copy) == everything[:3]


def test_reindex_mends_a_row_that_was_changed_on_the_server(machine, server, url):
    one = machine("one")
    run(one, "bad")
    clone = machine("clone", copy_of=one)
    run(clone, "bad")
    server.sql(url, "UPDATE wicked_testing.runs SET status = 'passed'")
    clone.cli("reindex")
    assert [row["status"] for row in rows(one, "recent_runs")] == ["failed", "failed"]


def test_an_old_clone_undoes_neither_an_update_nor_a_delete(machine):
    one = machine("one")
    task = one.json("tasks", "add", "Cover refunds")["task"]
    run(one, "bad")
    old = machine("old", copy_of=one)
    one.cli("tasks", "update", task["id"], "--status", "done")
    (scenario,) = rows(one, "scenarios_for_project")
    delete = f"from wicked_testing import api\nwith api.open_ledger() as l: l.delete('scenarios', '{scenario['id']}')"
    assert one.call("python", "-c", delete).returncode == 0
    old.cli("reindex")
    assert [row["status"] for row in rows(old, "tasks_for_project")] == ["done"]
    assert rows(old, "scenarios_for_project") == []
    old.cli("tasks", "update", task["id"], "--status", "blocked")
    assert [row["status"] for row in rows(one, "tasks_for_project")] == ["blocked"]


def test_an_edit_of_a_copy_does_not_turn_the_teams_fail_into_a_pass(machine):
    one = machine("one")
    run(one, "bad")
    copy = machine("copy", copy_of=one)
    (verdict,) = on_disk(copy, "verdicts").values()
    edit(copy, "verdicts", verdict, verdict="PASS")
    copy.cli("reindex")
    assert [row["verdict"] for row in rows(copy, "verdicts_since")] == ["FAIL"]


@pytest.mark.parametrize("flags", [(), ("-j", "2")])
def test_a_run_sends_its_scenarios_and_not_the_projects_that_their_steps_make(machine, flags):
    one, asker = machine("one"), machine("asker")
    nested = 'cd "$(mktemp -d)"; wicked-testing setup --project toy; wicked-testing tasks add Toy'
    for name in ("a", "b"):
        one.write(f"scenarios/{name}.md", steps((nested, "**Assert**: stdout CONTAINS `is open`")))
    assert one.cli("run", *flags).returncode == 0
    assert [row["status"] for row in rows(asker, "recent_runs")] == ["passed", "passed"]
    assert rows(asker, "tasks_for_project") == []


def test_a_merge_sends_the_records_of_a_machine_that_never_reached_the_server(machine):
    offline, collector, asker = machine("offline"), machine("collector"), machine("asker")
    offline.env["WICKED_TESTING_STORE"] = "sqlite"
    failed = run(offline, "bad")
    assert team_runs(asker) == []
    assert collector.cli("merge", str(offline.root)).returncode == 0
    assert team_runs(asker) == [failed]
