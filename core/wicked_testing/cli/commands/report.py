"""Write a report: by default, of each scenario's latest run. Exits 0 whatever the verdicts; `gate` is for deciding."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from attrs import evolve

from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.results import result_of
from wicked_testing.ledger.runs import find_run
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.index import Record
from wicked_testing.model.result import AuditedRun
from wicked_testing.model.text import plural
from wicked_testing.oracle.dates import parse_time
from wicked_testing.verdict.rules import worst

_STALE = "The source has changed since this run."


def configure(parser: Parser) -> None:
    parser.add_argument("--format", type=str.lower, help="html, junit, ctrf, markdown or a plugin's")
    parser.add_argument("-o", "--output", type=text, metavar="FILE", help="default: stdout")
    parser.add_argument("--run", action="append", default=[], metavar="ID", help="this run; repeatable")
    parser.add_argument("--since", metavar="TIME", help="every run since, such as 2026-04-01 or 7d")


def run(options: Options) -> Reply:
    output = Path(options.output) if options.output not in (None, "-") else None
    by_suffix = {".html": "html", ".xml": "junit", ".json": "ctrf"}.get(output.suffix.lower() if output else "")
    form = options.format or by_suffix or "markdown"
    with open_project() as ledger:
        sources = Sources(ledger)
        runs = list(_results(ledger, sources, _chosen(ledger, options)))
        if not runs:
            hint = "Give an earlier --since." if options.since else "Run a scenario first."
            raise WickedError("ERR_RUN_NOT_FOUND", "There is no run to report.", hint)
        document = ledger.registry.report(form, runs, ledger.root)
        if output:
            sources.before_run()
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(document, encoding="utf-8", errors="replace")
            sources.after_runs()  # The report is output, and must not make the proofs that it shows stale.
    data = {"format": form, "verdict": worst(run.verdict for run in runs), "count": len(runs)}
    data["stale"] = sum(run.stale for run in runs)
    if not output:
        return Reply({**data, "report": document}, document)
    return Reply({**data, "output": str(output)}, f"Wrote {output}: {plural(len(runs), 'run')}, {data['verdict']}.")


def _results(ledger: Ledger, sources: Sources, records: list[Record]) -> Iterator[AuditedRun]:
    now, stale = sources.now(), dict[str, bool]()
    for record in records:
        if (then := record.get("source_fingerprint")) and then not in stale:
            stale[then] = sources.changed_since(record, now) != []
        result = result_of(ledger, record)
        yield evolve(result, stale=True, notes=(*result.notes, _STALE)) if then and stale[then] else result


def _chosen(ledger: Ledger, options: Options) -> list[Record]:
    named, project, rows = [find_run(ledger, name) for name in options.run], ledger.config["project"], []
    if options.since is not None:
        since = parse_time(options.since, datetime.now().astimezone())
        rows = ledger.query("recent_runs", {"project": project, "since": since})[::-1]
    elif not named:
        # After a merge, one scenario has several records.
        latest = {
            (r["scenario_name"], r["source_path"] or ""): r for r in ledger.query("latest_runs", {"project": project})
        }
        rows = [latest[key] for key in sorted(latest)]
    found = (run for row in rows if row["status"] != "running" and (run := ledger.get("runs", row["id"])))
    return list({run["id"]: run for run in (*named, *found)}.values())
