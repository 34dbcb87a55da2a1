"""The report of coverage.py's `coverage json`."""

from typing import Any

from wicked_testing.api import Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.coverage_report import Share, add_up, build_report


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    totals = file.json.get("totals")
    if not (isinstance(totals, dict) and "num_statements" in totals and isinstance(file.json.get("files"), dict)):
        return None
    lines, files, branches, problems = {}, [], [], []
    for name, entry in file.json["files"].items():
        ran = set(entry["executed_lines"]) - set(entry.get("excluded_lines", ()))
        lines[name.replace("\\", "/")] = dict.fromkeys(ran, True) | dict.fromkeys(entry["missing_lines"], False)
        # The counts are the summary's: some versions list a docstring as executed, and it is no statement.
        share = _read_lines(entry["summary"])
        if share.covered > len(entry["executed_lines"]) or share.total - share.covered != len(entry["missing_lines"]):
            problems.append(f"the summary of {name} does not match its lines")
        files.append(share)
        branches.append(_read_branches(entry["summary"]))
    if (add_up(files), add_up(branches)) != (_read_lines(totals), _read_branches(totals)):
        problems.append("its totals are not the sum of its files")
    return build_report("coveragepy", files, branches, lines, problems)


def _read_lines(summary: dict[str, Any]) -> Share:
    return Share(int(summary["covered_lines"]), int(summary["num_statements"]))


def _read_branches(summary: dict[str, Any]) -> Share:
    return Share(int(summary.get("covered_branches", 0)), int(summary.get("num_branches", 0)))
