"""snapshot-hygiene-auditor: snapshots that no test uses, or that nobody can review."""

from wicked_testing.api import Analysis, Assessment, Inputs
from wicked_testing_specialists.bundled import bundled


def _analyse(inputs: Inputs) -> Analysis:
    from wicked_testing_specialists.snapshots.audit import audit

    return audit(inputs)


specialist = bundled(
    "snapshot-hygiene-auditor",
    Assessment(
        takes_paths=True,
        analyse=_analyse,
        measures=(
            *("snapshot_files", "entries", "orphans", "orphaned_files", "orphaned_entries", "unchecked_entries"),
            *("oversized", "old", "changed_with_source"),
        ),
        gates=("orphans==0",),
        options={"max_lines": "200", "max_kb": "500", "max_age_days": "365"},
        limits="Snapshots are matched to tests by name, in the default folders of jest, vitest, syrupy and Playwright. "
        "Only a run shows a dropped parameter or one snapshot too many in a test. Inline snapshots, and whether "
        "a snapshot is right, are not looked at.",
    ),
)
