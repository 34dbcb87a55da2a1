"""Runs the tests on one mutant at a time, in a copy of the project."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from attrs import evolve

from wicked_testing.model.lines import LineReport
from wicked_testing.model.mutants import MutantStatus, PlantedMutant
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import TestFilter
from wicked_testing.pipeline.mutants.planting import apply_mutant
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import COMPILE_ERROR, Trial, try_in_tree
from wicked_testing.pipeline.work_tree import WorkTree

# A mutant hangs when its tests take this many times their usual time, and these seconds more.
_HANG_FACTOR, _HANG_SECONDS = 3, 2

MutantOutcome = tuple[MutantStatus, str]  # and the test that caught it


class OutOfTime(Exception):
    """The budget ended before this mutant's tests did."""


class Baseline(NamedTuple):
    """A suite or scenario as it runs in the copy, with no mutant."""

    scenario: Scenario
    seconds: float
    times: dict[str, float]  # the seconds of each test that passed
    failing: frozenset[str]  # tests that fail without any mutant, and so catch none
    ran: int
    lines: LineReport

    def seconds_for(self, tests: Collection[str]) -> float:
        start_up = max(0.0, self.seconds - sum(self.times.values()))
        return min(self.seconds, start_up + sum(self.times[name] for name in tests)) if tests else self.seconds


class MutantTrier:
    """The likely tests run first. A mutant survives only the whole of every suite."""

    def __init__(
        self,
        session: Session,
        tree: WorkTree,
        baselines: Sequence[Baseline],
        new_tests: Collection[str],
        deadline: float,
    ) -> None:
        self._session, self._tree, self._baselines, self._deadline = session, tree, baselines, deadline
        self._likely = dict.fromkeys(new_tests)  # and those that have caught a mutant
        self._passes_alone: dict[tuple[str, str], bool] = {}

    def try_mutant(self, planted: PlantedMutant) -> PlantedMutant:
        try:
            status, test = self._judge(planted)
        except OutOfTime:
            return planted
        if test:
            self._likely[test] = None
        return planted._replace(status=status, caught_by=test)

    def _judge(self, planted: PlantedMutant) -> MutantOutcome:
        reaching = [each for each in self._baselines if self._may_reach(each, planted)]
        steps = [(each, tests) for each in reaching if (tests := self._choose_tests(each, planted))]
        for baseline, tests in [*steps, *((each, ()) for each in reaching)]:
            with self._planted(planted):
                trial = self._run(baseline, tests)
            if outcome := self._read_outcome(baseline, tests, trial):
                return outcome
        return "survived", ""

    def _may_reach(self, baseline: Baseline, planted: PlantedMutant) -> bool:
        lines = baseline.lines
        return planted.file in lines.unsure or lines.hits.get(planted.file, {}).get(planted.mutant.line, True)

    def _choose_tests(self, baseline: Baseline, planted: PlantedMutant) -> tuple[str, ...]:
        """Those that reach the line, or else the likely ones, as long as they take a small part of the suite's time."""
        reaching = baseline.lines.tests.get((planted.file, planted.mutant.line)) or self._likely
        candidates = [name for name in reaching if name in baseline.times]
        total = sum(baseline.times.values())
        if total < baseline.seconds / 4:  # Nearly all of the time goes into starting.
            return ()
        chosen, room = [], total / 4
        for name in sorted(candidates, key=lambda name: (name not in self._likely, baseline.times[name])):
            if baseline.times[name] <= room:
                chosen.append(name)
                room -= baseline.times[name]
        return tuple(chosen)

    def _read_outcome(self, baseline: Baseline, tests: tuple[str, ...], trial: Trial) -> MutantOutcome | None:
        """None when this run has decided nothing."""
        if trial.timed_out:
            if self._run(baseline, tests).timed_out:  # The machine is busy, and the mutant may be sound.
                raise OutOfTime
            return "hung", ""
        failed = [test.name for test in trial.failed_tests if test.name not in baseline.failing]
        if failed:
            return ("caught", failed[0]) if not tests or self._is_sound(baseline, failed[0]) else None
        if trial.load_error == COMPILE_ERROR:
            return "invalid", ""
        if tests:
            return None
        has_crashed = any(test.broken for test in trial.tests) or any(
            doubt.kind == "nothing-tested" for doubt in trial.doubts
        )
        if (
            has_crashed
            or 0 < trial.ran < baseline.ran
            or (trial.counts and trial.counts.failed > len(baseline.failing))
        ):
            return "caught", ""
        if trial.passed or baseline.failing:
            return None
        # With no test to blame, a suite's linter or type checker objects. A scenario's own checks are its tests.
        return ("invalid" if baseline.ran and baseline.scenario.suite else "caught"), ""

    def _is_sound(self, baseline: Baseline, test: str) -> bool:
        """A test may fail merely because those that it relies on were left out."""
        key = baseline.scenario.name, test
        if key not in self._passes_alone:
            control = self._run(baseline, (test,))
            self._passes_alone[key] = any(each.name == test and each.passed for each in control.tests)
        return self._passes_alone[key]

    @contextmanager
    def _planted(self, planted: PlantedMutant) -> Iterator[None]:
        code = (self._tree.root / planted.file).read_bytes()
        self._tree.overwrite(planted.file, apply_mutant(code, planted.mutant))
        try:
            yield
        finally:
            self._tree.overwrite(planted.file, code)

    def _run(self, baseline: Baseline, tests: tuple[str, ...]) -> Trial:
        limit = (
            _HANG_FACTOR * baseline.seconds_for(tests if set(tests) <= baseline.times.keys() else ()) + _HANG_SECONDS
        )
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        scenario = evolve(baseline.scenario, timeout=min(limit, left))
        only = TestFilter(names=tests) if tests else None
        trial = try_in_tree(self._session, self._tree, scenario, only, stop_at_failure=not baseline.failing)
        if trial.timed_out and left < limit:
            raise OutOfTime
        return trial
