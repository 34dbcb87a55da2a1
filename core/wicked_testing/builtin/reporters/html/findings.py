"""The oracle's regressions, put right with what only the runs themselves tell."""

from collections.abc import Sequence
from typing import NamedTuple

from wicked_testing.api import Record, ReportedRuns, RunResult


class Recorded(NamedTuple):
    run: RunResult
    record: Record


def after_flakes(regression: Record, runs: Sequence[Recorded], reported: ReportedRuns) -> Record:
    """A failure on what had just passed says nothing of the cause. The first on anything else does."""
    since = [each for each in reversed(runs) if each.run.started_at >= regression["last_passed_at"]]
    if not since or since[0].record["status"] != "passed":
        return regression
    passed = since[0]
    broke = next((e for e in since if e.record["status"] == "failed" and _tested(e) != _tested(passed)), None)
    if not broke or not _tested(passed) or broke.run.run_id == regression["run_id"]:
        return regression
    return regression | {
        "failing_since": broke.run.started_at,
        "run_id": broke.run.run_id,
        "changed_files": reported.changed_between(passed.record, broke.record),
        "scenario_changed": passed.record.get("scenario_sha256") != broke.record.get("scenario_sha256"),
    }


def _tested(each: Recorded) -> str | None:
    """The source and the definition."""
    source = each.record.get("source_fingerprint")
    return f"{source} {each.record.get('scenario_sha256')}" if source else None
