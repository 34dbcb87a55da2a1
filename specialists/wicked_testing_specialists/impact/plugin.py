"""test-impact-analyzer: the tests that a change can affect."""

from wicked_testing.api import Analysis, Assessment, Inputs
from wicked_testing_specialists.bundled import bundled


def _analyse(inputs: Inputs) -> Analysis:
    from wicked_testing_specialists.impact.selection import select

    return select(inputs)


specialist = bundled(
    "test-impact-analyzer",
    Assessment(
        takes_paths=True,
        also_reads=("coverage",),
        analyse=_analyse,
        measures=(
            *("changed_files", "unmapped", "test_files", "selected"),
            *("changed_lines", "changed_lines_covered", "changed_line_rate"),
        ),
        gates=("unmapped==0", "changed_line_rate>=80"),
        optional=("changed_line_rate",),
        options={"base": "HEAD"},
        limits="No test was run: a PASS says that the change maps to tests. Only the imports of Python, "
        "JavaScript, TypeScript, Go and Rust are followed, so a test that reaches code through a subprocess, a server "
        "or a computed import can be missed. Run the whole suite before a release.",
    ),
)
