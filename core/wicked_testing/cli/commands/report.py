"""Write a report, by default of the runs that the gate goes by. Exits 0 whatever the verdicts: `gate` decides."""

from datetime import datetime
from pathlib import Path

from attrs import evolve

from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.flags import add_base
from wicked_testing.cli.gate_text import clearing_command, gate_data, gate_text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.errors import WickedError
from wicked_testing.evidence.test_results import read_tests
from wicked_testing.gate.rules import judge
from wicked_testing.gate.status import Statuses
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.runs import find_run
from wicked_testing.model.gate import Gate
from wicked_testing.model.index import Record
from wicked_testing.model.result import AuditedRun
from wicked_testing.model.text import plural
from wicked_testing.oracle.dates import parse_time
from wicked_testing.pipeline.reported_runs import ReportedRuns
from wicked_testing.verdict.rules import worst


def configure(parser: Parser) -> None:
    parser.add_argument("--format", type=str.lower, help="html, junit, ctrf, markdown or a plugin's")
    parser.add_argument("-o", "--output", type=text, metavar="FILE", help="default: stdout")
    parser.add_argument("--run", action="append", default=[], metavar="ID", help="this run; repeatable")
    parser.add_argument("--since", metavar="TIME", help="every run since, such as 2026-04-01 or 7d")
    add_base(parser)
    parser.add_argument("--tests", action="store_true", help="with junit or ctrf: a case for each test, not each run")


def run(options: Options) -> Reply:
    output = Path(options.output) if options.output not in (None, "-") else None
    by_suffix = {".html": "html", ".xml": "junit", ".json": "ctrf"}.get(output.suffix.lower() if output else "")
    form = options.format or by_suffix or "markdown"
    if options.tests and form not in ("junit", "ctrf"):
        raise usage_error("--tests needs --format junit or --format ctrf.", "report")
    with open_project() as ledger:
        reported = ReportedRuns(ledger)
        statuses = reported.statuses
        runs = [reported.read(record) for record in _chosen(statuses, options)]
        # Chosen runs are history, and say nothing of how things stand now.
        gate = None if options.run or options.since is not None else judge(statuses, base=options.base)
        if not runs and not (gate and (options.base or statuses.scope.items)):
            hint = "Give an earlier --since." if options.since else "Run a scenario first."
            raise WickedError("ERR_RUN_NOT_FOUND", "There is no run to report.", hint)
        if options.tests:
            runs = [_with_tests(ledger, run) for run in runs]
        document = ledger.registry.report(form, runs, ledger.root, gate)
        if output:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(document, encoding="utf-8", errors="replace")
            statuses.reader.note_output(output)
        command = clearing_command(ledger, gate, allow_unreviewed=False, base=options.base) if gate else None
    data = _data(form, runs, gate, command)
    if not output:
        return Reply({**data, "report": document}, document)
    wrote = f"Wrote {output}: {plural(len(runs), 'run')}"
    said = f"{gate_text(gate, command)}\n\n{wrote}." if gate else f"{wrote}, {data['verdict']}."
    return Reply({**data, "output": str(output)}, said)


def _data(form: str, runs: list[AuditedRun], gate: Gate | None, command: str | None) -> Record:
    data: Record = {}
    verdict = worst(run.verdict for run in runs)
    if gate:
        data = gate_data(gate, command) | {"commit": gate.commit, "branch": gate.branch, "judged_at": gate.judged_at}
        # A script that reads only the verdict must not take a closed gate for a pass.
        if verdict == "PASS" and not gate.passed:
            verdict = "INCONCLUSIVE"
    return data | {"format": form, "verdict": verdict, "count": len(runs), "stale": sum(run.stale for run in runs)}


def _with_tests(ledger: Ledger, run: AuditedRun) -> AuditedRun:
    if run.seal != "holds":
        return run
    tests = tuple(read_tests(evidence_folder(ledger, run.run_id)))
    return evolve(run, listed_tests=tests)


def _chosen(statuses: Statuses, options: Options) -> list[Record]:
    ledger = statuses.ledger
    runs = [find_run(ledger, name) for name in options.run]
    if options.since is not None:
        since = parse_time(options.since, datetime.now().astimezone())
        rows = ledger.query("recent_runs", {"project": ledger.config["project"], "since": since})[::-1]
        runs += (run for row in rows if row["status"] != "running" and (run := ledger.get("runs", row["id"])))
    elif not runs:
        for item in sorted([*statuses.scope.items, *statuses.scope.others], key=lambda item: (item.name, item.path)):
            status = statuses.of(item)
            # A suite that the config does not have belongs to another branch, unless it ran on this very code.
            if status.run and (item.kind != "other" or status.run.facts.kind != "suite" or status.current):
                runs.append(status.run.record)
    return list({run["id"]: run for run in runs}.values())
