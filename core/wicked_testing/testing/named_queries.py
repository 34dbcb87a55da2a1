"""What each named query must answer about the contract's history."""

from typing import NamedTuple

from wicked_testing.api import SCHEMA_VERSION, Record
from wicked_testing.testing.history import HISTORY, at


class Case(NamedTuple):
    query: str
    params: Record
    rows: list[Record]  # a backend may add columns
    ordered: bool = True


_BY_ID = {record["id"]: record for records in HISTORY.values() for record in records}


def _own(columns: str, *ids: str) -> list[Record]:
    return [{column: _BY_ID[each].get(column) for column in columns.split()} for each in ids]


def _names(scenario: str) -> Record:
    record = _BY_ID[scenario]
    return {"scenario_name": record["name"], "project_name": _BY_ID[record["project_id"]]["name"]}


def _runs(*minutes: int, columns: str = "id status started_at finished_at") -> list[Record]:
    return [_own(columns, f"r{n}")[0] | _names(_BY_ID[f"r{n}"]["scenario_id"]) for n in minutes]


def _outcomes(*minutes: int) -> list[Record]:
    # A run that states no duration has that between its start and its end.
    return [_runs(n, columns="status started_at")[0] | {"duration_ms": 250 if n == 6 else 60_000} for n in minutes]


def _latest(minute: int, scenario: str) -> Record:
    return _runs(minute)[0] | {"scenario_id": scenario, "source_path": _BY_ID[scenario]["source_path"]}


def _last_verdict(run: int) -> list[Record]:
    (verdict,) = _own("verdict created_at reason reviewer", f"v{run}")
    name = _runs(run)[0]["scenario_name"]
    return [verdict | {"started_at": at(run), "finished_at": at(run + 1), "scenario_name": name}]


def _verdicts(*runs: int) -> list[Record]:
    return [_own("id verdict created_at reviewer reason", f"v{n}")[0] | _runs(n, columns="")[0] for n in runs]


def _known(scenario: str, has_run: bool) -> Record:
    return _names(scenario) | {"source_path": _BY_ID[scenario]["source_path"], "has_run": has_run}


def _count(scenario: str, status: str, runs: int, last: int) -> Record:
    return _names(scenario) | {"status": status, "runs": runs, "last_run_at": at(last)}


def _turn(scenario: str, old: int, new: int) -> list[Record]:
    return [_names(scenario) | {"old_id": f"r{old}", "new_id": f"r{new}", "started_at": at(new)}]


_FLAKE = {"source_fingerprint": "old", "scenario_sha256": "text", "passed": 2, "failed": 1, "last_failed_at": at(2)}
_TASK = "id title status assignee_skill updated_at"
_SHOP = {"project": "shop"}

CASES = [
    Case("ids_where", {"table": "runs", "field": "status", "value": "running"}, [{"id": "r9"}]),
    Case("ids_where", {"table": "verdicts", "field": "run_id", "value": "r6"}, [{"id": "v6"}]),
    Case("ids_where", {"table": "projects", "field": "name", "value": "shop"}, _own("id", "shop", "shop-twin"), False),
    Case("ids_where", {"table": "tasks", "field": "project_id", "value": "shop"}, [{"id": "refunds"}]),
    Case("unreadable_records", {"table": "runs"}, []),
    Case("last_run", {}, [{"id": "r9"}]),
    Case("project_names", {}, [{"name": "blog"}, {"name": "shop"}]),
    Case("latest_runs", _SHOP, [_latest(2, "login"), _latest(3, "login-twin"), _latest(6, "pay")]),
    Case("latest_runs", {"project": "blog", "scenario": "login"}, [_latest(8, "blog-login")]),
    Case(
        "scenario_names",
        {},
        [_known(name, name != "idle") for name in ("blog-login", "idle", "login", "login-twin", "pay")],
    ),
    Case("last_outcomes", {"window": 2}, _outcomes(1, 2, 3, 5, 6, 7, 8), False),
    Case("last_outcomes", {"window": 2, "scenario": "pay", "until": at(6)}, _outcomes(4, 5), False),
    Case("last_outcomes", {"window": 9, "since": at(6)}, _outcomes(6, 7, 8), False),
    Case("last_outcomes_without_source", {"window": 9}, _outcomes(7)),
    Case(
        "status_counts",
        {**_SHOP, "until": at(5)},
        [_count("login", "passed", 2, 3), _count("login", "failed", 1, 2), _count("pay", "passed", 1, 4)],
        False,
    ),
    Case("mixed_outcomes", {}, [_names("login") | _FLAKE]),
    Case("mixed_outcomes", {"since": at(3)}, []),
    Case("mixed_outcomes", {"project": "blog"}, []),
    Case("turned_red", {}, _turn("pay", 4, 5)),
    Case("turned_red", {"since": at(6)}, []),
    Case("turned_green", {}, _turn("login", 2, 3)),
    Case("last_unproven_runs", {}, _runs(8, 6, 2)),
    Case("last_unproven_runs", {**_SHOP, "limit": 1}, _runs(6)),
    Case("scenarios_for_project", _SHOP, _own("id name format_version source_path created_at", "idle", "pay", "login")),
    Case("last_verdict_for_scenario", {"scenario": "pay"}, _last_verdict(6)),
    Case("last_verdict_for_scenario", {**_SHOP, "scenario": "login"}, _last_verdict(3)),
    Case("last_verdict_for_scenario", {"project": "blog", "scenario": "login"}, _last_verdict(8)),
    Case("last_verdict_for_scenario", {"scenario": "idle"}, []),
    Case("recent_runs", {}, _runs(9, 8, 7, 6, 5, 4, 3, 2, 1)),
    Case("recent_runs", {**_SHOP, "scenario": "login", "limit": 2}, _runs(3, 2)),
    Case("recent_runs", {"since": at(4), "until": at(6)}, _runs(5, 4)),
    Case("runs_by_status", {"status": "passed"}, _runs(7, 4, 3, 1)),
    Case("failed_runs_since", {}, _runs(6, 5, 2)),
    Case("failed_runs_since", {"since": at(6)}, _runs(6)),
    Case("verdicts_since", {"since": at(7)}, _verdicts(4, 8, 6)),
    Case("tasks_by_status", {"status": "open"}, _own(_TASK, "posts", "refunds")),
    Case("tasks_by_status", {**_SHOP, "status": "open"}, [{"id": "refunds", "project_name": "shop"}]),
    Case("tasks_for_project", _SHOP, _own(_TASK, "till", "refunds")),
    Case("current_strategy_for_project", _SHOP, _own("id name body created_at updated_at", "second")),
    Case("current_strategy_for_project", {"project": "blog"}, []),
    Case("row_counts", {}, [{"projects": 3, "strategies": 2, "scenarios": 5, "runs": 10, "verdicts": 5, "tasks": 3}]),
    Case("schema_version", {}, [{"version": SCHEMA_VERSION}]),
    Case("most_recent_project", {}, _own("id name description updated_at", "blog")),
]
