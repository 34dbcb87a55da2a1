"""What every format says of the gate and of a run, in the same words."""

from collections.abc import Sequence

from wicked_testing.api import AuditedRun, ChangeSummary, Gate, Objection, RunResult

ONLY_THESE_RUNS = "This is about the chosen runs only. It does not say whether the code is safe to merge."
_TAGS = ("stale", "unreviewed", "rejected", "pruned", "removed")


def state_answer(gate: Gate) -> str:
    if not gate.passed:
        return "not safe to merge"
    return "safe to merge, with waivers" if gate.waived else "safe to merge"


def describe_checkout(gate: Gate) -> list[str]:
    """Its commit and its branch. The gate judges the files on disk, which may differ from the commit's."""
    if not gate.commit:
        return ["No commit"]
    return [f"Checkout at {gate.commit[:7]}", f"branch {gate.branch}" if gate.branch else "no branch"]


def describe_base(gate: Gate) -> str:
    if gate.base:
        return f"against {gate.base_label} ({gate.base[:7]})"
    return f"not compared with a base: {gate.base_label}"


def describe_judging(gate: Gate) -> str:
    return ", ".join([*describe_checkout(gate), describe_base(gate)]) + f". Judged at {gate.judged_at}."


def describe_objection(objection: Objection) -> str:
    return ": ".join(filter(None, [objection.scenario, objection.detail]))


def list_changes(change: ChangeSummary) -> dict[str, Sequence[str]]:
    lists = {
        "Tests added": change.added,
        "Tests removed": change.removed,
        "Tests skipped": change.skipped,
        "Tests rewritten": change.rewritten,
        "New tests that fail on the base": _on_base(change, "fails"),
        "New tests that pass on the base too": _on_base(change, "passes"),
        "New tests that cannot run on the base": _on_base(change, "cannot-run"),
        "Helpers, fixtures and snapshots changed": change.supporting,
        "Commands and settings changed": change.settings,
    }
    return {title: names for title, names in lists.items() if names}


def _on_base(change: ChangeSummary, outcome: str) -> list[str]:
    return [test.name for test in change.new_tests or () if test.on_base == outcome]


def count_changes(change: ChangeSummary) -> dict[str, str]:
    counts = {"Tests moved": change.moved, "Tests that passed only on a retry": change.retried}
    return change.describe_testing() | {title: f"{count:,}" for title, count in counts.items() if count}


def list_tags(run: RunResult) -> list[str]:
    """What a verdict alone does not tell."""
    return [tag for tag in (_TAGS if isinstance(run, AuditedRun) else ("unreviewed",)) if getattr(run, tag)]


def cut_at_word(text: str, limit: int) -> str:
    """Its start, up to the end of a word. Only a word that would take more than half of the room is cut."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(space, limit // 2, limit + 1) for space in " \n")
    return text[:limit] + "…" if end < 0 else text[:end].rstrip() + " …"
