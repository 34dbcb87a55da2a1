"""What a sink is given."""

from typing import Any, NamedTuple


class Event(NamedTuple):
    """One thing that happened in the ledger, as a sink gets it."""

    type: str
    subdomain: str
    key: str  # The same whenever this event is sent again.
    payload: dict[str, Any]


class RunHistory(NamedTuple):
    """How a finished run stands to its scenario's earlier runs."""

    scenario_name: str
    source_fingerprint: str | None
    passed_before: str | None  # If this run failed and the last one with an outcome passed: that run's id.
    disagrees_with: str | None  # The id of a run with the other outcome, on the same source and scenario text.
