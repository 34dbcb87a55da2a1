"""Locust's PREFIX_stats.csv, with the PREFIX_exceptions.csv beside it."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from wicked_testing.api import Finding, Report, ReportFile, hookimpl, shorten

Row = dict[str, str]

_HEADER = re.compile(r'"?Type"?,"?Name"?,"?Request Count"?,"?Failure Count')
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if not _HEADER.match(file.head):
        return None
    rows = _rows((f"{line}\n" for line in file.lines()), "it")
    # A route can be called Aggregated too, but has a method.
    if not rows or rows[-1]["Name"] != "Aggregated" or rows[-1]["Type"] not in ("", "None"):
        raise ValueError("it is cut short: it does not end with the Aggregated row")
    *routes, total = rows
    requests, failures = int(total["Request Count"]), int(total["Failure Count"])
    measures: dict[str, float] = {"requests": requests, "failures": failures}
    for rank in (95, 99):
        if requests and total.get(f"{rank}%", "N/A") != "N/A":
            measures[f"p{rank}_ms"] = float(total[f"{rank}%"])
    problems = [] if requests else ["no request was made"]
    if (listed := sum(int(route["Failure Count"]) for route in routes)) > failures:
        problems.append(f"its routes have {listed} failures, and its Aggregated row says {failures}")
    findings = [_failed(route) for route in routes if int(route["Failure Count"])]
    notes = []
    try:
        if (exceptions := _exceptions(file.path)) is None:
            notes.append("No _exceptions.csv is beside it, so errors in the tasks themselves are not known.")
        else:
            measures["exceptions"] = int(sum(each.rank for each in exceptions))
            findings += exceptions
    except (ValueError, OSError) as error:
        problems.append(str(error))
    return Report(
        format="locust",
        family="load",
        measures=measures,
        findings=tuple(findings),
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _rows(lines: Iterable[str], name: str) -> list[Row]:
    try:
        header, *rows = [row for row in csv.reader(lines, strict=True) if row]
        if any(row[-1] == "" for row in rows if header[-1].endswith("%")):
            raise ValueError
        return [dict(zip(header, row, strict=True)) for row in rows]
    except (csv.Error, ValueError):
        raise ValueError(f"{name} is cut short or is not valid CSV") from None


def _failed(route: Row) -> Finding:
    message = f"{route['Type']} {route['Name']} failed {route['Failure Count']} of {route['Request Count']} requests"
    return Finding("error", message, rule="route", rank=int(route["Failure Count"]))


def _exceptions(stats: Path | None) -> list[Finding] | None:
    """An exception in a task is not a failed request, and is in no other file."""
    if not stats or not stats.name.endswith("stats.csv"):
        return None
    path = stats.with_name(stats.name.removesuffix("stats.csv") + "exceptions.csv")
    if not path.is_file():
        return None
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
        rows = _rows(lines, path.name)
    findings = []
    for row in rows:
        frames = [frame for frame in _FRAME.findall(row.get("Traceback", "")) if "-packages" not in frame[0]]
        file, line = (frames[-1][0], int(frames[-1][1])) if frames else (None, None)
        message = f"A task raised an exception {row['Count']} time(s): {shorten(row['Message'], 200)}"
        findings.append(Finding("error", message, file, line, rule="exception", rank=int(row["Count"])))
    return findings
