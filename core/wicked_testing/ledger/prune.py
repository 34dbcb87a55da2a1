"""Deletes old evidence and keeps its history."""

import shutil
from collections.abc import Iterable

from wicked_testing.evidence.manifest import walk_files
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.records import is_id
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.clock import timestamp


def evidence_size(ledger: Ledger) -> tuple[int, int]:
    """How many files there are, and the bytes that they take on the disk."""
    folder = ledger.folder / "evidence"
    sizes = [entry.stat(follow_symlinks=False) for _, entry in (walk_files(folder) if folder.is_dir() else ())]
    return len(sizes), sum(max(each.st_size, 512 * each.st_blocks) for each in sizes)


def prunable(ledger: Ledger, before: str, keep_failed: bool) -> dict[str, int]:
    """The size of each run's evidence, by run id. Only runs that have some."""
    sizes = {}
    for run in ledger.query("recent_runs", {"until": before}):
        folder = evidence_folder(ledger, run["id"])
        kept = run["status"] == "running" or (keep_failed and run["status"] != "passed")
        if not kept and is_id(run["id"]) and folder.is_dir() and not folder.is_symlink():
            sizes[run["id"]] = sum(entry.stat(follow_symlinks=False).st_size for _, entry in walk_files(folder))
    return sizes


def prune(ledger: Ledger, run_ids: Iterable[str]) -> None:
    for run_id in run_ids:
        # Marked first: if we are stopped half way, what is left of the folder is not taken for damage.
        ledger.update("runs", run_id, pruned_at=timestamp())
        folder = evidence_folder(ledger, run_id)
        (folder / "manifest.json").unlink(missing_ok=True)
        shutil.rmtree(folder)
    with ledger.exclusive():
        kept = (run for run in ledger.list("runs") if not run.get("pruned_at"))
        Sources(ledger).forget_all_but({str(run.get("source_fingerprint")) for run in kept})
