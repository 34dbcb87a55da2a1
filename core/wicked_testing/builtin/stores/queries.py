"""The named queries. Values are always bound; only names from this file reach the SQL text."""

from collections import defaultdict
from collections.abc import Mapping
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

_QUERIES = {
    "unreadable_records": "SELECT id, problem FROM files WHERE tbl = :table AND problem IS NOT NULL",
    "last_run": "SELECT id FROM runs ORDER BY started_at DESC LIMIT 1",
    "latest_runs": """
        SELECT r.id, r.status, r.started_at, s.name AS scenario_name, s.source_path
        FROM scenarios s JOIN projects p ON p.id = s.project_id
        JOIN runs r ON r.id = (
            SELECT id FROM runs WHERE scenario_id = s.id AND status != 'running' ORDER BY started_at DESC LIMIT 1)
        WHERE p.name = :project ORDER BY r.started_at""",
    "last_verdict_for_scenario": """
        SELECT v.verdict, v.created_at, v.reason, v.reviewer, r.started_at, r.finished_at, s.name AS scenario_name
        FROM scenarios s JOIN runs r ON r.scenario_id = s.id JOIN verdicts v ON v.run_id = r.id
        WHERE s.name = :scenario_name ORDER BY v.created_at DESC LIMIT 1""",
}


def statement(name: str, params: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    bound: dict[str, Any] = defaultdict(lambda: None, {key: _value(value) for key, value in params.items()})
    if name != "ids_where":
        return _QUERIES[name], bound
    if params["field"] not in COLUMNS[params["table"]]:
        raise KeyError(params["field"])
    return f"SELECT id FROM {params['table']} WHERE {params['field']} = :value", bound


def row_of(table: str, record: Record) -> list[object]:
    return [_value(record.get(column)) for column in COLUMNS[table]]


def _value(value: object) -> object:
    """Whatever a record holds, as something that a database takes."""
    if value is None or (type(value) is int and abs(value) < 1 << 63):
        return value
    return str(value).encode(errors="replace").decode().replace("\0", "\ufffd")
