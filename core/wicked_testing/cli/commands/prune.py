"""Delete the evidence of old runs. They stay in the history."""

from datetime import UTC, datetime

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.gate.relied_on import find_runs_relied_on
from wicked_testing.ledger.prune import prunable, prune
from wicked_testing.model.clock import timestamp
from wicked_testing.model.text import plural
from wicked_testing.oracle.dates import parse_age


def configure(parser: Parser) -> None:
    parser.add_argument("--older-than", required=True, metavar="AGE", help="such as 90d, 12h or 4w")
    parser.add_argument("--keep-failed", action="store_true", help="keep the evidence of all that did not pass")
    parser.add_argument("--apply", action="store_true", help="delete; without this, only say what would go")


def run(options: Options) -> Reply:
    now = datetime.now(UTC)
    before = timestamp(now - min(parse_age(options.older_than), now - datetime(1970, 1, 1, tzinfo=UTC)))
    with open_project() as ledger:
        sizes = prunable(ledger, before, options.keep_failed)
        kept = sorted(find_runs_relied_on(ledger) & sizes.keys())
        sizes = {run_id: size for run_id, size in sizes.items() if run_id not in kept}
        if options.apply:
            prune(ledger, sizes)
    what = f"the evidence of {plural(len(sizes), 'run')} ({sum(sizes.values()) / 1e6:.1f} MB)"
    data = {"applied": options.apply, "runs": list(sizes), "count": len(sizes), "bytes": sum(sizes.values())}
    said = f"Deleted {what}." if options.apply else f"Would delete {what}. Add --apply to do it."
    spared = f"\nThe gate relies on {plural(len(kept), 'older run')}, whose evidence stays." if kept else ""
    return Reply({**data, "kept": kept}, said + spared)
