"""Finds or registers projects and scenarios by name."""

from collections.abc import Sequence

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record


def ensure_project(ledger: Ledger, name: str | None = None) -> Record:
    name = name or ledger.config["project"]
    with ledger.exclusive():
        return next(iter(ledger.list("projects", name=name)), None) or ledger.create("projects", name=name)


def ensure_scenario(
    ledger: Ledger, name: str, path: str, version: str, description: str, capture: Sequence[str] = ()
) -> Record:
    """Two files with one name get a record each, so that neither's PASS hides the other's FAIL."""
    with ledger.exclusive():
        # After two branches are merged, one project has two records.
        projects = ledger.list("projects", name=ledger.config["project"]) or [ensure_project(ledger)]
        project, twins = projects[0], {twin["id"] for twin in projects}
        named = [record for record in ledger.list("scenarios", name=name) if record["project_id"] in twins]
        fields: Record = {"source_path": path, "format_version": version, "body": description}
        if capture:
            fields["capture"] = list(capture)
        known = next((record for record in named if record.get("source_path") == path), None) or next(
            (record for record in named if _has_moved(ledger, record, path)), None
        )
        if not known:
            return ledger.create("scenarios", project_id=project["id"], name=name, **fields)
        changes = {key: value for key, value in fields.items() if value and known.get(key) != value}
        return ledger.update("scenarios", known["id"], **changes) if changes else known


def _has_moved(ledger: Ledger, record: Record, path: str) -> bool:
    old = record.get("source_path")
    return bool(path) and old != "" and not (isinstance(old, str) and (ledger.root / old).is_file())


def forget_scenario(ledger: Ledger, name: str) -> None:
    """A soft delete. If a file still holds the scenario, it is then one that has never been run."""
    owners = {project["id"] for project in ledger.list("projects", name=ledger.config["project"])}
    named = [record for record in ledger.list("scenarios", name=name) if record["project_id"] in owners]
    if not named:
        raise WickedError("ERR_SCENARIO_NOT_FOUND", f"The ledger has no {name!r}.", "`gate` shows the names.")
    for record in named:
        ledger.delete("scenarios", record["id"])
