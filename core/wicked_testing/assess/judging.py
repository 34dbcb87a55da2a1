"""From a specialist's inputs to its measures, findings and checked gates."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from wicked_testing.assess.configured import read_configured
from wicked_testing.assess.families import combine_measures
from wicked_testing.assess.gates import Threshold, choose_thresholds, parse_thresholds
from wicked_testing.assess.inputs import Sorted, build_inputs, sort_inputs
from wicked_testing.errors import WickedError
from wicked_testing.model.assessment import Analysis
from wicked_testing.model.checks import Outcome
from wicked_testing.model.report import Finding, Measures
from wicked_testing.model.subject import Subject
from wicked_testing.model.verdicts import Verdict
from wicked_testing.plugins.registry import PluginError, Registry
from wicked_testing.plugins.specialists import get_assessment

_SEVERITIES = ("error", "warning", "note")
_MOST_FINDINGS = 1000


@frozen(kw_only=True)
class Assessed:
    """The result of an assessment: its measures and findings, and a check for each gate."""

    measures: Measures
    findings: tuple[Finding, ...]  # the worst first
    checks: tuple[Outcome, ...]
    gaps: tuple[str, ...]
    notes: tuple[str, ...]
    unchecked: tuple[str, ...]  # default gates on what the input's format does not tell
    reports: tuple[Subject, ...] = field(repr=False)

    @property
    def verdict(self) -> Verdict:
        statuses = {check.status for check in self.checks} or {"INCONCLUSIVE"}
        if statuses != {"PASS"}:
            return "FAIL" if "FAIL" in statuses else "INCONCLUSIVE"
        return "PARTIAL" if self.gaps else "PASS"


class Assessor:
    """Making one checks the specialist's name, the gates and the options, before anything is read."""

    def __init__(
        self,
        registry: Registry,
        specialist: str,
        require: Sequence[str] = (),
        options: Mapping[str, str] | None = None,
        config: Mapping[str, Any] | None = None,
    ) -> None:
        self._registry = registry
        self.name, self.assessment = get_assessment(registry, specialist)
        gates, configured = read_configured(registry, config or {}, self.name)
        try:
            self._overrides = [parse_thresholds(gates, self.assessment)]
        except WickedError as error:
            raise WickedError(error.code, f"In the config: {error.message}", error.hint) from None
        self._overrides.append(parse_thresholds(require, self.assessment))
        self._options = {**self.assessment.options, **configured, **(options or {})}
        if unknown := sorted(self._options.keys() - self.assessment.options.keys()):
            hint = f"Its options are: {', '.join(self.assessment.options) or 'none'}."
            raise WickedError("ERR_USAGE", f"{self.name} has no option {unknown[0]}.", hint)

    @property
    def settings(self) -> list[str]:
        """All that the user chose."""
        gates = (str(gate) for override in self._overrides for gate in override)
        return [*gates, *(f"{key}={value}" for key, value in sorted(self._options.items()))]

    def assess(self, root: Path, named: Sequence[Subject]) -> Assessed:
        found = sort_inputs(self._registry, self.assessment, named)
        # One tool writes absolute paths and another relative ones, for the same files.
        reports = [
            evolve(report, lines={file.removeprefix(f"{root}/"): lines for file, lines in report.lines.items()})
            for _, report in found.reports
        ]
        families = dict.fromkeys(report.family for report in reports)
        measures: dict[str, float] = {}
        for family in families:
            for name, value in combine_measures(family, [r for r in reports if r.family == family]).items():
                measures[name] = measures.get(name, 0) + value
        analysis = self._analysis(root, found)
        measures = {name: value for name, value in {**measures, **analysis.measures}.items() if math.isfinite(value)}
        problems = [*found.problems, *(f"{r.path}: {each}" for r in reports for each in r.problems), *analysis.problems]
        notes = [*found.notes, *(f"{r.path}: {note}" for r in reports for note in r.notes), *analysis.notes]
        checks = [Outcome("INCONCLUSIVE", "usable evidence", problem) for problem in problems]
        gates = choose_thresholds(self.assessment, families, *self._overrides)
        optional = {*self.assessment.optional} - measures.keys()
        unchecked = [gate for gate in gates if gate.default and gate.measure in optional]
        checks += _checked([gate for gate in gates if gate not in unchecked], measures, bool(problems))
        notes += (f"{gate} was not checked: the input does not say." for gate in unchecked)
        findings = [*analysis.findings, *(f for r in reports if not analysis.replaces_findings for f in r.findings)]
        findings.sort(key=lambda finding: (_SEVERITIES.index(finding.severity), -finding.rank))
        if len(findings) > _MOST_FINDINGS:
            notes.append(f"Only the worst {_MOST_FINDINGS} findings are listed.")
        return Assessed(
            measures=measures,
            findings=tuple(_placed(finding, root) for finding in findings[:_MOST_FINDINGS]),
            checks=tuple(checks) or (Outcome("INCONCLUSIVE", "a gate to check", "none applies to these inputs"),),
            gaps=analysis.gaps,
            notes=(*notes, *filter(None, [self.assessment.limits])),
            unchecked=tuple(map(str, unchecked)),
            reports=tuple(subject for subject, _ in found.reports),
        )

    def _analysis(self, root: Path, found: Sorted) -> Analysis:
        if not self.assessment.analyse or (found.problems and not found.reports and not found.paths):
            return Analysis()
        try:
            with self._registry.blame("specialists", self.name):
                analysis = self.assessment.analyse(build_inputs(root, found, self._options))
                if not all(isinstance(value, int | float) for value in analysis.measures.values()):
                    raise TypeError("a measure is not a number")
                if not all(finding.severity in _SEVERITIES for finding in analysis.findings):
                    raise TypeError(f"a finding's severity is not one of {', '.join(_SEVERITIES)}")
        except PluginError as error:
            return Analysis(problems=(error.message,))
        return analysis


def _checked(gates: list[Threshold], measures: Measures, explained: bool) -> Iterator[Outcome]:
    for gate in gates:
        if gate.measure in measures:
            value = measures[gate.measure]
            yield Outcome("PASS" if gate.holds(value) else gate.missed, str(gate), f"{gate.measure} = {value:.6g}")
        elif not (gate.default and explained):
            yield Outcome("INCONCLUSIVE", str(gate), f"that {gate.measure} is not known from this input")


def _placed(finding: Finding, root: Path) -> Finding:
    return evolve(finding, file=finding.file.removeprefix(f"{root}/")) if finding.file else finding


def format_location(finding: Finding) -> str:
    place = ":".join(str(part) for part in (finding.file, finding.line) if part)
    return " ".join(filter(None, [f"{place}:" if place else "", finding.message, finding.rule and f"[{finding.rule}]"]))


def describe(assessed: Assessed) -> dict[str, Any]:
    """As JSON."""
    keys = ("severity", "message", "file", "line", "rule")
    return {
        "measures": round_measures(assessed.measures),
        "findings": [{key: getattr(finding, key) for key in keys} for finding in assessed.findings],
        "gates": [{"gate": c.expected, "status": c.status, "found": c.found} for c in assessed.checks],
    }


def round_measures(measures: Measures) -> dict[str, float]:
    """For showing only: 79.999 must not meet a gate of 80."""
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in measures.items()}
