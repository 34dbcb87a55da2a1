"""The runs that `prove` makes. When all is proven, none of this is imported."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.gate.scope import Item
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.result import RunResult
from wicked_testing.pipeline.batch import Runner, run_all
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.run import run_scenario
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.pipeline.suites import declare


def run_items(
    ledger: Ledger,
    items: Sequence[Item],
    at_once: int,
    reviews: bool,
    progress: Progress,
    fails_on: Mapping[str, str | None],
    base: str | None,
) -> tuple[list[RunResult], bool, WickedError | None]:
    """The runs, whether they were interrupted, and the error of a process that failed."""
    scenarios = [item.scenario for item in items if item.scenario]
    asked = {(item.name, item.path) for item in items if reviews and (item.has_questions or item.needs_agent)}
    runner = _with_reviews(ledger, asked) if asked else run_scenario
    with Session(ledger, scenarios, progress, base=base) as session:
        for item in items:
            if item.kind == "suite" and item.scenario and not item.in_config:
                declare(Job(session, item.scenario))
        runs, error = run_all(
            session,
            scenarios,
            at_once,
            runner=lambda job: runner(evolve(job, fails_on=fails_on.get(job.scenario.name))),
        )
    return runs, session.interrupted, error


def _with_reviews(ledger: Ledger, asked: set[tuple[str, str]]) -> Runner:
    from wicked_testing.pipeline.acceptance.headless import accept, configured_reviewer, require_usable

    reviewer = require_usable(configured_reviewer(ledger))

    def run(job: Job) -> RunResult:
        return accept(job, reviewer) if (job.scenario.name, job.scenario.path) in asked else run_scenario(job)

    return run
