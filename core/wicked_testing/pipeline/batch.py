"""Many scenarios, one after another or several at once."""

from collections.abc import Callable, Iterator, Sequence

from wicked_testing.errors import WickedError
from wicked_testing.model.result import RunResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.run import run_scenario
from wicked_testing.pipeline.session import Job, Session

Runner = Callable[[Job], RunResult]


def run_all(
    session: Session, scenarios: Sequence[Scenario], at_once: int = 1, repeat: int = 1, runner: Runner = run_scenario
) -> tuple[list[RunResult], WickedError | None]:
    """Until an interrupt. The runs are in the scenarios' order, and the error is that of a process that failed."""
    if min(at_once, len(scenarios)) > 1:
        return _run_in_parallel(session, scenarios, at_once, repeat, runner)
    with session.ledger.indexing_in_batches():
        return list(_run_in_turn(session, [*scenarios] * repeat, runner)), None


def _run_in_turn(session: Session, scenarios: Sequence[Scenario], runner: Runner) -> Iterator[RunResult]:
    for scenario in scenarios:
        if not session.interrupted:
            result = runner(Job(session, scenario))
            session.progress.scenario_ended(result)
            yield result


def _run_in_parallel(
    session: Session, scenarios: Sequence[Scenario], at_once: int, repeat: int, runner: Runner
) -> tuple[list[RunResult], WickedError | None]:
    from wicked_testing.pipeline.parallel import in_parallel

    def work(number: int) -> list[RunResult]:
        session.progress = Progress()  # Only the first process writes to the terminal.
        # One after another: beside itself, a scenario would take its own ports and files.
        return list(_run_in_turn(session, [scenarios[number]] * repeat, runner))

    def show(running: Sequence[int]) -> None:
        names = ", ".join(scenarios[number].name for number in running)
        session.progress.waiting(f"{len(done)} of {len(scenarios)} done; running {names}")

    session.watch.share_among(min(at_once, len(scenarios)))
    session.ledger.close()
    done: dict[int, list[RunResult]] = {}
    error = None
    for number, outcome in in_parallel(len(scenarios), at_once, work, session.interrupts, show):
        if isinstance(outcome, WickedError):
            error = error or outcome
        else:
            done[number] = outcome
            for result in outcome:
                session.progress.replay(result)
    return [result for number in sorted(done) for result in done[number]], error
