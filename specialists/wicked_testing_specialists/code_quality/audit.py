"""Audits the test files among the inputs, and says which it could not read."""

from collections import Counter
from pathlib import Path

from wicked_testing.api import SCRIPT_SUFFIXES, Analysis, Finding, Inputs, WickedError, is_code, is_test
from wicked_testing_specialists.code_quality.assertions import Assertions
from wicked_testing_specialists.code_quality.modules import Module, Modules
from wicked_testing_specialists.code_quality.rules import Flaw, duplicates, flaws_of, tests_in
from wicked_testing_specialists.code_quality.scripts.assertions import Assertions as ScriptAssertions
from wicked_testing_specialists.code_quality.scripts.files import audit_script, is_nested_test
from wicked_testing_specialists.code_quality.scripts.modules import Scripts
from wicked_testing_specialists.source_files import UnreadableError, parse_python, read_text, some

_READ = (".py", *SCRIPT_SUFFIXES)
# Each rule's measure, the worst first.
_RULES = {
    "focused-test": "focused",
    "duplicate-name": "duplicates",
    "swallowed-assertion": "swallowed",
    "tautology": "tautologies",
    "unreachable-assertion": "unreachable",
    "unawaited-assertion": "unawaited",
    "no-assertion": "no_assertion",
    "skipped-test": "skipped_tests",
    "sleep": "sleeps",
    "smoke-test": "smoke_tests",
}
_RANKS = {rule: len(_RULES) - at for at, rule in enumerate(_RULES)}


def audit(inputs: Inputs) -> Analysis:
    files = [path for path in inputs.files() if _holds_tests(path, inputs)]
    assertions = Assertions(Modules(inputs.root))
    script_assertions = ScriptAssertions(Scripts(inputs.root))
    findings: list[Finding] = []
    unread: dict[str, list[str]] = {}
    notes, scanned, read = [], 0, 0
    for path in (path for path in files if path.suffix in _READ):
        name = inputs.name(path)
        try:
            if path.suffix == ".py":
                count, flaws = _audit_python(path, assertions)
            else:
                count, flaws = audit_script(path, script_assertions)
        except (UnreadableError, RecursionError) as error:
            unread.setdefault(str(error), []).append(name)
            continue
        except WickedError as error:  # the parser is not installed
            unread.setdefault(f"{error.message} {error.hint}", []).append(name)
            continue
        scanned, read = scanned + count, read + 1
        flaws.sort(key=lambda flaw: flaw.line)
        findings += (Finding(f.severity, f.message, name, f.line, f.rule, _RANKS.get(f.rule, 0)) for f in flaws)
    gaps = [f"{some(names)} could not be read: {reason}" for reason, names in unread.items()]
    others = [inputs.name(path) for path in files if path.suffix not in _READ]
    if others and inputs.reports:
        notes.append(f"Only the linter's report speaks for {some(others)}. That it scanned them was not checked.")
    elif others:
        languages = "Python, JavaScript and TypeScript"
        gaps.append(f"Only {languages} are read, so not {some(others)}. Give a linter's SARIF report for those.")
    counts = Counter(finding.rule for finding in findings)
    measures = {
        "test_files": read,
        "tests_scanned": scanned,
        "serious": sum(finding.severity == "error" for finding in findings),
        **{measure: counts[rule] for rule, measure in _RULES.items()},
    }
    if not scanned and not (others and inputs.reports):
        return Analysis(measures={"tests_scanned": 0}, problems=("no test was found", *gaps))
    return Analysis(measures=measures, findings=tuple(findings), gaps=tuple(gaps), notes=tuple(notes))


def _holds_tests(path: Path, inputs: Inputs) -> bool:
    name = inputs.name(path)
    return is_test(name) or (path in inputs.paths and is_code(path)) or is_nested_test(path, name)


def _audit_python(path: Path, assertions: Assertions) -> tuple[int, list[Flaw]]:
    module, lines = Module(path, parse_python(path)), read_text(path).split("\n")
    tests = list(tests_in(module))
    flaws = [*duplicates(module.tree.body), *(f for test in tests for f in flaws_of(test, lines, assertions))]
    return len(tests), flaws
