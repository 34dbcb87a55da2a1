"""Statuses in the form that specialists and programs get them."""

from contextlib import suppress
from typing import Literal, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.gate.scope import Item
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.verdicts import get_verdict
from wicked_testing.plugins.specialists import get_assessment


class Standing(NamedTuple):
    """Where a scenario, a suite (of the kind `capture`) or an assessment stands on the code as it is now."""

    kind: Literal["scenario", "capture", "assessment"]
    name: str
    path: str = ""  # of a scenario's file
    specialists: tuple[str, ...] = ()  # an assessment's own, or those that SATISFIES names
    run_id: str | None = None  # None when it has never been run
    verdict: str = "INCONCLUSIVE"
    started_at: str = ""
    fresh: bool = False  # the run was made on this source
    intact: bool = False
    unreviewed: int = 0
    edited_after_report: str | None = None
    failed_before: bool = False  # an assessment that was FAIL earlier on this same source

    @property
    def proven(self) -> bool:
        return self.verdict == "PASS" and self.fresh and self.intact and not self.unreviewed


def standings(ledger: Ledger) -> list[Standing]:
    """One for each. A specialist has one for each set of paths that it was given."""
    statuses = Statuses(ledger)
    found = [_with_run(statuses, statuses.of(item), _without_run(ledger, item)) for item in statuses.scope.items]
    for status in (statuses.of(item) for item in statuses.scope.others if not item.path):
        if status.run and status.run.facts.specialist:
            rows = statuses.rows_on(status.item, status.run.facts.source_fingerprint) if status.current else []
            standing = Standing(
                "assessment",
                status.item.name,
                specialists=(status.run.facts.specialist,),
                edited_after_report=status.run.facts.edited_after_report,
                failed_before=any(row["status"] == "failed" and row["id"] != status.run.id for row in rows),
            )
            found.append(_with_run(statuses, status, standing))
    return found


def _without_run(ledger: Ledger, item: Item) -> Standing:
    names = set()
    for check in (check for step in (item.scenario.steps if item.scenario else ()) for check in step.all_checks):
        if check.operator == "SATISFIES" and check.operands:
            with suppress(WickedError):
                names.add(get_assessment(ledger.registry, check.operands[0].text)[0])
    return Standing("capture" if item.kind == "suite" else "scenario", item.name, item.path, tuple(sorted(names)))


def _with_run(statuses: Statuses, status: Status, standing: Standing) -> Standing:
    if not status.run:
        return standing
    return standing._replace(
        run_id=status.run.id,
        verdict=get_verdict(status.run.status),
        started_at=str(status.run.record["started_at"]),
        fresh=status.current,
        intact=not statuses.unreadable and not status.problems,
        unreviewed=status.run.facts.unreviewed,
    )
