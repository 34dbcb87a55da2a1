"""The SATISFIES operator: a report passes a specialist's gates, and this run wrote it."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from wicked_testing.assess.gates import known_measures
from wicked_testing.assess.judging import Assessed, Assessor, describe, format_location
from wicked_testing.errors import WickedError
from wicked_testing.model.checks import CheckContext, Outcome
from wicked_testing.model.scenario import Operand
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.hookspecs import hookimpl
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.specialists import get_assessment

_SHOWN = 5
_SETTING = re.compile(r"(\w+)=(?!=)(.*)", re.S)
_LIMIT = re.compile(r"\s*(?:-?[\d.]+%?(?:[\s,]|$)|$)")


def _assessor(operands: tuple[Operand, ...], config: Mapping[str, Any] | None = None) -> Assessor:
    """After the name come gates and options. KEY=N is a gate, unless KEY is only an option."""
    registry, gates, options = Registry(), [], {}
    name, assessment = get_assessment(registry, operands[0].text)
    only_options = assessment.options.keys() - known_measures(assessment)
    for operand in operands[1:]:
        found = _SETTING.fullmatch(operand.text)
        if found and (found[1].lower() in only_options or not _LIMIT.match(found[2])):
            options[found[1].lower()] = found[2].strip()
        else:
            gates.append(operand.text)
    return Assessor(registry, name, [" ".join(gates)] if gates else [], options, config)


@hookimpl
def wicked_operand_problem(operands: tuple[Operand, ...]) -> str | None:
    if not operands:
        return "SATISFIES needs a specialist's name, as in SATISFIES mutation-test-engineer score>=80"
    try:
        _assessor(operands)
    except WickedError as error:
        if error.code == "ERR_PLUGIN_BROKEN":
            raise
        return f"{error.message} {error.hint}".rstrip(".")
    return None


@hookimpl
def wicked_check(subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome:
    assessor = _assessor(operands, context.config)
    assessed = assessor.assess(context.project_root, [subject])
    unmet = [f"{check.found} (wanted {check.expected})" for check in assessed.checks if check.status != "PASS"]
    found = "; ".join([*unmet, *assessed.gaps] or [check.found for check in assessed.checks])
    found += f"; not checked, as the input does not say: {', '.join(assessed.unchecked)}" if assessed.unchecked else ""
    listed = [format_location(finding) for finding in assessed.findings[:_SHOWN] if unmet]
    stale = ", ".join(each.name.removeprefix("file:") for each in assessed.reports if _is_stale(each, context))
    doubt = f"{stale} was not written during this run" if stale else ""
    return Outcome(
        "INCONCLUSIVE" if assessed.verdict == "PARTIAL" else assessed.verdict,
        f"{subject.name} to satisfy {assessor.name}",
        "\n".join(filter(None, [found, *listed, doubt if unmet else ""])),
        {"assessment.json": json.dumps(build_evidence(assessor.name, assessed), indent=2, ensure_ascii=False)},
        stale=doubt,
        private=assessor.assessment.private,
    )


def _is_stale(report: Subject, context: CheckContext) -> bool:
    # A copy can keep an old modification time, and a file can carry one from the future.
    status = report.path.stat() if report.path else None
    return bool(status and min(status.st_mtime_ns, status.st_ctime_ns) < context.started_ns)


def build_evidence(specialist: str, assessed: Assessed) -> dict[str, object]:
    hashes = {}
    for report in assessed.reports:
        digest = hashlib.sha256()
        for part in report.parts:
            for chunk in part():
                digest.update(chunk)
        hashes[report.name.removeprefix("file:")] = digest.hexdigest()
    return {"specialist": specialist, "reports": hashes, **describe(assessed), "notes": assessed.notes}
