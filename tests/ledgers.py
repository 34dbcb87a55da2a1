"""Records for the ledger's tests, and what the files say without the ledger's help."""

import json

from wicked_testing.api import open_ledger
from wicked_testing.ledger.config import set_up

TABLES = ("projects", "strategies", "scenarios", "runs", "verdicts", "tasks")


def seed(root):
    """A project `shop` with one record in each table; its scenario `login` has passed."""
    set_up(root, "shop")
    with open_ledger(root) as ledger:
        project = ledger.create("projects", name="shop")
        owner = {"project_id": project["id"]}
        strategy = ledger.create("strategies", **owner, name="plan", body="Test the till.")
        scenario = ledger.create("scenarios", **owner, name="login", strategy_id=strategy["id"])
        run, verdict = add_run(ledger, scenario, "PASS")
        task = ledger.create("tasks", **owner, title="Cover refunds", status="open")
    return dict(zip(TABLES, (project, strategy, scenario, run, verdict, task), strict=True))


def add_run(ledger, scenario, verdict, day=1):
    when = f"2020-01-{day:02}T00:00:00.000Z"
    owners = {"project_id": scenario["project_id"], "scenario_id": scenario["id"]}
    run = ledger.create("runs", **owners, started_at=when, status="passed" if verdict == "PASS" else "failed")
    return run, ledger.create("verdicts", run_id=run["id"], verdict=verdict, reviewer="test", created_at=when)


def on_disk(project, table):
    return {path.stem: json.loads(path.read_bytes()) for path in (project.store / table).glob("*.json")}


def edit(project, table, record, **fields):
    """In place, as an editor does, so that the folder's time stays."""
    path = project.store / table / f"{record['id']}.json"
    path.write_text(json.dumps(record | fields))
    return path
