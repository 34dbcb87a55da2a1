"""Takes in another machine's store: all of it or, when any of it is damaged, none.

Leaving out only a damaged run could drop a FAIL and let an older PASS stand.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors, json_bytes, write_atomically
from wicked_testing.ledger.audit import audit_records
from wicked_testing.ledger.catch_up import read_entry, record_files
from wicked_testing.ledger.comparisons import damaged_comparisons, read_comparison, stored_keys, write_comparison
from wicked_testing.ledger.config import FOLDER, read_config_file, refuse_if_newer
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.records import REFERENCES, TABLES
from wicked_testing.ledger.runs import conclude_dead_runs
from wicked_testing.model.index import SCHEMA_VERSION, Record

Tables = dict[str, dict[str, Record]]


class Merged(NamedTuple):
    runs: int  # that were new
    problems: list[str]
    projects: list[str]


def find_store(folder: Path) -> Path:
    """A project's folder, or the store itself under any name, as CI artifacts have it."""
    for store in (folder / FOLDER, folder):
        if (store / "config.json").is_file() or (store / "runs").is_dir():
            if (store / "config.json").is_file():
                refuse_if_newer(read_config_file(store / "config.json").get("schema_version", SCHEMA_VERSION))
            return store
    hint = f"Name a project's folder or its {FOLDER}. CI artifacts often leave hidden folders out."
    raise WickedError("ERR_STORE_NOT_FOUND", f"{folder} holds no store.", hint)


def merge_store(ledger: Ledger, store: Path) -> Merged:
    with ledger.exclusive():
        ledger.require_writable()
        theirs, problems = _read(store)
        news = {table: {k: r for k, r in theirs[table].items() if _is_news(ledger, table, r)} for table in TABLES}
        verdicts: dict[str, list[Record]] = {}
        for verdict in theirs["verdicts"].values():
            if not verdict.get("deleted"):
                verdicts.setdefault(verdict["run_id"], []).append(verdict)
        problems += [*_contradictions(ledger, store, theirs), *damaged_comparisons(store)]
        # A run that we have already is taken again when its verdict is new: a merge may have been stopped between.
        wanted = {*news["runs"], *(verdict["run_id"] for verdict in news["verdicts"].values())} & theirs["runs"].keys()
        staging = ledger.local("staging") / "merge"
        try:
            for run_id in sorted(wanted):
                problems += _staged(store, staging, theirs["runs"][run_id], verdicts.get(run_id, []))
            if not problems:
                _take(ledger, news, staging)
                for comparison in filter(None, (read_comparison(store, key) for key in stored_keys(store))):
                    write_comparison(ledger.folder, comparison)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    conclude_dead_runs(ledger)
    owners = {run["project_id"] for run in news["runs"].values()} & theirs["projects"].keys()
    projects = sorted({theirs["projects"][owner]["name"] for owner in owners})
    return Merged(0 if problems else len(news["runs"]), problems, projects)


def _read(store: Path) -> tuple[Tables, list[str]]:
    tables: Tables = {table: {} for table in TABLES}
    problems = []
    for table in TABLES:
        for file in record_files(store / table):
            entry = read_entry(store / table, file.name.removesuffix(".json"), "")
            if entry.record:
                tables[table][entry.id] = entry.record
            else:
                problems.append(f"{table}/{file.name} {entry.problem}")
    return tables, problems


def _is_news(ledger: Ledger, table: str, record: Record) -> bool:
    ours = ledger.get(table, record["id"], deleted=True)
    if ours and table == "runs":
        return ours["status"] in ("running", "errored") and record["status"] not in ("running", ours["status"])
    return not ours or (table != "verdicts" and str(record.get("updated_at")) > str(ours.get("updated_at")))


def _contradictions(ledger: Ledger, store: Path, theirs: Tables) -> Iterator[str]:
    for manifest in sorted(store.glob("evidence/*/manifest.json")):
        if manifest.parent.name not in theirs["runs"]:
            yield f"evidence/{manifest.parent.name} has no run record"
    for table, records in theirs.items():
        for name, record in records.items():
            for key in set(TABLES[table]) & REFERENCES.keys():
                other = REFERENCES[key]
                if record[key] not in theirs[other] and not ledger.get(other, record[key], deleted=True):
                    yield f"{table}/{name}.json refers to {other}/{record[key]}.json, which is missing"
    for name, verdict in theirs["verdicts"].items():
        ours = ledger.get("verdicts", name, deleted=True) or verdict
        if any(ours.get(key) != verdict.get(key) for key in ("verdict", "run_id", "manifest_sha256")):
            yield f"verdicts/{name}.json differs from ours, and a verdict never changes"


def _staged(store: Path, staging: Path, run: Record, verdicts: list[Record]) -> list[str]:
    """Copies a run's evidence and verifies the copy."""
    source, copy = store / "evidence" / run["id"], staging / run["id"]
    if source.is_dir():
        shutil.rmtree(copy, ignore_errors=True)
        with explain_write_errors(copy):
            shutil.copytree(source, copy, symlinks=True)
    return [f"run {run['id']}: {problem}" for problem in audit_records(copy, run, verdicts)["problems"]]


def _take(ledger: Ledger, news: Tables, staging: Path) -> None:
    for run in news["runs"].values():
        if run["status"] == "running":  # Its process is not here, so it is closed as any dead run is.
            (ledger.local("running") / run["id"]).touch()
    with explain_write_errors(ledger.folder / "evidence"):
        (ledger.folder / "evidence").mkdir(exist_ok=True)
        for copy in list(staging.glob("*")):
            shutil.rmtree(evidence_folder(ledger, copy.name), ignore_errors=True)
            copy.rename(evidence_folder(ledger, copy.name))
    # Not through the ledger, which would send each event a second time. The index catches up by itself.
    for table, records in news.items():
        for name, record in records.items():
            (ledger.folder / table).mkdir(exist_ok=True)
            write_atomically(ledger.folder / table / f"{name}.json", json_bytes(record), staging.parent)
