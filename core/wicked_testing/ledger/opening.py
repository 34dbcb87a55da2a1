"""Opens a project's ledger for use."""

import os

from wicked_testing.ledger.ledger import Ledger


def open_ledger(path: str | os.PathLike[str] = ".") -> Ledger:
    """The ledger of the nearest project at or above `path`. Runs whose processes have died are closed first."""
    ledger = Ledger(path)
    if any((ledger.folder / "local" / "running").glob("*")):
        from wicked_testing.ledger.runs import conclude_dead_runs

        conclude_dead_runs(ledger)
    return ledger
