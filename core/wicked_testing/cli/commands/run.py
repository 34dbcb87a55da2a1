"""Run scenarios, check them by code, seal the evidence and record the verdicts."""

from wicked_testing.cli.arguments import Options, Parser, count
from wicked_testing.cli.choosing import choose, malformed_error
from wicked_testing.cli.flags import add_selection_flags, add_splitting_flags
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.repeats import with_rates
from wicked_testing.cli.results import Presenter
from wicked_testing.pipeline.batch import run_all
from wicked_testing.pipeline.session import Session


def configure(parser: Parser) -> None:
    add_selection_flags(parser)
    add_splitting_flags(parser)
    parser.add_argument("--repeat", type=count, metavar="N", help="run each N times and give its failure rate")
    parser.add_argument(
        "--update", action="store_true", help="rewrite the output that transcripts show; proves nothing"
    )


def run(options: Options) -> Reply:
    if options.update:
        from wicked_testing.cli.updating import update_transcripts

        return update_transcripts(options)
    with open_project(options.init) as ledger, Presenter(ledger.registry, options.json) as presenter:
        selection = choose(ledger, options)
        # Before the split, so that every shard has the same fingerprint.
        with Session(ledger, selection.scenarios, presenter.progress, options.fails_on) as session:
            if options.shard:
                selection.keep_shard(*options.shard)
            presenter.runs, error = run_all(session, selection.scenarios, options.jobs, options.repeat or 1)
    if not selection.scenarios and not selection.malformed:
        return Reply({"verdict": None, "runs": []}, "This shard is empty: there are fewer scenarios than shards.")
    reply = presenter.reply(error or malformed_error(selection), session.interrupted)
    return with_rates(reply, presenter.runs) if options.repeat else reply
