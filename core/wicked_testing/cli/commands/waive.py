"""Declare that a change of behaviour is meant. The waiver is a file, to be committed and reviewed with the change."""

from wicked_testing.change.waivers import WAIVABLE, Waiver, write_waiver
from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.flags import add_base
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.errors import WickedError
from wicked_testing.gate.against_base import AgainstBase
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.rules import judge
from wicked_testing.gate.status import Statuses
from wicked_testing.model.gate import Objection
from wicked_testing.model.text import join_lines
from wicked_testing.pipeline.known_secrets import project_secrets
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.prove_comparisons import try_on_base


def configure(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", type=text, metavar="ID", help="a blocker's id, as `prove` and `gate` show it")
    parser.add_argument(
        "--reason", required=True, type=text, metavar="TEXT", help="why, for whoever reviews the change"
    )
    add_base(parser)


def run(options: Options) -> Reply:
    with open_project() as ledger:
        statuses = Statuses(ledger)
        blockers = {each.id.casefold(): each for each in judge(statuses, base=options.base).blockers}
        chosen = [_find(blockers, typed) for typed in dict.fromkeys(options.ids)]
        for objection in chosen:
            if objection.reason == "failed":
                _require_failure_on_base(statuses, objection, options.base)
        reason = project_secrets(ledger.root).mask(options.reason)
        waivers = [Waiver(each.id, reason, each.reason, each.scenario or "", tuple(each.tests)) for each in chosen]
        rows = [
            {"id": each.id, "reason": reason, "tests": each.tests, "file": write_waiver(ledger.root, each)}
            for each in waivers
        ]
    lines = [
        line
        for row in rows
        for line in (f"Wrote {row['file']}, which covers:", *(f"  {test}" for test in row["tests"]))
    ]
    return Reply(
        {"waived": rows}, join_lines([*lines, "Commit it with the change. Every report shows it, with its reason."])
    )


def _find(blockers: dict[str, Objection], typed: str) -> Objection:
    objection = blockers.get(typed.casefold())
    if not objection:
        ids = [each.id for each in blockers.values() if each.reason in WAIVABLE and each.tests]
        hint = f"These can be waived: {', '.join(ids)}." if ids else "Run `wicked-testing prove`, with the same --base."
        raise WickedError("ERR_BLOCKER_NOT_FOUND", f"The gate has no blocker {typed}.", hint)
    if objection.reason not in WAIVABLE or not objection.tests:
        raise _refusal(objection, f"it is {objection.reason}" + ", and names no test" * (objection.reason == "failed"))
    return objection


def _require_failure_on_base(statuses: Statuses, objection: Objection, base: str | None) -> None:
    found = [statuses.of(item) for item in statuses.scope.items if item.name == objection.scenario]
    promises = Promises(AgainstBase(statuses, base), found, with_removed=False)
    status = next(each for each in found if each.state == "failed")
    if why := promises.why_not_waivable(status):
        raise _refusal(objection, why)
    on_base = try_on_base(promises, status, objection.tests, Progress())
    if new := [test for test in objection.tests if test not in on_base.failed]:
        raise _refusal(objection, f"{new[0]} does not fail on {promises.against.base.label}")


def _refusal(objection: Objection, why: str) -> WickedError:
    return WickedError(
        "ERR_NOT_WAIVABLE", f"{objection.id} cannot be waived: {why}.", "Fix the cause, and run `prove`."
    )
