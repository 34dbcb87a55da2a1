"""Show one run: its steps, checks and evidence, and whether the seal holds."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

from attrs import asdict

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.evidence.stored import read_result
from wicked_testing.evidence.verify import read_manifest
from wicked_testing.ledger.audit import audit_run
from wicked_testing.ledger.ledger import evidence_folder
from wicked_testing.ledger.runs import find_run
from wicked_testing.model.result import RunResult
from wicked_testing.model.subject import Subject
from wicked_testing.model.text import inline, one_line

_SHOWN_BYTES = 600


def configure(parser: Parser) -> None:
    parser.add_argument("run", nargs="?", default="last", metavar="RUN_ID", help="an id, its start, or `last`")


def run(options: Options) -> Reply:
    with open_project() as ledger:
        record = find_run(ledger, options.run)
        verdict: dict[str, Any] = next(reversed(ledger.list("verdicts", run_id=record["id"])), {})
        scenario = ledger.get("scenarios", record["scenario_id"], deleted=True) or {}
        audit = audit_run(ledger, record)
    folder = evidence_folder(ledger, record["id"])
    result, artifacts = read_result(folder), []
    with suppress(ValueError):
        artifacts = read_manifest(folder)[0]["artifacts"]
    data = {
        **(asdict(result) if result else {"steps": []}),
        **{key: record.get(key) for key in ("status", "started_at", "finished_at", "evidence_path")},
        **{key: verdict.get(key) for key in ("verdict", "reason", "reviewer")},
        **audit,
        "scenario": scenario.get("name"),
        "artifacts": artifacts,
    }
    lines = [f"**DAMAGED**: {inline(problem)}" for problem in audit["problems"]]
    if result:
        lines += [ledger.registry.report("markdown", [result]), "### Checks\n", *_checks(result), ""]
        if audit["intact"]:
            lines += _outputs(result, folder, {artifact["path"] for artifact in artifacts})
    else:
        lines += [
            f"## Results: {inline(str(data['scenario']))}\n",
            f"**Status**: {data['verdict'] or record['status']}",
        ]
        lines += [f"**Reason**: {inline(data['reason'])}"] if data["reason"] else []
        lines += [f"**Run ID**: {record['id']}"]
    lines += [f"**Started**: {record['started_at']}"]
    lines += [f"**Seal**: {audit['note'] or ('intact' if audit['intact'] else 'DAMAGED')}", ""]
    lines += [f"- {inline(artifact['path'])} ({artifact.get('bytes')} bytes)" for artifact in artifacts]
    return Reply(data, "\n".join(lines))


def _outputs(result: RunResult, folder: Path, sealed: set[str]) -> Iterator[str]:
    blocks = (block for step in result.sections for block in step.blocks)
    for name in (name for block in blocks for name in (block.stdout, block.stderr) if name and name in sealed):
        with (folder / name).open("rb") as file:
            start = file.seek(max((folder / name).stat().st_size - _SHOWN_BYTES, 0))
            text = Subject.of(file.read().decode(errors="replace")).text()
        yield f"### {'The end of ' if start else ''}{name}\n\n{indent(text.rstrip(), '    ')}\n"


def _checks(result: RunResult) -> Iterator[str]:
    for step in result.sections:
        yield from (
            f"- {check.status} {step.label}, line {check.line}: {one_line(check.text)}" for check in step.checks
        )
        yield from (f"- ALLOWED {step.label}, {doubt.kind}: {inline(doubt.detail)}" for doubt in step.allowed)
