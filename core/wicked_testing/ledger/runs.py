"""A run's life in the ledger: begun, finished, or found dead.

While a run lasts, its process holds a lock on a marker file. The system frees that lock however the process ends,
so a free marker means a dead run, and no run is taken for dead because of its age. A run that is parked
for review has no process; its marker says until when it waits.
"""

import fcntl
import json
import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors
from wicked_testing.evidence.manifest import MANIFEST
from wicked_testing.evidence.verify import read_manifest, sealed_facts
from wicked_testing.ledger.config import FOLDER
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.records import is_id
from wicked_testing.ledger.sequence import next_tick
from wicked_testing.model.clock import timestamp
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.index import Record


class LiveRun:
    """A run that this process holds. Leaving it records the verdict that its folder was sealed with, or none."""

    def __init__(self, ledger: Ledger, record: Record, marker: IO[str]) -> None:
        self.ledger, self._marker = ledger, marker
        self.record = record
        self.id: str = record["id"]
        self.folder = evidence_folder(ledger, self.id)
        self.sealed = False
        self._parking = _parking_in(marker)

    @property
    def facts(self) -> RunFacts:
        """As they were known at its start."""
        return RunFacts.read(self.record)

    @property
    def parked_state(self) -> object:
        return self._parking.get("state")

    def park(self, state: object, seconds: float, scratch: str) -> None:
        """Let it wait, with no process, for `resume`. When it ends, the folder `scratch` is removed."""
        self._parking = {"until": time.time() + seconds, "state": state, "scratch": scratch}
        json.dump(self._parking, self._marker)
        self._marker.flush()

    def __enter__(self) -> "LiveRun":
        return self

    def __exit__(self, *_: object) -> None:
        with self._marker:
            if self.sealed or not self._parking:
                _conclude(self.ledger, Path(self._marker.name), self._parking)


def start(ledger: Ledger, scenario: Record, facts: RunFacts) -> LiveRun:
    run_id = str(uuid.uuid4())
    with ledger.exclusive():
        ledger.require_writable()
        with explain_write_errors(folder := evidence_folder(ledger, run_id)):
            marker = (ledger.local("running") / run_id).open("w+")
            fcntl.flock(marker, fcntl.LOCK_EX)
            folder.mkdir(parents=True)
        tick = next_tick(ledger)
        record = ledger.create(
            "runs",
            id=run_id,
            project_id=scenario["project_id"],
            scenario_id=scenario["id"],
            started_at=timestamp(),
            status="running",
            evidence_path=f"{FOLDER}/evidence/{run_id}",
            **evolve(facts, checkout=tick.checkout, began=tick.number).stored(),
        )
    return LiveRun(ledger, record, marker)


def resume(ledger: Ledger, run_id: str) -> LiveRun:
    with ledger.exclusive(), ExitStack() as stack, suppress(FileNotFoundError, BlockingIOError):
        marker = stack.enter_context((ledger.local("running") / run_id).open())
        fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if _parking_in(marker) and (record := ledger.get("runs", run_id)):
            stack.pop_all()
            return LiveRun(ledger, record, marker)
    hint = f"`wicked-testing show {run_id[:8]}` says where it stands. A finished run never changes."
    raise WickedError("ERR_RUN_NOT_WAITING", f"The run {run_id} is not waiting for a review.", hint)


def _parking_in(marker: IO[str]) -> Record:
    marker.seek(0)
    try:
        parking: Record = json.load(marker)
    except ValueError:
        return {}
    return parking


def conclude_dead_runs(ledger: Ledger) -> None:
    for marker in (ledger.folder / "local" / "running").glob("*"):
        with ledger.exclusive(), suppress(BlockingIOError, FileNotFoundError, PermissionError), marker.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            parking = _parking_in(file)
            try:
                if parking.get("until", 0) < time.time():
                    _conclude(ledger, marker, parking)
            except WickedError as error:
                ledger.warn(f"The run {marker.name} has died, and that could not be recorded: {error}")


def _conclude(ledger: Ledger, marker: Path, parking: Record) -> None:
    if Path(parking.get("scratch", "")).name.startswith("wicked-"):
        shutil.rmtree(parking["scratch"], ignore_errors=True)
    with ledger.exclusive():
        if is_id(marker.name) and (run := ledger.get("runs", marker.name)):
            folder = evidence_folder(ledger, run["id"])
            try:
                manifest, digest = read_manifest(folder)
            except ValueError:
                ledger.update("runs", run["id"], status="errored", finished_at=timestamp())
            else:
                with ledger.together(folder / MANIFEST):
                    _record_verdict(ledger, run, manifest, digest)
        marker.unlink(missing_ok=True)


def _record_verdict(ledger: Ledger, run: Record, manifest: Mapping[str, Any], digest: str) -> None:
    verdict, environment = manifest["verdict"], manifest.get("environment", {})
    if run["status"] == "running":
        outcome = {key: manifest.get(key) for key in ("status", "finished_at", "duration_ms")}
        ledger.update("runs", run["id"], **outcome, **sealed_facts(manifest))
    # The id follows from the run's, so that finishing after a crash cannot make a second verdict.
    verdict_id = str(uuid.uuid5(uuid.NAMESPACE_OID, run["id"]))
    if not ledger.get("verdicts", verdict_id, deleted=True):
        # After a crash this is written late. Dated now, an old PASS would look newer than a FAIL made since.
        reached = verdict.get("recorded_at")
        ledger.create(
            "verdicts",
            id=verdict_id,
            created_at=reached if reached and isinstance(reached, str) else run["started_at"],
            run_id=run["id"],
            verdict=verdict["value"],
            reviewer=verdict.get("reviewer"),
            reason=verdict.get("reason"),
            evidence_path=run.get("evidence_path"),
            isolation=environment.get("isolation"),
            manifest_sha256=digest,
        )


def find_run(ledger: Ledger, name: str) -> Record:
    """By id, by a unique start of one, or `last`."""
    name = name.strip().lower()
    if is_id(name) and (run := ledger.get("runs", name)):
        return run
    if name == "last":
        ids = [row["id"] for row in ledger.query("last_run", {})]
    else:
        ids = [path.stem for path in (ledger.folder / "runs").glob(f"{name}*.json")] if is_id(name) else []
    runs = [run for run_id in ids if is_id(run_id) and (run := ledger.get("runs", run_id))]
    if len(runs) > 1:
        raise WickedError("ERR_RUN_AMBIGUOUS", f"{len(runs)} runs start with {name}.", "Give more of the id.")
    if not runs:
        hint = 'See the runs with `wicked-testing insight "recent runs"`.'
        raise WickedError("ERR_RUN_NOT_FOUND", f"There is no run {name!r}.", hint)
    return runs[0]
