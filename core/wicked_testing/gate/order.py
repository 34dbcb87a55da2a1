"""Which of several runs on the same content stands. These rules read nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from wicked_testing.model.facts import RunFacts
from wicked_testing.model.index import Record


class Run(NamedTuple):
    """A recorded run, with the facts that decide what it proves."""

    record: Record
    status: str
    facts: RunFacts

    @property
    def id(self) -> str:
        return str(self.record["id"])

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def pruned(self) -> bool:
        return bool(self.record.get("pruned_at"))


def pick_latest(runs: Sequence[Run]) -> Run:
    return max(runs, key=lambda run: (run.facts.began, run.record["started_at"]))


def replaces(passed: Run, other: Run) -> bool:
    """True when a PASS takes the place of a run of the same content that did not pass."""
    if other.facts.checkout and other.facts.checkout == passed.facts.checkout:
        return passed.facts.began > max(other.facts.began, other.facts.ended)
    if other.facts.checkout and other.status in ("failed", "inconclusive"):
        return False  # Another checkout has seen this content go wrong, and a PASS here does not explain that.
    # It skipped something or died somewhere else, or it is too old to name its checkout. Only the clock can tell.
    return str(passed.record["started_at"]) > str(other.record.get("finished_at") or other.record["started_at"])


def not_replaced(unproven: Sequence[Run], passes: Sequence[Run]) -> list[Run]:
    by_checkout: dict[str, list[Run]] = {}
    for run in passes:
        by_checkout.setdefault(run.facts.checkout, []).append(run)
    last_passes = [pick_latest(runs) for runs in by_checkout.values()]
    return [run for run in unproven if not any(replaces(each, run) for each in last_passes)]
