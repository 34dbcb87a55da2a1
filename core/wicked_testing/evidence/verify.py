"""Finds what has changed in a sealed folder, and where the ledger disagrees with it."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wicked_testing.evidence.manifest import MANIFEST, hash_file, walk_files
from wicked_testing.model.facts import FACT_NAMES

Json = Mapping[str, Any]


def read_manifest(folder: Path) -> tuple[Json, str]:
    """The manifest and its hash. Raises ValueError with the problem."""
    path = folder / MANIFEST
    if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
        raise ValueError(f"{MANIFEST} is no longer a plain file")
    try:
        data = path.read_bytes()
        manifest = json.loads(data)
        texts = [manifest["run_id"], manifest["status"], manifest["verdict"]["value"]]
        texts += [artifact[key] for artifact in manifest["artifacts"] for key in ("path", "sha256")]
    except FileNotFoundError:
        raise ValueError(f"{MANIFEST} is missing") from None
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"{MANIFEST} cannot be read ({type(error).__name__}: {error})") from None
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{MANIFEST} is not a manifest")
    return manifest, hashlib.sha256(data).hexdigest()


def sealed_facts(manifest: Json) -> dict[str, Any]:
    """Those of a run's facts that its manifest holds, as they are stored."""
    environment = manifest.get("environment")
    return (
        {name: environment[name] for name in FACT_NAMES if name in environment} if isinstance(environment, dict) else {}
    )


def find_damage(folder: Path, run: Json | None = None, verdicts: Sequence[Json] = ()) -> list[str]:
    """With no run record, the folder is checked against its own manifest alone."""
    try:
        manifest, digest = read_manifest(folder)
    except ValueError as problem:
        return [str(problem)]
    listed = {artifact["path"]: artifact["sha256"] for artifact in manifest["artifacts"]}
    problems = list(changed_files(folder, listed)) or list(_against_summary(folder, manifest))
    return problems + (list(_against_records(manifest, digest, run, verdicts)) if run else [])


def changed_files(folder: Path, listed: Mapping[str, str]) -> Iterator[str]:
    found = {relative: entry for relative, entry in walk_files(folder) if relative != MANIFEST}
    for relative in sorted(listed.keys() | found.keys()):
        if relative not in found:
            yield f"{relative} was removed"
        elif relative not in listed:
            yield f"{relative} was added"
        elif not found[relative].is_file(follow_symlinks=False):
            yield f"{relative} is no longer a plain file"
        elif hash_file(found[relative].path) != listed[relative]:
            yield f"{relative} was edited"


def _against_summary(folder: Path, manifest: Json) -> Iterator[str]:
    if manifest.get("manifest_version") == "1.0.0":
        return  # Its evidence.json holds no verdict.
    try:
        summary = json.loads((folder / "evidence.json").read_bytes())
    except (OSError, ValueError):
        environment = manifest.get("environment")
        if isinstance(environment, dict) and "scenario_sha256" in environment:  # Every run of ours has the file.
            yield "evidence.json is missing or cannot be read"
        return
    said = {"verdict": manifest["verdict"]["value"], "status": manifest["status"], "run_id": manifest["run_id"]}
    for key, value in said.items():
        if isinstance(summary, dict) and isinstance(summary.get(key), str) and summary[key] != value:
            yield f"the manifest's {key} is {value}, but that of evidence.json is {summary[key]}"


def _against_records(manifest: Json, digest: str, run: Json, verdicts: Sequence[Json]) -> Iterator[str]:
    ours = "scenario_sha256" in run or "scenario_sha256" in sealed_facts(manifest)
    recorded = {"run_id": run["id"], **{key: run.get(key) for key in ("status", "scenario_id", "project_id")}}
    for key, value in recorded.items():
        if manifest.get(key) != value:
            yield f"the run record's {key} is {value}, but the manifest's is {manifest.get(key)}"
    if ours:
        yield from _against_facts(manifest, run)
    if ours and not verdicts:
        yield "the verdict record, which holds the seal, is missing"
    for verdict in verdicts:
        if verdict["verdict"] != manifest["verdict"]["value"]:
            yield f"the verdict record says {verdict['verdict']}, but the manifest says {manifest['verdict']['value']}"
        if verdict.get("manifest_sha256", None if ours else digest) != digest:
            yield "the manifest is not the one that the verdict sealed"


def _against_facts(manifest: Json, run: Json) -> Iterator[str]:
    sealed = sealed_facts(manifest) | {key: manifest.get(key) for key in ("started_at", "finished_at")}
    # Release 1.0.0 sealed no kind, and kept an assessment's own facts in the record alone.
    unsealed = () if "kind" in sealed else ("specialist", "edited_after_report")
    for key in (*FACT_NAMES, "started_at", "finished_at"):
        if key not in unsealed and sealed.get(key) != run.get(key):
            yield f"the run record's {key} is not the manifest's"
