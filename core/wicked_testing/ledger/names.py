"""Finds or registers projects and scenarios by name."""

from collections.abc import Sequence

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.suites import remove_suite
from wicked_testing.model.clock import timestamp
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
        named = active_scenarios(ledger, name=name)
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


def active_scenarios(ledger: Ledger, **equal: str) -> list[Record]:
    """The project's scenario records that are not retired. After two branches are merged, it has several ids."""
    records = [record for record in ledger.list("scenarios", **equal) if not record.get("retired_at")]
    projects = (ledger.get("projects", owner) for owner in {record["project_id"] for record in records})
    owners = {project["id"] for project in projects if project and project["name"] == ledger.config["project"]}
    return [record for record in records if record["project_id"] in owners]


def retired_scenarios(ledger: Ledger) -> list[Record]:
    return [record for record in ledger.list("scenarios") if record.get("retired_at")]


def _has_moved(ledger: Ledger, record: Record, path: str) -> bool:
    old = record.get("source_path")
    return bool(path) and old != "" and not (isinstance(old, str) and (ledger.root / old).is_file())


def drop_captured_command(ledger: Ledger, name: str) -> None:
    """Once the config has a suite, it alone says whether the suite is in the gate."""
    with ledger.exclusive():
        for record in active_scenarios(ledger, name=name):
            if record.get("capture"):
                ledger.update("scenarios", record["id"], capture=None)


def retire(ledger: Ledger, name: str) -> None:
    """Its runs stay in the history, and no longer count. If a file still holds it, it has then never been run."""
    with ledger.exclusive():
        records = active_scenarios(ledger, name=name)
        if not remove_suite(ledger, name) and not records:
            raise WickedError("ERR_SCENARIO_NOT_FOUND", f"The ledger has no {name!r}.", "`gate` shows the names.")
        for record in records:
            ledger.update("scenarios", record["id"], retired_at=timestamp())
