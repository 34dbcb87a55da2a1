"""Which evidence the gate still needs."""

from wicked_testing.gate.order import last_of
from wicked_testing.gate.rules import judge
from wicked_testing.gate.status import Statuses
from wicked_testing.ledger.ledger import Ledger


def runs_relied_on(ledger: Ledger) -> set[str]:
    """The runs whose evidence decides where something stands on today's code."""
    statuses = Statuses(ledger)
    needed = set(judge(statuses).cited)
    for status in map(statuses.of, (*statuses.scope.items, *statuses.scope.others)):
        if status.run and status.current and (status.item.kind != "other" or status.run.facts.specialist):
            needed |= {status.run.id, last_of(status.runs).id}
            needed |= {run.id for run in status.runs if statuses.rejection_in(run)}
    return needed
