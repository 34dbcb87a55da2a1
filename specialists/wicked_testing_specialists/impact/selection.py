"""Joins the changes with the import graph."""

from pathlib import PurePosixPath

from wicked_testing.api import Analysis, Finding, Inputs, is_document, is_test
from wicked_testing_specialists.impact.changes import Changes, NoDiffError, project_files
from wicked_testing_specialists.impact.coverage import changed_line_coverage
from wicked_testing_specialists.impact.imports import Graph
from wicked_testing_specialists.impact.layouts import holds_rust_tests
from wicked_testing_specialists.source_files import some


def select(inputs: Inputs) -> Analysis:
    try:
        changes = Changes(inputs)
    except NoDiffError as error:
        return Analysis(problems=(str(error),))
    if not changes.files:
        problem = "the paths hold no file" if inputs.paths else f"nothing has changed since {inputs.options['base']}"
        return Analysis(measures={"changed_files": 0}, problems=(problem,))
    files = project_files(inputs) | {name for name in changes.files if (inputs.root / name).is_file()}
    if not (tests := {name for name in files if is_test(name) or holds_rust_tests(inputs.root / name)}):
        return Analysis(measures={"test_files": 0}, problems=("the project has no test file to select",))
    graph = Graph(inputs.root, files | changes.files)
    reasons, findings, gaps = _reached(graph, changes.files, tests, files)
    unmapped = [finding.file or "" for finding in findings if finding.severity == "error"]
    if changes.outside:
        gaps.append(f"Changes outside the project were not followed: {some(changes.outside)}.")
    if unknown := unmapped + changes.outside:
        reasons = dict.fromkeys(tests, (len(files), f"any test may depend on {some(unknown)}")) | reasons
    findings += (Finding("note", why, test, None, "selected", -far) for test, (far, why) in sorted(reasons.items()))
    coverage = changed_line_coverage(inputs, changes, files)
    counts = {"changed_files": len(changes.files), "unmapped": len(unmapped), "test_files": len(tests)}
    return Analysis(
        measures={**counts, "selected": len(reasons), **coverage.measures},
        findings=(*findings, *coverage.findings),
        gaps=(*gaps, *coverage.gaps),
        notes=() if reasons else ("No test is selected: the change is to documents, or only deletes tests.",),
        replaces_findings=True,
    )


def _reached(
    graph: Graph, changed: set[str], tests: set[str], files: set[str]
) -> tuple[dict[str, tuple[int, str]], list[Finding], list[str]]:
    """Each selected test with its distance and reason; the changes that reach no test; the gaps."""
    reasons: dict[str, tuple[int, str]] = {}
    findings, gaps = [], []

    def choose(name: str, why: str) -> bool:
        reached = {test: far for test, far in graph.dependents(name).items() if test in tests}
        for test, far in reached.items():
            if test not in reasons or far < reasons[test][0]:
                reasons[test] = (far, f"it depends on {name}, which {why}" if far else f"it {why}")
        return bool(reached)

    for name in sorted(changed):
        if choose(name, "changed" if name in files else "was deleted") or is_document(name):
            continue
        if name not in files and is_test(PurePosixPath(name)):
            findings.append(Finding("warning", "this test file was deleted", name, rule="deleted-test"))
        else:
            findings.append(Finding("error", "no test imports it, so every test is selected", name, rule="unmapped"))
    for name, error in graph.unread.items():
        if choose(name, "could not be read"):
            gaps.append(f"The imports of {name} are not known: {error}")
    return reasons, findings, gaps
