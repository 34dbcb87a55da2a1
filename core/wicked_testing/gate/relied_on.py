"""Which evidence and files the gate's answer rests on."""

from wicked_testing.change.waivers import WAIVERS
from wicked_testing.gate.order import pick_latest
from wicked_testing.gate.rules import judge
from wicked_testing.gate.status import Statuses
from wicked_testing.ledger.config import CONFIG, FOLDER
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.records import TABLES
from wicked_testing.scenario.files import DEFAULT_FOLDER


def find_runs_relied_on(ledger: Ledger) -> set[str]:
    """The runs whose evidence decides where something stands on today's code."""
    statuses = Statuses(ledger)
    needed = set(judge(statuses).cited)
    for status in map(statuses.of, (*statuses.scope.items, *statuses.scope.others)):
        if status.run and status.current and (status.item.kind != "other" or status.run.facts.specialist):
            needed |= {status.run.id, pick_latest(status.runs).id}
            needed |= {run.id for run in status.runs if statuses.rejection_in(run)}
    return needed


def list_files_read(statuses: Statuses) -> set[str]:
    """The files and folders, beside the source, whose change could alter the gate's answer. From the project's root."""
    ledger = statuses.ledger
    paths = {CONFIG, *(f"{FOLDER}/{name}" for name in (*TABLES, "comparisons", "local/running"))}
    trees = [DEFAULT_FOLDER, WAIVERS, f"{FOLDER}/projects", f"{FOLDER}/scenarios"]
    for status in map(statuses.of, statuses.scope.items):
        paths.update([status.item.path] if status.item.path else [])
        for run in filter(None, [status.run, *status.runs]):
            paths.add(f"{FOLDER}/runs/{run.id}.json")
            paths.update(f"{FOLDER}/verdicts/{each['id']}.json" for each in ledger.list("verdicts", run_id=run.id))
            trees.append(f"{FOLDER}/evidence/{run.id}")
    for tree in set(trees):
        paths.add(tree)
        paths.update(str(path.relative_to(ledger.root)) for path in (ledger.root / tree).rglob("*"))
    return paths
