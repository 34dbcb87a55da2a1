"""`prove --mutants`: plants the mutants of a change, and tries them until the time is up."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache

from wicked_testing.change.lines import ChangedCode
from wicked_testing.errors import WickedError
from wicked_testing.gate.against_base import only_checks
from wicked_testing.gate.status import Status
from wicked_testing.gate.strength import TestStrength
from wicked_testing.ledger.comparisons import write_comparison
from wicked_testing.ledger.mutants import MutantResults
from wicked_testing.model.lines import LineReport
from wicked_testing.model.mutants import PlantedMutant
from wicked_testing.pipeline.mutants.planting import plant_mutants
from wicked_testing.pipeline.mutants.trying import Baseline, MutantTrier
from wicked_testing.pipeline.parallel import in_parallel
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import Stopped, try_in_tree
from wicked_testing.pipeline.work_tree import WorkTree, work_tree
from wicked_testing.shell_syntax.plain import may_run_code


class NoBaseline(Exception):
    """The tests do not pass in a copy, so their failure on a mutant would prove nothing."""


class MutantCampaign:
    """What has been tried is kept, also at an interrupt, so that the next `prove` goes on from there."""

    def __init__(self, session: Session, strength: TestStrength, changed: ChangedCode) -> None:
        self._session, self._strength, self._changed = session, strength, changed
        self._content = strength.promises.against.statuses.content
        self._results = strength.mutants() or self._plant()

    def run(self, budget: float, at_once: int) -> MutantResults:
        obstacle = ""
        try:
            if any(each.status == "untried" for each in self._results.planted):
                self._try_the_rest(budget, at_once)
        except NoBaseline as error:
            obstacle = str(error)
        finally:
            self._results = self._results._replace(obstacle=obstacle)
            write_comparison(self._session.ledger.folder, self._results.stored())
        return self._results

    def _plant(self) -> MutantResults:
        lines = {path: self._changed.lines[path] for path in self._content.counting(self._changed.lines, ())}
        root, mask = self._session.ledger.root, self._session.secrets.mask
        return MutantResults(self._strength.mutants_key, *plant_mutants(root, lines, self._strength.line_report, mask))

    def _try_the_rest(self, budget: float, at_once: int) -> None:
        planted, root = self._results.planted, self._session.ledger.root
        order = _spread_over_lines(planted)
        new_tests = [test.name for due in self._strength.new_tests_due for test in due.tests]
        with ExitStack() as trees:

            @cache
            def tree_of(_process: int) -> WorkTree:
                return trees.enter_context(work_tree(root, self._content.source.files, many_runs=True))

            @cache
            def trier_of(process: int) -> MutantTrier:
                return MutantTrier(self._session, tree_of(process), baselines, new_tests, deadline)

            def try_one(number: int) -> PlantedMutant:
                with suppress(Stopped):
                    if time.monotonic() < deadline:
                        return trier_of(os.getpid()).try_mutant(planted[order[number]])
                return planted[order[number]]

            baselines = sorted(self._run_baselines(tree_of(os.getpid())), key=lambda each: each.seconds)
            deadline = time.monotonic() + budget
            if at_once == 1:
                for number, place in enumerate(order):
                    if not self._session.interrupted:
                        self._show_progress([place])
                        planted[place] = try_one(number)
                return
            self._session.ledger.close()
            for number, outcome in in_parallel(
                len(order),
                at_once,
                try_one,
                self._session.interrupts,
                lambda running: self._show_progress([order[each] for each in running]),
            ):
                if isinstance(outcome, WickedError):
                    raise outcome
                planted[order[number]] = outcome

    def _run_baselines(self, tree: WorkTree) -> Iterator[Baseline]:
        for status in filter(self._may_catch, self._strength.passing):
            scenario = status.item.scenario
            assert scenario
            self._session.progress.waiting(f"mutants: {scenario.name} in a copy, with none planted")
            began = time.monotonic()
            trial = try_in_tree(self._session, tree, scenario, watch=self._changed.watch(scenario.inputs, own_run=True))
            seconds = time.monotonic() - began
            if trial.elsewhere:
                raise NoBaseline(f"{scenario.name}, in a copy of the project, loads {trial.elsewhere[0]}")
            times = {test.name: (test.duration_ms or 0) / 1000 for test in trial.tests if test.passed}
            failing = frozenset(test.name for test in trial.failed_tests)
            if not trial.passed and not failing <= self._strength.promises.failing_tests(status).keys():
                raise NoBaseline(f"{min(failing)} fails in a copy of the project")
            if not trial.passed and not failing:
                raise NoBaseline(f"{scenario.name} does not pass in a copy of the project: {trial.first_error}")
            yield Baseline(scenario, seconds, times, failing, trial.ran, trial.lines or LineReport())

    def _may_catch(self, status: Status) -> bool:
        scenario = status.item.scenario
        assert scenario and status.run
        if not may_run_code(scenario) or not self._changed.watch(scenario.inputs).lines:
            return False
        return bool(status.run.facts.tests) or not (scenario.suite and only_checks(scenario.suite))

    def _show_progress(self, running: Sequence[int]) -> None:
        planted, counts = self._results.planted, self._results.summarise()
        places = ", ".join(f"{planted[each].file}:{planted[each].mutant.line}" for each in running)
        done = f"{counts.planted - counts.untried} of {counts.planted} done, {len(counts.survivors)} survived"
        self._session.progress.waiting(f"mutants: {done}; trying {places}")


def _spread_over_lines(planted: Sequence[PlantedMutant]) -> list[int]:
    """The places of the untried ones. Each line gets its first turn before any gets a second."""
    seen, turns = Counter[tuple[str, int]](), {}
    for place, each in enumerate(planted):
        seen[each.file, each.mutant.line] += 1
        if each.status == "untried":
            turns[place] = seen[each.file, each.mutant.line]
    return sorted(turns, key=turns.__getitem__)
