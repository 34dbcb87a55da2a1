"""Run scenarios, check them by code, seal the evidence and record the verdicts."""

from collections.abc import Sequence

from attrs import evolve

from wicked_testing.cli.arguments import Options, Parser, count, shard
from wicked_testing.cli.choosing import add_selection_flags, choose, keep_shard, malformed_error, old_commit
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.repeats import with_rates
from wicked_testing.cli.results import Presenter
from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.result import RunResult
from wicked_testing.pipeline.run import Job, run_in_turn
from wicked_testing.runner.interrupts import Interrupts


def configure(parser: Parser) -> None:
    add_selection_flags(parser)
    parser.add_argument("-j", "--jobs", type=count, default=1, metavar="N", help="run N scenarios at once")
    parser.add_argument("--shard", type=shard, metavar="I/N", help="only the Ith of N parts, counted from 1")
    parser.add_argument("--repeat", type=count, metavar="N", help="run each N times and give its failure rate")


def run(options: Options) -> Reply:
    repeat, error = options.repeat or 1, None
    with open_project(options.init) as ledger:
        selection = choose(ledger, options)
        commit = old_commit(ledger, options)
        # Before the split, so that every shard has the same fingerprint.
        sources = Sources(ledger, (scenario.path for scenario in selection.scenarios))
        if options.shard:
            keep_shard(selection, *options.shard)
        with Presenter(ledger.registry, options.json) as presenter, Interrupts() as interrupts:
            jobs = [Job(scenario, sources, interrupts, fails_on=commit) for scenario in selection.scenarios]
            if min(options.jobs, len(jobs)) > 1:
                error = _in_parallel(ledger, jobs, repeat, options.jobs, presenter)
            else:
                for result in run_in_turn(ledger, [evolve(job, progress=presenter.progress) for job in jobs] * repeat):
                    presenter.add(result)
        sources.after_runs()
    reply = presenter.reply(error or malformed_error(selection), interrupts.count > 0)
    return with_rates(reply, presenter.runs) if options.repeat else reply


def _in_parallel(
    ledger: Ledger, jobs: Sequence[Job], repeat: int, at_once: int, presenter: Presenter
) -> WickedError | None:
    from wicked_testing.pipeline.parallel import in_parallel

    def work(number: int) -> list[RunResult]:
        # One after another: beside itself, a scenario would take its own ports and files.
        return list(run_in_turn(ledger, [jobs[number]] * repeat))

    jobs[0].sources.before_run()
    ledger.close()
    done, error = {}, None
    for number, outcome in in_parallel(len(jobs), at_once, work, jobs[0].interrupts):
        if isinstance(outcome, WickedError):
            error = error or outcome
        else:
            done[number] = outcome
            presenter.replay(outcome)
    presenter.runs += (run for number in sorted(done) for run in done[number])
    return error
