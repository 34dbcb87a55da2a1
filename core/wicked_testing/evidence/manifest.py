"""Seals a run's folder: the manifest lists every file's hash, and its own hash goes into the verdict record."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wicked_testing import __version__
from wicked_testing.evidence.files import json_rows, write_atomically
from wicked_testing.model.clock import timestamp

if TYPE_CHECKING:
    from wicked_testing.model.facts import RunFacts
    from wicked_testing.model.result import RunResult

MANIFEST = "manifest.json"
MANIFEST_VERSION = "1.1.0"

_KINDS = {
    "screenshot": (".png", ".jpg", ".jpeg", ".gif", ".webp"),
    "video": (".mp4", ".webm", ".mov"),
    "diff": (".diff", ".patch"),
    "log": (".log", ".stdout.txt", ".stderr.txt"),
    "trace": (".har", "trace.zip"),
    "coverage": (".lcov", ".info", "coverage.xml"),
}


def walk_files(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Everything but real folders, by relative path. Links are not followed."""
    for entry in sorted(os.scandir(folder / prefix), key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            yield from walk_files(folder, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def hash_file(path: str | Path) -> str:
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while chunk := file.read(1 << 16):
            digest.update(chunk)
    return digest.hexdigest()


def hash_all_files(folder: Path) -> dict[str, str]:
    return {name: hash_file(entry.path) for name, entry in walk_files(folder) if entry.is_file(follow_symlinks=False)}


def seal(folder: Path, run: RunResult, record: Mapping[str, Any], facts: RunFacts) -> None:
    system = f"{sys.platform} {os.uname().release}"
    manifest = {
        "manifest_version": MANIFEST_VERSION,
        "run_id": run.run_id,
        "project_id": record["project_id"],
        "scenario_id": record["scenario_id"],
        "scenario_name": run.scenario,
        **({"scenario_path": run.scenario_path} if run.scenario_path else {}),
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "duration_ms": run.duration_ms,
        "status": run.status,
        "verdict": {"value": run.verdict, "reviewer": run.reviewer, "reason": run.reason, "recorded_at": timestamp()},
        "environment": {
            "os": system,
            "wicked_testing_version": __version__,
            "isolation": run.isolation,
            **facts.stored(),
        },
        "artifacts": list(_artifacts(folder, run.finished_at)),
        "assertions": list(_assertions(run)),
    }
    # It is synced with the run's last records, before either takes its place.
    write_atomically(folder / MANIFEST, json_rows(manifest), synced=False)


def _artifacts(folder: Path, captured_at: str) -> Iterator[dict[str, Any]]:
    for relative, entry in walk_files(folder):
        if relative != MANIFEST and entry.is_file(follow_symlinks=False):
            yield {
                "name": entry.name,
                "kind": _kind(relative.lower()),
                "path": relative,
                "bytes": entry.stat().st_size,
                "sha256": hash_file(entry.path),
                "captured_at": captured_at,
            }


def _kind(name: str) -> str:
    return next((kind for kind, ends in _KINDS.items() if name.endswith(ends)), "misc")


def _assertions(run: RunResult) -> Iterator[dict[str, Any]]:
    for step in run.sections:
        for number, check in enumerate(step.checks, 1):
            yield {
                "id": f"{step.label}.{number}",
                "description": check.text,
                "passed": check.status == "PASS",
                "expected": check.expected,
                "actual": check.found,
            }
    asked = {question.id: question.text for question in run.questions}
    for answer in run.answers:
        description = asked.get(answer.id) or "A failure that the reviewer found"
        yield {
            "id": answer.id or "?",
            "description": description,
            "passed": answer.verdict == "PASS",
            "actual": answer.reason,
        }
