"""Istanbul's coverage-final.json and coverage-summary.json, which jest, vitest, nyc and c8 write."""

from typing import Any

from wicked_testing.api import Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.coverage_report import Share, add_up, build_report

_Json = dict[str, Any]


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    total, first = file.json.get("total"), next(iter(file.json.values()), None)
    if isinstance(total, dict) and {"lines", "statements", "branches"} <= total.keys():
        return _read_summary(file.json)
    if isinstance(first, dict) and {"statementMap", "s"} <= first.keys():
        return _read_final(file.json)
    return None


def _read_final(data: _Json) -> Report:
    lines: dict[str, dict[int, bool]] = {}
    branches, problems = [], []
    for name, entry in data.items():
        if entry["s"].keys() != entry["statementMap"].keys() or entry["b"].keys() != entry["branchMap"].keys():
            problems.append(f"the counts of {name} do not match its statements and branches")
        # As Istanbul has it, a line ran if any statement that starts on it did.
        known = lines.setdefault(name.replace("\\", "/"), {})
        for key, place in entry["statementMap"].items():
            number = place["start"]["line"]
            known[number] = (entry["s"].get(key) or 0) > 0 or known.get(number, False)
        taken = [(count or 0) > 0 for counts in entry["b"].values() for count in counts]
        branches.append(Share(sum(taken), len(taken)))
    return build_report("istanbul", [Share.of(each) for each in lines.values()], branches, lines, problems)


def _read_summary(data: _Json) -> Report:
    entries = [entry for name, entry in data.items() if name != "total"]
    shares, problems = {}, []
    for what in ("lines", "branches"):
        stated = _read_share(data["total"][what])
        shares[what] = [_read_share(entry[what]) for entry in entries] or [stated]
        if add_up(shares[what]) != stated:
            problems.append(f"its total of {what} is not the sum of its files")
    note = "A summary does not say which lines ran. coverage-final.json does."
    return build_report("istanbul", shares["lines"], shares["branches"], {}, problems, [note])


def _read_share(counts: _Json) -> Share:
    return Share(int(counts["covered"]), int(counts["total"]))
