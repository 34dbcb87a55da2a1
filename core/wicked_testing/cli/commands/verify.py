"""Recheck the hashes and the seal of runs. Exits 1 on damage. With no argument, the last run."""

from contextlib import ExitStack
from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.ledger.audit import Audit, audit_all, audit_folder, audit_run
from wicked_testing.ledger.config import find_root
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.ledger.runs import find_run
from wicked_testing.model.text import inline, join_lines, plural


def configure(parser: Parser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN_ID|DIR", help="an id, its start, `last`, or a run's folder")
    parser.add_argument("--all", action="store_true", help="every run of the project")


def run(options: Options) -> Reply:
    named = options.runs or ([] if options.all else ["last"])
    folders = [Path(name) for name in named if Path(name).is_dir()]
    audits = []
    with ExitStack() as stack:
        needed = options.all or len(folders) < len(named) or find_root(Path.cwd())
        ledger = stack.enter_context(open_ledger()) if needed else None
        for name in named:
            if Path(name) in folders:
                audits.append(audit_folder(Path(name), ledger))
            elif ledger:
                audits.append(audit_run(ledger, find_run(ledger, name)))
        if ledger and options.all:
            audits += audit_all(ledger)
    damaged = sum(not audit["intact"] for audit in audits)
    unchecked = sum(audit["intact"] and bool(audit["note"]) for audit in audits)
    lines = [_describe(audit) for audit in audits if not (options.all and audit["intact"])]
    if len(audits) != 1 or options.all:
        rest = f", {unchecked} with no seal to check" if unchecked else ""
        lines.append(
            f"{plural(len(audits), 'run')}: {len(audits) - damaged - unchecked} intact, {damaged} damaged{rest}"
        )
    return Reply({"runs": audits}, "\n".join(lines), 1 if damaged else 0)


def _describe(audit: Audit) -> str:
    if audit["intact"]:
        return inline(f"{audit['run_id']}: ") + (f"no damage found, but {audit['note']}" if audit["note"] else "intact")
    return join_lines([f"{audit['run_id']}: DAMAGED", *(f"  {problem}" for problem in audit["problems"])])
