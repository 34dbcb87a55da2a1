"""Run a specialist's analysis and gates on reports or files, and record the result as a run."""

import sys
from typing import Any

from wicked_testing.assess.judging import Assessor
from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.flags import add_init
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import Presenter
from wicked_testing.cli.table import table
from wicked_testing.model.result import RunResult
from wicked_testing.model.text import inline
from wicked_testing.pipeline.assessing import record_assessment

_SHOWN = 20
_WHOLE = sys.maxsize  # a message can hold a hash or a command to copy


def configure(parser: Parser) -> None:
    parser.add_argument("specialist", type=text, metavar="SPECIALIST", help="its name, or the name's start: a11y")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="reports, or files and folders to analyse")
    parser.add_argument("--require", action="append", default=[], metavar="'MEASURE>=N'", help="set a gate; repeatable")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="an option of the specialist")
    add_init(parser)


def run(options: Options) -> Reply:
    if not all("=" in setting for setting in options.set):
        raise usage_error("--set takes KEY=VALUE.", "assess")
    settings = {key.strip().lower(): value.strip() for key, value in (each.split("=", 1) for each in options.set)}
    with open_project(options.init) as ledger:
        assessor = Assessor(ledger.registry, options.specialist, options.require, settings, ledger.config)
        result, details = record_assessment(ledger, assessor, options.paths)
    decision = assessor.assessment.decisions.get(result.verdict)
    presenter = Presenter(ledger.registry, as_json=True)
    presenter.add(result)
    shown = {key: details[key] for key in ("specialist", "measures", "findings", "gates")}
    if decision:
        shown["decision"] = decision
    reply = presenter.reply(**shown)
    return reply._replace(text=lambda: _text(result, details, decision))


def _text(result: RunResult, details: dict[str, Any], decision: str | None) -> str:
    findings = [
        {**each, "where": ":".join(str(each[key]) for key in ("file", "line") if each[key])}
        for each in details["findings"][:_SHOWN]
    ]
    more = len(details["findings"]) - len(findings)
    parts = [
        f"## Assessment: {details['specialist']}",
        f"**Status**: {result.verdict}" + (f" ({decision})" if decision else ""),
        f"**Reason**: {inline(result.reason)}" if result.verdict != "PASS" else "",
        table(details["gates"], widest=_WHOLE),
        "**Measures**: " + (", ".join(f"{name} {value}" for name, value in details["measures"].items()) or "none"),
        table(findings, ("severity", "where", "message", "rule"), _WHOLE),
        f"{more} more are in assessment.json, and in the output of --json." if more else "",
        *(f"**Note**: {inline(note)}" for note in result.notes),
        f"**Evidence**: {result.evidence_path}\n**Run ID**: {result.run_id}",
    ]
    return "\n\n".join(filter(None, parts))
