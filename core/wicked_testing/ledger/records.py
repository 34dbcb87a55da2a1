"""What a record of each table must hold."""

import json
import re
from pathlib import Path

from wicked_testing.errors import WickedError
from wicked_testing.model.index import Record

# Each table's required text, in the order of their references.
TABLES = {
    "projects": ("name",),
    "strategies": ("project_id", "name"),
    "scenarios": ("project_id", "name"),
    "runs": ("project_id", "scenario_id", "started_at", "status"),
    "verdicts": ("run_id", "verdict", "reviewer"),
    "tasks": ("project_id", "title", "status"),
}
REFERENCES = {"project_id": "projects", "strategy_id": "strategies", "scenario_id": "scenarios", "run_id": "runs"}
RUN_STATUSES = ("passed", "failed", "partial", "inconclusive", "errored", "skipped", "running")
TASK_STATUSES = ("open", "in_progress", "done", "blocked")
VERDICTS = ("PASS", "FAIL", "PARTIAL", "INCONCLUSIVE", "CONDITIONAL", "N-A", "SKIP")
_CHOICES = {"runs": ("status", RUN_STATUSES), "tasks": ("status", TASK_STATUSES), "verdicts": ("verdict", VERDICTS)}
_OPTIONAL_TEXT = frozenset(
    {
        "created_at",
        "updated_at",
        "deleted_at",
        "finished_at",
        "pruned_at",
        "retired_at",
        "strategy_id",
        "description",
        "body",
    }
    | {"format_version", "source_path", "evidence_path", "reason", "assignee_skill", "isolation"}
    | {"source_fingerprint", "scenario_sha256", "manifest_sha256", "commit"}
)
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,127}")


def invalid(message: str, hint: str) -> WickedError:
    return WickedError("ERR_RECORD_INVALID", message, hint)


def is_id(value: object) -> bool:
    return isinstance(value, str) and bool(_ID.fullmatch(value))


def check_place(table: str, record_id: object = "any") -> None:
    if table not in TABLES:
        raise invalid(f"There is no table named {table!r}.", f"Use one of: {', '.join(TABLES)}.")
    if not is_id(record_id):
        raise invalid(f"{record_id!r} cannot be an id.", "An id has only letters, digits, - and _.")


def check_record(table: str, record: Record) -> None:
    check_place(table, record["id"])
    if problem := _describe_missing(table, record):
        raise invalid(f"This record of {table} {problem}.", f"Give it: {', '.join(TABLES[table])}.")
    if wrong := _find_mistyped_keys(record):
        raise invalid(f"The {wrong[0]} of a record must be text.", "Give it as text, or leave it out.")
    if record.get("deleted") not in (0, 1, None):
        raise invalid("The deleted of a record must be 0 or 1.", "Leave it out, and use delete.")
    key, choices = _CHOICES.get(table, ("", ()))
    if key and record[key] not in choices:
        raise invalid(f"{record[key]!r} is not a {key} in {table}.", f"Use one of: {', '.join(choices)}.")


def read_record(path: Path) -> Record:
    """Raises ValueError, saying what is wrong with the file, or FileNotFoundError."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        data, record_id = file.read(), path.stem
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError("has merge-conflict markers" if b"<<<<<<<" in data else f"is not JSON ({error})") from None
    if not isinstance(record, dict) or record.get("id") != record_id or not is_id(record_id):
        raise ValueError("does not hold a record with the file's id")
    if problem := _describe_missing(path.parts[-2], record):
        raise ValueError(problem)
    # A slip in a lesser field must not take a FAIL out of the history, nor reach code that expects text.
    record |= {key: json.dumps(record[key]) for key in _find_mistyped_keys(record)}
    if record.get("deleted") not in (0, 1, None):
        record["deleted"] = 0
    return record


def _find_mistyped_keys(record: Record) -> list[str]:
    return [key for key, value in record.items() if key in _OPTIONAL_TEXT and not isinstance(value, str | None)]


def _describe_missing(table: str, record: Record) -> str | None:
    absent = [key for key in TABLES[table] if not (isinstance(record.get(key), str) and record[key].strip())]
    absent = absent or [f"valid {key}" for key in TABLES[table] if key in REFERENCES and not is_id(record[key])]
    return f"has no {' or '.join(absent)}" if absent else None
