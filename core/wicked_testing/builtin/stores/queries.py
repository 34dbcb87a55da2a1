"""The named queries. Values are always bound; only names from this file reach the SQL text."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from wicked_testing.api import Record

COLUMNS = {
    "projects": ("id", "name", "description", "created_at", "updated_at"),
    "strategies": ("id", "project_id", "name", "body", "created_at", "updated_at"),
    "scenarios": ("id", "project_id", "name", "format_version", "source_path", "created_at"),
    "runs": (
        *("id", "project_id", "scenario_id", "started_at", "finished_at", "status"),
        *("duration_ms", "source_fingerprint", "scenario_sha256"),
    ),
    "verdicts": ("id", "run_id", "verdict", "reviewer", "reason", "created_at"),
    "tasks": ("id", "project_id", "title", "status", "assignee_skill", "updated_at"),
}

_SCENARIOS = "scenarios s JOIN projects p ON p.id = s.project_id"
# CROSS JOIN keeps SQLite from reordering the tables, so that a newest-first query stops at its limit.
_OWNERS = "CROSS JOIN scenarios s CROSS JOIN projects p WHERE s.id = r.scenario_id AND p.id = s.project_id"
_PROJECT = "p.name = COALESCE(:project, p.name)"
_CHOSEN = f"{_PROJECT} AND s.name = COALESCE(:scenario, s.name)"
_NAMES = "s.name AS scenario_name, p.name AS project_name"
_RUN = f"r.id, r.status, r.started_at, r.finished_at, {_NAMES}"
_WHEN = "started_at >= :since AND started_at < :until"
_RUNS = f"SELECT {_RUN} FROM runs r {_OWNERS} AND {_CHOSEN} AND {_WHEN}"
_NEWEST = "ORDER BY started_at DESC LIMIT :limit"
_TASKS = f"FROM tasks t JOIN projects p ON p.id = t.project_id WHERE {_PROJECT}"
# After two branches are merged, one scenario has two records. These are the ids of all that are one with s.
_TWINS = """SELECT t.id FROM scenarios t JOIN projects tp ON tp.id = t.project_id
    WHERE t.name = s.name AND tp.name = p.name"""
FIRST_TWIN = f"s.id = ({_TWINS} ORDER BY t.created_at, t.id LIMIT 1)"
_SETTLED = "status IN ('passed', 'failed')"


def _edge(status: str, direction: str, condition: str = "1 = 1") -> str:
    """The id of the first or last run of s and its twins with one of the statuses."""
    return f"""(SELECT e.id FROM runs e WHERE e.scenario_id IN ({_TWINS}) AND e.status IN ({status}) AND {condition}
        ORDER BY e.started_at {direction} LIMIT 1)"""


def _turned(old: str, new: str) -> str:
    """For each scenario, its last run with an old status and the first after that with a new one."""
    return f"""SELECT {_NAMES}, o.id AS old_id, n.id AS new_id, n.started_at FROM {_SCENARIOS}
        JOIN runs o ON o.id = {_edge(old, "DESC")}
        JOIN runs n ON n.id = {_edge(new, "ASC", "e.started_at > o.started_at")}
        WHERE {_CHOSEN} AND {FIRST_TWIN} AND n.started_at >= :since AND n.started_at < :until
        ORDER BY n.started_at DESC"""


def _windows(condition: str, index: str) -> str:
    """The last `window` runs of each scenario record."""
    return f"""SELECT {_NAMES}, r.status, r.started_at, r.duration_ms
        FROM scenarios s CROSS JOIN projects p CROSS JOIN runs r INDEXED BY {index}
        WHERE p.id = s.project_id AND {_CHOSEN} AND r.scenario_id = s.id AND {condition} AND r.started_at < :until
        AND r.started_at >= COALESCE((SELECT started_at FROM runs WHERE scenario_id = s.id AND {condition} AND {_WHEN}
            ORDER BY started_at DESC LIMIT 1 OFFSET :window - 1), :since)"""


_COUNTS = ", ".join(f"(SELECT COUNT(*) FROM {table}) AS {table}" for table in (*COLUMNS, "schema_migrations"))

_QUERIES = {
    # For the ledger itself.
    "unreadable_records": "SELECT id, problem FROM files WHERE tbl = :table AND problem IS NOT NULL",
    "last_run": "SELECT id FROM runs ORDER BY started_at DESC LIMIT 1",
    "project_names": "SELECT DISTINCT name FROM projects ORDER BY name",
    "latest_runs": f"""SELECT {_RUN}, s.id AS scenario_id, s.source_path FROM {_SCENARIOS}
        JOIN runs r ON r.id = (
            SELECT id FROM runs WHERE scenario_id = s.id AND status != 'running' ORDER BY started_at DESC LIMIT 1)
        WHERE {_CHOSEN} ORDER BY r.started_at""",
    # What the oracle works its answers out from.
    "scenario_names": f"""SELECT {_NAMES}, s.source_path,
        EXISTS (SELECT 1 FROM runs WHERE scenario_id = s.id) AS has_run
        FROM {_SCENARIOS} WHERE {_CHOSEN} ORDER BY p.name, s.name""",
    "last_outcomes": _windows("status != 'running'", "runs_by_scenario"),
    "last_outcomes_without_source": _windows(f"source_fingerprint IS NULL AND {_SETTLED}", "runs_without_source"),
    "status_counts": f"""SELECT {_NAMES}, r.status, COUNT(*) AS runs, MAX(r.started_at) AS last_run_at
        FROM scenarios s CROSS JOIN projects p CROSS JOIN runs r
        WHERE p.id = s.project_id AND r.scenario_id = s.id AND {_CHOSEN} AND {_WHEN}
        GROUP BY s.name, p.name, r.status""",
    # Left to itself, SQLite picks the index by time here, and reads every pass again for each failure.
    "mixed_outcomes": f"""SELECT * FROM (
        SELECT {_NAMES}, r.source_fingerprint, r.scenario_sha256, COUNT(*) AS failed,
            MAX(r.started_at) AS last_failed_at,
            (SELECT COUNT(*) FROM runs g INDEXED BY runs_by_source CROSS JOIN scenarios t CROSS JOIN projects tp
             WHERE g.status = 'passed' AND g.source_fingerprint = r.source_fingerprint
             AND g.scenario_sha256 = r.scenario_sha256 AND t.id = g.scenario_id AND tp.id = t.project_id
             AND t.name = s.name AND tp.name = p.name AND {_WHEN}) AS passed
        FROM (SELECT scenario_id, source_fingerprint, scenario_sha256, started_at FROM runs f INDEXED BY runs_by_source
            WHERE status = 'failed' AND source_fingerprint > '' AND {_WHEN} AND EXISTS (
            SELECT 1 FROM runs g WHERE g.status = 'passed' AND g.source_fingerprint = f.source_fingerprint
            AND g.scenario_sha256 = f.scenario_sha256)) r {_OWNERS} AND {_CHOSEN}
        GROUP BY s.name, p.name, r.source_fingerprint, r.scenario_sha256) AS mixed WHERE passed > 0""",
    "turned_red": _turned("'passed'", "'failed'"),
    "turned_green": _turned("'failed', 'inconclusive', 'partial'", "'passed'"),
    "last_unproven_runs": f"""SELECT {_RUN} FROM {_SCENARIOS}
        JOIN runs r ON r.id = (SELECT id FROM runs WHERE scenario_id = s.id AND {_WHEN}
            AND status IN ('failed', 'inconclusive', 'partial', 'errored') ORDER BY started_at DESC LIMIT 1)
        WHERE {_CHOSEN} {_NEWEST}""",
    # Answers as they stand.
    "scenarios_for_project": f"""SELECT s.id, s.name, s.format_version, s.source_path, s.created_at FROM {_SCENARIOS}
        WHERE {_PROJECT} AND {FIRST_TWIN} ORDER BY s.created_at DESC LIMIT :limit""",
    "last_verdict_for_scenario": f"""
        SELECT v.verdict, v.created_at, v.reason, v.reviewer, r.started_at, r.finished_at, s.name AS scenario_name
        FROM scenarios s CROSS JOIN projects p CROSS JOIN runs r CROSS JOIN verdicts v
        WHERE s.name = :scenario AND p.id = s.project_id AND {_PROJECT} AND v.run_id = r.id AND r.id IN (
            SELECT id FROM runs l WHERE scenario_id = s.id AND EXISTS (SELECT 1 FROM verdicts WHERE run_id = l.id)
            ORDER BY started_at DESC LIMIT 20)
        ORDER BY r.started_at DESC, v.created_at DESC LIMIT 1""",
    "recent_runs": f"{_RUNS} {_NEWEST}",
    "runs_by_status": f"{_RUNS} AND r.status = :status {_NEWEST}",
    "failed_runs_since": f"{_RUNS} AND r.status = 'failed' {_NEWEST}",
    "verdicts_since": f"""SELECT v.id, v.verdict, v.created_at, v.reviewer, v.reason, {_NAMES}
        FROM verdicts v CROSS JOIN runs r {_OWNERS} AND r.id = v.run_id AND {_CHOSEN}
        AND v.created_at >= :since AND v.created_at < :until ORDER BY v.created_at DESC LIMIT :limit""",
    "tasks_by_status": f"""SELECT t.id, t.title, t.status, t.assignee_skill, p.name AS project_name, t.updated_at
        {_TASKS} AND t.status = :status ORDER BY t.updated_at DESC LIMIT :limit""",
    "tasks_for_project": f"""SELECT t.id, t.title, t.status, t.assignee_skill, t.updated_at
        {_TASKS} ORDER BY t.updated_at DESC LIMIT :limit""",
    "current_strategy_for_project": f"""SELECT g.id, g.name, g.body, g.created_at, g.updated_at
        FROM strategies g JOIN projects p ON p.id = g.project_id WHERE {_PROJECT} AND g.id = (
            SELECT l.id FROM strategies l JOIN projects lp ON lp.id = l.project_id WHERE lp.name = p.name
            ORDER BY l.updated_at DESC LIMIT 1) ORDER BY g.updated_at DESC""",
    "row_counts": f"SELECT {_COUNTS}",
    "schema_version": "SELECT version, applied_at, description FROM schema_migrations ORDER BY version DESC LIMIT 1",
    "most_recent_project": "SELECT id, name, description, updated_at FROM projects ORDER BY updated_at DESC LIMIT 1",
}
# No part of the contract with stores: the ledger asks only SQLite for it.
_RUNS_ON_SOURCE = """SELECT id, scenario_id, scenario_sha256, status, started_at FROM runs INDEXED BY runs_by_source
    WHERE status IN ('passed', 'failed', 'partial', 'inconclusive', 'errored', 'skipped')
    AND source_fingerprint = :fingerprint ORDER BY started_at DESC"""
_UNFILTERED = {"since": "", "until": "9999", "limit": 1 << 62}


def statement(name: str, params: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    given = {key: storable(value) for key, value in params.items() if value is not None}
    bound: dict[str, Any] = defaultdict(lambda: None, _UNFILTERED | given)
    if name == "runs_on_source":
        return _RUNS_ON_SOURCE, bound
    if name != "ids_where":
        return _QUERIES[name], bound
    if params["field"] not in COLUMNS[params["table"]]:
        raise KeyError(params["field"])
    return f"SELECT id FROM {params['table']} WHERE {params['field']} = :value", bound


def build_row(table: str, record: Record) -> list[object]:
    if table == "runs" and type(record.get("duration_ms")) is not int:
        record = {**record, "duration_ms": _duration(record)}
    return [storable(record.get(column)) for column in COLUMNS[table]]


def _duration(run: Record) -> int | None:
    try:
        taken = datetime.fromisoformat(run["finished_at"]) - datetime.fromisoformat(run["started_at"])
    except (KeyError, TypeError, ValueError):
        return None
    return round(taken.total_seconds() * 1000)


def storable(value: object) -> object:
    """Whatever a record holds, as something that a database takes."""
    if value is None or (type(value) is int and abs(value) < 1 << 63):
        return value
    return str(value).encode(errors="replace").decode().replace("\0", "\ufffd")
