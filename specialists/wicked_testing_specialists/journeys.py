"""Did the end-to-end journeys that the user names run at all?"""

from wicked_testing.api import Analysis, Finding, Inputs


def missing_journeys(inputs: Inputs) -> Analysis:
    missing = {name.strip() for name in inputs.options["journeys"].split(",")} - {""}
    for report in inputs.reports if missing else ():
        for case in report.cases():
            if case.outcome != "skipped":
                missing = {name for name in missing if name.casefold() not in case.name.casefold()}
    findings = (Finding("error", f"No test that ran has “{name}” in its name.") for name in sorted(missing))
    return Analysis(measures={"missing_journeys": len(missing)}, findings=tuple(findings))
