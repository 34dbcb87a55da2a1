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
        named = _named(ledger, name)
        fields: Record = {"source_path": path, "format_version": version, "body": description}
        if capture:
            fields["capture"] = list(capture)
        known = next((record for record in named if record.get("source_path") == path), None) or next(
            (record for record in named if _has_moved(ledger, record, path)), None
        )
        if not known:
            return ledger.create("scenarios", project_id=ensure_project(ledger)["id"], name=name, **fields)
        changes = {key: value for key, value in fields.items() if value and known.get(key) != value}
        return ledger.update("scenarios", known["id"], **changes) if changes else known


def _named(ledger: Ledger, name: str) -> list[Record]:
    """By the project's name too: after two branches are merged, one project has two records."""
    owned = ((record, ledger.get("projects", record["project_id"])) for record in ledger.list("scenarios", name=name))
    return [record for record, owner in owned if owner and owner["name"] == ledger.config["project"]]


def _has_moved(ledger: Ledger, record: Record, path: str) -> bool:
    old = record.get("source_path")
    return bool(path) and old != "" and not (isinstance(old, str) and (ledger.root / old).is_file())


def forget_scenario(ledger: Ledger, name: str) -> None:
    """A soft delete. If a file still holds the scenario, it is then one that has never been run."""
    if not (named := _named(ledger, name)):
        raise WickedError("ERR_SCENARIO_NOT_FOUND", f"The ledger has no {name!r}.", "`gate` shows the names.")
    for record in named:
        ledger.delete("scenarios", record["id"])
