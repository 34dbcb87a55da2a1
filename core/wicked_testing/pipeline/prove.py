"""Runs what is not proven, and gives the gate's answer."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing import verbose
from wicked_testing.errors import WickedError
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.rules import Part, find_blocker, judge, read_promises
from wicked_testing.gate.scope import Item
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.gate.stops import forget_stops
from wicked_testing.gate.strength import TestStrength
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.suites import declare_suite
from wicked_testing.model.gate import Gate
from wicked_testing.model.result import RunResult
from wicked_testing.model.suite import Suite
from wicked_testing.pipeline.progress import Progress
from wicked_testing.scenario.shards import take_shard
from wicked_testing.source.git import resolve_commit

MUTANTS_BUDGET = 600  # seconds


class Request(NamedTuple):
    """What `prove` was asked for. Each field is one of its flags."""

    names: Sequence[str] = ()
    fresh: bool = False
    strict: bool = False
    allow_unreviewed: bool = False
    at_once: int = 1
    shard: tuple[int, int] | None = None
    base: str | None = None
    fails_on: str | None = None
    mutants: bool = False
    mutants_budget: float = MUTANTS_BUDGET
    mutants_report: Path | None = None


class Proof(NamedTuple):
    """What `prove` did, and the gate's answer after it."""

    gate: Gate
    runs: list[RunResult]
    reused: list[str]  # proven already, and not run
    left_out: list[str]  # not named, or in another shard
    interrupted: bool = False
    error: WickedError | None = None
    declared: Sequence[Suite] = ()  # found just now, since there was nothing to prove


def prove(ledger: Ledger, request: Request, progress: Progress) -> Proof:
    statuses = Statuses(ledger, trusted=() if request.fresh else None)
    declared = [] if statuses.scope.items or statuses.unreadable else _declare_found_suites(ledger)
    if declared:
        statuses = Statuses(ledger, trusted=() if request.fresh else None)
    chosen = _choose(ledger, statuses.scope.items, request)
    reviews = bool(ledger.config.get("host") or ledger.config.get("reviewer_cmd")) and not request.allow_unreviewed
    whole = not request.names and (request.shard or (1, 1))[1] == 1
    part = None if whole else Part(chosen, with_the_rest=not request.names and (request.shard or [0])[0] == 1)
    commit = resolve_commit(ledger.root, request.fails_on) if request.fails_on else None
    made: set[str] = set()
    trusted = made if request.fresh else None
    promises = read_promises(statuses, request.base, part, trusted)
    needy = [each for each in promises.found if each.item.is_runnable and (commit or _needs_a_run(each, reviews))]
    due = [status.item for status in needy if request.fresh or not promises.excuses(status)]
    if verbose.is_on():
        _log_reasons(promises, due)
    runs: list[RunResult] = []
    interrupted, error = False, None
    if due:
        from wicked_testing.pipeline.prove_runs import run_items

        fails_on = {status.item.name: commit or status.fails_on for status in needy}
        runs, interrupted, error = run_items(ledger, due, request.at_once, reviews, progress, fails_on, request.base)
        statuses = Statuses(ledger, trusted={run.run_id for run in runs} if request.fresh else None)
        promises = read_promises(statuses, request.base, part, trusted)
    if not interrupted:
        interrupted = _compare(promises, made, progress) or _test_the_tests(promises, whole, request, made, progress)
    known = None if made or interrupted else promises
    gate = judge(statuses, request.allow_unreviewed, request.strict, request.base, part, trusted, known)
    ran = {(item.name, item.path) for item in due}
    unproven = {(item.name, item.path) for item in gate.unproven}
    reused = [item.name for item in chosen if (item.name, item.path) not in ran | unproven]
    places = {(item.name, item.path) for item in chosen}
    left_out = [item.name for item in statuses.scope.items if not whole and (item.name, item.path) not in places]
    if interrupted or error:
        gate = gate._replace(passed=False)
    if gate.passed and whole:
        forget_stops(ledger.root)
    return Proof(gate, runs, reused, left_out, interrupted, error, declared)


def _log_reasons(promises: Promises, due: Sequence[Item]) -> None:
    for status in promises.found:
        blocker = find_blocker(promises, status, allow_unreviewed=False)
        why = blocker.detail if blocker else f"run {status.run and status.run.id[:8]} stands for this code"
        verbose.log(f"{status.item.name} {'will run' if status.item in due else 'will not run'}: {why}")


def _compare(promises: Promises, made: set[str], progress: Progress) -> bool:
    """Makes the comparisons that are due, and adds their keys to `made`. True when it was interrupted."""
    covered = [status for status in promises.found if promises.is_covered(status) and not promises.excuses(status)]
    for status in covered:
        from wicked_testing.pipeline.prove_comparisons import try_on_base

        made.add(try_on_base(promises, status, promises.failing_tests(status), progress).key)
    if due := [old for old in promises.due() if not (known := promises.comparison(old.key)) or known.obstacle]:
        from wicked_testing.pipeline.prove_comparisons import make_comparisons

        comparisons, interrupted = make_comparisons(promises, due, progress)
        made.update(each.key for each in comparisons)
        return interrupted
    return False


def _test_the_tests(promises: Promises, whole: bool, request: Request, made: set[str], progress: Progress) -> bool:
    """Finds out whether the tests test the change, and adds the results' keys to `made`. True when interrupted."""
    strength = TestStrength(promises, whole)
    if strength.new_tests_to_try() or strength.suites_to_measure():
        from wicked_testing.pipeline.prove_strength import run_in_copies

        if run_in_copies(strength, made, progress):
            return True
        strength = TestStrength(promises, whole)
    if not strength.is_known or not (request.mutants or (strength.product_files and "survivors" in strength.blocking)):
        return False
    known = strength.mutants()
    if known and not known.summarise().untried and not request.mutants_report:
        return False
    from wicked_testing.pipeline.prove_strength import run_mutants

    interrupted = run_mutants(strength, request.mutants_budget, request.at_once, request.mutants_report, progress)
    made.add(strength.mutants_key)
    return interrupted


def _declare_found_suites(ledger: Ledger) -> list[Suite]:
    from wicked_testing.pipeline.find_suites import find_suites

    return [suite for suite in find_suites(ledger.root) if declare_suite(ledger, suite)]


def _needs_a_run(status: Status, reviews: bool) -> bool:
    """With no reviewer, another run would leave the same questions open."""
    return status.state != "proven" and (reviews or status.state != "unreviewed")


def _choose(ledger: Ledger, items: list[Item], request: Request) -> list[Item]:
    if request.names:
        named = {(item.name, item.path) for name in request.names for item in _find(ledger, items, name)}
        items = [item for item in items if (item.name, item.path) in named]
    if request.shard:
        own = take_shard([(item.path, item.name) for item in items], *request.shard)
        items = [item for item in items if (item.path, item.name) in own]
    return items


def _find(ledger: Ledger, items: Sequence[Item], typed: str) -> list[Item]:
    """By name, in any letter case, or by the path of a scenario or of its folder."""
    path = os.path.relpath(os.path.realpath(typed), ledger.root)
    found = [item for item in items if item.name == typed]
    found = found or [item for item in items if item.name.casefold() == typed.casefold()]
    found = found or [item for item in items if f"{item.path}/".startswith(f"{path}/")]
    if not found:
        from difflib import get_close_matches

        names = [item.name for item in items]
        close = get_close_matches(typed, names) or names[:12]
        hint = f"Did you mean {', '.join(close)}?" if close else "Declare one with `capture --name NAME -- COMMAND`."
        raise WickedError("ERR_SCENARIO_NOT_FOUND", f"There is no suite or scenario {typed!r}.", hint)
    return found
