"""Run the suites and scenarios that are not proven on this code, and give the gate's answer. Exits 0 or 1."""

import sys
from contextlib import ExitStack
from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, seconds, text, usage_error
from wicked_testing.cli.flags import add_base, add_fails_on, add_init, add_splitting_flags
from wicked_testing.cli.gate_text import clearing_command, describe_suite, gate_data, gate_text, waivers_text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import describe_run
from wicked_testing.ledger.config import CONFIG
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.result import RunResult
from wicked_testing.model.text import join_lines, plural
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.prove import MUTANTS_BUDGET, Proof, Request, prove

_MOST_LINES = 6  # of good news
_NO_MUTANTS = "No mutants were tried. That needs a base, and tests that pass."


def configure(parser: Parser) -> None:
    parser.add_argument("names", nargs="*", type=text, metavar="NAME", help="only these suites, scenarios or paths")
    parser.add_argument("--fresh", action="store_true", help="trust no earlier run, as CI should")
    parser.add_argument("--strict", action="store_true", help="warnings block too")
    parser.add_argument("--allow-unreviewed", action="store_true", help="open questions do not block")
    parser.add_argument(
        "--mutants", action="store_true", help="plant small bugs in the changed lines, for the tests to catch"
    )
    parser.add_argument(
        "--mutants-budget", type=seconds, metavar="SECONDS", help=f"time for them; default: {MUTANTS_BUDGET}"
    )
    parser.add_argument("--mutants-report", metavar="FILE", help="write them there, in Stryker's format")
    add_base(parser)
    add_fails_on(parser)
    add_splitting_flags(parser)
    add_init(parser)


def run(options: Options) -> Reply:
    mutants = bool(options.mutants or options.mutants_budget or options.mutants_report)
    if mutants and (options.names or options.shard):
        raise usage_error("Any test may catch a mutant, so --mutants takes no names and no --shard.", "prove")
    request = Request(
        options.names,
        options.fresh,
        options.strict,
        options.allow_unreviewed,
        options.jobs,
        options.shard,
        options.base,
        options.fails_on,
        mutants,
        options.mutants_budget or MUTANTS_BUDGET,
        Path(options.mutants_report) if options.mutants_report else None,
    )
    with open_project(options.init) as ledger:
        with ExitStack() as stack:
            progress = Progress()
            if not options.json and sys.stdout.isatty():
                from wicked_testing.cli.terminal import BriefTerminal

                progress = stack.enter_context(BriefTerminal())
            proof = prove(ledger, request, progress)
        command = clearing_command(
            ledger, proof.gate, options.allow_unreviewed, whole=not proof.left_out, base=options.base
        )
        data = {
            **gate_data(proof.gate, command),
            "declared": [{"name": each.name, "run": each.run, "dir": each.dir} for each in proof.declared],
            "ran": [each.scenario for each in proof.runs],
            "reused": proof.reused,
            "left_out": proof.left_out,
            "runs": [describe_run(each) for each in proof.runs if options.json],
        }
        parts = [
            _describe_declared(proof),
            _failures(ledger, proof) if not progress.is_live else "",
            waivers_text(proof.gate),
            _table(proof),
            _answer(proof, command),
            _NO_MUTANTS if mutants and not (proof.gate.change and proof.gate.change.mutants) else "",
        ]
    exit_code = 130 if proof.interrupted else 3 if proof.error else 0 if proof.gate.passed else 1
    return Reply(data, "\n\n".join(filter(None, parts)), exit_code, proof.error)


def _describe_declared(proof: Proof) -> str:
    heading = f"Found the tests, and declared them in {CONFIG}. Commit that file."
    return join_lines([heading, *(f"  {describe_suite(each)}" for each in proof.declared)]) if proof.declared else ""


def _failures(ledger: Ledger, proof: Proof) -> str:
    unproven = [each for each in proof.runs if each.verdict != "PASS"]
    return ledger.registry.report("markdown", unproven).strip() if unproven else ""


def _table(proof: Proof) -> str:
    passed = [each for each in proof.runs if each.verdict == "PASS"]
    rows = [_row(each) for each in proof.runs if each.verdict != "PASS"]
    if len(passed) + len(proof.reused) <= _MOST_LINES:
        rows += [*map(_row, passed), *((name, "still proven") for name in proof.reused)]
    else:
        seconds = sum(each.duration_ms for each in passed) / 1000
        rows += [(f"{len(passed)} of them", f"PASS  {seconds:.1f} s")] if passed else []
        rows += [(f"{len(proof.reused)} of them", "still proven")] if proof.reused else []
    width = max((len(name) for name, _ in rows), default=0)
    return join_lines(f"{name:{width}}  {outcome}" for name, outcome in rows)


def _row(run: RunResult) -> tuple[str, str]:
    tests = f"{run.tests}  " if run.tests else "" if run.scenario_path else "no tests recognised  "
    return run.scenario, f"{run.verdict}  {tests}{run.duration_ms / 1000:.1f} s"


def _answer(proof: Proof, command: str | None) -> str:
    if proof.interrupted:
        return "Interrupted. What did not finish is not proven."
    if proof.left_out and proof.gate.passed:
        proven = f"{len(proof.gate.proven)} proven" if proof.gate.proven else "Nothing to prove in this part"
        rest = plural(len(proof.left_out), "other")
        return gate_text(
            proof.gate, command, f"{proven}. {rest} not looked at: `gate` answers for all.", with_waivers=False
        )
    return gate_text(proof.gate, command, with_waivers=False)
