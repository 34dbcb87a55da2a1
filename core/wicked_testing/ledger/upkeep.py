"""The state of the store as a whole."""

from collections.abc import Iterator
from typing import Any

from wicked_testing.ledger.catch_up import read_entry, record_files
from wicked_testing.ledger.indexer import IndexUnavailableError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.records import TABLES
from wicked_testing.model.index import SCHEMA_VERSION


def statistics(ledger: Ledger) -> dict[str, Any]:
    """Drift is what this machine's index still lacks after it has been compared with every file."""
    return _own_statistics(ledger) | _team_statistics(ledger)


def _team_statistics(ledger: Ledger) -> dict[str, Any]:
    if not ledger.team:
        return {}
    try:
        with ledger.exclusive():
            ledger.team.compare_every_file()
            (counts,) = ledger.team.query("row_counts", {})
    except IndexUnavailableError as error:
        found: dict[str, Any] = {"error": {"code": error.code, "message": error.message, "hint": error.hint}}
    else:
        found = {"counts": {table: counts[table] for table in TABLES}}
    return {"team": {"store": ledger.team.store, "counts": None, "error": None, **found}}


def _own_statistics(ledger: Ledger) -> dict[str, Any]:
    with ledger.exclusive():
        try:
            ledger.indexer.level(every_file=True)
            return _from_index(ledger)
        except IndexUnavailableError as error:
            ledger.warn(error.message)
    counts = {table: len(ledger.list(table)) for table in TABLES}
    drift = sum(counts.values())
    return {
        "mode": "json-only",
        "counts": counts,
        "schema_version": SCHEMA_VERSION,
        "drift_count": drift,
        "unreadable": list(_unreadable_files(ledger)),
    }


def _unreadable_files(ledger: Ledger) -> Iterator[dict[str, str]]:
    for table in TABLES:
        for entry in record_files(ledger.folder / table):
            if problem := read_entry(ledger.folder / table, entry.name.removesuffix(".json"), "").problem:
                yield {"path": f"{ledger.folder.name}/{table}/{entry.name}", "problem": problem}


def rebuild(ledger: Ledger) -> dict[str, Any]:
    with ledger.exclusive():
        ledger.require_writable()
        ledger.indexer.rebuild()
        if ledger.team:
            ledger.team.rebuild()
        return _from_index(ledger) | _team_statistics(ledger)


def _from_index(ledger: Ledger) -> dict[str, Any]:
    (counts,) = ledger.query("row_counts", {})
    unreadable = [
        {"path": f"{ledger.folder.name}/{table}/{row['id']}.json", "problem": row["problem"]}
        for table in TABLES
        for row in ledger.query("unreadable_records", {"table": table})
    ]
    return {
        "mode": f"{ledger.indexer.store}+json",
        "counts": {table: counts[table] for table in TABLES},
        "schema_version": ledger.indexer.schema_version(),
        "drift_count": len(unreadable),
        "unreadable": unreadable,
    }
