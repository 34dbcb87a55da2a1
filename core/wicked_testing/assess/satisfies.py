"""The SATISFIES operator: a report passes a specialist's gates, and this run wrote it."""

import hashlib
import json

from wicked_testing.assess.judging import Assessed, Assessor, described, located
from wicked_testing.errors import WickedError
from wicked_testing.model.checks import CheckContext, Outcome
from wicked_testing.model.scenario import Operand
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.hookspecs import hookimpl
from wicked_testing.plugins.registry import Registry

_SHOWN = 5


def _required(operands: tuple[Operand, ...]) -> list[str]:
    return [" ".join(operand.text for operand in operands[1:])] if operands[1:] else []


@hookimpl
def wicked_operand_problem(operands: tuple[Operand, ...]) -> str | None:
    if not operands:
        return "SATISFIES needs a specialist's name, as in SATISFIES mutation-test-engineer score>=80"
    try:
        Assessor(Registry(), operands[0].text, _required(operands))
    except WickedError as error:
        if error.code == "ERR_PLUGIN_BROKEN":
            raise
        return f"{error.message} {error.hint}".rstrip(".")
    return None


@hookimpl
def wicked_check(subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome:
    assessor = Assessor(Registry(), operands[0].text, _required(operands), config=context.config)
    assessed = assessor.assess(context.project_root, [subject])
    unmet = [f"{check.found} (wanted {check.expected})" for check in assessed.checks if check.status != "PASS"]
    found = "; ".join([*unmet, *assessed.gaps] or [check.found for check in assessed.checks])
    listed = [located(finding) for finding in assessed.findings[:_SHOWN] if unmet]
    stale = ", ".join(each.name.removeprefix("file:") for each in assessed.reports if _is_stale(each, context))
    doubt = f"{stale} was not written during this run. Delete it in Setup, and have a step write it" if stale else ""
    return Outcome(
        "INCONCLUSIVE" if assessed.verdict == "PARTIAL" else assessed.verdict,
        f"{subject.name} to satisfy {assessor.name}",
        "\n".join(filter(None, [found, *listed, doubt if unmet else ""])),
        {"assessment.json": json.dumps(evidence_of(assessor.name, assessed), indent=2, ensure_ascii=False)},
        stale=doubt,
        private=assessor.assessment.private,
    )


def _is_stale(report: Subject, context: CheckContext) -> bool:
    # A copy can keep an old modification time, and a file can carry one from the future.
    status = report.path.stat() if report.path else None
    return bool(status and min(status.st_mtime_ns, status.st_ctime_ns) < context.started_ns)


def evidence_of(specialist: str, assessed: Assessed) -> dict[str, object]:
    hashes = {}
    for report in assessed.reports:
        digest = hashlib.sha256()
        for part in report.parts:
            for chunk in part():
                digest.update(chunk)
        hashes[report.name.removeprefix("file:")] = digest.hexdigest()
    return {"specialist": specialist, "reports": hashes, **described(assessed), "notes": assessed.notes}
