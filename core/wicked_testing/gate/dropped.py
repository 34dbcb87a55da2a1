"""Tests that this checkout has seen fail or run, and that no longer do. It needs no base: the runs themselves tell."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from wicked_testing.change.test_texts import without_parameters
from wicked_testing.gate.against_base import AgainstBase
from wicked_testing.gate.objection import about_tests
from wicked_testing.gate.order import Run
from wicked_testing.gate.scope import Item
from wicked_testing.gate.status import Status
from wicked_testing.ledger.names import retired_scenarios
from wicked_testing.model.gate import Objection
from wicked_testing.model.tests import TestResult
from wicked_testing.model.text import plural
from wicked_testing.source import kinds

REASON = "tests-dropped"
_MOST_RUNS = 200
_WORDS = {"skipped": "is now skipped", "expected-failure": "is now expected to fail"}


class DroppedTests:
    """Finds tests that ran in this checkout before, and no longer run."""

    def __init__(self, against: AgainstBase, found: Sequence[Status]) -> None:
        self._against, self._statuses, self._found = against, against.statuses, found
        self._ledger = self._statuses.ledger
        self._tests: dict[str, dict[str, TestResult]] = {}
        self.cited: set[str] = set()  # the runs that an objection rests on

    def of(self, status: Status) -> Objection | None:
        today, item = status.run, status.item
        if not (today and today.passed and status.current):
            return None
        happened: dict[str, str] = {}
        for run in self._earlier(item, today):
            lost = self._lost_since(item, today, run)
            self.cited |= {run.id} if lost.keys() - happened.keys() else set()
            happened = lost | happened
        if len(happened) > 1:
            happened.pop(item.name, None)
        return (
            about_tests(item.name, REASON, "tests that ran here before no longer run", happened) if happened else None
        )

    def forgotten(self, others: Sequence[Status]) -> Iterator[Objection]:
        """Suites that were taken out of the gate while they failed."""
        names = {item.name for item in self._statuses.scope.items}
        last = {status.item.name: status.run for status in others if status.current}
        for name in {record["name"] for record in retired_scenarios(self._ledger)} - names - last.keys():
            last[name] = next(self._in_this_change(name, limit=1), None)
        for name, run in sorted(last.items()):
            if run and run.facts.kind == "suite" and run.status == "failed" and not self._could_not_start(run):
                failed = [test.name for test in self._tests_of(run).values() if test.outcome == "failed"]
                lost = [test for test in failed if test not in self._running_today] if failed else [name]
                if lost:
                    self.cited.add(run.id)
                    said = "it failed, and its suite was forgotten"
                    yield about_tests(
                        name, REASON, "it was taken out of the gate while it failed", dict.fromkeys(lost, said)
                    )

    def _earlier(self, item: Item, today: Run) -> Iterator[Run]:
        seen = set()
        for run in self._in_this_change(item.name, _MOST_RUNS):
            facts = run.facts
            same = (facts.source_fingerprint, facts.scenario_sha256, run.status, _count(run))
            could_tell = _count(run) > _count(today) or (run.status == "failed" and _count(run))
            if (
                could_tell
                and same not in seen
                and facts.kind == today.facts.kind
                and facts.checkout == today.facts.checkout
            ):
                seen.add(same)
                if facts.began < today.facts.began and facts.scenario_path == today.facts.scenario_path:
                    yield run

    def _in_this_change(self, name: str, limit: int) -> Iterator[Run]:
        """Newest first, with the runs from before it was retired and declared again."""
        asked = {"project": self._ledger.config["project"], "scenario": name, "limit": limit}
        for row in self._ledger.query("recent_runs", asked):
            run = self._statuses.load(row["id"])
            if run and (self._against.commits is None or run.facts.commit in self._against.commits):
                yield run

    def _lost_since(self, item: Item, today: Run, run: Run) -> dict[str, str]:
        redefined = run.facts.scenario_sha256 != today.facts.scenario_sha256
        changed = set(self._statuses.content.changed_since(run.facts, item.inputs) or ())
        before, now = self._tests_of(run), self._tests_of(today)
        if not _count(today) and not (before and all(name in self._running_today for name in before)):
            undone = not redefined and self._is_as_in_the_base(changed)
            return {} if undone else {item.name: f"it ran {plural(_count(run), 'test')}, and now runs none"}
        if len(now) < _count(today):  # The runner gives only counts.
            narrower = (
                run.status == "failed" and _count(today) < _count(run) and (redefined or not self._against.change)
            )
            return (
                {item.name: f"it failed with {_count(run)} tests, and passes with {_count(today)}"} if narrower else {}
            )
        lost: dict[str, str] = {}
        functions = {without_parameters(name) for name in self._running_today}
        untouched = not redefined and not any(map(kinds.belongs_to_tests, changed))
        for name, test in before.items():
            if test.broken or name in self._running_today:
                continue
            is_still_there = bool(test.file) and test.file not in changed and without_parameters(name) not in functions
            if test.outcome == "failed":
                lost |= self._failed_and_lost(test, now.get(name), is_still_there, changed, _count(today) < _count(run))
            elif test.passed and name not in now and is_still_there and untouched:
                lost[name] = "it ran here before, and is now left out"
        return lost

    def _failed_and_lost(
        self, test: TestResult, now: TestResult | None, is_still_there: bool, changed: set[str], fewer: bool
    ) -> dict[str, str]:
        if test.file in changed and self._is_as_in_the_base({test.file}):
            return {}  # The work that ran it was undone.
        if now and now.outcome in _WORDS:
            return {test.name: f"it failed here, and {_WORDS[now.outcome]}"}
        if is_still_there:
            return {test.name: "it failed here, and is now left out"}
        # With a base, a test that is gone was either new, or is compared.
        return {test.name: "it failed here, and is now gone"} if fewer and not self._against.change else {}

    def _is_as_in_the_base(self, paths: set[str]) -> bool:
        change = self._against.change
        return bool(change and paths and paths.isdisjoint(change.files))

    @cached_property
    def _running_today(self) -> set[str]:
        """In any suite or scenario, since tests may be moved from one to another."""
        runs = (status.run for status in self._found if status.run and status.current)
        return {test.name for run in runs for test in self._tests_of(run).values() if test.outcome not in _WORDS}

    def _tests_of(self, run: Run) -> dict[str, TestResult]:
        if run.id not in self._tests:
            self._tests[run.id] = {test.name: test for test in self._statuses.read_tests(run)}
        return self._tests[run.id]

    def _could_not_start(self, run: Run) -> bool:
        """A command that was mistyped has failed no test."""
        result = self._statuses.read_result(run)
        return bool(result and any(step.exit_code in (126, 127) for step in result.steps))


def _count(run: Run) -> int:
    return sum(count for count in run.facts.tests.values() if isinstance(count, int))
