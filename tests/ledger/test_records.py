"""The records, through the Python API and through the commands."""

import json
import random

import pytest

from ledgers import TABLES, edit, on_disk, seed
from support import steps, wait_until
from wicked_testing.api import WickedError, ask, open_ledger

TEXT = dict(zip(TABLES, ("description", "body", "body", "evidence_path", "reason", "body"), strict=True))


@pytest.fixture
def seeded(project, monkeypatch):
    monkeypatch.delenv("WICKED_BRAIN_PATH", raising=False)
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    return seed(project.root)


@pytest.fixture
def ledger(project, seeded):
    with open_ledger(project.root) as opened:
        yield opened


def refusal(action, *arguments, **fields):
    with pytest.raises(WickedError) as caught:
        action(*arguments, **fields)
    return caught.value.code


@pytest.mark.parametrize("table", TABLES)
def test_a_records_life(project, ledger, seeded, table):
    first, text = seeded[table], TEXT[table]
    fields = {key: value for key, value in first.items() if key not in ("id", "created_at", "updated_at")}
    made = ledger.create(table, **fields | {text: "Große Kasse", "ours": [1]})
    name = made["id"]
    assert made == ledger.get(table, name) == on_disk(project, table)[name]
    assert ledger.list(table) in ([first, made], [made, first])
    assert ledger.list(table, ours=[1]) == ledger.search(table, "GROSSE") == [made]
    assert refusal(ledger.create, table, **made) == "ERR_RECORD_INVALID"

    if table == "verdicts":
        assert refusal(ledger.update, table, name, verdict="FAIL") == "ERR_RECORD_INVALID"
    else:
        ledger.update(table, name, **{text: "changed"})
        assert ledger.get(table, name).items() >= {text: "changed", "created_at": made["created_at"]}.items()

    ledger.delete(table, name)
    assert (ledger.get(table, name), ledger.list(table)) == (None, [first])
    kept = ledger.get(table, name, deleted=True)
    assert (kept["deleted"], kept["ours"]) == (1, [1]) and kept["deleted_at"]
    assert ask(ledger, "row_counts").rows[0][table] == 1
    assert refusal(ledger.delete, table, name) == ("ERR_TASK_NOT_FOUND" if table == "tasks" else "ERR_RECORD_NOT_FOUND")


def test_a_bad_record_is_refused(project, ledger, seeded):
    task = seeded["tasks"]
    for wrong in ({"title": " "}, {"status": "nearly"}, {"project_id": "nobody"}, {"body": 7}, {"deleted": "0"}):
        assert refusal(ledger.update, "tasks", task["id"], **wrong) == "ERR_RECORD_INVALID"
    assert refusal(ledger.update, "tasks", task["id"], ours=object()) == "ERR_RECORD_INVALID"
    assert refusal(ledger.list, "evidence") == "ERR_RECORD_INVALID"
    assert on_disk(project, "tasks") == {task["id"]: task}


def test_a_filter_follows_an_edit_in_place_while_the_ledger_is_open(project, ledger, seeded):
    assert ledger.list("tasks", status="open") == [seeded["tasks"]]
    edit(project, "tasks", seeded["tasks"], status="done")
    assert [task["id"] for task in ledger.list("tasks", status="done")] == [seeded["tasks"]["id"]]
    assert ledger.list("tasks", status="open") == []


def test_so_does_the_oracle(project, ledger, seeded):
    assert ask(ledger, "did login pass?").rows[0]["verdict"] == "PASS"
    edit(project, "verdicts", seeded["verdicts"], verdict="FAIL")
    wait_until(lambda: ask(ledger, "did login pass?").rows[0]["verdict"] == "FAIL")


def test_tasks(project, seeded):
    task = project.json("tasks", "add", "Fix login", "--assignee", "review", exit_code=0)["task"]
    assert (task["status"], task["assignee_skill"]) == ("open", "review")
    project.json("tasks", "update", task["id"][:8], "--status", "done", exit_code=0)
    assert [each["title"] for each in project.json("tasks", "--status", "done")["tasks"]] == ["Fix login"]
    assert project.json("tasks")["count"] == 2
    assert project.json("tasks", "update", "zz", "--status", "done", exit_code=3)["code"] == "ERR_TASK_NOT_FOUND"
    assert project.json("tasks", "add", "More", "--status", "nearly")["code"] == "ERR_FILTER_INVALID"
    assert project.json("tasks", "add", exit_code=3)["code"] == "ERR_USAGE"


def test_strategy(project, seeded):
    project.write("risks.md", "Refunds first.")
    saved = project.json("strategy", "save", "risks.md", exit_code=0)["strategy"]
    assert project.json("strategy", "save", "--name", "risks", stdin="Login first.")["strategy"]["id"] == saved["id"]
    assert project.cli("strategy").stdout.strip() == "Login first."
    assert project.json("strategy", "--name", "plan")["strategy"] == seeded["strategies"]
    assert project.json("strategy", "save", stdin=" ", exit_code=3)["code"] == "ERR_USAGE"


def test_stats_and_reindex(project, seeded):
    counts = dict.fromkeys(TABLES, 1)
    expected = {"mode": "sqlite+json", "counts": counts, "schema_version": 4, "drift_count": 0, "unreadable": []}
    assert project.json("stats").items() >= expected.items()
    index = project.store / "wicked-testing.db"
    index.write_bytes(index.read_bytes().replace(b"Cover refunds", b"Cover returns"))
    assert project.json("insight", "what tasks exist?")["rows"][0]["title"] == "Cover returns"
    assert project.json("reindex").items() >= expected.items()
    assert project.json("insight", "what tasks exist?")["rows"][0]["title"] == "Cover refunds"


def test_a_pruned_run_stays_in_the_history(project):
    passed, failed = (project.run(steps((f"echo {word}", "**Expect**: `yes`")))["run_id"] for word in ("yes", "no"))
    project.write("app.py", "an edit, after which the gate relies on neither")

    def left():
        return {path.name for path in (project.store / "evidence").iterdir()}

    assert project.json("prune", "--older-than", "1d", "--apply")["runs"] == []
    assert project.json("prune", "--older-than", "0d")["count"] == 2
    assert left() == {passed, failed}
    assert project.json("prune", "--older-than", "0d", "--keep-failed", "--apply")["runs"] == [passed]
    assert left() == {failed}
    assert project.json("prune", "--older-than", "0d", "--apply")["runs"] == [failed]
    assert [row["id"] for row in project.json("insight", "recent runs")["rows"]] == [failed, passed]
    assert {run["note"] for run in project.json("verify", "--all", exit_code=0)["runs"]} == {"its evidence was pruned"}

    (verdict,) = (record for record in on_disk(project, "verdicts").values() if record["run_id"] == failed)
    edit(project, "verdicts", verdict, verdict="PASS")
    project.json("verify", failed, exit_code=1)


def test_a_records_file_is_plain_indented_json_whatever_it_holds(project, seeded):
    values = [None, True, 0, -1.5, "", 'a "b",\n  é: {c}', [], [1, "x"], {}, {"inner": None}]
    chance = random.Random(7)
    with open_ledger(project.root) as ledger:
        for number in range(40):
            extra = {f"field-{key}": chance.choice(values) for key in range(chance.randrange(4))}
            record = ledger.create("projects", name=f"project-{number}", **extra)
            stored = (project.store / "projects" / f"{record['id']}.json").read_text(encoding="utf-8")
            assert stored == json.dumps(record, indent=2, ensure_ascii=False) + "\n"
