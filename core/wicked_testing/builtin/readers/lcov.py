"""LCOV tracefiles. A source file can have several records, which are merged by line."""

import re
from collections.abc import Iterator

from attrs import define, field

from wicked_testing.api import Report, ReportFile, hookimpl

_START = re.compile(r"(?:(?:TN:|#).*\n\s*)*+SF:")
# llvm-cov's totals count a line once for each function on it, so they are a little above the lines that it lists.
_TOLERATED_SHARE = 0.02


@define
class _Record:
    file: str
    lines: dict[int, bool] = field(factory=dict)
    branches: dict[str, bool] = field(factory=dict)
    totals: dict[str, int] = field(factory=dict)
    ended: bool = False

    def add(self, key: str, value: str) -> None:
        if key == "DA":
            number, count = value.split(",")[:2]
            self.lines[int(number)] = float(count) > 0 or self.lines.get(int(number), False)
        elif key == "BRDA":
            branch, taken = value.rsplit(",", 1)  # a branch's name is free text
            self.branches[branch] = (taken != "-" and float(taken) > 0) or self.branches.get(branch, False)
        elif key in ("LF", "LH", "BRF", "BRH"):
            self.totals[key] = int(value)

    def unlisted(self, found: str, hit: str, listed: list[bool]) -> int:
        """The misses that the record's totals have, and its entries do not."""
        if found not in self.totals:
            return 0
        return max(0, self.totals[found] - self.totals.get(hit, sum(listed)) - listed.count(False))


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if not _START.match(file.head):
        return None
    lines: dict[str, dict[int, bool]] = {}
    branches: dict[tuple[str, str], bool] = {}
    unlisted: dict[str, dict[str, int]] = {"lines": {}, "branches": {}}
    problems, notes = [], []
    for record in _records(file):
        known = lines.setdefault(record.file, {})
        known |= {number: hit or known.get(number, False) for number, hit in record.lines.items()}
        for name, taken in record.branches.items():
            branches[record.file, name] = taken or branches.get((record.file, name), False)
        for what, count in (
            ("lines", record.unlisted("LF", "LH", [*record.lines.values()])),
            ("branches", record.unlisted("BRF", "BRH", [*record.branches.values()])),
        ):
            unlisted[what][record.file] = max(count, unlisted[what].get(record.file, 0))
        if not record.ended:
            problems.append(f"it is cut short: {record.file or 'a record'} has no end_of_record")
    measures = {"uncovered_files": sum(bool(each) and not any(each.values()) for each in lines.values())}
    ran = [hit for each in lines.values() for hit in each.values()]
    for what, hits in (("lines", ran), ("branches", [*branches.values()])):
        extra = sum(unlisted[what].values())
        if hits or what == "lines":
            measures |= {f"{what}_total": len(hits) + extra, f"{what}_covered": sum(hits)}
        if what == "lines" and extra > _TOLERATED_SHARE * len(hits):
            problems.append(f"its totals have {extra} more missed lines than it lists")
        elif extra and hits:
            notes.append(f"Its totals have {extra} more missed {what} than it lists. They count as missed.")
    if not ran:
        problems.append("it measures no lines")
    return Report(
        format="lcov",
        family="coverage",
        measures=measures,
        lines=lines,
        problems=tuple(problems[:5]),
        notes=tuple(notes),
    )


def _records(file: ReportFile) -> Iterator[_Record]:
    record, announced = None, False
    for number, line in enumerate(file.lines(), 1):
        key, colon, value = line.strip().partition(":")
        if key == "SF":
            if record:
                yield record
            record, announced = _Record(value.removeprefix("./")), False
        elif key == "TN":
            announced = True
        elif key == "end_of_record":
            if record:
                record.ended = True
                yield record
            record, announced = None, False
        elif key and not key.startswith("#"):
            try:
                if not (record and colon):
                    raise ValueError
                record.add(key, value)
            except ValueError:
                raise ValueError(f"it is cut short or damaged: line {number} is not part of an LCOV record") from None
    if record or announced:
        yield record or _Record("")
