"""Audits the test files among the inputs, and says which it could not read."""

from collections import Counter
from pathlib import Path

from wicked_testing.api import Analysis, Finding, Inputs, is_code, is_test
from wicked_testing_specialists.code_quality.assertions import Assertions
from wicked_testing_specialists.code_quality.modules import Module, Modules
from wicked_testing_specialists.code_quality.rules import duplicates, flaws_of, tests_in
from wicked_testing_specialists.source_files import UnreadableError, parse_python, read_text, some

# Each rule's measure, the worst first.
_RULES = {
    "duplicate-name": "duplicates",
    "swallowed-assertion": "swallowed",
    "tautology": "tautologies",
    "unreachable-assertion": "unreachable",
    "no-assertion": "no_assertion",
    "sleep": "sleeps",
    "smoke-test": "smoke_tests",
}
_RANKS = {rule: len(_RULES) - at for at, rule in enumerate(_RULES)}


def audit(inputs: Inputs) -> Analysis:
    files = [p for p in inputs.files() if is_test(Path(inputs.name(p))) or (p in inputs.paths and is_code(p))]
    assertions = Assertions(Modules(inputs.root))
    findings: list[Finding] = []
    gaps, notes, scanned, read = [], [], 0, 0
    for path in (path for path in files if path.suffix == ".py"):
        name = inputs.name(path)
        try:
            module, lines = Module(path, parse_python(path)), read_text(path).split("\n")
            tests = list(tests_in(module))
            flaws = [*duplicates(module.tree.body), *(f for test in tests for f in flaws_of(test, lines, assertions))]
        except (UnreadableError, RecursionError) as error:
            gaps.append(f"{name} could not be read as Python: {error}")
            continue
        scanned, read = scanned + len(tests), read + 1
        flaws.sort(key=lambda flaw: flaw.line)
        findings += (Finding(f.severity, f.message, name, f.line, f.rule, _RANKS.get(f.rule, 0)) for f in flaws)
    others = [inputs.name(path) for path in files if path.suffix != ".py"]
    if others and inputs.reports:
        notes.append(f"Only the linter's report speaks for {some(others)}. That it scanned them was not checked.")
    elif others:
        gaps.append(f"Only Python is read, so not {some(others)}. Give a linter's SARIF report for those.")
    counts = Counter(finding.rule for finding in findings)
    measures = {
        "test_files": read,
        "tests_scanned": scanned,
        "serious": sum(finding.severity == "error" for finding in findings),
        **{measure: counts[rule] for rule, measure in _RULES.items()},
    }
    if not scanned and not (others and inputs.reports):
        return Analysis(measures={"tests_scanned": 0}, problems=("no Python test was found", *gaps))
    return Analysis(measures=measures, findings=tuple(findings), gaps=tuple(gaps), notes=tuple(notes))
