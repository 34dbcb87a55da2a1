"""The history that a question is about: this machine's, or that of all who share its index."""

from collections.abc import Mapping
from typing import Any

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record


class View:
    def __init__(self, ledger: Ledger, team: bool) -> None:
        self._ledger, self._team = ledger, ledger.team if team else None

    def query(self, name: str, params: Mapping[str, Any]) -> list[Record]:
        with self._ledger.exclusive():
            return (self._team or self._ledger).query(name, params)

    def get(self, table: str, record_id: str) -> Record | None:
        if not self._team:
            return self._ledger.get(table, record_id)
        return next(iter(self.query("record", {"table": table, "id": record_id})), None)

    def verdict_of(self, run_id: str) -> Record:
        """Its last, or an empty record."""
        if not self._team:
            return next(reversed(self._ledger.list("verdicts", run_id=run_id)), {})
        rows = self.query("ids_where", {"table": "verdicts", "field": "run_id", "value": run_id})
        verdicts = (self.get("verdicts", row["id"]) or {} for row in rows)
        return max(verdicts, key=lambda verdict: (str(verdict.get("created_at")), str(verdict.get("id"))), default={})
