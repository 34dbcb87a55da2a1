"""compliance-test-engineer: is there fresh, passing evidence for each control of a list?"""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from wicked_testing import api
from wicked_testing.api import Analysis, Assessment, Finding, Inputs, WickedError
from wicked_testing_specialists.bundled import bundled
from wicked_testing_specialists.documents import UNREADABLE, why

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from wicked_testing_specialists.controls import Control, Evidence

NAME = "compliance-test-engineer"
_LIST = re.compile(r"(?:.*[-_.])?controls\.(?:ya?ml|json|csv|tsv)", re.IGNORECASE)
_USUAL = ("", "docs", "compliance", "docs/compliance")
# Only spellings that cannot be read in two ways.
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")


def _analyse(inputs: Inputs) -> Analysis:
    from wicked_testing_specialists.controls import read_controls

    if not (days := inputs.options["max_age_days"].strip()).isdecimal():
        return Analysis(problems=(f"max_age_days must be a whole number of days, not {days!r}",))
    if not (lists := _lists(inputs)):
        return Analysis(problems=("there is no control list: name one, or write controls.yaml, .json or .csv",))
    checker, findings, problems = _Checker(inputs.root, int(days)), [], []
    measures = dict.fromkeys(("controls", "in_scope", "out_of_scope", "evidence_present", "evidence_lacking"), 0)
    for path in lists:
        name = inputs.name(path)
        try:
            controls = read_controls(path)
        except UNREADABLE as error:
            problems.append(f"{name}: {why(error)}")
            continue
        if all(control.out_of_scope for control in controls):
            problems.append(f"{name}: {'every control is out of scope' if controls else 'it lists no control'}")
        for control in controls:
            own = list(checker.findings(control, name))
            findings += own
            lacking = any(finding.severity == "error" for finding in own)
            measures["controls"] += 1
            measures["out_of_scope" if control.out_of_scope else "in_scope"] += 1
            measures["evidence_lacking"] += lacking
            measures["evidence_present"] += not lacking and not control.out_of_scope
    return Analysis(measures=measures, findings=tuple(findings), problems=tuple(problems))


def _lists(inputs: Inputs) -> list[Path]:
    usual = {inputs.root / folder for folder in _USUAL}
    return [
        path
        for path in inputs.files()
        if path in inputs.paths or (_LIST.fullmatch(path.name) and (inputs.paths or path.parent in usual))
    ]


class _Checker:
    def __init__(self, root: Path, max_age: int) -> None:
        self._root, self._max_age = root, max_age

    def findings(self, control: Control, file: str) -> Iterator[Finding]:
        def finding(fault: str, line: int, rule: str) -> Finding:
            return Finding("error", f"{control.id}: {fault}", file, line, rule)

        if control.out_of_scope.lower() in ("yes", "y", "true", "1", "x"):
            yield finding("out_of_scope must give the reason", control.line, "no-reason")
        elif control.out_of_scope:
            yield Finding("note", f"{control.id}: out of scope: {control.out_of_scope}", file, control.line, "scope", 1)
        elif not control.evidence:
            yield finding("it names no evidence", control.line, "no-evidence")
        else:
            faults = [(each, fault) for each in control.evidence if (fault := self._fault(each))]
            for each, fault in faults:
                yield finding(f"the {each.kind} {each.name} {fault}", each.line, f"{each.kind}-evidence")
            if not faults:
                named = ", ".join(f"{each.kind} {each.name}" for each in control.evidence)
                yield Finding("note", f"{control.id}: evidence present: {named}", file, control.line, "present")

    @cached_property
    def _recorded(self) -> tuple[list[api.Standing], list[str]]:
        """And the names of the specialists."""
        with api.open_ledger(self._root) as ledger:
            return api.standings(ledger), list(ledger.registry.names("specialists"))

    def _fault(self, evidence: Evidence) -> str | None:
        if evidence.kind == "file":
            return self._file_fault(evidence)
        try:
            standings, specialists = self._recorded
        except WickedError as error:
            return f"cannot be looked up: {error.message}"
        if evidence.kind == "assessment" and sum(_starts(name, evidence.name) for name in specialists) > 1:
            return "could be one of several specialists; give the whole name"
        if not (matching := [each for each in standings if _is_named(each, evidence)]):
            return "is not in the ledger"
        # All must hold: a PASS on some paths says nothing of a FAIL on others.
        for each in matching:
            if fault := self._run_fault(each):
                return f"{fault} ({each.path or each.name})" if len(matching) > 1 else fault
        return None

    def _run_fault(self, run: api.Standing) -> str | None:
        faults = (
            (not run.run_id, "has never been run"),
            (not run.intact, "has evidence that does not verify"),
            (run.verdict != "PASS", f"is {run.verdict} in its latest run"),
            (not run.fresh, "has no PASS on this source"),
            (run.unreviewed, "has questions that were not reviewed"),
            (run.edited_after_report, f"read a report that is older than {run.edited_after_report}"),
        )
        return next((fault for found, fault in faults if found), None) or self._age_fault(run.started_at)

    def _file_fault(self, evidence: Evidence) -> str | None:
        path = self._root / evidence.name.replace("\\", "/")
        try:
            if not path.is_file() or not path.stat().st_size:
                return "is empty" if path.is_file() else "is not there; paths start from the project's root"
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            return f"cannot be read: {why(error)}"
        if not evidence.sha256 or not evidence.date:
            return f"needs a sha256 and a date; its sha256 is now {digest}"
        if evidence.sha256.lower().removeprefix("sha256:") != digest:
            return "does not have the sha256 that the list gives"
        return self._age_fault(evidence.date)

    def _age_fault(self, written: str) -> str | None:
        if not (day := _date(written)):
            return f"has the date {written!r}, which is ambiguous or no date; write YYYY-MM-DD"
        age = (datetime.now(UTC).date() - day).days
        if age < -1:  # It is already tomorrow in some time zones.
            return f"is dated in the future, {day}"
        return f"is {age} days old, and max_age_days is {self._max_age}" if age > self._max_age else None


def _is_named(standing: api.Standing, evidence: Evidence) -> bool:
    wanted = evidence.name.casefold()
    if standing.kind != evidence.kind:
        return False
    if standing.kind != "assessment":
        return wanted in (standing.name.casefold(), standing.path.casefold())
    specialist = standing.specialists[0]
    # Its own earlier PASS would be evidence for itself.
    return specialist != NAME and (_starts(specialist, wanted) or wanted == standing.name.casefold())


def _starts(specialist: str, typed: str) -> bool:
    return f"{specialist}-".startswith(f"{typed.casefold()}-")


def _date(text: str) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    for spelling in _DATES:
        with suppress(ValueError):
            return datetime.strptime(text, spelling).date()
    return None


specialist = bundled(
    NAME,
    Assessment(
        takes_paths=True,
        analyse=_analyse,
        measures=("controls", "in_scope", "out_of_scope", "evidence_present", "evidence_lacking"),
        gates=("evidence_lacking==0",),
        options={"max_age_days": "90"},
        limits="A PASS says that evidence is present. Whether it meets its control, and whether the list is complete, "
        "is for an auditor to judge. A file's content is not read, and its date is the list's word.",
    ),
)
