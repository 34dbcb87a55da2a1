"""dbt's run_results.json, which every dbt command overwrites."""

from collections.abc import Iterator
from typing import Any, Literal

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, is_bad, milliseconds

_TESTING_COMMANDS = ("test", "build", "retry")
_TESTS = ("test.", "unit_test.")
_OUTCOMES: dict[str, Literal["passed", "failed", "error", "skipped"]] = {
    "pass": "passed",
    "fail": "failed",
    "error": "error",
    "runtime error": "error",
    "partial success": "error",
    "skipped": "skipped",
}


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    metadata = file.json.get("metadata")
    if not (isinstance(metadata, dict) and "/run-results/" in str(metadata.get("dbt_schema_version"))):
        return None
    if not isinstance(results := file.json.get("results"), list):
        raise ValueError("it is a dbt report with no list of results")
    tally, arguments = CaseCounter(), file.json.get("args") or {}
    if (command := arguments.get("which")) and command not in _TESTING_COMMANDS:
        tally.problem(f"dbt {command} wrote it, which runs no tests")
    if arguments.get("empty") is True:
        tally.problem("the run used --empty, so the tests saw no rows")
    if command == "retry":
        tally.notes.append("dbt retry wrote it, so it holds only what had not passed before.")
    tally.count("warned", 0)
    for case, result in _cases(results):
        status = result.get("status")
        if status == "warn":
            # It ran, and neither passed nor failed.
            tally.count("tests")
            tally.count("warned")
            tally.warn(case, _get_message(result), "warn")
            continue
        tally.add(case)
        if status not in _OUTCOMES and command in (None, *_TESTING_COMMANDS):
            tally.problem(f"{case.name} has the status {status}, which is neither pass nor fail")
    return tally.report("dbt", lambda: (case for case, _ in _cases(results)))


def _cases(results: list[dict[str, Any]]) -> Iterator[tuple[Case, dict[str, Any]]]:
    """The tests, and the models, seeds and hooks that could not be built."""
    for result in results:
        case = Case(str(result["unique_id"]), _OUTCOMES.get(str(result.get("status")), "skipped"))
        case = case._replace(duration_ms=milliseconds(result.get("execution_time"), unit=1000))
        if is_bad(case):
            yield case._replace(message=_get_message(result)), result
        elif case.name.startswith(_TESTS):
            yield case, result


def _get_message(result: dict[str, Any]) -> str:
    return " ".join(str(result.get("message") or "").split())
