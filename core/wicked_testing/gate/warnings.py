"""What is proven, but should be looked at. These close the gate only under --strict."""

import posixpath
from collections.abc import Iterator, Sequence

from wicked_testing.gate.order import Run
from wicked_testing.gate.scope import Item
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.model.gate import Objection
from wicked_testing.model.index import Record
from wicked_testing.model.text import plural

_CALM_RUNS = 10  # after this many, an earlier flake no longer counts


def find(statuses: Statuses, found: Sequence[Status], others: Sequence[Status]) -> Iterator[Objection]:
    mixed = statuses.ledger.query("mixed_outcomes", {"project": statuses.ledger.config["project"]})
    for status in found:
        rows = [row for row in mixed if row["scenario_name"] == status.item.name]
        if detail := _flaky_now(statuses, status) or _flaky_before(statuses, status, rows):
            yield Objection(status.item.name, "flaky", detail)
    for status in found:
        yield from _changed_to_pass(statuses, status)
    for status in others:
        yield from _removed(statuses, status)
    for status in found:
        yield from _fewer_tests(statuses, status)


def _is_flake(statuses: Statuses, run: Run) -> bool:
    """A reviewer's FAIL is an opinion, and a run whose files changed under it tested something else."""
    return run.status == "failed" and not run.facts.changed_during and not statuses.rejection_in(run)


def _flaky_now(statuses: Statuses, status: Status) -> str | None:
    if retried := status.current and status.run and status.run.facts.retried:
        return f"{plural(retried, 'test')} passed only on a retry"
    passed = sum(run.passed for run in status.runs)
    failed = sum(_is_flake(statuses, run) for run in status.runs) if passed else 0
    return f"{passed} passed and {failed} failed on this same source" if failed else None


def _flaky_before(statuses: Statuses, status: Status, mixed: Sequence[Record]) -> str | None:
    """An edit clears a flake only if the scenario or its failure names the edited file."""
    item = status.item
    definition = statuses.definition_of(item) or (status.run and status.run.facts.scenario_sha256)
    for row in (row for row in mixed if row["scenario_sha256"] == definition):
        if len(_runs_of(statuses, item, since=row["last_failed_at"], limit=_CALM_RUNS + 2)) > _CALM_RUNS + 1:
            continue
        rows = statuses.rows_on(item, row["source_fingerprint"])
        failed = (statuses.load(each["id"]) for each in rows if each["status"] == "failed")
        flake = next((run for run in failed if run and _is_flake(statuses, run)), None)
        if flake and not _may_be_fixed(statuses, item, flake):
            return f"{row['passed']} passed and {row['failed']} failed on one source; no file that it names has changed"
    return None


def _may_be_fixed(statuses: Statuses, item: Item, flake: Run) -> bool:
    result = statuses.read_result(flake)
    said = [check.found for step in (result.sections if result else ()) for check in step.checks]
    text = "\n".join([item.scenario.text if item.scenario else "", *said])
    changed = statuses.content.changed_since(flake.facts, flake.facts.inputs) or ()
    return any(posixpath.basename(path) in text for path in changed)


def _changed_to_pass(statuses: Statuses, status: Status) -> Iterator[Objection]:
    run = status.run
    if not (run and run.passed and status.current):
        return
    rows = statuses.rows_on(status.item, run.facts.source_fingerprint)
    own = [row for row in rows if row.get("scenario_sha256") == run.facts.scenario_sha256]
    first = own[-1]["started_at"] if own else ""
    before = next((row for row in rows if row["started_at"] < first and row["status"] != "errored"), None)
    if before and before["status"] != "passed":
        what = "scenario" if status.item.path else "suite"
        detail = f"it went from {before['status']} to passed because the {what} changed, and the code did not"
        yield Objection(status.item.name, "changed-to-pass", detail)


def _removed(statuses: Statuses, status: Status) -> Iterator[Objection]:
    item, run = status.item, status.run
    if not run or run.passed:
        return
    if run.facts.kind == "suite" and status.current:
        yield Objection(item.name, "removed", f"the config no longer has it, and on this code it is {run.status}")
    elif item.path and not item.path.startswith(".."):
        unread = any(each.path == item.path and each.problem for each in statuses.scope.items)
        if not unread and all(each.name != item.name for each in statuses.scope.items):
            detail = f"{item.path} no longer holds it, and its last run was {run.status}"
            yield Objection(item.name, "removed", detail)


def _fewer_tests(statuses: Statuses, status: Status) -> Iterator[Objection]:
    run = status.run
    if not run or not run.passed:
        return
    rows = _runs_of(statuses, status.item, until=run.record["started_at"], limit=5)
    earlier = filter(None, (statuses.load(row["id"]) for row in rows))
    before = next((each.facts.tests for each in earlier if each.facts.tests), {})
    now = run.facts.tests
    pairs = [(f"the step “{step}”", before[step], now[step]) for step in before if step in now]
    if len(pairs) < len(before):  # A step was renamed or removed, or no longer runs tests.
        pairs = [("it", sum(before.values()), sum(now.values()))]
    for what, was, count in pairs:
        if count < was:
            yield Objection(status.item.name, "fewer-tests", f"{what} ran {plural(count, 'test')}, and {was} last time")


def _runs_of(statuses: Statuses, item: Item, **filters: object) -> list[Record]:
    asked = {"project": statuses.ledger.config["project"], "scenario": item.name, **filters}
    return statuses.ledger.query("recent_runs", asked)
